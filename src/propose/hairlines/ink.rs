//! How much darker each pixel is than it would be without thin lines.

use kurbo::Point;
use rayon::prelude::*;

use super::edge;
use crate::bitmap::{Bitmap, pixel_at};
use crate::control::checkpoint;

/// A ground darker than this, in levels over three channels, is taken to be this bright.
const DARKEST: u32 = 96;

pub(super) struct Ink {
    /// The picture without its dark features up to 2 px wide: a closing by 3×3 pixels, or on an
    /// edge the mixture of its two sides.
    pub ground: Bitmap,
    /// The share of each pixel that black would have to cover, of 255.
    pub shares: Vec<u8>,
    /// Whether a line may run along an edge, with another ground on each side.
    pub with_edges: bool,
}

/// The colour over white, and the transparency. Ink lowers all four.
#[inline(always)]
fn lit([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    [r, g, b, 0].map(|level| level.saturating_add(!a))
}

/// The inverse of [`lit`].
#[inline(always)]
fn unlit([r, g, b, clear]: [u8; 4]) -> [u8; 4] {
    [r, g, b, u8::MAX].map(|level| level.saturating_sub(clear))
}

#[inline(always)]
pub(super) fn brightness(pixel: [u8; 4]) -> u32 {
    lit(pixel)[..3].iter().map(|&level| u32::from(level)).sum()
}

/// Gives each channel what `pick` makes of it in the 3×3 pixels around.
fn filtered(pixels: &[[u8; 4]], width: usize, pick: impl Fn(u8, u8) -> u8 + Sync) -> Vec<[u8; 4]> {
    let height = pixels.len() / width;
    let merge = |into: &mut [u8], from: &[u8]| {
        into.iter_mut().zip(from).for_each(|(a, &b)| *a = pick(*a, b))
    };
    let result = Bitmap::from_rows(width, height, |y, row| {
        row.copy_from_slice(&pixels[y * width..][..width]);
        let row = row.as_flattened_mut();
        for other in [y.saturating_sub(1), (y + 1).min(height - 1)] {
            merge(row, pixels[other * width..][..width].as_flattened());
        }
        let columns = row.to_vec();
        merge(row, &columns[4..]);
        merge(&mut row[4..], &columns);
    });
    result.pixels
}

impl Ink {
    pub fn new(picture: &Bitmap, with_edges: bool) -> Self {
        let Bitmap { width, height, .. } = *picture;
        let Bitmap { pixels: seen, .. } = Bitmap::from_rows(width, height, |y, row| {
            row.iter_mut().zip(picture.row(y)).for_each(|(to, &from)| *to = lit(from));
        });
        let closed = filtered(&filtered(&seen, width, u8::max), width, u8::min);
        let (mut pixels, mut shares) = (vec![[0; 4]; seen.len()], vec![0; seen.len()]);
        let rows = (pixels.par_chunks_mut(width), shares.par_chunks_mut(width));
        rows.into_par_iter().enumerate().for_each(|(y, (grounds, shares))| {
            checkpoint();
            grounds.copy_from_slice(picture.row(y));
            let [row, closed_row] = [&seen, &closed].map(|pixels| &pixels[y * width..][..width]);
            let [above, below] =
                [y.saturating_sub(1), (y + 1).min(height - 1)].map(|y| picture.row(y));
            for (x, (&own, &ground)) in row.iter().zip(closed_row).enumerate() {
                // Across an edge, an inked pixel differs from both of its neighbours.
                let is_alone = (own != row[x.saturating_sub(1)]
                    && own != row[(x + 1).min(width - 1)])
                    || (grounds[x] != above[x] && grounds[x] != below[x]);
                if own != ground {
                    let [own, full] = [own, ground].map(|pixel| brightness(unlit(pixel)));
                    grounds[x] = unlit(ground);
                    shares[x] = (255 * full.saturating_sub(own) / full.max(DARKEST)) as u8;
                }
                if with_edges
                    && is_alone
                    && let Some((ground, ink)) = edge::unmix(&closed, width, [x, y], own)
                    && (255.0 * ink) as u8 > shares[x]
                {
                    (grounds[x], shares[x]) = (unlit(ground), (255.0 * ink) as u8);
                }
            }
        });
        Self { ground: Bitmap::new(width, height, pixels), shares, with_edges }
    }

    /// The place of the pixel that holds a point, if that is on the canvas.
    pub fn index(&self, point: Point) -> Option<usize> {
        let (x, y) = pixel_at(point);
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        (x < self.ground.width && y < self.ground.height).then(|| y * self.ground.width + x)
    }

    /// From 0 to 1, interpolated between the centres of pixels.
    pub fn at(&self, point: Point) -> f64 {
        let corner = point - (0.5, 0.5);
        let ((x, y), Bitmap { width, height, .. }) = (pixel_at(corner), &self.ground);
        let share = |x: i32, y: i32| {
            let (x, y) = (x as usize, y as usize);
            if x < *width && y < *height { f64::from(self.shares[y * width + x]) } else { 0.0 }
        };
        let (right, down) = (corner.x - f64::from(x), corner.y - f64::from(y));
        let row = |y: i32| share(x, y) * (1.0 - right) + share(x + 1, y) * right;
        (row(y) * (1.0 - down) + row(y + 1) * down) * (1.0 / 255.0)
    }
}
