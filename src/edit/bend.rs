//! The segments on both sides of a joint, fitted to their marks while the far ends stay.
//!
//! Marks are where the pixels want an outline. A trial on them is far cheaper than drawing it.

use kurbo::{ParamCurve, ParamCurveDeriv, Point, Vec2};

use rayon::prelude::*;

use crate::control::checkpoint;
use crate::job::Job;
use crate::outline::{Evidence, Mark, outwards};
use crate::raster::{Pull, SegmentTerms, Spring};
use crate::refine;
use crate::scene::{Contour, Segment, Shape, rough_length, turn};

/// The least weight of a mark, which keeps a hidden stretch under its cover.
const LEAST_WEIGHT: f32 = 0.005;
/// The stiffness that holds a far end, for each unit of the marks' weight.
const PIN: f32 = 3.0;
/// The damping of a step: low, since the pins add to it, and knots have far to slide.
const DAMPING: f64 = 0.3;
/// A fillet starts at this share of the shorter side from its joint, and at most this many px.
const FILLET_SHARE: f64 = 0.4;
const FILLET_REACH: f64 = 6.0;
/// Beyond this many px from a mark, whole pixels are wrong, and the error grows only linearly.
const SEEN: f32 = 0.6;
/// When two sides merge, a handle grows by at most this factor.
const MOST_STRETCH: f64 = 3.0;
/// A turn within this length, in px, looks like a corner when magnified.
const SPAN: f64 = 1.0;
/// How far from a joint a corner may have slid, in px.
const NEAR: f64 = 6.0;
/// Steps along each segment in the search for it.
const PROBES: u32 = 12;

/// A mark and its nearest place on a line: a segment's index plus t.
pub(super) type Placed = (f64, Mark);

/// Hands `edit` each contour that is free to change, with the marks of each of its segments.
pub(super) fn with_marks(
    job: &Job,
    shapes: &mut [Shape],
    edit: impl Fn(&mut Contour, Vec<Vec<Placed>>) + Sync,
) {
    let (evidence, mut count) = (Evidence::new(job, shapes), 0);
    let mut contours = Vec::new();
    for (index, shape) in shapes.iter_mut().enumerate() {
        for contour in &mut shape.contours {
            let first = count;
            count += contour.segments.len();
            if index >= job.fixed() && contour.primitive.is_none() && contour.nodes() > 1 {
                contours.push((contour, first));
            }
        }
    }
    contours.into_par_iter().with_max_len(1).for_each(|(contour, first)| {
        checkpoint();
        let marks = contour.cubics().zip(first..).map(|(cubic, own)| evidence.marks(own, cubic));
        let marks = marks.collect();
        edit(contour, marks);
        contour.align_handles();
    });
}

#[derive(Clone)]
pub(super) struct Bend {
    /// Open. A far end that is smooth keeps its direction too.
    pub line: Contour,
    pub marks: Vec<Placed>,
}

impl Bend {
    /// A copy of the two segments that meet in a joint. `marks` has those of each segment.
    pub fn cut_out(contour: &Contour, marks: &[Vec<Placed>], joint: usize) -> Self {
        let previous = contour.previous(joint);
        let end = Segment { handles: None, ..contour.segments[contour.next(joint)] };
        let segments = vec![contour.segments[previous], contour.segments[joint], end];
        let marks = [(previous, 0.0), (joint, 1.0)].into_iter().flat_map(|(side, first)| {
            let held = |mark: Mark| Mark { weight: mark.weight.max(LEAST_WEIGHT), ..mark };
            marks[side].iter().map(move |&(t, mark)| (first + t, held(mark)))
        });
        Self { line: Contour { is_open: true, ..Contour::new(segments) }, marks: marks.collect() }
    }

    /// Takes the place of what was [cut out](Self::cut_out).
    pub fn put_back(self, contour: &mut Contour, marks: &mut Vec<Vec<Placed>>, joint: usize) {
        let (previous, next) = (contour.previous(joint), contour.next(joint));
        let (segments, count) = (&self.line.segments, self.line.nodes());
        let mut parts = vec![Vec::new(); count];
        for (place, mark) in self.marks {
            let side = (place as usize).min(count - 1);
            parts[side].push((place - side as f64, mark));
        }
        contour.segments[next].start = segments[count].start;
        (contour.segments[previous], marks[previous]) = (segments[0], parts.remove(0));
        contour.segments.splice(joint..=joint, segments[1..count].iter().copied());
        marks.splice(joint..=joint, parts);
    }

    /// With a smooth node at `t` of one side.
    pub fn split(mut self, side: usize, t: f64) -> Self {
        self.line.split(side, t);
        for (place, _) in &mut self.marks {
            let own = (*place - side as f64).clamp(0.0, 1.0);
            *place += if own < t { own / t } else { 1.0 + (own - t) / (1.0 - t) } - own;
        }
        self
    }

    /// With a corner in the middle of one side.
    pub fn broken(self, side: usize) -> Self {
        let mut bend = self.split(side, 0.5);
        bend.line.segments[side + 1].smooth = false;
        bend
    }

    /// With both sides free to bend.
    pub fn freed(mut self) -> Self {
        (0..2).for_each(|side| self.line.free(side));
        self
    }

    /// With one cubic in place of both sides.
    pub fn merged(mut self) -> Self {
        let sides = [0, 1].map(|side| self.line.cubic(side));
        let lengths = sides.map(|side| rough_length(&side).max(f64::EPSILON));
        let share = lengths[0] / (lengths[0] + lengths[1]);
        let stretch = |share: f64| (1.0 / share).min(MOST_STRETCH);
        self.line.segments[0].handles = Some([
            sides[0].p0.lerp(sides[0].p1, stretch(share)),
            sides[1].p3.lerp(sides[1].p2, stretch(1.0 - share)),
        ]);
        self.line.segments.remove(1);
        for (place, _) in &mut self.marks {
            *place = share * place.min(1.0) + (1.0 - share) * (*place - 1.0).max(0.0);
        }
        self
    }

    /// With a smooth cubic in place of its one joint.
    pub fn filleted(self) -> Self {
        let lengths = [0, 1].map(|side| rough_length(&self.line.cubic(side)).max(f64::EPSILON));
        let reach = (FILLET_SHARE * lengths[0].min(lengths[1])).min(FILLET_REACH);
        let mut bend = self.split(1, reach / lengths[1]).split(0, 1.0 - reach / lengths[0]);
        let (before, after) = (bend.line.cubic(1), bend.line.cubic(2));
        bend.line.segments[1].handles =
            Some([before.p0.lerp(before.p1, 1.8), after.p3.lerp(after.p2, 1.8)]);
        bend.line.segments.remove(2);
        bend.marks.iter_mut().for_each(|(place, _)| *place -= 0.5 * (*place - 1.0).clamp(0.0, 2.0));
        bend
    }

    /// Takes Gauss-Newton steps, and returns the error after the last.
    pub fn fit(&mut self, job: &Job, steps: usize) -> f64 {
        let nodes = self.line.nodes();
        let ends = [self.line.cubic(0), self.line.cubic(nodes - 1)];
        let is_smooth = [0, nodes].map(|end| std::mem::take(&mut self.line.segments[end].smooth));
        let pin = PIN * self.marks.iter().map(|(_, mark)| mark.weight).sum::<f32>();
        let mut pulls = Vec::from_iter((0..=nodes).map(|_| Vec::with_capacity(self.marks.len())));
        for _ in 0..steps {
            pulls.iter_mut().for_each(Vec::clear);
            self.project(|index, t, normal, weight, away| {
                let stiffness = weight * (SEEN / away.abs()).min(1.0);
                let spring = Spring { stiffness, pull: stiffness * away };
                pulls[index].push(Pull { t: t as f32, normal, spring });
            });
            let mut terms = Vec::from_iter(pulls.iter().map(|pulls| SegmentTerms::of(pulls)));
            for (end, (index, node, handle)) in
                [(0, 0, 1), (nodes - 1, 3, 2)].into_iter().enumerate()
            {
                let [was, is] =
                    [ends[end], self.line.cubic(index)].map(|c| [c.p0, c.p1, c.p2, c.p3]);
                let across = outwards(was[handle] - was[node]);
                let holds = [(node, across), (node, across.turn_90()), (handle, across)];
                for (point, axis) in holds.into_iter().take(2 + usize::from(is_smooth[end])) {
                    let away = axis.dot(was[point] - is[point]) as f32;
                    terms[index].hold(
                        point,
                        [axis.x as f32, axis.y as f32],
                        Spring { stiffness: pin, pull: pin * away },
                    );
                }
            }
            refine::move_contour(job, &mut self.line, &terms, DAMPING);
        }
        [self.line.segments[0].smooth, self.line.segments[nodes].smooth] = is_smooth;
        let mut error = 0.0;
        self.project(|_, _, _, weight, away| {
            let beyond = (away.abs() - SEEN).max(0.0);
            error += f64::from(weight * (away * away - beyond * beyond))
        });
        error
    }

    /// Moves each mark's place towards the nearest one. Reports its segment and t, the normal
    /// there, its weight, and how far outside it lies.
    fn project(&mut self, mut visit: impl FnMut(usize, f64, [f32; 2], f32, f32)) {
        let cubics = Vec::from_iter(
            self.line.cubics().take(self.line.nodes()).map(|cubic| (cubic, cubic.deriv())),
        );
        for (place, mark) in &mut self.marks {
            let at = |place: f64| {
                let index = (place as usize).min(cubics.len() - 1);
                let ((cubic, speeds), t) = (cubics[index], place - index as f64);
                (index, t, mark.point - cubic.eval(t), speeds.eval(t).to_vec2())
            };
            let (mut index, mut t, mut gap, mut speed) = at(*place);
            for _ in 0..4 {
                let (along, squared) = (gap.dot(speed), speed.hypot2() + 1e-3);
                if along * along < 0.01 * squared {
                    break;
                }
                let next = (t + (along / squared).clamp(-0.3, 0.3)).clamp(-1e-3, 1.0 + 1e-3);
                *place = (index as f64 + next).clamp(0.0, cubics.len() as f64);
                (index, t, gap, speed) = at(*place);
            }
            let normal = outwards(speed);
            visit(
                index,
                t,
                [normal.x as f32, normal.y as f32],
                mark.weight,
                normal.dot(gap) as f32,
            );
        }
    }

    /// The greatest turn within [`SPAN`] px of the line, in radians, near a point.
    pub fn sharpest(&self, near: Point) -> f64 {
        let mut turns = Vec::new();
        let (mut along, mut turned, mut last) = (0.0, 0.0, None::<(Point, Vec2)>);
        for cubic in self.line.cubics().take(self.line.nodes()) {
            for step in 0..=PROBES {
                // Probes crowd towards the ends, where a short handle makes a hook.
                let even = f64::from(step) / f64::from(PROBES);
                let t = even * even * (3.0 - 2.0 * even);
                let now = (cubic.eval(t), cubic.deriv().eval(t).to_vec2());
                let before = last.replace(now).unwrap_or(now);
                (along, turned) =
                    (along + now.0.distance(before.0), turned + turn(before.1, now.1));
                turns.extend((now.0.distance(near) < NEAR).then_some((along, turned)));
            }
        }
        let from = |(first, &(start, before)): (usize, &(f64, f64))| {
            let beyond = turns[first..].iter().find(|(along, _)| along - start > SPAN);
            let (along, turned) = beyond.unwrap_or(&turns[turns.len() - 1]);
            (turned - before).abs() * SPAN / (along - start).max(SPAN)
        };
        turns.iter().enumerate().map(from).fold(0.0, f64::max)
    }
}
