//! Makes the picture that is traced out of the one that was given, as the options ask.

mod aliased;
mod backdrop;
mod lighting;
mod recolor;

pub(crate) use aliased::anti_aliased;
pub(crate) use backdrop::{on_color, without_backdrop};
pub(crate) use lighting::ink_on_paper;
pub(crate) use recolor::recolored;
