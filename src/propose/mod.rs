//! The two sources of shapes.

pub(crate) mod hierarchy;
pub(crate) mod contours;
mod sets;
