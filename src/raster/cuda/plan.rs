//! Numbers a scene's sides, cells and pieces, and writes the records that the kernels read.

use std::ops::Range;

use kurbo::{CubicBez, Rect};
use rayon::prelude::*;

use super::Fault;
use super::records::{self, Side, Strip, TILE_HEIGHT, TILE_WIDTH};
use crate::bitmap::Window;
use crate::raster::{FLATNESS, coordinates};
use crate::scene::{Shape, flat_steps};

/// How far the kernels follow an outline from the origin, in px. Pixel numbers stay far from overflow.
const FARTHEST: f64 = 1e7;
/// How far rounding may put a point of a curve outside the box of its control points, in px.
const ROUNDING: f64 = 1e-6;
/// A thread takes at least this many shapes: fewer are done before it has woken.
const SHAPES_IN_TASK: usize = 64;

pub(super) struct Plan<'a> {
    shapes: &'a [Shape],
    pub window: Window,
    /// The window in tiles, from its own corner.
    pub tiles: Window,
    /// For each shape, the tiles of its bounding box, and the counts of the shapes under it.
    places: Vec<(Window, Counts)>,
    pub total: Counts,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub shapes: usize,
    pub sides: usize,
    pub strips: usize,
    pub cells: usize,
    /// An upper bound.
    pub pieces: usize,
}

impl<'a> Plan<'a> {
    pub fn new(shapes: &'a [Shape], window: Window) -> Result<Self, Fault> {
        let places = shapes.par_iter().with_min_len(SHAPES_IN_TASK).map(|shape| {
            let bounds = shape.bounds().inflate(ROUNDING, ROUNDING);
            let (tiles, sides) = (tiles_of(window.crop(bounds), window), shape.segments());
            let is_near = Rect::ZERO.inflate(FARTHEST, FARTHEST).contains_rect(bounds)
                && shape.cubics().all(|cubic| cubic.is_finite());
            let pieces = if is_near {
                shape.cubics().map(|cubic| cuts(&cubic, tiles, window).1).sum()
            } else {
                u32::MAX as usize
            };
            (
                tiles,
                Counts { shapes: 1, sides, strips: tiles.height(), cells: tiles.area(), pieces },
            )
        });
        let (mut places, mut total) = (Vec::from_par_iter(places), Counts::default());
        for (_, counts) in &mut places {
            let own = std::mem::replace(counts, total);
            total.shapes += own.shapes;
            total.sides += own.sides;
            total.strips += own.strips;
            total.cells += own.cells;
            total.pieces += own.pieces;
        }
        // The kernels count in 32 bits, with room for a last block of threads.
        if total.cells.max(total.pieces).max(window.area()) > i32::MAX as usize {
            return Err(Fault::TooLarge);
        }
        Ok(Self { shapes, window, tiles: tiles_of(window, window), places, total })
    }

    /// Each slice has the length that [`Self::total`] gives.
    pub fn write_shapes(&self, records: &mut [records::Shape], mut sides: &mut [Side]) {
        let end = |index: usize| self.places.get(index + 1).map_or(self.total, |next| next.1).sides;
        let own_sides = |(index, (_, before)): (usize, &(Window, Counts))| {
            sides.split_off_mut(..end(index) - before.sides).expect("there is room for every side")
        };
        let sides = Vec::from_iter(self.places.iter().enumerate().map(own_sides));
        let parts = (self.shapes, &self.places, records, sides).into_par_iter();
        parts.with_min_len(SHAPES_IN_TASK).for_each(|(shape, &(tiles, before), record, sides)| {
            let (first_cell, mut next) = (before.cells as u32, before.pieces as u32);
            let paint = (&shape.paint).into();
            *record =
                records::Shape { paint, tiles, first_cell, first_piece: next, padding: [0; 2] };
            for (cubic, side) in shape.cubics().zip(sides) {
                let (steps, pieces) = cuts(&cubic, tiles, self.window);
                *side = Side {
                    points: coordinates(cubic).into(),
                    shape: before.shapes as u32,
                    steps: steps as u32,
                    first_piece: next,
                    end_piece: next + pieces as u32,
                };
                next = side.end_piece;
            }
        });
    }

    /// Sorts the strips by their row of tiles. `rows` has one more entry than there are rows.
    pub fn write_strips(&self, strips: &mut [Strip], rows: &mut [u32]) {
        let rows_of = |tiles: &Window| -> Range<usize> { tiles.y0 as usize..tiles.y1 as usize };
        rows.fill(0);
        for (tiles, _) in &self.places {
            rows[rows_of(tiles)].iter_mut().for_each(|count| *count += 1);
        }
        // Each row is filled from its end, which leaves its start behind.
        for row in 1..rows.len() {
            rows[row] += rows[row - 1];
        }
        for (tiles, before) in self.places.iter().rev() {
            for (row, end) in rows[rows_of(tiles)].iter_mut().enumerate() {
                *end -= 1;
                strips[*end as usize] = Strip {
                    shape: before.shapes as u32,
                    first_cell: (before.cells + row * tiles.width()) as u32,
                    x0: tiles.x0,
                    x1: tiles.x1,
                };
            }
        }
    }
}

/// The tiles that hold `pixels`, which lie in `window`.
fn tiles_of(pixels: Window, window: Window) -> Window {
    if pixels.area() == 0 {
        return Window::default();
    }
    Window {
        x0: (pixels.x0 - window.x0) / TILE_WIDTH,
        y0: (pixels.y0 - window.y0) / TILE_HEIGHT,
        x1: (pixels.x1 - 1 - window.x0) / TILE_WIDTH + 1,
        y1: (pixels.y1 - 1 - window.y0) / TILE_HEIGHT + 1,
    }
}

/// Into how many chords a side of a shape over `tiles` is cut, and at most into how many pieces.
fn cuts(cubic: &CubicBez, tiles: Window, window: Window) -> (usize, usize) {
    if tiles.area() == 0 {
        return (0, 0);
    }
    // A coordinate travels no further than along the control polygon. It does so in at most three
    // runs, each of which may cross one more border. Along a border, rounding can cross it in every
    // chord.
    let legs = [cubic.p1 - cubic.p0, cubic.p2 - cubic.p1, cubic.p3 - cubic.p2];
    let crossings = |legs: [f64; 3], side: usize| {
        (legs.iter().map(|leg| leg.abs()).sum::<f64>() as usize).min(3 * side) + 4
    };
    let steps = flat_steps(cubic, FLATNESS);
    let across = crossings(legs.map(|leg| leg.x), window.width());
    (steps, 2 * steps + across + crossings(legs.map(|leg| leg.y), window.height()))
}
