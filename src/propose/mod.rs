//! The sources of shapes.

pub(crate) mod contours;
mod gradient;
pub(crate) mod hairlines;
pub(crate) mod hierarchy;
