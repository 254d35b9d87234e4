//! Prepares a loop of samples for the fit: weighs them, and leaves fewer where they say the same.

use kurbo::{CubicBez, ParamCurve, ParamCurveDeriv, Point, Vec2};

use super::samples::{Sample, outwards};
use crate::objective::Prices;
use crate::scene::with_next;

/// A loop of n marks is taken in groups of √n over this.
const FEWEST_GROUPS: f32 = 5.0;
/// The most marks that become one.
const LARGEST_GROUP: f32 = 12.0;
/// How far a mark of a group may lie from the group's chord, in px².
const PLAIN_DISTANCE: f32 = 0.5;
/// The error of that chord may be this many nodes.
const PLAIN_ERROR: f32 = 0.5;
/// Any visible sample weighs as if it had this much contrast, so that faint outlines keep their
/// form.
const LEAST_CONTRAST: f32 = 0.01;
/// Ripple is measured over this many samples each way.
const RIPPLE_REACH: usize = 12;
/// One sample adds at most this to the ripple, in px, so that corners do not count.
const MOST_BEND: f32 = 0.1;
/// The mean ripple at which samples have half their say, in px.
const HALF_RIPPLE: f32 = 0.018;

/// A point of a track.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub point: Point,
    /// The squared error for straying 1 px from it; zero where it is hidden.
    pub weight: f32,
}

impl Mark {
    /// How far it lies outside a cubic, in px, across the place `t`.
    pub fn outside(&self, cubic: &CubicBez, t: f64) -> f64 {
        outwards(cubic.deriv().eval(t).to_vec2()).dot(self.point - cubic.eval(t))
    }
}

pub(super) fn condense(samples: &[Sample], prices: Prices) -> Vec<Mark> {
    let marks = weigh(samples, prices);
    // A longer outline has longer segments, each of which needs only so many points.
    let size = ((marks.len() as f32).sqrt() / FEWEST_GROUPS).min(LARGEST_GROUP) as usize;
    if size < 2 {
        return marks;
    }
    let (mut fewer, mut index) = (Vec::new(), 0);
    while index < marks.len() {
        // The marks on either side must agree too, so that a corner keeps all that lie near it.
        let group = [size, size.div_ceil(3)].into_iter().find(|&size| {
            let around = index.checked_sub(2).and_then(|first| marks.get(first..index + size + 2));
            around.is_some_and(|around| is_plain(around, prices))
        });
        let group = &marks[index..index + group.unwrap_or(1)];
        let sum: Vec2 = group.iter().map(|mark| mark.point.to_vec2()).sum();
        fewer.push(Mark {
            point: (sum / group.len() as f64).to_point(),
            weight: group.iter().map(|mark| mark.weight).sum(),
        });
        index += group.len();
    }
    fewer
}

/// Whether the marks are all hidden or all visible, and too straight for a knot among them to pay.
fn is_plain(marks: &[Mark], prices: Prices) -> bool {
    let (start, chord) = (marks[0].point, marks[marks.len() - 1].point - marks[0].point);
    let per_length = 1.0 / chord.hypot2().max(1e-6);
    let mut error = 0.0;
    let is_near = |mark: &Mark| {
        let distance = (chord.cross(mark.point - start).powi(2) * per_length) as f32;
        error += distance * mark.weight;
        distance < PLAIN_DISTANCE && (mark.weight == 0.0) == (marks[0].weight == 0.0)
    };
    marks.iter().all(is_near) && error < PLAIN_ERROR * prices.node
}

fn weigh(samples: &[Sample], prices: Prices) -> Vec<Mark> {
    let gap = |a: &Sample, b: &Sample| (a.point - b.point).hypot2().sqrt() as f32;
    let mut before = gap(&samples[samples.len() - 1], &samples[0]);
    let marks = with_next(samples).zip(steadiness(samples)).map(|((sample, next), steadiness)| {
        let after = gap(sample, next);
        let length = (0.5 * (before + after)).clamp(1e-3, 2.0);
        before = after;
        let weight = |contrast| steadiness * prices.trusted(contrast).max(LEAST_CONTRAST) * length;
        Mark { point: sample.point, weight: sample.contrast.map_or(0.0, weight) }
    });
    marks.collect()
}

/// From 1 where the samples around bend one way or not at all, towards 0 where they ripple: there
/// they follow the pixel grid, as on a blurred edge or beside a hairline, and not the outline.
fn steadiness(samples: &[Sample]) -> Vec<f32> {
    let (count, reach) = (samples.len(), RIPPLE_REACH);
    if count < 4 * reach {
        return vec![1.0; count];
    }
    let point = |index: usize| samples[if index < count { index } else { index - count }].point;
    // Running sums of the bends to the right and to the left, from `reach` before the start.
    let mut sums = vec![[0.0; 2]];
    for index in (count - reach - 1..count).chain(0..count).chain(0..reach) {
        let chord = point(index + 2) - point(index);
        let bend =
            (chord.cross(point(index + 1) - point(index)) / chord.hypot2().sqrt().max(0.5)) as f32;
        let [right, left] = sums[sums.len() - 1];
        sums.push([right + bend.clamp(0.0, MOST_BEND), left + (-bend).clamp(0.0, MOST_BEND)]);
    }
    let ripple =
        |[from, to]: [[f32; 2]; 2]| (to[0] - from[0]).min(to[1] - from[1]) / (2 * reach + 1) as f32;
    (0..count)
        .map(|index| {
            1.0 / (1.0 + (ripple([sums[index], sums[index + 2 * reach + 1]]) / HALF_RIPPLE).powi(4))
        })
        .collect()
}
