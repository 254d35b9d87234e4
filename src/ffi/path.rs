//! A shape's outline and stroke, as C structures.

use std::ptr;
use std::rc::Rc;

use kurbo::{PathEl, Point};

use super::paint::{OwnedPaint, ivboc_paint};
use crate::{Cap, Join, Shape, Stroke};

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

/// How the open ends of a stroke look. Later versions may add more.
#[repr(C)]
pub enum ivboc_cap {
    /// Cut off square at the end.
    IVBOC_CAP_BUTT = 0,
    /// A half circle around the end.
    IVBOC_CAP_ROUND = 1,
}

/// How the corners of a stroke look. Later versions may add more.
#[repr(C)]
pub enum ivboc_join {
    /// Pointed, unless the point would be more than four widths long.
    IVBOC_JOIN_MITER = 0,
    /// An arc around the corner.
    IVBOC_JOIN_ROUND = 1,
}

/// The pen that draws a path's lines. Later versions may add fields at the end.
#[repr(C)]
pub struct ivboc_stroke {
    pub paint: *const ivboc_paint,
    /// In pixels.
    pub width: f64,
    pub cap: ivboc_cap,
    pub join: ivboc_join,
}

/// Contours that are filled, stroked or both. Later versions may add fields at the end.
#[repr(C)]
pub struct ivboc_path {
    pub verbs: *const ivboc_verb,
    pub verb_count: usize,
    pub points: *const ivboc_point,
    pub point_count: usize,
    /// Fills by the non-zero rule. If it is NULL, contours may be open.
    pub fill: *const ivboc_paint,
    /// Drawn over the fill, or NULL.
    pub stroke: *const ivboc_stroke,
}

/// A path's view, and the memory that it points into, which stays in place when this moves.
pub(super) struct OwnedPath {
    pub view: ivboc_path,
    _verbs: Vec<ivboc_verb>,
    _points: Vec<ivboc_point>,
    _fill: Option<OwnedPaint>,
    _stroke: Option<(Rc<ivboc_stroke>, OwnedPaint)>,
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
        let fill = shape.fill().map(OwnedPaint::new);
        let stroke = shape.stroke.map(|Stroke { width, cap, join, .. }| {
            let paint = OwnedPaint::new(shape.paint);
            let cap = match cap {
                Cap::Butt => ivboc_cap::IVBOC_CAP_BUTT,
                Cap::Round => ivboc_cap::IVBOC_CAP_ROUND,
            };
            let join = match join {
                Join::Miter => ivboc_join::IVBOC_JOIN_MITER,
                Join::Round => ivboc_join::IVBOC_JOIN_ROUND,
            };
            (Rc::new(ivboc_stroke { paint: paint.as_ptr(), width, cap, join }), paint)
        });
        let view = ivboc_path {
            verbs: verbs.as_ptr(),
            verb_count: verbs.len(),
            points: points.as_ptr(),
            point_count: points.len(),
            fill: fill.as_ref().map_or(ptr::null(), OwnedPaint::as_ptr),
            stroke: stroke.as_ref().map_or(ptr::null(), |(stroke, _)| Rc::as_ptr(stroke)),
        };
        Self { view, _verbs: verbs, _points: points, _fill: fill, _stroke: stroke }
    }
}

pub(super) fn point(Point { x, y }: Point) -> ivboc_point {
    ivboc_point { x, y }
}
