//! What fills a shape.

use kurbo::Point;

/// Premultiplied RGBA from 0 to 1: the space in which all errors are measured.
pub(crate) type Color = nalgebra::Vector4<f32>;

/// An sRGB colour with straight alpha: red, green, blue and opacity, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rgba(pub [f32; 4]);

/// A colour along a gradient.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// From 0 at the gradient's start to 1 at its end.
    pub offset: f32,
    /// The colour there.
    pub color: Rgba,
}

/// What fills a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Paint {
    /// One colour.
    Solid(Rgba),
    /// A linear gradient. Beyond its ends it keeps their colours.
    Linear {
        /// Where the offset is 0.
        start: Point,
        /// Where the offset is 1.
        end: Point,
        /// The colours at `start` and at `end`.
        colors: [Rgba; 2],
    },
}

impl Paint {
    /// The paint's colours in order; a solid paint has one.
    pub fn stops(&self) -> Vec<Stop> {
        let stop = |offset, color| Stop { offset, color };
        match *self {
            Self::Solid(color) => vec![stop(0.0, color)],
            Self::Linear { colors: [from, to], .. } => vec![stop(0.0, from), stop(1.0, to)],
        }
    }
}
