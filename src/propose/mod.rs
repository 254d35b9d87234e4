//! The two sources of shapes.

pub(crate) mod contours;
pub(crate) mod hierarchy;
mod sets;
