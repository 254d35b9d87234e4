//! Circles, ellipses and rectangles: contours that a few numbers describe.

use std::f64::consts::FRAC_PI_2;

use kurbo::{Affine, Point, Vec2};
use nalgebra::SVector;

use super::{Contour, Segment};

/// The handle length, in radii, of the cubic that strays least from a quarter circle.
const HANDLE: f64 = 0.551_915;
/// No size or radius falls under this, in px, so that every segment keeps a length.
const LEAST: f64 = 0.1;

/// The centre's x and y, half the width, half the height, the corner radius, and the angle.
pub(crate) type Parameters = SVector<f64, 6>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Circle,
    Ellipse,
    Rectangle,
    Rounded,
    /// Wider than high, with a half circle at each end.
    Pill,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Primitive {
    pub form: Form,
    /// Whether the angle is free. Otherwise it is a multiple of a quarter turn.
    pub turned: bool,
    pub is_hole: bool,
    pub parameters: Parameters,
}

impl Primitive {
    /// The indices of the parameters that the others do not determine.
    pub fn free(&self) -> impl Iterator<Item = usize> + use<> {
        let (is_circle, is_rounded) = (self.form == Form::Circle, self.form == Form::Rounded);
        let free = [true, true, true, !is_circle, is_rounded, self.turned && !is_circle];
        (0..free.len()).filter(move |&index| free[index])
    }

    /// With its parameters changed by `step`, and then brought into their ranges.
    pub fn moved(mut self, step: Parameters) -> Self {
        let [x, y, width, height, radius, angle] = (self.parameters + step).into();
        let height = if self.form == Form::Circle { width } else { height }.max(2.0 * LEAST);
        let width = width.max(if self.form == Form::Pill { height + LEAST } else { 2.0 * LEAST });
        let radius = match self.form {
            Form::Rounded => radius.min(width.min(height) - LEAST).max(LEAST),
            Form::Circle | Form::Pill => height,
            Form::Ellipse | Form::Rectangle => 0.0,
        };
        self.parameters = [x, y, width, height, radius, angle].into();
        self
    }

    /// Held at the nearest quarter turn.
    pub fn upright(mut self) -> Self {
        self.parameters[5] = (self.parameters[5] / FRAC_PI_2).round() * FRAC_PI_2;
        Self { turned: false, ..self }
    }

    /// From the primitive's own frame, centred and upright, to the picture's.
    pub fn frame(&self) -> Affine {
        let [x, y, _, _, _, angle] = self.parameters.into();
        // A quarter turn has to be exact, or upright sides would not be.
        let exact = |value: f64| if self.turned { value } else { value.round() };
        let (sin, cos) = (exact(angle.sin()), exact(angle.cos()));
        Affine::new([cos, sin, -sin, cos, x, y])
    }

    /// How far outside the outline a point of its own frame lies. For an ellipse this is right only
    /// near the outline.
    #[inline]
    pub fn distance(&self, Point { x, y }: Point) -> f64 {
        let [_, _, width, height, radius, _] = self.parameters.into();
        if self.form == Form::Ellipse {
            let scaled = Vec2::new(x / width, y / height);
            let (size, slope) =
                (scaled.hypot2().sqrt(), Vec2::new(scaled.x / width, scaled.y / height));
            return size * (size - 1.0) / slope.hypot2().sqrt().max(1e-9);
        }
        let (across, down) = (x.abs() - width + radius, y.abs() - height + radius);
        Vec2::new(across.max(0.0), down.max(0.0)).hypot2().sqrt() + across.max(down).min(0.0)
            - radius
    }

    /// The same segments in the same order, whatever the parameters.
    pub fn contour(self) -> Contour {
        let [_, _, width, height, radius, _] = self.parameters.into();
        let (radii, sides) = match self.form {
            Form::Circle | Form::Ellipse => (Vec2::new(width, height), [false, false]),
            Form::Pill => (Vec2::new(height, height), [true, false]),
            Form::Rectangle | Form::Rounded => (Vec2::new(radius, radius), [true, true]),
        };
        // A hole is the mirror image, which runs the other way.
        let frame = self.frame() * if self.is_hole { Affine::FLIP_X } else { Affine::IDENTITY };
        let smooth = self.form != Form::Rectangle;
        let mut segments = Vec::new();
        for (index, [x, y]) in
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].into_iter().enumerate()
        {
            let corner = Point::new(x * width, y * height);
            let mut ends = [Vec2::new(0.0, -y * radii.y), Vec2::new(-x * radii.x, 0.0)];
            ends.rotate_left(index % 2);
            if smooth {
                let handles = Some(ends.map(|end| frame * (corner + end * (1.0 - HANDLE))));
                segments.push(Segment { start: frame * (corner + ends[0]), handles, smooth });
            }
            if sides[index % 2] {
                segments.push(Segment { start: frame * (corner + ends[1]), handles: None, smooth });
            }
        }
        Contour { primitive: Some(self), ..Contour::new(segments) }
    }
}
