//! A loop of samples, laid out for vector instructions.

use kurbo::{Point, Vec2};

use super::samples::Sample;
use crate::knob;
use crate::objective::Prices;

pub(super) const LANES: usize = 16;

/// The samples twice over and then padding, so that any stretch of the loop is one slice.
pub(super) struct Track<'a> {
    pub samples: &'a [Sample],
    /// Relative to the first sample.
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// The distance along the loop.
    pub along: Vec<f32>,
    /// The squared error for straying 1 px from each sample; zero where it is hidden.
    pub weight: Vec<f32>,
    /// How many samples before each are hidden.
    pub hidden: Vec<u32>,
    /// The mean contrast of the visible samples.
    pub contrast: f32,
}

impl<'a> Track<'a> {
    pub fn new(samples: &'a [Sample], prices: Prices) -> Self {
        let count = samples.len();
        let (sum, visible) = samples
            .iter()
            .filter_map(|sample| sample.contrast)
            .fold((0.0, 0), |(sum, n), contrast| (sum + contrast, n + 1));
        let contrast = if visible == 0 { 1.0 } else { sum / visible as f32 };
        let column = || Vec::with_capacity(2 * count + LANES);
        let mut track = Self {
            samples,
            x: column(),
            y: column(),
            along: column(),
            weight: column(),
            hidden: Vec::with_capacity(2 * count + LANES),
            contrast,
        };
        let gaps: Vec<f32> = (0..count)
            .map(|index| (track.point(index + 1) - track.point(index)).hypot2().sqrt() as f32)
            .collect();
        let trust = steadiness(samples);
        let (mut along, mut hidden, mut before) = (0.0, 0, gaps[count - 1]);
        for ((sample, &gap), trust) in samples.iter().zip(&gaps).zip(&trust).cycle().take(2 * count + LANES) {
            let Vec2 { x, y } = sample.point - samples[0].point;
            track.x.push(x as f32);
            track.y.push(y as f32);
            track.along.push(along);
            track.weight.push(sample.contrast.map_or(0.0, |contrast| {
                trust * prices.trusted(contrast).max(knob!("MINC", 0.01)) * 0.5 * (before + gap).min(4.0)
            }));
            track.hidden.push(hidden);
            (along, before) = (along + gap.max(1e-3), gap);
            hidden += u32::from(sample.contrast.is_none());
        }
        track
    }

    pub fn len(&self) -> usize {
        self.samples.len()
    }

    pub fn point(&self, index: usize) -> Point {
        self.samples[index % self.len()].point
    }

    pub fn is_hidden(&self, index: usize) -> bool {
        self.hidden[index + 1] > self.hidden[index]
    }

    /// How many of the samples `from..=to` are hidden.
    pub fn hidden_in(&self, from: usize, to: usize) -> usize {
        (self.hidden[to + 1] - self.hidden[from]) as usize
    }

    /// The cosine of the turn at a sample, over two samples each way.
    pub fn straightness(&self, index: usize) -> f64 {
        let (before, after) = (
            self.point(index) - self.point(index + 2 * self.len() - 2),
            self.point(index + 2) - self.point(index),
        );
        before.dot(after) / (before.hypot2() * after.hypot2()).sqrt().max(1e-9)
    }
}

/// From 1 where the samples around bend one way or not at all, towards 0 where they ripple: there
/// they follow the pixel grid, as on a blurred edge or beside a hairline, and not the outline.
fn steadiness(samples: &[Sample]) -> Vec<f32> {
    let (count, reach) = (samples.len(), knob!("RW", 12.0) as usize);
    if count < 4 * reach {
        return vec![1.0; count];
    }
    let point = |index: usize| samples[if index < count { index } else { index - count }].point;
    // Running sums of the bends to the right and to the left, from `reach` before the start.
    let mut sums = vec![[0.0; 2]];
    for index in (count - reach - 1..count).chain(0..count).chain(0..reach) {
        let chord = point(index + 2) - point(index);
        let bend = (chord.cross(point(index + 1) - point(index)) / chord.hypot2().sqrt().max(0.5)) as f32;
        let [right, left] = sums[sums.len() - 1];
        sums.push([right + bend.clamp(0.0, knob!("RC", 0.1)), left + (-bend).clamp(0.0, knob!("RC", 0.1))]);
    }
    let ripple = |[from, to]: [[f32; 2]; 2]| (to[0] - from[0]).min(to[1] - from[1]) / (2 * reach + 1) as f32;
    (0..count).map(|index| 1.0 / (1.0 + (ripple([sums[index], sums[index + 2 * reach + 1]]) / knob!("R0", 0.018)).powi(4))).collect()
}
