//! How much darker each pixel is than it would be without thin lines.

use fearless_simd::{Level, dispatch, f32x8, i32x8, prelude::*};
use kurbo::{Point, Vec2};
use rayon::prelude::*;

use super::edge;
use crate::bitmap::{Bitmap, pixel_at, zeroed};
use crate::control::checkpoint;

/// A ground darker than this, in levels over three channels, is taken to be this bright.
const DARKEST: u32 = 96;

/// Rows in a band: few enough to stay in the cache. A row depends on those within the margin.
const BAND_ROWS: usize = 48;
const MARGIN: usize = 4;
/// Pixels that are passed over at once where nothing changes.
const BLOCK: usize = 16;

/// The x and the y of several places, in px from a point.
pub(super) type Probes = [[f32; 8]; 2];

/// Light lines are the dark ones of the negative.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tone {
    Dark,
    Light,
}

impl Tone {
    /// From the picture to the one in which such lines are dark, or back.
    #[inline(always)]
    pub fn turned(self, pixel @ [r, g, b, a]: [u8; 4]) -> [u8; 4] {
        match self {
            Self::Dark => pixel,
            Self::Light => [a.saturating_sub(r), a.saturating_sub(g), a.saturating_sub(b), a],
        }
    }

    /// Whether a line may run along an edge, with another ground on each side. Light ones there are
    /// mostly highlights, or seams where the page showed between two shapes.
    pub fn takes_edges(self) -> bool {
        self == Self::Dark
    }
}

pub(super) struct Ink {
    /// The picture without its dark features up to 2 px wide: a closing by 3×3 pixels, or on an
    /// edge the mixture of its two sides.
    pub ground: Bitmap,
    /// The share of each pixel that black would have to cover, of 255.
    pub shares: Vec<u8>,
    pub tone: Tone,
    level: Level,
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
fn filtered(pixels: &[[u8; 4]], width: usize, pick: impl Fn(u8, u8) -> u8) -> Vec<[u8; 4]> {
    let (mut result, mut columns) = (pixels.to_vec(), vec![0; 4 * width]);
    let merge = |into: &mut [u8], from: &[u8]| {
        into.iter_mut().zip(from).for_each(|(a, &b)| *a = pick(*a, b))
    };
    for (y, row) in result.chunks_mut(width).enumerate() {
        let row = row.as_flattened_mut();
        for other in [y.saturating_sub(1), (y + 1).min(pixels.len() / width - 1)] {
            merge(row, pixels[other * width..][..width].as_flattened());
        }
        columns.copy_from_slice(row);
        merge(row, &columns[4..]);
        merge(&mut row[4..], &columns);
    }
    result
}

/// Fills in the rows from `top` on of the grounds and the shares.
fn band(picture: &Bitmap, tone: Tone, top: usize, grounds: &mut [[u8; 4]], shares: &mut [u8]) {
    let (width, first) = (picture.width, top.saturating_sub(MARGIN));
    let rows = (top + BAND_ROWS + MARGIN).min(picture.height) - first;
    grounds
        .iter_mut()
        .zip(&picture.pixels[top * width..])
        .for_each(|(to, &from)| *to = tone.turned(from));
    let pixels = &picture.pixels[first * width..][..rows * width];
    let seen = Vec::from_iter(pixels.iter().map(|&pixel| lit(tone.turned(pixel))));
    let closed = filtered(&filtered(&seen, width, u8::max), width, u8::min);
    for ((grounds, shares), y) in
        grounds.chunks_mut(width).zip(shares.chunks_mut(width)).zip(top - first..)
    {
        let [above, row, below] =
            [y.saturating_sub(1), y, (y + 1).min(rows - 1)].map(|y| &seen[y * width..][..width]);
        let closed_row = &closed[y * width..][..width];
        let is_flat = |start: usize| {
            let own =
                row[start..].first_chunk::<BLOCK>().filter(|&own| *own == [row[start]; BLOCK]);
            own.is_some_and(|own| {
                [closed_row, above].iter().all(|other| other[start..].first_chunk() == Some(own))
            })
        };
        for start in (0..width).step_by(BLOCK).filter(|&start| !is_flat(start)) {
            for x in start..width.min(start + BLOCK) {
                let (own, ground) = (row[x], closed_row[x]);
                // Across an edge, an inked pixel differs from both of its neighbours.
                let is_alone = || {
                    (own != row[x.saturating_sub(1)] && own != row[(x + 1).min(width - 1)])
                        || (own != above[x] && own != below[x])
                };
                if own != ground {
                    let [own, full] = [own, ground].map(|pixel| brightness(unlit(pixel)));
                    grounds[x] = unlit(ground);
                    shares[x] = (255 * full.saturating_sub(own) / full.max(DARKEST)) as u8;
                }
                if tone.takes_edges()
                    && is_alone()
                    && let Some((ground, ink)) = edge::unmix(&closed, width, [x, y], own)
                    && (255.0 * ink) as u8 > shares[x]
                {
                    (grounds[x], shares[x]) = (unlit(ground), (255.0 * ink) as u8);
                }
            }
        }
    }
}

impl Ink {
    pub fn new(picture: &Bitmap, tone: Tone) -> Self {
        let Bitmap { width, height, .. } = *picture;
        let (mut pixels, mut shares) = (zeroed(width * height), zeroed(width * height));
        let bands =
            (pixels.par_chunks_mut(BAND_ROWS * width), shares.par_chunks_mut(BAND_ROWS * width));
        bands.into_par_iter().with_max_len(1).enumerate().for_each(|(index, (grounds, shares))| {
            checkpoint();
            band(picture, tone, index * BAND_ROWS, grounds, shares);
        });
        Self { ground: Bitmap::new(width, height, pixels), shares, tone, level: Level::new() }
    }

    /// The place of the pixel that holds a point, if that is on the canvas.
    pub fn index(&self, point: Point) -> Option<usize> {
        let (x, y) = pixel_at(point);
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        (x < self.ground.width && y < self.ground.height).then(|| y * self.ground.width + x)
    }

    /// From 0 to 1, interpolated between the centres of pixels.
    pub fn at(&self, point: Point, probes: &Probes) -> [f32; 8] {
        dispatch!(self.level, simd => self.interpolate(simd, point - (0.5, 0.5), probes))
    }

    #[inline(always)]
    fn interpolate<S: Simd>(&self, simd: S, corner: Point, [x, y]: &Probes) -> [f32; 8] {
        let (width, last) = (self.ground.width as i32, self.shares.len() as i32 - 1);
        let columns = neighbours(simd, corner.x, x, width);
        let mut sum = f32x8::splat(simd, 0.0);
        for (rows, row_weights) in neighbours(simd, corner.y, y, self.ground.height as i32) {
            for (columns, weights) in columns {
                let indices = (rows * width + columns).clamp(0, last).to_array();
                let shares =
                    i32x8::from_fn(simd, |lane| self.shares[indices[lane] as usize].into());
                sum = shares.to_float::<f32x8<S>>().mul_add(row_weights * weights, sum);
            }
        }
        (sum * (1.0 / 255.0)).to_array()
    }
}

/// Along one axis, the pixels before and after each place, and their weights: none off the canvas.
#[inline(always)]
fn neighbours<S: Simd>(
    simd: S,
    origin: f64,
    offsets: &[f32; 8],
    side: i32,
) -> [(i32x8<S>, f32x8<S>); 2] {
    let whole = origin as i32;
    let places = f32x8::load_array_ref(simd, offsets) + (origin - f64::from(whole)) as f32;
    let (before, after_share) =
        (places.floor().to_int::<i32x8<S>>() + whole, places - places.floor());
    let mut pair = [(before, -after_share + 1.0), (before + 1, after_share)];
    for (pixels, weights) in &mut pair {
        *weights =
            (pixels.simd_ge(0) & pixels.simd_lt(side)).select(*weights, f32x8::splat(simd, 0.0));
    }
    pair
}

/// Probes at these distances in a direction.
#[inline]
pub(super) fn in_line(direction: Vec2, distances: [f32; 8]) -> Probes {
    let along = |share: f64| std::array::from_fn(|lane| share as f32 * distances[lane]);
    [along(direction.x), along(direction.y)]
}
