//! Finds the linear or radial gradient, with as many stops as pay, that explains a set of pixels.

mod field;
mod fit;

use kurbo::Point;
use rayon::prelude::*;

use crate::objective::Prices;
use crate::scene::{Color, MOST_STOPS, Paint};
use field::Field;
use fit::Fit;

/// A search looks at about this many of the pixels.
const FEW: usize = 128;
/// Steps from a first guess, and from a fit that was good before.
const COLD_STEPS: usize = 5;
const WARM_STEPS: usize = 3;

/// A sample that stands for `weight` pixels.
#[derive(Clone, Copy)]
pub(crate) struct Pixel {
    pub point: Point,
    pub color: Color,
    pub weight: f32,
}

/// A gradient whose stops are not yet pruned.
#[derive(Clone)]
pub(crate) struct Gradient(Fit);

impl Gradient {
    /// The best of every kind.
    pub fn search(pixels: &[Pixel], prices: Prices) -> Option<Self> {
        let few = thinned(pixels);
        let fits = Field::guesses(&few)
            .into_par_iter()
            .filter_map(|field| Self::from_field(field, pixels, &few, COLD_STEPS));
        fits.min_by(|a, b| cost(&a.0, prices).total_cmp(&cost(&b.0, prices)))
    }

    /// The geometry and the offsets of a paint, with the colours that suit these pixels.
    pub fn like(paint: Paint, pixels: &[Pixel]) -> Option<Self> {
        let (field, [zero, one]) = Field::of(paint)?;
        let stops =
            paint.stops().iter().map(|stop| zero + (one - zero) * f64::from(stop.offset)).collect();
        Fit::new(field, stops, pixels, 0).map(Self)
    }

    /// This gradient, adapted to other pixels: with its stops where they are, or spread afresh.
    pub fn adapted(&self, pixels: &[Pixel]) -> Option<Self> {
        let spread = Self::from_field(self.0.field, pixels, &thinned(pixels), WARM_STEPS);
        [spread, self.recolored(pixels)]
            .into_iter()
            .flatten()
            .min_by(|a, b| a.0.error.total_cmp(&b.0.error))
    }

    /// The same geometry and offsets, with the colours that suit these pixels.
    pub fn recolored(&self, pixels: &[Pixel]) -> Option<Self> {
        Fit::new(self.0.field, self.0.stops.clone(), pixels, 0).map(Self)
    }

    fn from_field(field: Field, pixels: &[Pixel], few: &[Pixel], steps: usize) -> Option<Self> {
        Self(Fit::spread(field, MOST_STOPS, few, steps)?).recolored(pixels)
    }

    /// The squared error over the pixels that it was last fitted to.
    pub fn error(&self) -> f32 {
        self.0.error as f32
    }

    /// The paint with the stops and the freedoms that pay, and its error; none if it hides an edge.
    pub fn finish(self, pixels: &[Pixel], prices: Prices) -> Option<(Paint, f32)> {
        let mut best = self.0;
        let offer = |best: &mut Fit, field: Field, stops: Vec<f64>| {
            let better = Fit::new(field, stops, pixels, WARM_STEPS)
                .filter(|fit| cost(fit, prices) < cost(best, prices));
            better.map(|fit| *best = fit).is_some()
        };
        for field in [Some(best.field), best.field.freed()].into_iter().flatten() {
            let stops = best.stops.clone();
            offer(&mut best, field, stops);
        }
        while best.stops.len() > 2 {
            let (field, stops) = (best.field, best.without_least_stop());
            if !offer(&mut best, field, stops) {
                break;
            }
        }
        (!best.has_edge()).then(|| (best.paint(pixels[pixels.len() / 2].point), best.error as f32))
    }
}

/// The squared error of a paint over the pixels that these stand for.
pub(crate) fn error(paint: Paint, pixels: &[Pixel]) -> f32 {
    let ramp = paint.ramp();
    pixels
        .iter()
        .map(|pixel| {
            pixel.weight
                * (ramp.at(pixel.point.x as i32, pixel.point.y as i32) - pixel.color).norm_squared()
        })
        .sum()
}

fn cost(fit: &Fit, prices: Prices) -> f64 {
    fit.error + f64::from(prices.paint(&fit.paint(Point::ZERO)))
}

/// About [`FEW`] pixels that stand for all.
fn thinned(pixels: &[Pixel]) -> Vec<Pixel> {
    let (step, mut weight) = (pixels.len().div_ceil(FEW), 0.0);
    let kept = pixels.iter().enumerate().filter_map(|(index, pixel)| {
        weight += pixel.weight;
        (index % step == 0).then(|| Pixel { weight: std::mem::take(&mut weight), ..*pixel })
    });
    kept.collect()
}
