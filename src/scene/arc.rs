//! Circular arcs. A contour holds each as the cubic that stands for it.

use kurbo::{CubicBez, Point, Vec2};

use super::turn;

/// How far the handles of a cubic may lie from those of its arc, in lengths of the chord.
const EXACT: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arc {
    pub start: Point,
    pub end: Point,
    /// How far it turns, in radians: positive is clockwise on screen.
    pub sweep: f64,
}

impl Arc {
    /// A flatter curve is no arc to the eye, and one cubic cannot stand for a wider one. In
    /// radians.
    const SWEEPS: std::ops::Range<f64> = 0.3..1.7;

    /// None if the sweep is too small or too great, or the ends coincide.
    pub fn new(start: Point, end: Point, sweep: f64) -> Option<Self> {
        let is_arc = Self::SWEEPS.contains(&sweep.abs()) && start.distance_squared(end) > 0.0;
        is_arc.then_some(Self { start, end, sweep })
    }

    /// The arc that a cubic stands for, if any.
    pub fn of(cubic: CubicBez) -> Option<Self> {
        let CubicBez { p0, p1, p2, p3 } = cubic;
        let arc = Self::new(p0, p3, turn(p1 - p0, p3 - p2))?;
        let exact = arc.cubic();
        (exact.p1.distance(p1).max(exact.p2.distance(p2)) < EXACT * p0.distance(p3)).then_some(arc)
    }

    pub fn radius(&self) -> f64 {
        0.5 * self.start.distance(self.end) / (0.5 * self.sweep.abs()).sin()
    }

    pub fn centre(&self) -> Point {
        let inwards = (self.end - self.start).turn_90();
        self.start.midpoint(self.end) + inwards * (0.5 / (0.5 * self.sweep).tan())
    }

    /// With the same ends, tangents and middle.
    pub fn cubic(&self) -> CubicBez {
        let reach = 4.0 / 3.0 * self.radius() * (0.25 * self.sweep.abs()).tan();
        let [out, into] = [-0.5, 0.5].map(|share| {
            reach * Vec2::from_angle((self.end - self.start).atan2() + share * self.sweep)
        });
        CubicBez::new(self.start, self.start + out, self.end - into, self.end)
    }
}
