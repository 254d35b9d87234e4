//! From a scene to a file format.

mod path_data;
mod svg;
