//! A shape's outline and paint, as C structures.

use std::rc::Rc;

use kurbo::{PathEl, Point};

use crate::{Paint, Rgba, Shape, Stop};

/// A position in the bitmap's pixels. Pixel (x, y) covers [x, x+1] by [y, y+1], with y downwards.
#[repr(C)]
pub struct ivboc_point {
    pub x: f64,
    pub y: f64,
}

/// A step along an outline. It takes its points from the path's array, in order.
#[repr(C)]
pub enum ivboc_verb {
    /// Starts a contour at one point.
    IVBOC_VERB_MOVE = 0,
    /// A straight line to one point.
    IVBOC_VERB_LINE = 1,
    /// A cubic Bezier curve: two control points, then the end.
    IVBOC_VERB_CUBIC = 2,
    /// Ends the contour with a straight line to its start, if it is not there yet. No points.
    IVBOC_VERB_CLOSE = 3,
}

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
    /// A linear gradient. Beyond its ends it keeps their colours.
    IVBOC_PAINT_LINEAR = 1,
}

/// What fills a path. Later versions may add fields at the end.
#[repr(C)]
pub struct ivboc_paint {
    pub kind: ivboc_paint_kind,
    /// At least one, by rising offset.
    pub stops: *const ivboc_stop,
    pub stop_count: usize,
    /// Where a gradient's offset is 0.
    pub start: ivboc_point,
    /// Where a gradient's offset is 1.
    pub end: ivboc_point,
}

/// Closed contours, filled by the non-zero rule. Later versions may add fields at the end.
#[repr(C)]
pub struct ivboc_path {
    pub verbs: *const ivboc_verb,
    pub verb_count: usize,
    pub points: *const ivboc_point,
    pub point_count: usize,
    pub paint: *const ivboc_paint,
}

/// A path's view, and the memory that it points into, which stays in place when this moves.
pub(super) struct OwnedPath {
    pub view: ivboc_path,
    _verbs: Vec<ivboc_verb>,
    _points: Vec<ivboc_point>,
    _stops: Vec<ivboc_stop>,
    // Moving a `Box` would claim that nothing else points into it.
    _paint: Rc<ivboc_paint>,
}

impl OwnedPath {
    pub fn new(shape: &Shape) -> Self {
        let (mut verbs, mut points) = (Vec::new(), Vec::new());
        for element in shape.path() {
            let (verb, taken): (_, &[Point]) = match element {
                PathEl::MoveTo(to) => (ivboc_verb::IVBOC_VERB_MOVE, &[to]),
                PathEl::LineTo(to) => (ivboc_verb::IVBOC_VERB_LINE, &[to]),
                PathEl::CurveTo(p1, p2, to) => (ivboc_verb::IVBOC_VERB_CUBIC, &[p1, p2, to]),
                PathEl::ClosePath => (ivboc_verb::IVBOC_VERB_CLOSE, &[]),
                PathEl::QuadTo(..) => unreachable!("a shape has lines and cubics only"),
            };
            verbs.push(verb);
            points.extend(taken.iter().copied().map(point));
        }
        let stops: Vec<_> = shape.paint.stops().into_iter().map(stop).collect();
        let (kind, start, end) = match shape.paint {
            Paint::Solid(_) => (ivboc_paint_kind::IVBOC_PAINT_SOLID, Point::ZERO, Point::ZERO),
            Paint::Linear { start, end, .. } => (ivboc_paint_kind::IVBOC_PAINT_LINEAR, start, end),
        };
        let paint = Rc::new(ivboc_paint {
            kind,
            stops: stops.as_ptr(),
            stop_count: stops.len(),
            start: point(start),
            end: point(end),
        });
        let view = ivboc_path {
            verbs: verbs.as_ptr(),
            verb_count: verbs.len(),
            points: points.as_ptr(),
            point_count: points.len(),
            paint: Rc::as_ptr(&paint),
        };
        Self { view, _verbs: verbs, _points: points, _stops: stops, _paint: paint }
    }
}

fn point(Point { x, y }: Point) -> ivboc_point {
    ivboc_point { x, y }
}

fn stop(Stop { offset, color: Rgba([red, green, blue, alpha]) }: Stop) -> ivboc_stop {
    ivboc_stop { offset, red, green, blue, alpha }
}
