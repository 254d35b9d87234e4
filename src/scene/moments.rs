//! Running sums over pixels, from which the best paint follows in constant time.

use std::ops::AddAssign;

use kurbo::{Point, Vec2};
use nalgebra::Vector4;

use super::{Color, Paint, Rgba, Stops};

/// How far a gradient reaches from the centroid, in standard deviations: to a square's corner.
const REACH: f64 = 2.45;
/// A mean opacity from here up is taken as opaque: the rest is rounding and edge pixels.
pub(crate) const OPAQUE: f64 = 0.975;

/// Weighted sums over pixel centres (x, y) with colour c.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Moments {
    /// Σ 1, x, y, x², xy, y².
    pub place: [f64; 6],
    /// Σ c, x·c, y·c.
    pub color: [Vector4<f64>; 3],
}

/// The best colour change along one direction.
struct Slope {
    /// The squared error that it saves, against the mean colour.
    gain: f64,
    /// A unit vector.
    direction: Vec2,
    /// The standard deviation of the pixels along `direction`, in px.
    spread: f64,
    /// Colour for each px along `direction`.
    rate: Vector4<f64>,
}

impl Moments {
    /// Pixels of row `y`, from Σ 1, u, u² and Σ c, u·c, where u counts pixels from column `x`.
    #[inline(always)]
    pub fn of_row(x: i32, y: i32, place: [f32; 3], color: [Color; 2]) -> Self {
        let (x, y) = (f64::from(x) + 0.5, f64::from(y) + 0.5);
        let [n, u, uu] = place.map(f64::from);
        let [c, uc] = color.map(|color| color.map(f64::from));
        let sum_x = n * x + u;
        Self {
            place: [n, sum_x, n * y, (sum_x + u) * x + uu, sum_x * y, n * y * y],
            color: [c, c * x + uc, c * y],
        }
    }

    /// Σ 1, u, u² over `count` pixels of a row.
    #[inline(always)]
    pub fn places(count: usize) -> [f32; 3] {
        let count = count as i32 as f32;
        let sum = 0.5 * count * (count - 1.0);
        [count, sum, sum * (2.0 * count - 1.0) / 3.0]
    }

    /// `count` pixels of one colour from column `x` on, which together have this weight.
    #[inline(always)]
    pub fn of_span(x: i32, y: i32, count: usize, color: Color, weight: f32) -> Self {
        let place = Self::places(count).map(|sum| sum * (weight / count as f32));
        Self::of_row(x, y, place, [color * place[0], color * place[1]])
    }

    pub fn weight(&self) -> f64 {
        self.place[0]
    }

    pub fn centre(&self) -> Point {
        Point::new(self.place[1] / self.weight(), self.place[2] / self.weight())
    }

    pub fn mean(&self) -> Color {
        (self.color[0] / self.weight()).map(|channel| channel as f32)
    }

    pub fn is_opaque(&self) -> bool {
        self.color[0].w >= OPAQUE * self.weight()
    }

    /// The squared error that a linear gradient saves against the mean colour.
    pub fn gradient_gain(&self) -> f64 {
        self.slope().gain
    }

    /// The least-squares paint: a gradient if that saves more error than `gradient_price`.
    pub fn paint(&self, opaque: bool, gradient_price: f64) -> Paint {
        let finish = |mut color: Color| {
            color.w = if opaque { 1.0 } else { color.w };
            Rgba::from_premultiplied(color)
        };
        let (mean, slope) = (self.mean(), self.slope());
        if slope.gain <= gradient_price {
            return Paint::Solid(finish(mean));
        }
        let [(start, from), (end, to)] = [-1.0, 1.0].map(|side| {
            let rate = slope.rate.map(|channel| (channel * side) as f32);
            let reach = reach_in_gamut(mean, rate, REACH * slope.spread);
            let mut color = finish(mean + rate * reach as f32);
            if color.0[3] < 0.1 {
                // Dividing by so little opacity would give a wild hue.
                color.0[..3].copy_from_slice(&finish(mean).0[..3]);
            }
            (self.centre() + slope.direction * reach * side, color)
        });
        Paint::Linear { start, end, stops: Stops::between(from, to) }
    }

    /// Maximises uᵀCCᵀu / uᵀSu, where S is the scatter of place and C that of place with colour.
    #[inline(always)]
    fn slope(&self) -> Slope {
        let [n, x, y, xx, xy, yy] = self.place;
        let (mean_x, mean_y) = (x / n, y / n);
        // A pixel's own extent keeps S invertible.
        let (sxx, sxy, syy) =
            (xx - x * mean_x + n / 12.0, xy - x * mean_y, yy - y * mean_y + n / 12.0);
        let [c, xc, yc] = self.color;
        let (cx, cy) = (xc - c * mean_x, yc - c * mean_y);
        let (axx, axy, ayy) = (cx.dot(&cx), cx.dot(&cy), cy.dot(&cy));
        let det = sxx * syy - sxy * sxy;
        let half_trace = 0.5 * (axx * syy + ayy * sxx) - axy * sxy;
        let discriminant = half_trace * half_trace - det * (axx * ayy - axy * axy);
        let gain = (half_trace + discriminant.max(0.0).sqrt()) / det;
        let (mxx, mxy, myy) = (axx - gain * sxx, axy - gain * sxy, ayy - gain * syy);
        let null = if mxx.abs() > myy.abs() { Vec2::new(-mxy, mxx) } else { Vec2::new(myy, -mxy) };
        let direction =
            if null.hypot2() > 0.0 { null / null.hypot2().sqrt() } else { Vec2::new(1.0, 0.0) };
        let Vec2 { x: ux, y: uy } = direction;
        let scatter = sxx * ux * ux + 2.0 * sxy * ux * uy + syy * uy * uy;
        Slope { gain, direction, spread: (scatter / n).sqrt(), rate: (cx * ux + cy * uy) / scatter }
    }
}

/// How far, up to `reach`, a gradient can run before its main channels leave 0 to 1.
fn reach_in_gamut(mean: Color, rate: Color, reach: f64) -> f64 {
    let strongest = rate.amax();
    let room = |(&value, &rate): (&f32, &f32)| {
        let room = if rate > 0.0 { 1.0 - value } else { value };
        if rate.abs() > 0.5 * strongest { f64::from(room / rate.abs()) } else { reach }
    };
    mean.iter().zip(&rate).map(room).fold(reach, f64::min).max(0.5 * reach)
}

impl AddAssign<&Self> for Moments {
    #[inline(always)]
    fn add_assign(&mut self, other: &Self) {
        self.place.iter_mut().zip(other.place).for_each(|(sum, more)| *sum += more);
        self.color.iter_mut().zip(other.color).for_each(|(sum, more)| *sum += more);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moments_of(color: impl Fn(i32, i32) -> Color) -> Moments {
        let mut moments = Moments::default();
        for (x, y) in (0..40).flat_map(|x| (0..20).map(move |y| (x + 100, y + 50))) {
            moments += &Moments::of_row(x, y, [1.0, 0.0, 0.0], [color(x, y), Color::zeros()]);
        }
        moments
    }

    #[test]
    fn a_slanted_ramp_is_recovered() {
        let color = |x: i32, y: i32| {
            let along = (x - 120 + 2 * (y - 60)) as f32;
            Color::new(0.5 + 0.005 * along, 0.4 - 0.003 * along, 0.2, 1.0)
        };
        let ramp = moments_of(color).paint(true, 0.1).ramp();
        for (x, y) in [(105, 58), (120, 60), (135, 52), (110, 68)] {
            assert!((ramp.at(x, y) - color(x, y)).amax() < 1e-3);
        }
    }

    #[test]
    fn one_colour_stays_solid() {
        let paint = moments_of(|_, _| Color::new(0.25, 0.125, 0.5, 0.5)).paint(false, 1e-6);
        assert_eq!(paint, Paint::Solid(Rgba([0.5, 0.25, 1.0, 0.5])));
    }
}
