//! Gives each anti-aliased pixel to the region that covers most of it.
//!
//! Merging alone hands such a pixel to the nearest colour, which may be a third one: a grey region
//! would creep along the edge between black and white.

use rayon::prelude::*;

use crate::bitmap::{Bitmap, Labels, Span, zeroed};
use crate::control::checkpoint;
use crate::objective::ROUNDING;
use crate::scene::{Color, Ramp, share_of};

/// More regions than this around one pixel are ignored.
const MOST_SIDES: usize = 6;

/// `ramps` has each region's paint, and `is_true` whether enough unmixed pixels vouch for that.
/// The colours that a pixel mixes lie within `reach` px.
pub(super) fn unmix(
    bitmap: &Bitmap,
    labels: &mut Labels,
    mixed: &[bool],
    ramps: &[Ramp],
    is_true: &[bool],
    reach: i32,
) {
    let old = &*labels;
    // Where a band narrows between a darker and a lighter neighbour, its pixels look like their
    // mixture. They still have the band's very colour.
    let mut doubtful = zeroed(mixed.len());
    let rows = (doubtful.par_chunks_mut(old.width), mixed.par_chunks(old.width));
    rows.into_par_iter().enumerate().for_each(|(y, (doubtful, mixed))| {
        checkpoint();
        for x in columns(mixed) {
            let (own, y) = (old.get(x, y as i32) as usize, y as i32);
            doubtful[x as usize] = !is_true[own]
                || (ramps[own].at(x, y) - bitmap.color(x, y)).norm_squared() > ROUNDING;
        }
    });
    let mixed = &doubtful;
    let changes: Vec<(usize, u32)> = (mixed.par_chunks(old.width).enumerate())
        .flat_map_iter(|(y, row)| {
            checkpoint();
            columns(row).filter_map(move |x| {
                let index = y * old.width + x as usize;
                let label = main_region(bitmap, old, mixed, ramps, reach, x, y as i32)?;
                (label != old.values[index]).then_some((index, label))
            })
        })
        .collect();
    changes.into_iter().for_each(|(index, label)| labels.values[index] = label);
}

/// Those in which a row is set.
fn columns(row: &[bool]) -> impl Iterator<Item = i32> {
    Span::runs(row, 0, 0).filter(|&(_, is_set)| is_set).flat_map(|(span, _)| span.x0..span.x1)
}

/// Of the two regions nearby whose mixture explains the pixel best, the one with the larger share.
fn main_region(
    bitmap: &Bitmap,
    labels: &Labels,
    mixed: &[bool],
    ramps: &[Ramp],
    farthest: i32,
    x: i32,
    y: i32,
) -> Option<u32> {
    let own = labels.get(x, y);
    if [(-1, 0), (1, 0), (0, -1), (0, 1)].iter().all(|(dx, dy)| labels.get(x + dx, y + dy) == own) {
        return None;
    }
    let (mut sides, mut count) = ([(0, Color::zeros()); MOST_SIDES], 0);
    for reach in 1..=farthest {
        for row in (y - reach).max(0)..(y + reach + 1).min(labels.height as i32) {
            for column in (x - reach).max(0)..(x + reach + 1).min(labels.width as i32) {
                let index = row as usize * labels.width + column as usize;
                let label = labels.values[index];
                if !mixed[index]
                    && count < MOST_SIDES
                    && sides[..count].iter().all(|side| side.0 != label)
                {
                    sides[count] = (label, ramps[label as usize].at(x, y));
                    count += 1;
                }
            }
        }
        if count > 1 {
            break;
        }
    }
    let color = bitmap.color(x, y);
    let mut best = (f32::INFINITY, None);
    for (index, &(a, from)) in sides[..count].iter().enumerate() {
        for &(b, to) in &sides[..index] {
            let share = share_of(color, from, to);
            let error = (from + (to - from) * share - color).norm_squared();
            if error < best.0 {
                best = (error, Some(if share > 0.5 { b } else { a }));
            }
        }
    }
    best.1
}
