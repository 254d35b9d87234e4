//! Cuts outlines into straight pieces that each lie in one pixel.

use std::cell::RefCell;

use fearless_simd::{f64x4, prelude::*};
use kurbo::CubicBez;

use super::{Band, Side};
use crate::bitmap::Window;
use crate::raster::FLATNESS;
use crate::scene::flat_steps;

pub(super) const END: u32 = u32::MAX;
/// Chords that are prepared at a time.
const LANES: usize = 4;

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
    pub fn cut<S: Simd>(&mut self, simd: S, band: &Band) {
        let window = band.window;
        self.words = (window.width() + 1).div_ceil(64);
        self.list.clear();
        self.shapes.clear();
        self.occupied.clear();
        self.occupied.resize(self.words * window.height(), 0);
        self.first.resize(self.occupied.len() * 64, END);
        for side in &band.sides {
            if self.shapes.last() != Some(&side.shape) {
                self.shapes.push(side.shape);
            }
            self.cut_side(simd, window, side);
        }
    }

    #[inline(always)]
    fn cut_side<S: Simd>(&mut self, simd: S, window: Window, side: &Side) {
        let (steps, CubicBez { p0, p1, p2, p3 }) = (flat_steps(&side.cubic, FLATNESS), side.cubic);
        let (count, dt) = (steps as f64, 1.0 / steps as f64);
        let [top, bottom] = [window.y0, window.y1].map(f64::from);
        let (xs, ys) = ([p0.x, p1.x, p2.x, p3.x], [p0.y, p1.y, p2.y, p3.y]);
        for first in (0..steps).step_by(LANES) {
            let step = f64x4::load_array(simd, [0.0, 1.0, 2.0, 3.0]) + first as f64;
            let (from_y, to_y) = (at(ys, step, count, dt), at(ys, step + 1.0, count, dt));
            let reaches = from_y.max(to_y).simd_ge(top) & from_y.min(to_y).simd_lt(bottom);
            let mut lanes = (reaches & step.simd_lt(count)).to_bitmask();
            if lanes == 0 {
                continue;
            }
            let from_x = at(xs, step, count, dt);
            let (dx, dy) = (at(xs, step + 1.0, count, dt) - from_x, to_y - from_y);
            let (zero, is_level, per_y) = (f64x4::splat(simd, 0.0), dy.simd_eq(0.0), dy.recip());
            let (a, b) = ((-from_y + top) * per_y, (-from_y + bottom) * per_y);
            let enter = is_level.select(zero, a.min(b).max(0.0));
            let leave = is_level.select(zero + 1.0, a.max(b).min(1.0));
            // All that lies left of the window is one pixel, and so is all that lies right of it.
            let across = Axis::new(from_x, dx, dx.recip(), enter, [window.x0 - 1, window.x1]);
            let down = Axis::new(from_y, dy, per_y, enter, [window.y0, window.y1 - 1]);
            let (length, t) = ((dx * dx + dy * dy).sqrt(), step * dt);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % LANES;
                lanes &= lanes - 1;
                let chord = Chord {
                    segment: side.segment,
                    from_x: from_x[lane],
                    delta: [dx[lane], dy[lane]],
                    length: length[lane] as f32,
                    t: [t[lane] as f32, dt as f32],
                };
                self.walk(
                    window,
                    &chord,
                    [enter[lane], leave[lane]],
                    across.lane(lane),
                    down.lane(lane),
                );
            }
        }
    }

    /// From pixel to pixel; u runs from 0 at the chord's start to 1 at its end.
    #[inline(always)]
    fn walk(
        &mut self,
        window: Window,
        chord: &Chord,
        [mut u, last]: [f64; 2],
        mut across: Axis<i32, f64>,
        mut down: Axis<i32, f64>,
    ) {
        let Chord { segment, from_x, delta: [dx, dy], length, t: [t0, dt] } = *chord;
        let outermost = if dx > 0.0 { window.x1 } else { window.x0 - 1 };
        // Unlike `min`, this is one instruction.
        let least = |a: f64, b: f64| if a < b { a } else { b };
        while u < last && (window.y0..window.y1).contains(&down.pixel) {
            let (x, y) = (across.pixel, down.pixel);
            let exit_x = if x == outermost { f64::INFINITY } else { across.exit };
            let end = least(least(exit_x, down.exit), last);
            if end > u && x < window.x1 {
                let (part, middle) = ((end - u) as f32, 0.5 * (u + end));
                let right_of = (f64::from(x + 1) - from_x - dx * middle) as f32;
                let cell =
                    (y - window.y0) as usize * self.words * 64 + (x - window.x0 + 1) as usize;
                let (word, bit) = (&mut self.occupied[cell / 64], 1 << (cell % 64));
                let before = std::mem::replace(&mut self.first[cell], self.list.len() as u32);
                let next = std::hint::select_unpredictable(*word & bit == 0, END, before);
                *word |= bit;
                self.list.push(Piece {
                    shape: self.shapes.len() as u32 - 1,
                    segment,
                    next,
                    t: t0 + dt * middle as f32,
                    dx: dx as f32 * part,
                    dy: dy as f32 * part,
                    area: -dy as f32 * part * right_of,
                    length: length * part,
                    stiffness: 0.0,
                    pull: 0.0,
                    alone: 1.0,
                });
            }
            u = if end > u { end } else { u };
            if exit_x < down.exit { across.advance() } else { down.advance() }
        }
    }
}

/// A straight stretch of a side.
struct Chord {
    segment: u32,
    from_x: f64,
    delta: [f64; 2],
    length: f32,
    /// Where it starts along the cubic, and how much of that it spans.
    t: [f32; 2],
}

/// The way of a chord, or of several, along x or y.
struct Axis<P, T> {
    pixel: P,
    /// Where along the chord it leaves that pixel.
    exit: T,
    /// How much of the chord a pixel takes, with the sign of its direction.
    stride: T,
}

impl<S: Simd> Axis<f64x4<S>, f64x4<S>> {
    /// At the place `u`, and within these pixels.
    #[inline(always)]
    fn new(
        from: f64x4<S>,
        delta: f64x4<S>,
        stride: f64x4<S>,
        u: f64x4<S>,
        [first, last]: [i32; 2],
    ) -> Self {
        let pixel = (from + delta * u).floor().clamp(f64::from(first), f64::from(last));
        let exit = (delta.simd_gt(0.0).select(pixel + 1.0, pixel) - from) * stride;
        Self {
            pixel,
            exit: delta.simd_eq(0.0).select(f64x4::splat(from.simd, f64::INFINITY), exit),
            stride,
        }
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> Axis<i32, f64> {
        Axis { pixel: self.pixel[lane] as i32, exit: self.exit[lane], stride: self.stride[lane] }
    }
}

impl Axis<i32, f64> {
    #[inline(always)]
    fn advance(&mut self) {
        self.pixel += if self.stride > 0.0 { 1 } else { -1 };
        self.exit += self.stride.abs();
    }
}

/// One coordinate of a cubic after these of `count` steps of `dt`. Its ends are exact.
#[inline(always)]
fn at<S: Simd>([a, b, c, d]: [f64; 4], step: f64x4<S>, count: f64, dt: f64) -> f64x4<S> {
    let t = step * dt;
    let inner = t.mul_add(d - a + 3.0 * (b - c), 3.0 * (a - b + (c - b))).mul_add(t, 3.0 * (b - a));
    step.simd_lt(count).select(inner.mul_add(t, a), f64x4::splat(step.simd, d))
}
