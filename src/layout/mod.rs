//! Arranges a finished stack for the press, the cutter or the editor.

mod borders;
mod cutout;
mod faces;
mod groups;
mod trap;

use kurbo::Shape as _;

use crate::scene::Shape;

pub(crate) use cutout::cut_out;
pub(crate) use groups::{by_color, color_name};

/// Drops the contours that fit into a square of `side` px, and says whether any is left.
pub(crate) fn drop_small(shape: &mut Shape, side: f64) -> bool {
    let pen = shape.stroke.map_or(0.0, |stroke| stroke.width);
    shape.contours.retain(|contour| {
        kurbo::BezPath::from_iter(contour.elements()).bounding_box().size().max_side() + pen > side
    });
    !shape.contours.is_empty()
}
