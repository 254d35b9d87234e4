//! The sources of shapes.

pub(crate) mod contours;
pub(crate) mod gradient;
pub(crate) mod hairlines;
pub(crate) mod hierarchy;
