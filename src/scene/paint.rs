//! What fills a shape.

use kurbo::{Point, Vec2};

/// Premultiplied RGBA from 0 to 1: the space in which all errors are measured.
pub(crate) type Color = nalgebra::Vector4<f32>;

/// An sRGB colour with straight alpha: red, green, blue and opacity, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rgba(pub [f32; 4]);

impl Rgba {
    pub(crate) fn from_premultiplied(color: Color) -> Self {
        let alpha = color.w.clamp(0.0, 1.0);
        let straight = |channel: f32| (channel / alpha.max(f32::EPSILON)).clamp(0.0, 1.0);
        Self([straight(color.x), straight(color.y), straight(color.z), alpha])
    }

    #[inline(always)]
    pub(crate) fn premultiplied(self) -> Color {
        let [r, g, b, a] = self.0;
        Color::new(r * a, g * a, b * a, a)
    }
}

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

    pub(crate) fn solid(color: Color) -> Self {
        Self::Solid(Rgba::from_premultiplied(color))
    }

    pub(crate) fn is_opaque(&self) -> bool {
        match self {
            Self::Solid(color) => color.0[3] == 1.0,
            Self::Linear { colors, .. } => colors.iter().all(|color| color.0[3] == 1.0),
        }
    }

    pub(crate) fn ramp(&self) -> Ramp {
        match *self {
            Self::Solid(color) => {
                Ramp { from: color.0.into(), change: Color::zeros(), offset: [0.0; 3] }
            }
            Self::Linear { start, end, colors: [from, to] } => {
                let rate: Vec2 = (end - start) / (end - start).hypot2().max(f64::EPSILON);
                let at_origin = rate.dot(Point::new(0.5, 0.5) - start);
                Ramp {
                    from: from.0.into(),
                    change: Color::from(to.0) - Color::from(from.0),
                    offset: [rate.x, rate.y, at_origin].map(|value| value as f32),
                }
            }
        }
    }
}

/// A paint made ready for sampling. As in SVG, it interpolates straight colours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp {
    pub from: Color,
    pub change: Color,
    /// The gradient's offset at the centre of pixel (x, y) is `offset · (x, y, 1)`.
    pub offset: [f32; 3],
}

impl Ramp {
    #[inline(always)]
    pub fn at(&self, x: i32, y: i32) -> Color {
        let [per_x, per_y, base] = self.offset;
        let offset = (per_x * x as f32 + per_y * y as f32 + base).clamp(0.0, 1.0);
        Rgba((self.from + self.change * offset).into()).premultiplied()
    }
}

/// How much of `to` is in `mixture`, taken as a blend of `from` and `to`: from 0 to 1.
#[inline(always)]
pub(crate) fn share_of(mixture: Color, from: Color, to: Color) -> f32 {
    let change = to - from;
    ((mixture - from).dot(&change) / change.norm_squared().max(f32::EPSILON)).clamp(0.0, 1.0)
}
