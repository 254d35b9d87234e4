//! Measures how a picture is blurred, by comparing it with a sharp drawing of it, and undoes that.
//!
//! With the blur B in the forward model, the error of a drawing D is B·D − picture. That is also
//! its plain error against `picture + D − B·D`. So tracing that restored picture puts the blur into
//! the model, and no stage has to know of it. Each round starts from a better D.

use nalgebra::Matrix4;
use rayon::prelude::*;

use super::{Bitmap, color_of, pixel_of, squared_distance};
use crate::control::checkpoint;
use crate::scene::Color;

/// The deviations that are tried, in px: none, and then each √√2 times the one before.
const DEVIATIONS: i32 = 15;
const LEAST_DEVIATION: f32 = 0.35;
/// A kernel reaches this many deviations each way.
const REACH: f32 = 2.7;
/// About how many pixels near edges are compared.
const PROBES: usize = 600;
/// The least squared step over 4 px that is an edge, in levels.
const EDGE: i32 = 30 * 30;
/// A picture is blurred if that explains all but this share of the error near edges.
const UNEXPLAINED: f32 = 0.67;
/// Rows that are restored together.
const BAND_ROWS: usize = 64;

/// To brightness, two colour differences and opacity. JPEG blurs colour more than brightness.
#[rustfmt::skip]
const AXES: Matrix4<f32> = Matrix4::new(
     0.299,  0.587,  0.114, 0.0,
    -0.169, -0.331,  0.5,   0.0,
     0.5,   -0.419, -0.081, 0.0,
     0.0,    0.0,    0.0,   1.0,
);

/// A Gaussian with a deviation for each of [`AXES`], from its left end to its right.
struct Kernel(Vec<Color>);

impl Kernel {
    fn new(deviations: Color) -> Self {
        let reach = (REACH * deviations.max()).ceil() as i32;
        let tap = |x: i32| {
            deviations.map(|deviation| (-0.5 * (x as f32 / deviation.max(0.01)).powi(2)).exp())
        };
        let total: Color = (-reach..=reach).map(tap).sum();
        Self((-reach..=reach).map(|x| tap(x).component_div(&total)).collect())
    }

    fn reach(&self) -> i32 {
        self.0.len() as i32 / 2
    }

    /// `value` takes an offset from the middle.
    #[inline(always)]
    fn apply(&self, value: impl Fn(i32) -> Color) -> Color {
        self.0
            .iter()
            .zip(-self.reach()..)
            .map(|(tap, offset)| tap.component_mul(&value(offset)))
            .sum()
    }
}

impl Bitmap {
    /// This picture with the edges of `drawn`, a sharp drawing of it; none if it is not blurred.
    pub(crate) fn deblurred(&self, drawn: &Self) -> Option<Self> {
        let kernel = Kernel::new(self.blur(drawn)?);
        let (back, reach, width) = (AXES.try_inverse()?, kernel.reach(), self.width);
        let mut restored = self.copied();
        restored.pixels.par_chunks_mut(width * BAND_ROWS).enumerate().for_each(|(band, pixels)| {
            let (top, rows) = ((band * BAND_ROWS) as i32, (pixels.len() / width) as i32);
            let mut across = Vec::new();
            for y in top - reach..top + rows + reach {
                checkpoint();
                let row: Vec<_> =
                    (-reach..width as i32 + reach).map(|x| AXES * drawn.color(x, y)).collect();
                across.extend(
                    (reach..width as i32 + reach)
                        .map(|x| kernel.apply(|offset| row[(x + offset) as usize])),
                );
            }
            for (index, (pixel, &sharp)) in
                pixels.iter_mut().zip(&drawn.pixels[top as usize * width..]).enumerate()
            {
                let blurred =
                    back * kernel.apply(|offset| across[index + (reach + offset) as usize * width]);
                let color = color_of(*pixel) + color_of(sharp) - blurred;
                *pixel = pixel_of(color);
            }
        });
        Some(restored)
    }

    /// The deviations by which `drawn` comes nearest to this picture, if they explain enough.
    fn blur(&self, drawn: &Self) -> Option<Color> {
        let (width, step) = (self.width, self.pixels.len().isqrt() / 100 * 2 + 1);
        let at = |index: usize, offset: isize| {
            drawn.pixels[index.saturating_add_signed(offset).min(drawn.pixels.len() - 1)]
        };
        let is_near_edge = |&index: &usize| {
            [2, 2 * width as isize]
                .iter()
                .any(|&offset| squared_distance(at(index, -offset), at(index, offset)) > EDGE)
        };
        let near: Vec<_> = (0..self.pixels.len()).step_by(step).filter(is_near_edge).collect();
        let probes = near
            .iter()
            .step_by(near.len().div_ceil(PROBES).max(1))
            .map(|index| ((index % width) as i32, (index / width) as i32));
        let deviation = |step: f32| LEAST_DEVIATION * (0.25 * (step - 1.0)).exp2();
        let errors: Vec<Color> = (0..DEVIATIONS)
            .into_par_iter()
            .map(|step| {
                let kernel = Kernel::new(Color::repeat(if step == 0 {
                    0.0
                } else {
                    deviation(step as f32)
                }));
                let error = |(x, y): (i32, i32)| {
                    AXES * (kernel.apply(|dy| kernel.apply(|dx| drawn.color(x + dx, y + dy)))
                        - self.color(x, y))
                };
                probes.clone().map(|probe| error(probe).map(|error| error * error)).sum()
            })
            .collect();
        let best = |channels: [usize; 2]| {
            let error = |step: usize| errors[step][channels[0]] + errors[step][channels[1]];
            let step =
                (0..errors.len()).min_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap_or(0);
            (if step == 0 { 0.0 } else { deviation(step as f32) }, error(step))
        };
        let [(light, light_error), (hue, hue_error)] = [[0, 3], [1, 2]].map(best);
        log::debug!(
            "blur: {light:.2} px, {hue:.2} px in colour, leaves {:.2}",
            (light_error + hue_error) / errors[0].sum()
        );
        (light_error + hue_error < UNEXPLAINED * errors[0].sum())
            .then(|| Color::new(light, hue, hue, light))
    }
}
