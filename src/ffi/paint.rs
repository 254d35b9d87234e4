//! A paint, as C structures.

use std::rc::Rc;

use kurbo::{Point, Vec2};

use super::path::{ivboc_point, point};
use crate::{Paint, Rgba, Stop};

/// An sRGB colour with straight alpha, at a place along a gradient. Each value is from 0 to 1.
#[repr(C)]
pub struct ivboc_stop {
    pub offset: f32,
    pub red: f32,
    pub green: f32,
    pub blue: f32,
    pub alpha: f32,
}

/// The kinds of paint. Later versions may add more; the first stop can stand in for any.
#[repr(C)]
pub enum ivboc_paint_kind {
    /// One colour: the only stop.
    IVBOC_PAINT_SOLID = 0,
    /// A linear gradient.
    IVBOC_PAINT_LINEAR = 1,
    /// A circular or elliptical gradient around `start`.
    IVBOC_PAINT_RADIAL = 2,
}

/// A colour or a gradient. Beyond its first and last stop, a gradient keeps their colours. Later
/// versions may add fields at the end.
#[repr(C)]
pub struct ivboc_paint {
    pub kind: ivboc_paint_kind,
    /// At least one, by rising offset.
    pub stops: *const ivboc_stop,
    pub stop_count: usize,
    /// Where a gradient's offset is 0.
    pub start: ivboc_point,
    /// Where a gradient's offset is 1; for a radial one, the end of its first axis.
    pub end: ivboc_point,
    /// A radial gradient's second axis over its first: 1 for a circle.
    pub aspect: f64,
}

/// A paint's view, and the memory that it points into, which stays in place when this moves.
pub(super) struct OwnedPaint {
    // Moving a `Box` would claim that nothing else points into it.
    view: Rc<ivboc_paint>,
    _stops: Vec<ivboc_stop>,
}

impl OwnedPaint {
    pub fn new(paint: Paint) -> Self {
        let stops: Vec<_> = paint.stops().iter().map(stop).collect();
        let (kind, start, end, aspect) = match paint {
            Paint::Solid(_) => (ivboc_paint_kind::IVBOC_PAINT_SOLID, Point::ZERO, Point::ZERO, 1.0),
            Paint::Linear { start, end, .. } => {
                (ivboc_paint_kind::IVBOC_PAINT_LINEAR, start, end, 1.0)
            }
            Paint::Radial { centre, radii, angle, .. } => {
                let end = centre + Vec2::from_angle(angle) * radii.x;
                (ivboc_paint_kind::IVBOC_PAINT_RADIAL, centre, end, radii.y / radii.x)
            }
        };
        let (start, end) = (point(start), point(end));
        let view = ivboc_paint {
            kind,
            stops: stops.as_ptr(),
            stop_count: stops.len(),
            start,
            end,
            aspect,
        };
        Self { view: Rc::new(view), _stops: stops }
    }

    pub fn as_ptr(&self) -> *const ivboc_paint {
        Rc::as_ptr(&self.view)
    }
}

fn stop(&Stop { offset, color: Rgba([red, green, blue, alpha]) }: &Stop) -> ivboc_stop {
    ivboc_stop { offset, red, green, blue, alpha }
}
