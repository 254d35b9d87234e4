//! Where a shape is hidden by those above it, and so is free to take the simplest course.

use kurbo::{Point, Rect};
use rayon::prelude::*;

use crate::bitmap::{Labels, Span, pixel_at};
use crate::scene::Shape;

/// A line up to this wide, in px, costs little to cross, so it needs seeds all along it.
const THIN: i32 = 3;

/// Which shape shows at each pixel.
pub(crate) struct Cover {
    /// Places in the stack, from 0 at the bottom.
    pub owners: Labels,
    opaque: Vec<bool>,
    /// At least one pixel centre of every connected patch of one owner, in reading order.
    seeds: Vec<(Point, u32)>,
}

impl Cover {
    /// `runs` are those of `owners`.
    pub fn new(owners: Labels, runs: &[(Span, u32)], opaque: Vec<bool>) -> Self {
        let is_seed = |(span, owner): &&(Span, u32)| {
            let differs = |x: i32, dy: i32| owners.get(x, span.y + dy) != *owner;
            let middle = span.x0.midpoint(span.x1);
            let on_thin_line = if span.len() <= THIN as usize {
                span.y % (2 * THIN) == 0
            } else {
                differs(middle, -THIN) && differs(middle, THIN)
            };
            on_thin_line || (span.x0..span.x1).all(|x| differs(x, -1))
        };
        let centre = |span: &Span| {
            Point::new(f64::from(span.x0.midpoint(span.x1)) + 0.5, f64::from(span.y) + 0.5)
        };
        let seeds =
            runs.par_iter().filter(is_seed).map(|(span, owner)| (centre(span), *owner)).collect();
        Self { owners, opaque, seeds }
    }

    /// `owners` are those that rendering `shapes` gave.
    pub fn of_drawing(shapes: &[Shape], owners: Labels) -> Self {
        let runs = owners.runs();
        Self::new(owners, &runs, shapes.iter().map(|shape| shape.paint.is_opaque()).collect())
    }

    #[inline(always)]
    fn owner_hides(&self, owner: u32, shape: u32) -> bool {
        owner > shape && self.opaque.get(owner as usize) == Some(&true)
    }

    /// Whether an opaque shape lies over `shape` at this pixel.
    #[inline(always)]
    pub fn hides(&self, shape: u32, x: i32, y: i32) -> bool {
        self.owner_hides(self.owners.get(x, y), shape)
    }

    pub fn hides_point(&self, shape: u32, point: Point) -> bool {
        let (x, y) = pixel_at(point);
        self.hides(shape, x, y)
    }

    /// How much an outline of `shape` would show here: ½ at the rim of what hides it, and 0 from a
    /// pixel further in, where no anti-aliasing lets it through.
    pub fn exposure(&self, shape: u32, point: Point) -> f32 {
        let (x, y) = pixel_at(point);
        let hidden = |dx, dy| self.hides(shape, x + dx, y + dy);
        if hidden(-1, -1) && hidden(1, -1) && hidden(0, 0) && hidden(-1, 1) && hidden(1, 1) {
            return 0.0;
        }
        let spline = |u: f32| [0.5 * (1.0 - u) * (1.0 - u), 0.5 + u * (1.0 - u), 0.5 * u * u];
        let (across, down) = (spline(point.x as f32 - x as f32), spline(point.y as f32 - y as f32));
        let mut sum = 0.0;
        for (row, row_weight) in (y - 1..).zip(down) {
            for (column, weight) in (x - 1..).zip(across) {
                sum += if self.hides(shape, column, row) { 0.0 } else { row_weight * weight };
            }
        }
        sum
    }

    /// Points and owners of each patch in `bounds` that does not hide `shape`. Its hidden
    /// outline must keep to its side of these: it may not spread over another's, nor leave its own.
    pub fn islands(&self, shape: u32, bounds: Rect) -> Vec<(Point, u32)> {
        let [first, last] =
            [bounds.y0, bounds.y1].map(|y| self.seeds.partition_point(|(seed, _)| seed.y < y));
        let shows = |&(seed, owner): &(Point, u32)| {
            bounds.contains(seed) && !self.owner_hides(owner, shape)
        };
        self.seeds[first..last].iter().copied().filter(shows).collect()
    }
}
