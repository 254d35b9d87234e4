//! Gives shapes the picture's exact colours, and one colour to shapes that differ only by noise.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::bitmap::{Bitmap, color_of};
use crate::job::Job;
use crate::objective::ROUNDING;
use crate::raster::Evaluation;
use crate::scene::{Color, Paint, Shape};

/// How many colours the palette holds.
const MOST_COLORS: usize = 256;
/// This many equal pixels in a row are a flat fill.
const FLAT_RUN: usize = 4;
/// About how many rows are searched for flat fills.
const ROWS: usize = 256;

/// Least squares leaves a flat fill a level or two off, where a designer expects the colour itself.
pub(crate) fn share_colors(job: &Job, shapes: &mut [Shape], evaluation: &Evaluation) {
    let mut palette = flat_colors(job.bitmap);
    let shown = |index: usize| evaluation.shapes[index].moments.weight() as f32;
    let mut largest: Vec<_> = (0..shapes.len()).collect();
    largest.sort_by(|&a, &b| shown(b).total_cmp(&shown(a)));
    for index in largest {
        let Paint::Solid(own) = shapes[index].paint else { continue };
        let own = own.premultiplied();
        let reach = job.prices.same_color(shown(index));
        // A translucent pixel may be this paint over another, so only opaque ones are taken as is.
        let fits = |color: &&Color| {
            (color.w == 1.0) == (own.w == 1.0) && (*color - own).norm_squared() < reach
        };
        let distance = |color: &Color| (color - own).norm_squared();
        match palette.iter().filter(fits).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(&color) => shapes[index].paint = Paint::solid(color),
            None if palette.len() < MOST_COLORS => palette.push(own),
            None => {}
        }
    }
}

/// The commonest colours of flat fills, but for those that are a rounding away from a commoner one.
fn flat_colors(bitmap: &Bitmap) -> Vec<Color> {
    let mut counts = HashMap::new();
    for y in (0..bitmap.height).step_by(bitmap.height.div_ceil(ROWS)) {
        for run in bitmap.row(y).chunk_by(PartialEq::eq).filter(|run| run.len() >= FLAT_RUN) {
            *counts.entry(run[0]).or_insert(0) += run.len();
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable_by_key(|&(pixel, count)| (Reverse(count), pixel));
    let mut colors: Vec<Color> = Vec::new();
    for color in counts.into_iter().take(MOST_COLORS / 2).map(|(pixel, _)| color_of(pixel)) {
        if colors.iter().all(|known| (known - color).norm_squared() >= ROUNDING) {
            colors.push(color);
        }
    }
    colors
}
