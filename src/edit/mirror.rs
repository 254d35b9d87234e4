//! Makes an outline symmetric about an upright or a level axis, where the pixels allow it.

use kurbo::{Affine, ParamCurve, Point};

use super::joints::for_each_contour;
use crate::job::Job;
use crate::raster::{Evaluation, SegmentTerms};
use crate::scene::{Contour, Segment, Shape, bounds_of, squared_gap, with_next};

/// How far chords may lie from their curves, in px.
const FLATNESS: f64 = 0.01;
/// An outline may be symmetric if its centroid lies this near to the middle of its bounds, in px.
const OFF_CENTRE: f64 = 0.15;
/// A node this near to the axis, in px, lies on it.
const ON_AXIS: f64 = 0.4;
/// No point moves further than this, in px.
const FARTHEST: f64 = 0.35;
/// What symmetry may cost for each segment, in nodes: half of them no longer need describing.
const WORTH: f32 = 0.3;
/// Larger outlines are left alone, since each point is compared with all the others.
const MOST_SEGMENTS: usize = 64;

/// This changes the number of segments, so `evaluation` is of no use afterwards.
pub(crate) fn mirror(job: &Job, shapes: &mut [Shape], evaluation: &Evaluation) {
    for_each_contour(job, shapes, evaluation, |contour, terms| {
        if contour.is_open || terms.len() > MOST_SEGMENTS {
            return;
        }
        let polygon = contour.polygon(FLATNESS);
        let (centroid, middle) = (centroid(&polygon), bounds_of(&polygon).center());
        let (mut best, mut least) = (
            None,
            f64::from(job.prices.contour(contour) + WORTH * job.prices.node * terms.len() as f32),
        );
        // Each puts the axis on x = 0, and another half of the outline at positive x.
        for (x, y) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
            let frame = Affine::new([x, y, -y, x, centroid.x, centroid.y]);
            let is_hopeful = (frame.inverse() * middle).x.abs() < OFF_CENTRE;
            let Some(whole) =
                is_hopeful.then(|| doubled(&contour.transformed(frame.inverse()))).flatten()
            else {
                continue;
            };
            let whole = whole.transformed(frame);
            let cost = f64::from(job.prices.contour(&whole))
                + error(contour, terms, &whole.polygon(FLATNESS));
            if cost < least {
                (best, least) = (Some(whole), cost);
            }
        }
        best.into_iter().for_each(|whole| *contour = whole);
    });
}

fn centroid(polygon: &[Point]) -> Point {
    let sides = with_next(polygon).map(|(a, b)| (a.to_vec2(), b.to_vec2()));
    let twice_area: f64 = sides.clone().map(|(a, b)| a.cross(b)).sum();
    (sides.map(|(a, b)| (a + b) * a.cross(b)).sum::<kurbo::Vec2>() / (3.0 * twice_area)).to_point()
}

/// The nodes at positive x with their mirror images, if they follow each other. On each side of
/// them, a node on the axis is kept; without one, a single segment leads across.
fn doubled(contour: &Contour) -> Option<Contour> {
    let x = |index: usize| contour.segments[index].start.x;
    let mut firsts = (0..contour.segments.len())
        .filter(|&index| x(index) > ON_AXIS && x(contour.previous(index)) <= ON_AXIS);
    let first = firsts.next().filter(|_| firsts.next().is_none())?;
    let indices = std::iter::successors(Some(first), |&index| Some(contour.next(index)));
    let mut half: Vec<_> = indices
        .take_while(|&index| x(index) > ON_AXIS)
        .map(|index| contour.segments[index])
        .collect();
    let (before, after) = (
        contour.segments[contour.previous(first)],
        contour.segments[(first + half.len()) % contour.segments.len()],
    );
    let flip = |point: Point| Point::new(-point.x, point.y);
    let onto_axis = |node: Segment| Segment { start: Point::new(0.0, node.start.y), ..node };
    let across = |index: usize, handle: usize| {
        let cubic = contour.cubic(index);
        // The mean of the two handles, each taken from its own end.
        let [own, other] = [
            [cubic.p1 - cubic.p0, cubic.p2 - cubic.p3],
            [cubic.p2 - cubic.p3, cubic.p1 - cubic.p0],
        ][handle];
        let near = [cubic.p0, cubic.p3][handle]
            + own * (0.5 + 0.5 * (other.hypot2() / own.hypot2().max(1e-9)).sqrt());
        contour.segments[index].handles.map(|_| near)
    };

    let last = half.len() - 1;
    let ends_on_axis = after.start.x >= -ON_AXIS;
    if !ends_on_axis {
        half[last].handles =
            across((first + last) % contour.segments.len(), 0).map(|near| [near, flip(near)]);
    }
    let entry = if before.start.x >= -ON_AXIS { Some(onto_axis(before)) } else { None };
    let mut segments = Vec::from_iter(entry);
    segments.extend(&half);
    // Back along the mirror image, each segment takes the handles of the one that ends at its
    // start.
    let nodes =
        Vec::from_iter(segments.iter().copied().chain(ends_on_axis.then(|| onto_axis(after))));
    for pair in nodes.windows(2).rev() {
        let handles = pair[0].handles.map(|[a, b]| [flip(b), flip(a)]);
        segments.push(Segment { start: flip(pair[1].start), handles, smooth: pair[1].smooth });
    }
    if entry.is_none() {
        let handles = across(contour.previous(first), 1).map(|near| [flip(near), near]);
        segments.push(Segment { start: flip(half[0].start), handles, smooth: half[0].smooth });
    }
    let mut whole = Contour::new(segments);
    whole.align_handles();
    Some(whole)
}

/// The error of drawing `polygon` in place of the contour.
fn error(contour: &Contour, terms: &[SegmentTerms], polygon: &[Point]) -> f64 {
    const PROBES: u32 = 8;
    let probes = contour.cubics().zip(terms).flat_map(|(cubic, terms)| {
        let each = terms.stiffness() / f64::from(PROBES);
        (0..PROBES)
            .map(move |probe| (cubic.eval((f64::from(probe) + 0.5) / f64::from(PROBES)), each))
    });
    let error = |(point, stiffness): (Point, f64)| {
        Some(squared_gap(polygon, point))
            .filter(|&gap| gap < FARTHEST * FARTHEST)
            .map(|gap| gap * stiffness)
    };
    probes.map(error).sum::<Option<f64>>().unwrap_or(f64::INFINITY)
}
