//! The picture to trace.

mod blur;
mod cracks;
mod decode;
mod labels;
mod memory;
mod noise;
mod profile;
mod window;

use kurbo::{Point, Rect};
use rayon::prelude::*;

use crate::control::checkpoint;
use crate::scene::Color;

pub(crate) use cracks::Crack;
pub(crate) use labels::{Labels, NONE, spans_by_label};
pub(crate) use memory::zeroed;
pub(crate) use noise::median;
pub(crate) use window::{Span, Window};

/// A picture in memory, as premultiplied 8-bit RGBA.
///
/// Pixel (x, y) covers [x, x+1] × [y, y+1], with y downwards. Neither side is zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Bitmap {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) pixels: Vec<[u8; 4]>,
    /// The ICC profile of its file. The options say whether it applies.
    profile: Option<Vec<u8>>,
    /// A pixel's width and height in mm, if its file states them.
    pub(crate) pixel_size: Option<[f64; 2]>,
}

/// A pixel's size is never NaN.
impl Eq for Bitmap {}

impl Bitmap {
    pub(crate) fn new(width: usize, height: usize, pixels: Vec<[u8; 4]>) -> Self {
        Self { width, height, pixels, profile: None, pixel_size: None }
    }

    /// A picture whose rows `fill` writes, in parallel.
    pub(crate) fn from_rows(
        width: usize,
        height: usize,
        fill: impl Fn(usize, &mut [[u8; 4]]) + Sync,
    ) -> Self {
        let mut pixels = zeroed(width * height);
        pixels.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            checkpoint();
            fill(y, row);
        });
        Self::new(width, height, pixels)
    }

    /// A picture of this size, from the colour of each pixel and its place.
    pub(crate) fn map(&self, color: impl Fn(Color, i32, i32) -> Color + Sync) -> Self {
        Self::from_rows(self.width, self.height, |y, row| {
            for ((to, &from), x) in row.iter_mut().zip(self.row(y)).zip(0..) {
                *to = pixel_of(color(color_of(from), x, y as i32));
            }
        })
    }

    pub(crate) fn cropped(&self, window: Window) -> Self {
        Self::from_rows(window.width(), window.height(), |y, row| {
            row.copy_from_slice(
                &self.row(y + window.y0 as usize)[window.x0 as usize..][..row.len()],
            );
        })
    }

    /// Interpolated between the centres of pixels.
    pub(crate) fn between(&self, point: kurbo::Point) -> Color {
        let corner = point - (0.5, 0.5);
        let (x, y) = pixel_at(corner);
        let [right, down] = [corner.x - f64::from(x), corner.y - f64::from(y)].map(|at| at as f32);
        let row = |y: i32| self.color(x, y).lerp(&self.color(x + 1, y), right);
        row(y).lerp(&row(y + 1), down)
    }

    /// A copy with one pixel for each square of `factor` px: the mean of up to `samples`² in it.
    pub(crate) fn shrunk(&self, factor: usize, samples: usize) -> Self {
        let samples = samples.min(factor);
        let place = |pixel: usize, sample: usize| {
            (pixel * factor + (2 * sample + 1) * factor / (2 * samples)) as i32
        };
        let small =
            Self::from_rows(self.width.div_ceil(factor), self.height.div_ceil(factor), |y, row| {
                for (x, pixel) in row.iter_mut().enumerate() {
                    let colors = (0..samples * samples)
                        .map(|at| self.color(place(x, at % samples), place(y, at / samples)));
                    *pixel = pixel_of(colors.sum::<Color>() / (samples * samples) as f32);
                }
            });
        Self { profile: self.profile.clone(), ..small }
    }

    /// Width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Height in pixels.
    pub fn height(&self) -> usize {
        self.height
    }

    /// A copy of the pixels that is made in parallel, and can be broken off.
    pub(crate) fn copied(&self) -> Self {
        Self::from_rows(self.width, self.height, |y, row| row.copy_from_slice(self.row(y)))
    }

    pub(crate) fn window(&self) -> Window {
        Window { x0: 0, y0: 0, x1: self.width as i32, y1: self.height as i32 }
    }

    pub(crate) fn row(&self, y: usize) -> &[[u8; 4]] {
        &self.pixels[y * self.width..][..self.width]
    }

    /// The colour at (x, y), or at the nearest pixel if that lies outside.
    #[inline(always)]
    pub(crate) fn color(&self, x: i32, y: i32) -> Color {
        let x = x.clamp(0, self.width as i32 - 1) as usize;
        let y = y.clamp(0, self.height as i32 - 1) as usize;
        color_of(self.pixels[y * self.width + x])
    }

    /// The squared error of a drawing of this picture, over the pixels that `bounds` touches.
    pub(crate) fn error(&self, drawn: &Self, bounds: Rect) -> f32 {
        let Window { x0, y0, x1, y1 } = self.window().crop(bounds);
        (y0..y1).map(|y| self.span_error(drawn, Span { y, x0, x1 })).sum()
    }

    pub(crate) fn span_error(&self, drawn: &Self, span: Span) -> f32 {
        let indices = span.indices(self.width);
        let pairs = self.pixels[indices.clone()].iter().zip(&drawn.pixels[indices]);
        pairs.map(|(&a, &b)| squared_distance(a, b) as u64).sum::<u64>() as f32 / (255.0 * 255.0)
    }

    pub(crate) fn is_opaque(&self) -> bool {
        let is_opaque =
            |row: &[[u8; 4]]| row.iter().fold(u8::MAX, |all, pixel| all & pixel[3]) == u8::MAX;
        self.pixels.par_chunks(1 << 18).all(is_opaque)
    }
}

#[inline(always)]
pub(crate) fn color_of(pixel: [u8; 4]) -> Color {
    Color::from(pixel.map(f32::from)) * (1.0 / 255.0)
}

/// The nearest pixel that is a valid premultiplied one.
#[inline(always)]
pub(crate) fn pixel_of(color: Color) -> [u8; 4] {
    color.map(|channel| (channel.min(color.w) * 255.0 + 0.5) as u8).into()
}

/// Multiplies straight colour by its alpha, rounding to the nearest level.
#[inline]
pub(crate) fn premultiplied([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let scale = |channel: u8| ((u16::from(channel) * u16::from(a) + 127) / 255) as u8;
    [scale(r), scale(g), scale(b), a]
}

/// Undoes [`premultiplied`].
#[inline]
pub(crate) fn straight([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let scale =
        |channel: u8| ((u16::from(channel) * 255 + u16::from(a / 2)) / u16::from(a.max(1))) as u8;
    [scale(r), scale(g), scale(b), a]
}

/// In levels, summed over the channels.
#[inline(always)]
pub(crate) fn squared_distance(a: [u8; 4], b: [u8; 4]) -> i32 {
    a.iter().zip(&b).map(|(&a, &b)| (i32::from(a) - i32::from(b)).pow(2)).sum()
}

/// The pixel that holds a point. Without SSE4, `floor` would be a library call.
#[inline(always)]
pub(crate) fn pixel_at(point: Point) -> (i32, i32) {
    let floor =
        |value: f64| (value as i32).saturating_sub((value < f64::from(value as i32)).into());
    (floor(point.x), floor(point.y))
}
