//! The two sources of shapes.

pub(crate) mod hierarchy;
