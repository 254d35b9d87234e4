//! What every stage of one run needs.

use crate::Strokes;
use crate::bitmap::Bitmap;
use crate::control::Control;
use crate::inks::Inks;
use crate::objective::Prices;
use crate::raster::{Backend, Backends, Evaluation, Request};
use crate::scene::{Contour, Paint, Shape};

pub(crate) struct Job<'a> {
    pub bitmap: &'a Bitmap,
    pub backend: &'a dyn Backend,
    /// Makes a back end for another picture.
    pub backends: &'a Backends,
    pub control: &'a Control,
    pub prices: Prices,
    pub max_paths: usize,
    pub strokes: Strokes,
    pub inks: &'a Inks,
    /// Whether a translucent shape may lie over others.
    pub veils: bool,
    /// Whether the picture is opaque, so that the lowest shape is a rectangle under all of it.
    pub background: bool,
}

impl Job<'_> {
    /// How many shapes at the bottom of the stack keep their outline.
    pub fn fixed(&self) -> usize {
        self.background.into()
    }

    /// A rectangle over the whole canvas.
    pub fn canvas(&self, paint: Paint) -> Shape {
        Shape::filled(vec![Contour::rectangle(self.bitmap.window().rect())], paint)
    }

    pub fn evaluate(&self, shapes: &[Shape]) -> Evaluation {
        self.backend.evaluate(shapes, &Request::over(self.bitmap.window()))
    }
}
