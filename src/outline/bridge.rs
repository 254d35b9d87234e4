//! What it costs to take a short cut where an outline is hidden.

use kurbo::{ParamCurve, ParamCurveNearest, Point, Rect};

use super::samples::Sample;
use super::segment::Fit;
use super::track::Track;
use crate::scene::{bounds_of, rough_length, winding};
use crate::stack::Cover;

/// Next to a visible stretch, this much of a hidden one may run along the rim of its cover, in px.
const RIM: f64 = 2.0;
/// A primitive cannot swerve, so this much exposure is let pass: it is still under its cover.
const GRAZE: f32 = 0.3;

/// The cost of passing on the wrong side of a patch that shows, in px of exposed outline.
const ISLAND: f32 = 30.0;
/// The distance between probes of a short bridge, in px.
const PROBE_STEP: f64 = 1.5;
/// Long bridges get about this many probes.
const PROBES: f64 = 100.0;

/// What hides parts of one outline.
pub(super) struct Shelter<'a> {
    cover: &'a Cover,
    shape: u32,
    islands: Vec<(Point, u32)>,
}

impl<'a> Shelter<'a> {
    /// None if the whole outline is visible.
    pub fn new(cover: &'a Cover, shape: u32, samples: &[Sample]) -> Option<Self> {
        let hidden = samples.iter().filter(|sample| sample.contrast.is_none());
        let bounds = hidden
            .map(|sample| Rect::from_points(sample.point, sample.point))
            .reduce(|a, b| a.union(b))?;
        Some(Self { cover, shape, islands: cover.islands(shape, bounds) })
    }

    /// Whether a hole with this outline lets another shape, or the empty canvas, show.
    pub fn shows_other(&self, hole: &[Sample]) -> bool {
        self.islands_in(hole.iter().map(|sample| sample.point), |owner| owner != self.shape)
    }

    fn islands_in(
        &self,
        polygon: impl Iterator<Item = Point>,
        counts: impl Fn(u32) -> bool,
    ) -> bool {
        if self.islands.is_empty() {
            return false;
        }
        let polygon: Vec<_> = polygon.collect();
        let bounds = bounds_of(&polygon);
        let first = self.islands.partition_point(|(island, _)| island.y < bounds.y0);
        self.islands[first..].iter().take_while(|(island, _)| island.y < bounds.y1).any(
            |&(island, owner)| {
                counts(owner) && bounds.contains(island) && winding(&polygon, island) != 0
            },
        )
    }

    /// The error of a closed curve, given as points 1 px apart, where it stands in for the track's
    /// hidden stretches.
    pub fn loop_cost(&self, track: &Track, curve: &[Point]) -> f32 {
        let nearest = |index: usize| {
            let distance = |at: &usize| curve[*at].distance_squared(track.point(index));
            (0..curve.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
        };
        let (mut cost, mut vouched) = (0.0, curve.len() as f32);
        let mut visible = track.along[track.len()] - track.along[0];
        for from in
            (0..track.len()).filter(|&from| !track.is_hidden(from) && track.is_hidden(from + 1))
        {
            let to = (from + 1..).find(|&to| !track.is_hidden(to)).expect("`from` is visible");
            let first = nearest(from);
            let steps = (nearest(to) + curve.len() - first) % curve.len();
            let bridge = (first..first + steps + 1).map(|at| curve[at % curve.len()]);
            let inner =
                bridge.clone().take(steps.saturating_sub(RIM as usize)).skip(RIM as usize + 1);
            cost += inner
                .map(|point| (self.cover.exposure(self.shape, point) - GRAZE).max(0.0).powi(2))
                .sum::<f32>();
            if self.islands_in(
                (from + 1..to)
                    .map(|index| track.point(index))
                    .chain(bridge.rev().skip(1).take(steps.saturating_sub(1))),
                |_| true,
            ) {
                cost += ISLAND;
            }
            (vouched, visible) =
                (vouched - steps as f32, visible - (track.along[to] - track.along[from]));
        }
        (cost + (vouched - 1.1 * visible - 10.0).max(0.0)) * track.contrast.max(0.02)
    }

    /// The error of a fit to the samples `from..=to` where it should be hidden and is not, or
    /// something over `limit`. `t` places a sample on a fitted cubic.
    pub fn cost(
        &self,
        track: &Track,
        from: usize,
        to: usize,
        fit: &Fit,
        t: impl Fn(usize) -> f64,
        limit: f32,
    ) -> f32 {
        if track.hidden_in(from, to) == 0 {
            return 0.0;
        }
        let curve = fit.cubic;
        let place = |index: usize| {
            if fit.is_line {
                kurbo::Line::new(curve.p0, curve.p3).nearest(track.point(index), 0.0).t
            } else {
                t(index - from)
            }
        };
        let length = rough_length(&curve).max(1e-3);
        let contrast = track.contrast.max(0.02);
        let (mut cost, mut index) = (0.0, from);
        while let Some(first) = (index..=to).find(|&index| track.is_hidden(index)) {
            let last =
                (first..=to).take_while(|&index| track.is_hidden(index)).last().unwrap_or(first);
            index = last + 1;
            let t0 = if first == from { 0.0 } else { place(first - 1) };
            let t1 = if last == to { 1.0 } else { place(last + 1) };
            // How much of the rim's allowance is left at each end.
            let rim = |visible: Option<usize>| {
                visible.map_or(0.0, |steps| (RIM - steps as f64).max(0.0) / length)
            };
            let start = t0
                + rim((0..RIM as usize).find(|steps| {
                    !track.is_hidden((first + track.len() - 1 - steps) % track.len())
                }));
            let end = t1
                - rim((0..RIM as usize)
                    .find(|steps| !track.is_hidden((last + 1 + steps) % track.len())));
            let steps = ((end - start) * length / (PROBE_STEP + length / PROBES)).ceil() as usize;
            let each = contrast * ((end - start) * length) as f32 / steps as f32;
            for step in 0..steps {
                let point = curve.eval(start + (end - start) * (step as f64 + 0.5) / steps as f64);
                cost += each * self.cover.exposure(self.shape, point).powi(2);
                if cost > limit {
                    return cost;
                }
            }
            let back = (0..=4).map(|step| curve.eval(t1 + (t0 - t1) * f64::from(step) / 4.0));
            if track.along[last] - track.along[first] > 4.0
                && self
                    .islands_in((first..=last).map(|index| track.point(index)).chain(back), |_| {
                        true
                    })
            {
                cost += ISLAND * contrast;
            }
        }
        cost
    }
}
