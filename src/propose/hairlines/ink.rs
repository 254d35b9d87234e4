//! How much darker each pixel is than it would be without thin lines.

use kurbo::Point;
use rayon::prelude::*;

use crate::bitmap::{Bitmap, pixel_at};

/// A ground darker than this, in levels over three channels, is taken to be this bright.
const DARKEST: u32 = 96;

pub(super) struct Ink {
    /// The picture without its dark features up to 2 px wide: a closing by 3×3 pixels.
    pub ground: Bitmap,
    /// The share of each pixel that black would have to cover, of 255.
    pub shares: Vec<u8>,
}

/// The colour over white, and the transparency. Ink lowers all four.
#[inline(always)]
fn lit([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    [r, g, b, 0].map(|level| level.saturating_add(!a))
}

#[inline(always)]
pub(super) fn brightness(pixel: [u8; 4]) -> u32 {
    lit(pixel)[..3].iter().map(|&level| u32::from(level)).sum()
}

/// Gives each channel what `pick` makes of it in the 3×3 pixels around.
fn filtered(pixels: &[[u8; 4]], width: usize, pick: impl Fn(u8, u8) -> u8 + Sync) -> Vec<[u8; 4]> {
    let (mut result, last) = (pixels.to_vec(), pixels.len() / width - 1);
    let merge = |into: &mut [u8], from: &[u8]| {
        into.iter_mut().zip(from).for_each(|(a, &b)| *a = pick(*a, b))
    };
    result.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
        let row = row.as_flattened_mut();
        for other in [y.saturating_sub(1), last.min(y + 1)] {
            merge(row, pixels[other * width..][..width].as_flattened());
        }
        let columns = row.to_vec();
        merge(row, &columns[4..]);
        merge(&mut row[4..], &columns);
    });
    result
}

impl Ink {
    pub fn new(picture: &Bitmap) -> Self {
        let Bitmap { width, height, .. } = *picture;
        let mut pixels: Vec<_> = picture.pixels.par_iter().map(|&pixel| lit(pixel)).collect();
        pixels = filtered(&pixels, width, u8::max);
        pixels = filtered(&pixels, width, u8::min);
        let mut shares = vec![0; pixels.len()];
        (
            pixels.par_chunks_mut(width),
            shares.par_chunks_mut(width),
            picture.pixels.par_chunks(width),
        )
            .into_par_iter()
            .for_each(|(grounds, shares, row)| {
                for ((ground, share), &pixel) in grounds.iter_mut().zip(shares).zip(row) {
                    let [r, g, b, clear] = *ground;
                    *ground = [
                        r.saturating_sub(clear),
                        g.saturating_sub(clear),
                        b.saturating_sub(clear),
                        !clear,
                    ];
                    if *ground != pixel {
                        *share = (255 * brightness(*ground).saturating_sub(brightness(pixel))
                            / brightness(*ground).max(DARKEST))
                            as u8;
                    }
                }
            });
        Self { ground: Bitmap::new(width, height, pixels), shares }
    }

    /// The place of the pixel that holds a point, if that is on the canvas.
    pub fn index(&self, point: Point) -> Option<usize> {
        let (x, y) = pixel_at(point);
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        (x < self.ground.width && y < self.ground.height).then(|| y * self.ground.width + x)
    }

    /// From 0 to 1, interpolated between the centres of pixels.
    pub fn at(&self, point: Point) -> f64 {
        let (x, y) = pixel_at(point - (0.5, 0.5));
        let corners = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(|(x, y)| {
            let centre = Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
            let weight = (1.0 - (centre.x - point.x).abs()) * (1.0 - (centre.y - point.y).abs());
            self.index(centre).map_or(0.0, |index| weight * f64::from(self.shares[index]))
        });
        corners.iter().sum::<f64>() / 255.0
    }
}
