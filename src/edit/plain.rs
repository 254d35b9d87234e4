//! The simplest drawing of all, for pictures in which no shape pays.

use rayon::prelude::*;

use crate::bitmap::Span;
use crate::job::Job;
use crate::scene::{Color, Paint, Shape};

/// One rectangle in the picture's mean colour, if its objective is under `objective`. An opaque
/// picture needs none: its background is that rectangle.
pub(crate) fn plain(job: &Job, objective: f64) -> Option<Shape> {
    if job.background {
        return None;
    }
    let add = |a: [u64; 5], b: [u64; 5]| std::array::from_fn(|index| a[index] + b[index]);
    let terms = |(span, pixel): (Span, [u8; 4])| {
        let [r, g, b, a] = pixel.map(u64::from);
        [r, g, b, a, r * r + g * g + b * b + a * a].map(|term| term * span.len() as u64)
    };
    let rows = job.bitmap.pixels.par_chunks(job.bitmap.width);
    let [r, g, b, a, squares] = rows
        .map(|row| Span::runs(row, 0, 0).map(terms).fold([0; 5], add))
        .reduce(|| [0; 5], add)
        .map(|sum| sum as f64 / 255.0);
    let count = job.bitmap.pixels.len() as f64;
    let error = squares / 255.0 - (r * r + g * g + b * b + a * a) / count;
    let mean = Color::from([r, g, b, a].map(|sum| (sum / count) as f32));
    // It is priced as the cheapest shape that there is, so that a rough one cannot undercut it.
    (error + f64::from(job.prices.path()) < objective).then(|| job.canvas(Paint::solid(mean)))
}
