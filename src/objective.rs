//! The one objective: squared error + price × description length.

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
