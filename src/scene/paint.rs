//! Colours and gradients.

use std::ops::Deref;

use kurbo::{Point, TranslateScale, Vec2};

/// The most stops that a gradient has.
pub(crate) const MOST_STOPS: usize = 6;

/// Premultiplied RGBA from 0 to 1: the space in which all errors are measured.
pub(crate) type Color = nalgebra::Vector4<f32>;

/// An sRGB colour with straight alpha: red, green, blue and opacity, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rgba(pub [f32; 4]);

impl Rgba {
    pub(crate) fn opaque([r, g, b]: [u8; 3]) -> Self {
        Self([r, g, b, u8::MAX].map(|level| f32::from(level) / 255.0))
    }

    pub(crate) fn levels(self) -> [u8; 4] {
        self.0.map(|channel| (channel * 255.0).round() as u8)
    }

    /// Squared, and premultiplied.
    pub(crate) fn distance(self, other: Self) -> f32 {
        (self.premultiplied() - other.premultiplied()).norm_squared()
    }

    /// As `#rrggbb`.
    pub(crate) fn hex(self) -> String {
        let [r, g, b, _] = self.levels();
        format!("#{r:02x}{g:02x}{b:02x}")
    }

    /// The opaque colour that it has on paper.
    pub(crate) fn on_white(self) -> Self {
        let [r, g, b, _] = self.premultiplied().add_scalar(1.0 - self.0[3]).into();
        Self([r, g, b, 1.0])
    }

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

/// The colours of a paint, by rising offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stops {
    list: [Stop; MOST_STOPS],
    count: usize,
    /// Whether they were fitted to pixels, which tell more than the sums that refinement has.
    pub(crate) fitted: bool,
}

impl Stops {
    pub(crate) fn new(stops: &[Stop]) -> Self {
        let list = std::array::from_fn(|index| stops[index.min(stops.len() - 1)]);
        Self { list, count: stops.len(), fitted: false }
    }

    pub(crate) fn between(from: Rgba, to: Rgba) -> Self {
        Self::new(&[Stop { offset: 0.0, color: from }, Stop { offset: 1.0, color: to }])
    }
}

impl Deref for Stops {
    type Target = [Stop];

    fn deref(&self) -> &[Stop] {
        &self.list[..self.count]
    }
}

/// What a shape is painted with. Beyond its first and last stop, a gradient keeps their colours.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Paint {
    /// One colour.
    Solid(Rgba),
    /// A linear gradient.
    Linear {
        /// Where the offset is 0.
        start: Point,
        /// Where the offset is 1.
        end: Point,
        /// The colours on the way.
        stops: Stops,
    },
    /// A circular or elliptical gradient.
    Radial {
        /// Where the offset is 0.
        centre: Point,
        /// Half the axes of the ellipse on which the offset is 1.
        radii: Vec2,
        /// From the x axis to the first of them, in radians, clockwise on screen.
        angle: f64,
        /// The colours on the way out.
        stops: Stops,
    },
}

impl Paint {
    /// The paint's colours in order; a solid paint has one.
    pub fn stops(&self) -> Stops {
        match *self {
            Self::Solid(color) => Stops::new(&[Stop { offset: 0.0, color }]),
            Self::Linear { stops, .. } | Self::Radial { stops, .. } => stops,
        }
    }

    pub(crate) fn solid(color: Color) -> Self {
        Self::Solid(Rgba::from_premultiplied(color))
    }

    pub(crate) fn tinted(mut self, change: impl Fn(Rgba) -> Rgba) -> Self {
        match &mut self {
            Self::Solid(color) => *color = change(*color),
            Self::Linear { stops, .. } | Self::Radial { stops, .. } => {
                stops.list.iter_mut().for_each(|stop| stop.color = change(stop.color));
            }
        }
        self
    }

    pub(crate) fn placed(self, map: TranslateScale) -> Self {
        match self {
            Self::Solid(_) => self,
            Self::Linear { start, end, stops } => {
                Self::Linear { start: map * start, end: map * end, stops }
            }
            Self::Radial { centre, radii, angle, stops } => {
                Self::Radial { centre: map * centre, radii: radii * map.scale, angle, stops }
            }
        }
    }

    /// The mean over its stops, on paper.
    pub(crate) fn brightness(&self) -> f32 {
        let stops = self.stops();
        stops.iter().map(|stop| brightness(stop.color.premultiplied())).sum::<f32>()
            / stops.len() as f32
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.stops().iter().all(|stop| stop.color.0[3] == 1.0)
    }
}

/// Of a colour on white, from 0 to 1, with the weights of ITU-R BT.601.
#[inline(always)]
pub(crate) fn brightness(color: Color) -> f32 {
    color.dot(&Color::new(0.299, 0.587, 0.114, -1.0)) + 1.0
}

/// How much of `to` is in `mixture`, taken as a blend of `from` and `to`: from 0 to 1.
#[inline(always)]
pub(crate) fn share_of(mixture: Color, from: Color, to: Color) -> f32 {
    let change = to - from;
    ((mixture - from).dot(&change) / change.norm_squared().max(f32::EPSILON)).clamp(0.0, 1.0)
}
