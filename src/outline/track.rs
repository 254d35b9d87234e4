//! A loop of samples, laid out for vector instructions.

use kurbo::{Point, Vec2};

use super::condense::{Mark, condense};
use super::samples::Sample;
use crate::objective::Prices;

/// Those of the widest vector.
const LANES: usize = 16;

/// The samples twice over and then padding, so that any stretch of the loop is one slice.
pub(super) struct Track {
    points: Vec<Point>,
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

impl Track {
    pub fn new(samples: &[Sample], prices: Prices) -> Self {
        let visible = samples.iter().filter_map(|sample| sample.contrast);
        let (sum, shown) = visible.fold((0.0, 0), |(sum, n), contrast| (sum + contrast, n + 1));
        let marks = condense(samples, prices);
        let size = 2 * marks.len() + LANES;
        let column = || Vec::with_capacity(size);
        let mut track = Self {
            points: marks.iter().map(|mark| mark.point).collect(),
            x: column(),
            y: column(),
            along: column(),
            weight: column(),
            hidden: Vec::with_capacity(size),
            contrast: if shown == 0 { 1.0 } else { sum / shown as f32 },
        };
        let (mut along, mut hidden, mut before) = (0.0, 0, marks[0].point);
        for &Mark { point, weight } in marks.iter().cycle().take(size) {
            let Vec2 { x, y } = point - marks[0].point;
            along += ((point - before).hypot2().sqrt() as f32).max(1e-3);
            track.x.push(x as f32);
            track.y.push(y as f32);
            track.along.push(along);
            track.weight.push(weight);
            track.hidden.push(hidden);
            before = point;
            hidden += u32::from(weight == 0.0);
        }
        track
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn point(&self, index: usize) -> Point {
        self.points[index % self.len()]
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
