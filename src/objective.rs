//! The one objective: squared error + price × description length.

use crate::bitmap::Bitmap;
use crate::knob;
use crate::scene::{Paint, Shape};

/// What each part of a drawing must save to pay for itself, in squared error summed over the
/// channels and the pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    /// A node that ends a cubic.
    pub node: f32,
}

impl Prices {
    /// `detail` is the user's option.
    pub fn new(bitmap: &Bitmap, detail: f32) -> Self {
        let size = ((bitmap.pixels.len() as f32).sqrt() / knob!("SIZE", 500.0)).max(1.0);
        Self {
            node: (knob!("PRICE", 0.04) * size + knob!("NOISE", 25.0) * bitmap.noise())
                * (5.0 - detail).exp2(),
        }
    }

    pub fn line(self) -> f32 {
        knob!("LINE", 0.7) * self.node
    }

    pub fn path(self) -> f32 {
        knob!("PATHP", 2.0) * self.node
    }

    pub fn gradient(self) -> f32 {
        knob!("GRAD", 6.0) * self.node
    }

    pub fn shape(self, shape: &Shape) -> f32 {
        let segments = shape.contours.iter().flat_map(|contour| &contour.segments);
        let outline: f32 = segments
            .map(|segment| if segment.handles.is_some() { self.node } else { self.line() })
            .sum();
        let paint = if matches!(shape.paint, Paint::Solid(_)) { 0.0 } else { self.gradient() };
        self.path() + outline + paint
    }
}
