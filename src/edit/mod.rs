//! Local changes that lower the objective, or make the drawing simpler at next to no cost.

mod corners;
mod gather;
mod joints;
mod outlined;
mod palette;
mod plain;
mod prune;
mod strokes;

pub(crate) use corners::sharpen_corners;
pub(crate) use gather::gather;
pub(crate) use joints::{level_lines, smooth_joints, straighten};
pub(crate) use outlined::{fill_strokes, stroke_rims};
pub(crate) use palette::share_colors;
pub(crate) use plain::plain;
pub(crate) use prune::prune;
pub(crate) use strokes::find_strokes;
