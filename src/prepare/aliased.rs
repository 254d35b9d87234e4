//! Gives a drawing without anti-aliasing the edges that its staircases stand for.
//!
//! After Reshetov, "Morphological Antialiasing" (2009): an edge crosses the middle of each step.

use crate::bitmap::{Bitmap, color_of, pixel_of};
use crate::control::checkpoint;

/// About how many rows are looked at.
const ROWS: usize = 64;
/// Of the changes of colour along them, at most this share pass through a third colour,
const MOST_SOFT: f32 = 0.1;
/// and at least this share, and this many, lie one pixel aside in the next row.
const LEAST_STEPS: f32 = 0.1;
const FEWEST_STEPS: usize = 12;
/// The places in each pixel at which the edge's height is taken.
const SAMPLES: usize = 4;

/// None unless the picture has slanted edges, and all of them are hard.
pub(crate) fn anti_aliased(bitmap: &Bitmap) -> Option<Bitmap> {
    is_aliased(bitmap).then(|| {
        let (mut smooth, (width, height)) = (bitmap.copied(), (bitmap.width, bitmap.height));
        blend_steps(bitmap, &mut smooth, [width, height], [1, width], 1);
        // A step of one pixel each way has been dealt with.
        blend_steps(bitmap, &mut smooth, [height, width], [width, 1], 2);
        smooth
    })
}

fn is_aliased(bitmap: &Bitmap) -> bool {
    let (mut changes, mut soft, mut steps) = (0, 0, 0);
    for y in (1..bitmap.height).step_by(bitmap.height.div_ceil(ROWS)) {
        let pairs = bitmap.row(y).windows(4).zip(bitmap.row(y - 1).windows(4));
        for (own, above) in pairs.filter(|(own, _)| own[1] != own[2]) {
            changes += 1;
            soft += usize::from(own[0] != own[1] && own[0] != own[2]);
            steps += usize::from(above[..2] == own[1..3] || above[2..] == own[1..3]);
        }
    }
    let changes = changes as f32;
    steps >= FEWEST_STEPS
        && steps as f32 >= LEAST_STEPS * changes
        && soft as f32 <= MOST_SOFT * changes
}

/// Follows the treads that run along one axis and are at least `shortest` px long. `strides` lead to
/// the next pixel along that axis and across it.
fn blend_steps(
    hard: &Bitmap,
    smooth: &mut Bitmap,
    [length, lines]: [usize; 2],
    strides: [usize; 2],
    shortest: usize,
) {
    let index = |along: usize, line: usize| along * strides[0] + line * strides[1];
    let at = |along: usize, line: usize| {
        (along < length && line < lines).then(|| hard.pixels[index(along, line)])
    };
    for line in 1..lines {
        checkpoint();
        let (sides, mut start) = (|along: usize| [at(along, line - 1), at(along, line)], 0);
        for end in (1..=length).filter(|&end| sides(end) != sides(end - 1)) {
            let (tread, [upper, lower]) = (std::mem::replace(&mut start, end)..end, sides(end - 1));
            if upper == lower || tread.len() < shortest {
                continue;
            }
            // How far down the edge lies at an end. A riser of more than one pixel is a corner.
            let drop = |beyond: usize| match sides(beyond) {
                both if both == [upper; 2] && at(beyond, line + 1) != upper => 0.5,
                both if both == [lower; 2] && at(beyond, line.wrapping_sub(2)) != lower => -0.5,
                _ => 0.0,
            };
            let drops: [f32; 2] = [drop(tread.start.wrapping_sub(1)), drop(end)];
            for along in tread.clone().filter(|_| drops != [0.0; 2]) {
                let heights = (0..SAMPLES).map(|sample| {
                    let passed =
                        (along - tread.start) as f32 + (sample as f32 + 0.5) / SAMPLES as f32;
                    let outwards = 2.0 * passed / tread.len() as f32 - 1.0;
                    // Between two steps the same way, the edge is the top of an arch.
                    drops[usize::from(outwards > 0.0)]
                        * outwards.abs().powi(if drops[0] == drops[1] { 2 } else { 1 })
                });
                let [down, up] = [1.0, -1.0]
                    .map(|way| heights.clone().map(|height| (way * height).max(0.0)).sum::<f32>());
                for (own, other, share) in [(line, line - 1, down), (line - 1, line, up)] {
                    let (pixel, other) =
                        (&mut smooth.pixels[index(along, own)], hard.pixels[index(along, other)]);
                    *pixel =
                        pixel_of(color_of(*pixel).lerp(&color_of(other), share / SAMPLES as f32));
                }
            }
        }
    }
}
