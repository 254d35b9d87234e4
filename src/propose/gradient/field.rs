//! A gradient's geometry: the distance at which each point lies along it.

use kurbo::{Point, Vec2};
use nalgebra::{Matrix2, Matrix4x6, Matrix6, Vector2, Vector6};

use super::Pixel;
use crate::scene::Paint;

/// A centre further away than this, in px, is a linear gradient.
const FARTHEST: f64 = 1e4;

/// Distances are in px, so that no parameter merely scales them.
#[derive(Clone, Copy, Debug)]
pub(super) enum Field {
    Linear {
        angle: f64,
    },
    Circular {
        centre: Point,
    },
    /// With d = point − centre, the length of (stretch·dx + shear·dy, dy / stretch).
    Elliptical {
        centre: Point,
        stretch: f64,
        shear: f64,
    },
}

impl Field {
    /// A gradient's field, and the distances at which its offset is 0 and 1.
    pub fn of(paint: Paint) -> Option<(Self, [f64; 2])> {
        match paint {
            Paint::Solid(_) => None,
            Paint::Linear { start, end, .. } => {
                let direction = (end - start).normalize();
                Some((
                    Self::Linear { angle: direction.atan2() },
                    [start, end].map(|point| direction.dot(point.to_vec2())),
                ))
            }
            Paint::Radial { centre, radii, .. } if radii.x == radii.y => {
                Some((Self::Circular { centre }, [0.0, radii.x]))
            }
            Paint::Radial { centre, radii, angle, .. } => {
                let ((sin, cos), ratio) = (angle.sin_cos(), radii.y / radii.x);
                let stretch = (ratio * cos * cos + sin * sin / ratio).sqrt();
                let shear = (ratio - 1.0 / ratio) * sin * cos / stretch;
                Some((
                    Self::Elliptical { centre, stretch, shear },
                    [0.0, (radii.x * radii.y).sqrt()],
                ))
            }
        }
    }

    /// First guesses: the direction in which the main colour component rises, and the circle and
    /// the ellipse of the quadratic surface that fits it best.
    pub fn guesses(pixels: &[Pixel]) -> Vec<Self> {
        let total: f64 = pixels.iter().map(|pixel| f64::from(pixel.weight)).sum();
        let share = |pixel: &Pixel| f64::from(pixel.weight) / total;
        let origin = pixels
            .iter()
            .map(|pixel| pixel.point.to_vec2() * share(pixel))
            .sum::<Vec2>()
            .to_point();
        let (mut matrix, mut right) = (Matrix6::identity() * 1e-9, Matrix4x6::zeros());
        for pixel in pixels {
            let Vec2 { x, y } = pixel.point - origin;
            let row = Vector6::new(1.0, x, y, x * x + y * y, x * x - y * y, 2.0 * x * y);
            matrix += (row * share(pixel)) * row.transpose();
            right += (pixel.color.cast::<f64>() * share(pixel)) * row.transpose();
        }
        let Some(lower) = matrix.cholesky().map(|factors| factors.unpack()) else {
            return Vec::new();
        };
        // In an orthonormal basis, the fit with fewer terms is the same with the rest left out.
        let mut terms = lower.solve_lower_triangular(&right.transpose()).unwrap_or_default();
        terms.row_mut(0).fill(0.0);
        let strongest =
            terms.row_iter().max_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()));
        let main = terms * strongest.expect("there are rows").transpose();
        let surface = |count: usize| {
            let kept = Vector6::from_fn(|row, _| if row < count { main[row] } else { 0.0 });
            lower.tr_solve_lower_triangular(&kept).unwrap_or_default()
        };
        let radial = |terms: Vector6<f64>| {
            let form = Matrix2::new(terms[3] + terms[4], terms[5], terms[5], terms[3] - terms[4]);
            let offset = form.try_inverse()? * Vector2::new(terms[1], terms[2]) * -0.5;
            let centre = origin + Vec2::new(offset.x, offset.y);
            let unit = form / (form.determinant().sqrt() * form.trace().signum());
            let stretch = unit.m11.sqrt();
            let field = if terms[4] == 0.0 {
                Self::Circular { centre }
            } else {
                Self::Elliptical { centre, stretch, shear: unit.m12 / stretch }
            };
            (stretch.is_finite() && offset.amax() < FARTHEST).then_some(field)
        };
        let plane = surface(3);
        [
            Some(Self::Linear { angle: plane[2].atan2(plane[1]) }),
            radial(surface(4)),
            radial(surface(6)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The distance of a point, and its derivatives by the parameters that [`moved`](Self::moved)
    /// takes.
    #[inline]
    pub fn distance(&self, point: Point, direction: Vec2) -> (f64, [f64; 4]) {
        match *self {
            Self::Linear { .. } => {
                (direction.dot(point.to_vec2()), [direction.cross(point.to_vec2()), 0.0, 0.0, 0.0])
            }
            Self::Circular { centre } => {
                let length = (point - centre).hypot2().sqrt().max(1e-6);
                let back = (centre - point) / length;
                (length, [back.x, back.y, 0.0, 0.0])
            }
            Self::Elliptical { centre, stretch, shear } => {
                let Vec2 { x, y } = point - centre;
                let image = Vec2::new(stretch * x + shear * y, y / stretch);
                let length = image.hypot2().sqrt().max(1e-6);
                let Vec2 { x: u, y: v } = image / length;
                (
                    length,
                    [-u * stretch, -u * shear - v / stretch, u * stretch * x - v * image.y, u * y],
                )
            }
        }
    }

    /// What [`distance`](Self::distance) needs, and would be slow to work out for each point.
    pub fn direction(&self) -> Vec2 {
        if let Self::Linear { angle } = *self { Vec2::from_angle(angle) } else { Vec2::ZERO }
    }

    pub fn moved(self, [a, b, c, d]: [f64; 4]) -> Self {
        match self {
            Self::Linear { angle } => Self::Linear { angle: angle + a },
            Self::Circular { centre } => Self::Circular { centre: centre + Vec2::new(a, b) },
            Self::Elliptical { centre, stretch, shear } => Self::Elliptical {
                centre: centre + Vec2::new(a, b),
                stretch: stretch * c.clamp(-0.5, 0.5).exp(),
                shear: shear + d,
            },
        }
    }

    /// The same with one more freedom, if there is one.
    pub fn freed(self) -> Option<Self> {
        let Self::Circular { centre } = self else { return None };
        Some(Self::Elliptical { centre, stretch: 1.0, shear: 0.0 })
    }
}
