//! A tile that repeats.

use kurbo::{Affine, Point, Vec2};

use super::{Paint, Rgba, Shape};

/// The squared distance within which a solid paint is a marker.
const MARKED: f32 = 0.02;

/// A parallelogram of the picture, which repeats along both its sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cell {
    pub origin: Point,
    pub sides: [Vec2; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pattern {
    /// The colour that stands for it in the shapes of a drawing.
    pub marker: Rgba,
    pub cell: Cell,
    /// They reach beyond the cell. Their own origin is the picture's `corner`.
    pub shapes: Vec<Shape>,
    pub corner: Point,
}

impl Cell {
    /// From the unit square to the picture.
    pub fn frame(&self) -> Affine {
        let (Point { x, y }, [a, b]) = (self.origin, self.sides);
        Affine::new([a.x, a.y, b.x, b.y, x, y])
    }
}

impl Pattern {
    pub fn is_meant_by(&self, paint: Paint) -> bool {
        matches!(paint, Paint::Solid(color) if color.distance(self.marker) < MARKED)
    }
}
