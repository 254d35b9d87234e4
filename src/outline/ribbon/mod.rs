//! From the outline of a ribbon to the lines that a pen would draw it with.
//!
//! The outline gives smooth runs of centre line ([`rim`]). These are linked across crossings and
//! around corners ([`links`]), and each chain of them is fitted as any outline is.

mod grid;
mod links;
mod rim;
mod width;

use kurbo::{Point, Vec2};
use rayon::prelude::*;

use super::samples::Sample;
use super::{Pass, fit, fit_open};
use crate::bitmap::pixel_at;
use crate::job::Job;
use crate::scene::{Cap, Contour, Join, Paint, Shape, Stroke};
use grid::Grid;
use links::{Link, links};
use rim::{Pose, Rim};

pub(crate) use width::ribbon_width;

/// Every pair of ends is tried, so a ribbon in more runs than this stays a fill.
const MOST_RUNS: usize = 1000;
/// With less of its outline visible, a shape only looks like a ribbon by what covers it.
const LEAST_SHOWN: f64 = 0.65;
/// The step by which a free end is carried on, in px.
const STEP: f64 = 0.25;
/// Under this radius, in px, the pixels cannot tell a cap or a join.
const FINEST: f64 = 0.75;

/// One connected piece of a shape.
pub(crate) struct Ribbon<'a> {
    pub contours: &'a [&'a Contour],
    pub width: f64,
    /// By how much the width may vary, in px.
    pub slack: f64,
    pub paint: Paint,
}

/// Where a run that no link continues comes to its end.
#[derive(Clone, Copy)]
struct Tip {
    pose: Pose,
    /// Whether it ends in the open, and not in another line or under a cover.
    shows: bool,
}

impl Ribbon<'_> {
    /// The stroked shape that draws it.
    pub fn stroke(&self, job: &Job, is_hidden: impl Fn(Point) -> bool) -> Option<Shape> {
        let rim = Rim::new(self.contours, self.width, self.slack, &is_hidden);
        let runs = if rim.shown < LEAST_SHOWN { Vec::new() } else { rim.runs() };
        if runs.is_empty() || runs.len() > MOST_RUNS {
            return None;
        }
        // End 2n is the start of run n, and end 2n + 1 its finish.
        let ends: Vec<_> = runs.iter().flat_map(|run| ends_of(run)).collect();
        let links = links(&rim, &ends);
        let known: Vec<_> = runs
            .as_slice()
            .concat()
            .iter()
            .map(|pose| pose.point)
            .chain(links.iter().flatten().flat_map(|link| link.points.clone()))
            .collect();
        let grid = Grid::new(known.iter().copied(), rim.radius + 1.0);
        let tip = |end: Pose| {
            let meets = |point: Point, reach: f64| {
                grid.near(point).any(|index| {
                    known[index].distance(point) < reach
                        && end.direction.dot(known[index] - end.point) > 1.0
                })
            };
            carry_on(&rim, end, meets, &is_hidden)
        };
        let tips: Vec<_> =
            ends.iter().zip(&links).map(|(&end, link)| link.is_none().then(|| tip(end))).collect();
        let stroke = pen(&rim, &ends, &links, &tips);

        let ramp = self.paint.ramp();
        let beside = |(pose, _): &(Pose, f64)| {
            let (x, y) = pixel_at(pose.point - pose.direction.turn_90() * 1.5);
            let own = ramp.at(x, y);
            (own - job.bitmap.color(x, y) * own.w).norm_squared()
        };
        let both_sides = 2.0 * rim.poses.iter().map(beside).sum::<f32>() / rim.poses.len() as f32;
        let seen = |point| Sample { point, contrast: Some(both_sides) };
        // The way from an end out to its tip. `carry_on` stops a radius short of a square end.
        let tail = |end: usize| {
            let Some(Tip { pose, shows }) = tips[end] else { return Vec::new() };
            let more = if shows && stroke.cap == Cap::Butt { rim.radius } else { 0.0 };
            let length = pose.direction.dot(pose.point - ends[end].point) + more;
            let steps = length.ceil().max(1.0) as u32;
            (1..=steps)
                .map(|step| {
                    seen(
                        ends[end].point
                            + pose.direction * (length * f64::from(step) / f64::from(steps)),
                    )
                })
                .collect()
        };

        // How many points at this end of a run lie past the tip or the corner that it leads to.
        let overshoot = |end: usize, points: &mut dyn Iterator<Item = &Pose>| {
            let stop = tips[end]
                .map(|tip| tip.pose.point)
                .or(links[end].as_ref().and_then(|link| link.corner));
            stop.map_or(0, |stop| {
                points.take_while(|pose| ends[end].direction.dot(pose.point - stop) > -0.3).count()
            })
        };

        let (mut chains, mut used) = (Vec::new(), vec![false; runs.len()]);
        let free = (0..ends.len()).filter(|&end| links[end].is_none());
        for first in free.chain(0..ends.len()) {
            let (mut samples, mut end) = (Vec::from_iter(tail(first).into_iter().rev()), first);
            if used[first / 2] {
                continue;
            }
            while !std::mem::replace(&mut used[end / 2], true) {
                let (from, run) = (samples.len(), &runs[end / 2]);
                let last = run.len() - overshoot(end | 1, &mut run.iter().rev());
                let kept = run[..last].iter().skip(overshoot(end & !1, &mut run.iter()));
                samples.extend(kept.map(|pose| seen(pose.point)));
                if end % 2 == 1 {
                    samples[from..].reverse();
                }
                samples.extend(tail(end ^ 1));
                if let Some(link) = &links[end ^ 1] {
                    let contrast = link.corner.map(|_| both_sides);
                    samples.extend(link.points.iter().map(|&point| Sample { point, contrast }));
                    end = link.to;
                }
            }
            chains.push((samples, links[first].is_some()));
        }
        let lines = Vec::from_par_iter(chains.par_iter().filter_map(|(samples, is_closed)| {
            if *is_closed {
                fit(job, samples, None, Pass::Refined)
            } else {
                Some(fit_open(job, samples))
            }
        }));
        (!lines.is_empty()).then_some(Shape {
            contours: lines,
            paint: self.paint,
            stroke: Some(stroke),
        })
    }
}

/// Both ends, pointing outwards. The very last direction may belong to a cap or a corner already.
fn ends_of(run: &[Pose]) -> [Pose; 2] {
    let (last, inside) = (run.len() - 1, (run.len() / 3).min(2));
    [
        Pose { direction: -run[inside].direction, ..run[0] },
        Pose { direction: run[last - inside].direction, ..run[last] },
    ]
}

/// Moves an end straight on, until the pen touches the outline, meets a line or is hidden.
fn carry_on(
    rim: &Rim,
    end: Pose,
    meets: impl Fn(Point, f64) -> bool,
    is_hidden: impl Fn(Point) -> bool,
) -> Tip {
    let at = |distance: f64| end.point + end.direction * distance;
    let (mut distance, mut hidden) = (0.0, 0.0);
    while distance < 6.0 * rim.radius + 3.0
        && hidden < rim.radius + 1.0
        && !meets(at(distance), 0.6)
    {
        distance += STEP;
        let is_under = is_hidden(at(distance));
        if !rim.admits(at(distance)) {
            distance -= (rim.radius - rim.depth(at(distance))).min(rim.radius);
            break;
        }
        if hidden > 0.0 && !is_under {
            distance -= 0.5 * hidden;
            break;
        }
        hidden += if is_under { STEP } else { 0.0 };
    }
    let shows = hidden == 0.0 && !meets(at(distance), rim.radius + 0.5);
    Tip { pose: Pose { point: at(distance), ..end }, shows }
}

/// Takes the cap and the join that most ends and corners have. Either follows the other if nothing
/// speaks for it.
fn pen(rim: &Rim, ends: &[Pose], links: &[Option<Link>], tips: &[Option<Tip>]) -> Stroke {
    let vote = |point: Point| if rim.radius > FINEST && rim.depth(point) > 0.0 { 1 } else { -1 };
    let cap_corners =
        tips.iter().flatten().filter(|tip| tip.shows).flat_map(|Tip { pose, .. }| {
            [1.0, -1.0].map(|side| {
                pose.point
                    + (pose.direction + pose.direction.turn_90() * side) * (0.83 * rim.radius)
            })
        });
    let miters = links.iter().zip(ends).filter_map(|(link, end)| {
        let link = link.as_ref()?;
        let outwards: Vec2 = end.direction + ends[link.to].direction;
        let miter = 2.0 / (end.direction - ends[link.to].direction).hypot();
        link.corner.filter(|_| miter > 1.15).map(|corner| {
            corner + outwards.normalize() * (rim.radius * (0.6 + 0.4 * miter.min(2.0)))
        })
    });
    let (butt, miter): (i32, i32) = (cap_corners.map(vote).sum(), miters.map(vote).sum());
    Stroke {
        width: 2.0 * rim.radius,
        cap: if (butt, miter) > (0, 0) { Cap::Butt } else { Cap::Round },
        join: if (miter, butt) > (0, 0) { Join::Miter } else { Join::Round },
        fill: None,
    }
}
