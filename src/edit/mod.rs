//! Local changes that lower the objective, or make the drawing simpler at next to no cost.

mod align;
mod arcs;
mod bend;
mod blends;
mod combine;
mod corners;
mod gather;
mod gradients;
mod joints;
mod kinks;
mod knots;
mod mirror;
mod outlined;
mod palette;
mod plain;
mod prune;
mod strokes;
#[cfg(test)]
mod tests;

pub(crate) use align::{align_lines, align_primitives};
pub(crate) use arcs::find_arcs;
pub(crate) use blends::drop_blends;
pub(crate) use combine::{Terms, combine, refine_opacity};
pub(crate) use corners::sharpen_corners;
pub(crate) use gather::gather;
pub(crate) use gradients::refit_gradients;
pub(crate) use joints::{smooth_joints, straighten};
pub(crate) use kinks::remove_kinks;
pub(crate) use knots::choose_knots;
pub(crate) use mirror::mirror;
pub(crate) use outlined::{fill_strokes, stroke_rims};
pub(crate) use palette::share_colors;
pub(crate) use plain::plain;
pub(crate) use prune::prune;
pub(crate) use strokes::find_strokes;
