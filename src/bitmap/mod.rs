//! The picture to trace.

mod blur;
mod cracks;
mod decode;
mod labels;
mod noise;
mod window;

use kurbo::{Point, Rect};

use crate::scene::Color;

pub(crate) use cracks::Crack;
pub(crate) use labels::{Labels, NONE};
pub(crate) use window::{Span, Window};

/// A picture in memory, as premultiplied 8-bit RGBA.
///
/// Pixel (x, y) covers [x, x+1] × [y, y+1], with y downwards. Neither side is zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    /// Width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Height in pixels.
    pub fn height(&self) -> usize {
        self.height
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
        self.pixels.iter().fold(u8::MAX, |all, pixel| all & pixel[3]) == u8::MAX
    }
}

#[inline(always)]
pub(crate) fn color_of(pixel: [u8; 4]) -> Color {
    Color::from(pixel.map(f32::from)) * (1.0 / 255.0)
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
