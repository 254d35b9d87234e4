//! A paint made ready for sampling.

use kurbo::{Point, Vec2};

use super::{Color, MOST_STOPS, Paint, Rgba};

/// As in SVG, it interpolates straight colours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp {
    /// The first stop's colour, straight and premultiplied.
    pub first: Color,
    pub solid: Color,
    /// At the centre of pixel (x, y), each gives a coordinate by its product with (x, y, 1). The
    /// offset is the first coordinate, or for a radial gradient the length of both.
    pub axes: [[f32; 3]; 2],
    pub is_radial: bool,
    legs: [Leg; MOST_STOPS - 1],
    count: usize,
}

/// The way from one stop to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Leg {
    pub start: f32,
    /// The share of the leg for each unit of offset.
    pub rate: f32,
    pub change: Color,
}

impl Paint {
    pub(crate) fn ramp(&self) -> Ramp {
        let (origin, rates) = match *self {
            Self::Solid(_) => (Point::ZERO, [Vec2::ZERO; 2]),
            Self::Linear { start, end, .. } => {
                (start, [(end - start) / (end - start).hypot2().max(f64::EPSILON), Vec2::ZERO])
            }
            Self::Radial { centre, radii, angle, .. } => {
                let axis = Vec2::from_angle(angle);
                (centre, [axis / radii.x, axis.turn_90() / radii.y])
            }
        };
        let axis = |rate: Vec2| [rate.x, rate.y, rate.dot(Point::new(0.5, 0.5) - origin)];
        let (stops, mut legs) = (self.stops(), [Leg::default(); MOST_STOPS - 1]);
        for (leg, pair) in legs.iter_mut().zip(stops.windows(2)) {
            *leg = Leg {
                start: pair[0].offset,
                rate: 1.0 / (pair[1].offset - pair[0].offset).max(1e-4),
                change: Color::from(pair[1].color.0) - Color::from(pair[0].color.0),
            };
        }
        Ramp {
            first: stops[0].color.0.into(),
            solid: stops[0].color.premultiplied(),
            axes: rates.map(|rate| axis(rate).map(|value| value as f32)),
            is_radial: matches!(self, Self::Radial { .. }),
            legs,
            count: stops.len() - 1,
        }
    }
}

impl Ramp {
    /// None for a solid paint.
    #[inline(always)]
    pub fn legs(&self) -> &[Leg] {
        &self.legs[..self.count]
    }

    /// Premultiplied.
    #[inline(always)]
    pub fn at(&self, x: i32, y: i32) -> Color {
        if self.count == 0 {
            return self.solid;
        }
        let [u, v] =
            self.axes.map(|[per_x, per_y, base]| per_x * x as f32 + per_y * y as f32 + base);
        let offset = if self.is_radial { (u * u + v * v).sqrt() } else { u };
        let mut color = self.first;
        for leg in self.legs() {
            color += leg.change * ((offset - leg.start) * leg.rate).clamp(0.0, 1.0);
        }
        Rgba(color.into()).premultiplied()
    }
}
