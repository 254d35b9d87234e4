//! Turns a scan or a photograph of ink on paper into black on white.

use std::collections::BinaryHeap;

use rayon::prelude::*;

use crate::bitmap::{Bitmap, Window};
use crate::control::checkpoint;
use crate::scene::{Color, brightness};

/// About how many blocks lie along the longer side. The light is taken as even within one.
const BLOCKS: usize = 64;
/// The least side of a block, in px.
const LEAST_BLOCK: usize = 6;
/// The share of a block's pixels that are darker than what stands for its paper.
const BELOW_PAPER: f32 = 0.85;
/// A block with less than this share of its neighbour's light is solid ink, and not shadow.
const DARKEST_SHADOW: f32 = 0.6;
/// What reflects more than this share of the paper's light is never ink.
const FAINTEST_INK: f32 = 0.8;
/// Ink is darker than that by this many deviations of the noise.
const GRAIN: f32 = 2.0;
/// The least light that is divided by, so that a black picture stays black.
const LEAST_LIGHT: f32 = 0.1;
/// From this variance of the noise on, pixels are averaged with their neighbours: 2 levels a channel.
const GRAINY: f32 = 2e-4;

/// Each edge lies halfway between the paper and the ink near it, and is anti-aliased.
pub(crate) fn ink_on_paper(bitmap: &Bitmap) -> Bitmap {
    let grey = grey(bitmap);
    let light = |x, y| grey.color(x, y).x;
    let side = bitmap.width.max(bitmap.height).div_ceil(BLOCKS).max(LEAST_BLOCK);
    let paper = Blocks::measure(bitmap.window(), side, light, BELOW_PAPER).under_ink();
    let reflected = |x, y| (light(x, y) / paper.at(x, y).max(LEAST_LIGHT)).min(1.0);
    let ink = Blocks::measure(bitmap.window(), side, reflected, 0.0).spread_minimum();
    // At the edge of a shadow, blocks blur the light, so ink must be darker than its dimmer side.
    let (dimmest, grain) = (paper.spread_minimum(), GRAIN * (bitmap.noise() / 3.0).sqrt());
    grey.map(|_, x, y| {
        let halfway = (0.5 + 0.5 * ink.at(x, y)) * paper.at(x, y).max(LEAST_LIGHT);
        let excess =
            light(x, y) - halfway.min(FAINTEST_INK * dimmest.at(x, y).max(LEAST_LIGHT) - grain);
        // Across a sharp edge this is the whole contrast, which leaves its pixels as they are.
        let steps = [(1, 0), (0, 1)].map(|(dx, dy)| light(x + dx, y + dy) - light(x - dx, y - dy));
        let step = steps[0].abs().max(steps[1].abs());
        let level = (0.5 + excess / step.max(1e-3)).clamp(0.0, 1.0);
        Color::new(level, level, level, 1.0)
    })
}

/// Over white, and without grain.
fn grey(bitmap: &Bitmap) -> Bitmap {
    let grey = bitmap.map(|color, _, _| {
        let level = brightness(color);
        Color::new(level, level, level, 1.0)
    });
    if grey.noise() < GRAINY {
        return grey;
    }
    let smooth = |at: &dyn Fn(i32) -> Color| (at(-1) + at(0) * 2.0 + at(1)) / 4.0;
    grey.map(|_, x, y| smooth(&|dy| smooth(&|dx| grey.color(x + dx, y + dy))))
}

/// A value for each square block of a picture, in reading order.
struct Blocks {
    side: usize,
    columns: usize,
    values: Vec<f32>,
}

impl Blocks {
    /// In each block, the value with the share `below` of the others under it.
    fn measure(
        window: Window,
        side: usize,
        value: impl Fn(i32, i32) -> f32 + Sync,
        below: f32,
    ) -> Self {
        let columns = window.width().div_ceil(side);
        let block = |index: usize| {
            checkpoint();
            let [x0, y0] = [index % columns, index / columns].map(|at| (at * side) as i32);
            let (xs, ys) =
                (x0..window.x1.min(x0 + side as i32), y0..window.y1.min(y0 + side as i32));
            let value = &value;
            let mut values = Vec::from_iter(ys.flat_map(|y| xs.clone().map(move |x| value(x, y))));
            let rank = (values.len() as f32 * below) as usize;
            *values.select_nth_unstable_by(rank, f32::total_cmp).1
        };
        let count = columns * window.height().div_ceil(side);
        Self { side, columns, values: (0..count).into_par_iter().map(block).collect() }
    }

    /// Interpolated between the blocks' centres.
    #[inline]
    fn at(&self, x: i32, y: i32) -> f32 {
        let rows = self.values.len() / self.columns;
        let [(left, right, u), (top, bottom, v)] =
            [(x, self.columns), (y, rows)].map(|(at, count)| {
                let place =
                    ((at as f32 + 0.5) / self.side as f32 - 0.5).clamp(0.0, (count - 1) as f32);
                (place as usize, (place as usize + 1).min(count - 1), place.fract())
            });
        let [upper, lower] = [top, bottom].map(|row| {
            let row = &self.values[row * self.columns..];
            row[left] + (row[right] - row[left]) * u
        });
        upper + (lower - upper) * v
    }

    /// The block itself and the eight around it.
    fn around(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let (columns, rows) = (self.columns, self.values.len() / self.columns);
        let near = |at: usize, count: usize| at.saturating_sub(1)..count.min(at + 2);
        near(index / columns, rows).flat_map(move |row| {
            near(index % columns, columns).map(move |column| row * columns + column)
        })
    }

    /// Grows the paper from the brightest block on, and continues its light under solid ink.
    fn under_ink(mut self) -> Self {
        // Values are not negative, so their bits sort as they do.
        let rank = |values: &[f32], index: usize| (values[index].to_bits(), index);
        let brightest = (0..self.values.len()).map(|index| rank(&self.values, index)).max();
        let (mut front, mut reached) =
            (BinaryHeap::from_iter(brightest), vec![false; self.values.len()]);
        while let Some((_, index)) = front.pop() {
            for next in
                self.around(index).filter(|&next| !std::mem::replace(&mut reached[next], true))
            {
                front.push(rank(&self.values, next));
                if self.values[next] < DARKEST_SHADOW * self.values[index] {
                    self.values[next] = self.values[index];
                }
            }
        }
        self
    }

    fn spread_minimum(&self) -> Self {
        let least = |index| self.around(index).map(|near| self.values[near]).fold(1.0, f32::min);
        Self { values: (0..self.values.len()).map(least).collect(), ..*self }
    }
}
