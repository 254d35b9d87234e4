//! Cuts outlines into straight pieces that each lie in one pixel.

use std::cell::RefCell;

use kurbo::{CubicBez, ParamCurve, Point};

use super::Band;
use crate::bitmap::Window;
use crate::raster::FLATNESS;
use crate::scene::flat_steps;

pub(super) const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Piece {
    /// An index into [`Pieces::shapes`].
    pub shape: u32,
    pub segment: u32,
    /// The next piece in the same pixel, which is no higher in the stack.
    pub next: u32,
    /// The place of its middle along the cubic.
    pub t: f32,
    pub dx: f32,
    pub dy: f32,
    /// What it adds to its own pixel's winding number. Pixels further right get `-dy`.
    pub area: f32,
    pub length: f32,
    /// As in [`Edge`](crate::raster::Edge); filled in by the sweep.
    pub stiffness: f32,
    pub pull: f32,
    pub alone: f32,
}

/// The pieces of one band. The buffers serve band after band.
#[derive(Default)]
pub(super) struct Pieces {
    /// In the order of the segments.
    pub list: Vec<Piece>,
    /// The shapes that reach into the band, from the bottom up.
    pub shapes: Vec<u32>,
    /// Each cell's first piece, valid where its bit in `occupied` is set. A row's cell 0 stands
    /// for everything left of the window.
    pub first: Vec<u32>,
    pub occupied: Vec<u64>,
    /// Words of `occupied` in a row.
    pub words: usize,
}

impl Pieces {
    /// Lends the buffers of this thread.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local! {
            static OWN: RefCell<Pieces> = RefCell::default();
        }
        OWN.with_borrow_mut(work)
    }

    #[inline(always)]
    pub fn cut(&mut self, band: &Band) {
        let window = band.window;
        self.words = (window.width() + 1).div_ceil(64);
        self.list.clear();
        self.shapes.clear();
        self.occupied.clear();
        self.occupied.resize(self.words * window.height(), 0);
        self.first.resize(self.occupied.len() * 64, END);
        let (top, bottom) = (f64::from(window.y0), f64::from(window.y1));
        for side in &band.sides {
            if self.shapes.last() != Some(&side.shape) {
                self.shapes.push(side.shape);
            }
            let steps = flat_steps(&side.cubic, FLATNESS);
            let dt = 1.0 / steps as f64;
            let CubicBez { p0, p1, p2, p3 } = side.cubic;
            // No step rises or falls by more than the inverse of this.
            let per_row = steps as f64
                / (3.0 * (p1.y - p0.y).abs().max((p2.y - p1.y).abs()).max((p3.y - p2.y).abs()));
            let (mut step, mut from) = (0, p0);
            while step < steps {
                let far = (((top - from.y).max(from.y - bottom) * per_row) as i32).max(0) as usize;
                step += far.max(1);
                let t = step as f64 * dt;
                let to = if step >= steps { p3 } else { side.cubic.eval(t) };
                if far == 0 && from.y.max(to.y) >= top && from.y.min(to.y) < bottom {
                    self.cut_line(window, side.segment, [from, to], [t - dt, dt]);
                }
                from = to;
            }
        }
    }

    /// Walks from pixel to pixel; u runs from 0 at `from` to 1 at `to`.
    #[inline(always)]
    fn cut_line(
        &mut self,
        window: Window,
        segment: u32,
        [from, to]: [Point; 2],
        [t0, dt]: [f64; 2],
    ) {
        let delta = to - from;
        let (per_x, per_y) = (1.0 / delta.x, 1.0 / delta.y);
        let (mut u, mut last) = (0.0, 1.0);
        if delta.y != 0.0 {
            let [a, b] = [window.y0, window.y1].map(|y| (f64::from(y) - from.y) * per_y);
            (u, last) = (a.min(b).max(0.0), a.max(b).min(1.0));
        }
        let start = from + delta * u;
        // All that lies left of the window is one pixel, and so is all that lies right of it.
        let mut x = (start.x.floor() as i32).clamp(window.x0 - 1, window.x1);
        let outermost = if delta.x > 0.0 { window.x1 } else { window.x0 - 1 };
        let mut y = (start.y.floor() as i32).clamp(window.y0, window.y1 - 1);
        let exit = |cell: i32, from: f64, delta: f64, per: f64| {
            if delta == 0.0 {
                f64::INFINITY
            } else {
                (f64::from(cell + i32::from(delta > 0.0)) - from) * per
            }
        };
        let length = delta.hypot2().sqrt();
        while u < last && (window.y0..window.y1).contains(&y) {
            let exit_x =
                if x == outermost { f64::INFINITY } else { exit(x, from.x, delta.x, per_x) };
            let exit_y = exit(y, from.y, delta.y, per_y);
            let end = exit_x.min(exit_y).min(last);
            if end > u && x < window.x1 {
                let (part, middle) = (end - u, 0.5 * (u + end));
                let right_of = f64::from(x + 1) - (from.x + delta.x * middle);
                let cell =
                    (y - window.y0) as usize * self.words * 64 + (x - window.x0 + 1) as usize;
                let (word, bit) = (&mut self.occupied[cell / 64], 1 << (cell % 64));
                let next = if *word & bit == 0 { END } else { self.first[cell] };
                *word |= bit;
                self.first[cell] = self.list.len() as u32;
                self.list.push(Piece {
                    shape: self.shapes.len() as u32 - 1,
                    segment,
                    next,
                    t: (t0 + dt * middle) as f32,
                    dx: (delta.x * part) as f32,
                    dy: (delta.y * part) as f32,
                    area: (-delta.y * part * right_of) as f32,
                    length: (length * part) as f32,
                    stiffness: 0.0,
                    pull: 0.0,
                    alone: 1.0,
                });
            }
            u = u.max(end);
            if exit_x < exit_y {
                x += if delta.x > 0.0 { 1 } else { -1 };
            } else {
                y += if delta.y > 0.0 { 1 } else { -1 };
            }
        }
    }
}
