//! The best line and the best cubic through one stretch of a track.
//!
//! Both minimise the weighted squared distance, the cubic by Gauss-Newton steps on the distance
//! along its normal (Wang, Pottmann and Liu, 2006). Each end may move across the curve, since the
//! sample at a corner is rounded off.

use fearless_simd::prelude::*;
use kurbo::{CubicBez, ParamCurve, ParamCurveDeriv, Point, Vec2};
use nalgebra::{Matrix2, Vector2};

use super::samples::outwards;
use super::track::Track;
use crate::scene::Segment;

/// The say of a hidden sample, for each unit of the outline's mean contrast: just enough to guide
/// the curve where nothing visible does.
const GUIDE: f32 = 1e-4;

/// The say of the sample at each end of a stretch. At a corner it is rounded off, so it has little.
const END_SHARE: f32 = 0.05;
/// A bend with a smaller radius than this, in px, is a corner.
const TIGHTEST: f64 = 0.7;
/// The price of moving an end by 1 px, in nodes.
const TIE: f32 = 0.2;
/// Gauss-Newton steps for each cubic, at most.
const STEPS: usize = 2;
/// The damping of those steps, for each unit of weight over the squared length.
const BRAKE: f32 = 0.02;

#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    pub cubic: CubicBez,
    pub is_line: bool,
    pub error: f32,
}

/// Samples `from..=to`, relative to the first of them.
pub(super) struct Stretch<'a, S: Simd> {
    simd: S,
    blocks: &'a mut Vec<Block<S>>,
    origin: Point,
    chord: Vec2,
    length: f32,
    total: f32,
    /// The squared error for moving an end by 1 px.
    tie: f32,
    /// That of a node.
    price: f32,
    all_hidden: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Block<S: Simd> {
    x: S::f32s,
    y: S::f32s,
    /// The nearest place on the curve.
    t: S::f32s,
    /// The say in the error.
    weight: S::f32s,
    /// The say in the fit.
    guide: S::f32s,
}

/// A cubic in powers of t, for x and for y.
struct Polynomial([[f32; 4]; 2]);

impl Polynomial {
    #[inline(always)]
    fn new(points: &[Vec2; 4]) -> Self {
        let [a, b, c, d] = *points;
        let powers = [a, 3.0 * (b - a), 3.0 * (a - 2.0 * b + c), d - a + 3.0 * (b - c)];
        Self([powers.map(|power| power.x as f32), powers.map(|power| power.y as f32)])
    }

    /// The vector from the curve to each sample, and the curve's derivative.
    #[inline(always)]
    fn offset<S: Simd>(&self, block: &Block<S>) -> [S::f32s; 4] {
        let ([x, y], t) = (self.0, block.t);
        [
            block.x - t.mul_add(x[3], x[2]).mul_add(t, x[1]).mul_add(t, x[0]),
            block.y - t.mul_add(y[3], y[2]).mul_add(t, y[1]).mul_add(t, y[0]),
            t.mul_add(3.0 * x[3], 2.0 * x[2]).mul_add(t, x[1]),
            t.mul_add(3.0 * y[3], 2.0 * y[2]).mul_add(t, y[1]),
        ]
    }

    /// Moves each t towards the nearest point of the curve, and returns the new
    /// [`offset`](Self::offset).
    #[inline(always)]
    fn project<S: Simd>(&self, block: &mut Block<S>) -> [S::f32s; 4] {
        for _ in 0..2 {
            let [dx, dy, tx, ty] = self.offset(block);
            let step = (dx * tx + dy * ty) / (tx * tx + ty * ty + 1e-3);
            block.t = (block.t + step.clamp(-0.2, 0.2)).clamp(0.0, 1.0);
        }
        self.offset(block)
    }
}

/// Whether a cubic turns on the spot. That saves a node where an artist would have one.
#[inline(always)]
fn fakes_corner(cubic: &CubicBez) -> bool {
    let speeds = cubic.deriv();
    let bends = speeds.deriv();
    (3..=13).any(|step| {
        let t = f64::from(step) / 16.0;
        let (speed, bend) = (speeds.eval(t).to_vec2(), bends.eval(t).to_vec2());
        // The radius of curvature is |speed|³ over the cross product.
        speed.hypot2().powi(3) < (TIGHTEST * speed.cross(bend)).powi(2)
    })
}

/// Solves a positive definite system, given as its lower triangle over its right side. Unrolled, it
/// takes a fraction of the time of nalgebra's.
#[inline(always)]
fn solved(mut rows: [[f32; 6]; 7]) -> Option<[f64; 6]> {
    for pivot in 0..6 {
        let column: [f32; 7] = std::array::from_fn(|row| rows[row][pivot]);
        let inverse = (column[pivot] > 0.0).then(|| column[pivot].recip())?;
        for (index, row) in rows.iter_mut().enumerate() {
            if index > pivot {
                row[pivot] *= inverse;
                (pivot + 1..6.min(index + 1))
                    .for_each(|other| row[other] -= row[pivot] * column[other]);
            }
        }
    }
    let mut x = rows[6];
    for known in (1..6).rev() {
        (0..known).for_each(|other| x[other] -= rows[known][other] * x[known]);
    }
    Some(x.map(f64::from))
}

#[inline(always)]
fn basis<S: Simd>(t: S::f32s) -> [S::f32s; 4] {
    let u = -t + 1.0;
    let middle = u * t * 3.0;
    [u * u * u, middle * u, middle * t, t * t * t]
}

impl<'a, S: Simd> Stretch<'a, S> {
    /// `blocks` is scratch space.
    #[inline(always)]
    pub fn new(
        simd: S,
        track: &Track,
        from: usize,
        to: usize,
        price: f32,
        blocks: &'a mut Vec<Block<S>>,
    ) -> Self {
        let length = track.along[to] - track.along[from];
        let zero = S::f32s::splat(simd, 0.0);
        let lanes = S::f32s::from_fn(simd, |lane| lane as f32);
        let mut total = zero;
        blocks.clear();
        for start in (from..=to).step_by(S::f32s::LEN) {
            let lanes_of = start..start + S::f32s::LEN;
            let index = lanes + (start - from) as f32;
            let share =
                (-index + ((to - from) as f32 + END_SHARE)).min(index + END_SHARE).clamp(0.0, 1.0);
            let weight = S::f32s::from_slice(simd, &track.weight[lanes_of.clone()]) * share;
            let guide = weight.max(share * (GUIDE * track.contrast));
            total += guide;
            blocks.push(Block {
                x: S::f32s::from_slice(simd, &track.x[lanes_of.clone()]) - track.x[from],
                y: S::f32s::from_slice(simd, &track.y[lanes_of.clone()]) - track.y[from],
                t: ((S::f32s::from_slice(simd, &track.along[lanes_of]) - track.along[from])
                    * (1.0 / length))
                    .min(1.0),
                weight,
                guide,
            });
        }
        let all_hidden = track.hidden_in(from, to) > to - from;
        let (origin, total) = (track.point(from), total.reduce_sum());
        let tie = if all_hidden { 1e3 * total } else { TIE * price };
        Self {
            simd,
            blocks,
            origin,
            chord: track.point(to) - origin,
            length,
            total,
            tie,
            price,
            all_hidden,
        }
    }

    /// The place on the last fit that is nearest to the sample `offset` places into the stretch.
    pub fn t(&self, offset: usize) -> f64 {
        self.blocks[offset / S::f32s::LEN].t.as_slice()[offset % S::f32s::LEN].into()
    }

    #[inline(always)]
    pub fn line(&mut self) -> Fit {
        let normal = outwards(self.chord);
        let (nx, ny) = (normal.x as f32, normal.y as f32);
        let chord = self.chord.hypot2().sqrt().max(1e-3) as f32;
        let zero = S::f32s::splat(self.simd, 0.0);
        let mut sums = [zero; 7];
        for block in self.blocks.iter() {
            let along = block.y * nx - block.x * ny;
            let (away, t) = (block.x * nx + block.y * ny, (along * (1.0 / chord)).clamp(0.0, 1.0));
            let (u, beyond) = (-t + 1.0, along - t * chord);
            let terms = [u * u, u * t, t * t, u * away, t * away, away * away, beyond * beyond];
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum = term.mul_add(block.weight, *sum);
            }
        }
        let mut totals = [0.0; 7];
        for (total, sum) in totals.iter_mut().zip(sums) {
            *total = f64::from(sum.reduce_sum());
        }
        let [uu, ut, tt, ua, ta, aa, beyond] = totals;
        let (tie, pull) = (f64::from(self.tie), Vector2::new(ua, ta));
        let shift =
            Matrix2::new(uu + tie, ut, ut, tt + tie).try_inverse().unwrap_or_default() * pull;
        let (start, end) =
            (self.origin + normal * shift.x, self.origin + self.chord + normal * shift.y);
        let error = ((aa - shift.dot(&pull)).max(0.0) + beyond) as f32;
        Fit { cubic: Segment::line(start).cubic_to(end), is_line: true, error }
    }

    /// Gives up early once the error is sure to exceed `hopeless`, and once it is under `enough`.
    #[inline(always)]
    pub fn cubic(&mut self, enough: f32, hopeless: f32) -> Fit {
        let mut points = self.first_guess();
        let mut best = (f32::INFINITY, points);
        let steps = if self.all_hidden { 1 } else { STEPS };
        for step in 0..=steps {
            let shifts = (points[0].hypot2() + (points[3] - self.chord).hypot2()) as f32;
            let error = self.project(&points) + self.tie * shifts;
            let reach: f64 =
                points.windows(2).map(|pair| (pair[1] - pair[0]).hypot2().sqrt()).sum();
            // A long control polygon means a loop or a bulge that no sample pays for.
            if error <= best.0 && reach < 1.7 * f64::from(self.length) {
                best = (error, points);
            }
            if step == steps
                || (best.0 < enough && step > 0)
                || (step > 0 && best.0 > 6.0 * hopeless)
            {
                break;
            }
            self.improve(&mut points);
        }
        let [p0, p1, p2, p3] = best.1.map(|point| self.origin + point);
        let cubic = CubicBez { p0, p1, p2, p3 };
        let penalty = if !self.all_hidden && fakes_corner(&cubic) { self.price } else { 0.0 };
        Fit { cubic, is_line: false, error: best.0 + penalty }
    }

    /// Least squares on the samples' places by arc length, with the ends fixed.
    #[inline(always)]
    fn first_guess(&self) -> [Vec2; 4] {
        let mut sums = [S::f32s::splat(self.simd, 0.0); 7];
        for block in self.blocks.iter() {
            let [_, b1, b2, _] = basis::<S>(block.t);
            let (dx, dy) =
                (block.x - block.t * self.chord.x as f32, block.y - block.t * self.chord.y as f32);
            for (sum, term) in
                sums.iter_mut().zip([b1 * b1, b1 * b2, b2 * b2, b1 * dx, b1 * dy, b2 * dx, b2 * dy])
            {
                *sum = term.mul_add(block.guide, *sum);
            }
        }
        let mut totals = [0.0; 7];
        for (total, sum) in totals.iter_mut().zip(sums) {
            *total = f64::from(sum.reduce_sum() / self.total);
        }
        let [aa, ab, bb, ax, ay, bx, by] = totals;
        let bend = Matrix2::new(aa + 1e-4, ab, ab, bb + 1e-4).try_inverse().unwrap_or_default()
            * Matrix2::new(ax, ay, bx, by);
        let handle = |row: usize| {
            self.chord * ((row + 1) as f64 / 3.0) + Vec2::new(bend[(row, 0)], bend[(row, 1)])
        };
        [Vec2::ZERO, handle(0), handle(1), self.chord]
    }

    /// Finds each sample's nearest place on the curve, and returns the error.
    #[inline(always)]
    fn project(&mut self, points: &[Vec2; 4]) -> f32 {
        let curve = Polynomial::new(points);
        let mut error = S::f32s::splat(self.simd, 0.0);
        for block in self.blocks.iter_mut() {
            let [dx, dy, ..] = curve.project(block);
            error = (dx * dx + dy * dy).mul_add(block.weight, error);
        }
        error.reduce_sum()
    }

    /// One Gauss-Newton step on both handles and on each end's shift across the curve.
    #[inline(always)]
    fn improve(&self, points: &mut [Vec2; 4]) {
        let curve = Polynomial::new(points);
        let ends = [outwards(points[1] - points[0]), outwards(points[3] - points[2])];
        // The lower triangle of JᵀJ, with Jᵀr as its last row.
        let mut sums = [[S::f32s::splat(self.simd, 0.0); 6]; 7];
        for block in self.blocks.iter() {
            let [dx, dy, tx, ty] = curve.offset(block);
            let weight = block.guide / (tx * tx + ty * ty + 1e-3);
            let [b0, b1, b2, b3] = basis::<S>(block.t);
            let row = [
                b0 * (ty * ends[0].x as f32 - tx * ends[0].y as f32),
                b1 * ty,
                -b1 * tx,
                b2 * ty,
                -b2 * tx,
                b3 * (ty * ends[1].x as f32 - tx * ends[1].y as f32),
                dx * ty - dy * tx,
            ];
            for j in 0..6 {
                let weighted = row[j] * weight;
                for i in j..7 {
                    sums[i][j] = row[i].mul_add(weighted, sums[i][j]);
                }
            }
        }
        let mut matrix = [[0.0; 6]; 7];
        for j in 0..6 {
            for i in j..7 {
                matrix[i][j] = sums[i][j].reduce_sum();
            }
            // Handles can slide along the curve at almost no cost; the longer it is, the further.
            matrix[j][j] += self.total * (BRAKE / (self.length * self.length) + 1e-6);
        }
        for (j, shift) in [(0, points[0].dot(ends[0])), (5, (points[3] - self.chord).dot(ends[1]))]
        {
            matrix[j][j] += self.tie;
            matrix[6][j] -= self.tie * shift as f32;
        }
        if let Some(step) = solved(matrix) {
            points[0] += ends[0] * step[0];
            points[1] += Vec2::new(step[1], step[2]);
            points[2] += Vec2::new(step[3], step[4]);
            points[3] += ends[1] * step[5];
        }
    }
}
