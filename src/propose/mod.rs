//! The two sources of shapes.

pub(crate) mod contours;
mod gradient;
pub(crate) mod hierarchy;
mod sets;
