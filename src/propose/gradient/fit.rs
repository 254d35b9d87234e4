//! Least squares on a gradient's geometry, offsets and colours.
//!
//! The colours are linear in the rest, so they are solved exactly, and Gauss-Newton steps move only
//! the geometry and the offsets (variable projection: Golub and Pereyra, 1973).

use std::ops::AddAssign;

use fearless_simd::{Level, dispatch, f64x4, prelude::*};
use kurbo::{Affine, Point, Vec2};
use nalgebra::{Cholesky, Const, SMatrix, SVector};

use super::Pixel;
use super::field::Field;
use crate::scene::{Color, MOST_STOPS, OPAQUE, Paint, Rgba, Stop, Stops};

/// The geometry's four parameters, and then each stop's distance.
const UNKNOWNS: usize = 4 + MOST_STOPS;
/// Stops keep this far apart, in px.
const GAP: f64 = 1.5;
/// A squared change of colour above this, within fewer px than that, is an edge between two shapes.
const EDGE_CHANGE: f64 = 0.005;
const EDGE_WIDTH: f64 = 2.5;

type Colors = SMatrix<f64, MOST_STOPS, 4>;
/// Over the pixels between two stops, the weighted products of: the shares of those two stops, the
/// derivatives of the distance, and (in the last four rows) the colour.
type Sums = SMatrix<f64, 10, 6>;

#[derive(Clone)]
pub(super) struct Fit {
    pub field: Field,
    /// The distance of each stop, rising.
    pub stops: Vec<f64>,
    colors: Colors,
    /// Squared, and summed over the pixels that the samples stand for.
    pub error: f64,
}

/// What one pass over the pixels gives for the next step.
struct Pass {
    legs: [Sums; MOST_STOPS - 1],
    shares: Cholesky<f64, Const<MOST_STOPS>>,
}

impl Fit {
    /// With its stops spread evenly over the pixels, after some steps.
    pub fn spread(field: Field, count: usize, pixels: &[Pixel], steps: usize) -> Option<Self> {
        let direction = field.direction();
        let distances = pixels.iter().map(|pixel| field.distance(pixel.point, direction).0);
        let (low, high) = distances
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), distance| {
                (low.min(distance), high.max(distance))
            });
        let stops = (0..count)
            .map(|index| low + (high - low) * (index as f64 + 0.1) / (count as f64 - 0.8));
        Self::new(field, stops.collect(), pixels, steps)
    }

    /// The best of up to `steps` steps from these stops.
    pub fn new(field: Field, stops: Vec<f64>, pixels: &[Pixel], steps: usize) -> Option<Self> {
        let (mut best, mut pass) = Self::solve(field, stops, pixels, steps > 0)?;
        let mut damping = 1e-3;
        for step in 1..=steps {
            let moved = best
                .step(&pass, damping)
                .and_then(|(field, stops)| Self::solve(field, stops, pixels, step < steps));
            match moved.filter(|(next, _)| next.error < best.error) {
                Some(next) => {
                    let is_settled = next.0.error > 0.97 * best.error;
                    ((best, pass), damping) = (next, damping * 0.2);
                    if is_settled {
                        break;
                    }
                }
                None => damping = (damping * 30.0).max(1e-2),
            }
        }
        Some(best)
    }

    /// The [`Pass`] is whole only if a step `follows`.
    fn solve(
        field: Field,
        mut stops: Vec<f64>,
        pixels: &[Pixel],
        follows: bool,
    ) -> Option<(Self, Pass)> {
        stops.sort_by(f64::total_cmp);
        if !matches!(field, Field::Linear { .. }) {
            stops[0] = stops[0].max(0.0);
        }
        (1..stops.len()).for_each(|index| stops[index] = stops[index].max(stops[index - 1] + GAP));
        let (legs, ends, total) =
            dispatch!(Level::new(), simd => sums(simd, field, &stops, pixels, follows));
        let (mut matrix, mut right) =
            (SMatrix::<f64, MOST_STOPS, MOST_STOPS>::identity() * 1e-9, Colors::zeros());
        for (index, sums) in legs.iter().enumerate() {
            // A stop that no pixel sees takes its neighbours' colours.
            let tie = SMatrix::<f64, 2, 2>::new(1.0, -1.0, -1.0, 1.0) * 1e-3;
            matrix
                .fixed_view_mut::<2, 2>(index, index)
                .add_assign(sums.fixed_view::<2, 2>(0, 0) + tie);
            right.fixed_rows_mut::<2>(index).add_assign(sums.fixed_view::<4, 2>(6, 0).transpose());
        }
        for (index, sums) in [0, stops.len() - 1].into_iter().zip(ends) {
            matrix[(index, index)] += sums[4];
            right.row_mut(index).add_assign(sums.fixed_rows::<4>(0).transpose());
        }
        let shares = matrix.cholesky()?;
        let colors = shares.solve(&right);
        Some((
            Self { field, stops, colors, error: total - colors.dot(&right) },
            Pass { legs, shares },
        ))
    }

    fn step(&self, pass: &Pass, damping: f64) -> Option<(Field, Vec<f64>)> {
        let (mut matrix, mut right) =
            (SMatrix::<f64, UNKNOWNS, UNKNOWNS>::zeros(), SVector::<f64, UNKNOWNS>::zeros());
        let mut crossed = [SMatrix::<f64, MOST_STOPS, UNKNOWNS>::zeros(); 4];
        for (leg, (sums, ends)) in pass.legs.iter().zip(self.stops.windows(2)).enumerate() {
            let pair = self.colors.fixed_rows::<2>(leg);
            let slope = (pair.row(1) - pair.row(0)).transpose() / (ends[1] - ends[0]);
            // The residual along the slope, times each of the six factors.
            let pulls = sums.fixed_rows::<4>(6).tr_mul(&slope)
                - sums.fixed_rows::<2>(0).tr_mul(&(pair * slope));
            // Moving a stop outwards acts as moving its pixels inwards.
            let unknowns =
                [(4 + leg, -1.0), (5 + leg, -1.0), (0, 1.0), (1, 1.0), (2, 1.0), (3, 1.0)];
            for (i, &(row, sign)) in unknowns.iter().enumerate() {
                right[row] += sign * pulls[i];
                for (j, &(column, other)) in unknowns.iter().enumerate() {
                    matrix[(row, column)] += sign * other * slope.norm_squared() * sums[(i, j)];
                }
                for (crossed, slope) in crossed.iter_mut().zip(&slope) {
                    (0..2)
                        .for_each(|end| crossed[(leg + end, row)] += sign * slope * sums[(end, i)]);
                }
            }
        }
        let diagonal = matrix.diagonal();
        crossed.iter().for_each(|crossed| matrix -= crossed.tr_mul(&pass.shares.solve(crossed)));
        matrix.set_diagonal(
            &(matrix.diagonal() * (1.0 + damping) + (diagonal * (1e-3 * damping)).add_scalar(1e-9)),
        );
        let step = matrix.cholesky()?.solve(&right);
        let stops = self.stops.iter().zip(step.iter().skip(4)).map(|(stop, step)| stop + step);
        Some((self.field.moved([step[0], step[1], step[2], step[3]]), stops.collect()))
    }

    /// Whether two stops stand in for an edge, as they can between stripes: a short leg that is
    /// far steeper than those beside it.
    pub fn has_edge(&self) -> bool {
        let legs = Vec::from_iter(self.stops.windows(2).enumerate().map(|(leg, ends)| {
            ((self.colors.row(leg + 1) - self.colors.row(leg)).norm_squared(), ends[1] - ends[0])
        }));
        let steepness =
            |leg: usize| legs.get(leg).map_or(0.0, |(change, width)| change.sqrt() / width);
        legs.iter().enumerate().any(|(leg, &(change, width))| {
            let beside = steepness(leg.wrapping_sub(1)).max(steepness(leg + 1));
            width < EDGE_WIDTH && change > EDGE_CHANGE && steepness(leg) > 3.0 * beside
        })
    }

    /// The stops without the one that bends the colours least.
    pub fn without_least_stop(&self) -> Vec<f64> {
        let last = self.stops.len() - 1;
        let loss = |&index: &usize| {
            let (before, after) = (index.saturating_sub(1), (index + 1).min(last));
            let length = self.stops[after] - self.stops[before];
            // Without an end, the colour is that of its neighbour.
            let share = match index {
                0 => 1.0,
                _ if index == last => 0.0,
                _ => (self.stops[index] - self.stops[before]) / length,
            };
            let mixed = self.colors.row(before) * (1.0 - share) + self.colors.row(after) * share;
            (mixed - self.colors.row(index)).norm_squared() * length
        };
        let least = (0..=last).min_by(|a, b| loss(a).total_cmp(&loss(b))).unwrap_or(0);
        [&self.stops[..least], &self.stops[least + 1..]].concat()
    }

    /// `near` is a point among the pixels, through which a linear gradient's axis is drawn.
    pub fn paint(&self, near: Point) -> Paint {
        let (first, last) = (self.stops[0], self.stops[self.stops.len() - 1]);
        let zero = if matches!(self.field, Field::Linear { .. }) { first } else { 0.0 };
        let colors = Vec::from_iter(
            (0..self.stops.len()).map(|index| self.colors.row(index).transpose().cast::<f32>()),
        );
        let is_opaque = colors.iter().all(|color| f64::from(color.w) >= OPAQUE);
        let boldest: Color =
            *colors.iter().max_by(|a, b| a.w.total_cmp(&b.w)).expect("there are stops");
        let stop = |(&distance, &color): (&f64, &Color)| {
            // Dividing by too little opacity would give a wild hue.
            let Rgba([r, g, b, _]) =
                Rgba::from_premultiplied(if color.w < 0.1 { boldest } else { color });
            let color = Rgba([r, g, b, if is_opaque { 1.0 } else { color.w.clamp(0.0, 1.0) }]);
            Stop { offset: ((distance - zero) / (last - zero)) as f32, color }
        };
        let mut stops = Stops::new(&Vec::from_iter(self.stops.iter().zip(&colors).map(stop)));
        stops.fitted = true;
        match self.field {
            Field::Linear { .. } => {
                let direction = self.field.direction();
                let [start, end] = [first, last]
                    .map(|distance| near + direction * (distance - direction.dot(near.to_vec2())));
                Paint::Linear { start, end, stops }
            }
            Field::Circular { centre } => {
                Paint::Radial { centre, radii: Vec2::new(last, last), angle: 0.0, stops }
            }
            Field::Elliptical { centre, stretch, shear } => {
                let to_unit = Affine::new([stretch, 0.0, shear, 1.0 / stretch, 0.0, 0.0])
                    .then_scale(1.0 / last);
                let (radii, angle) =
                    kurbo::Ellipse::from_affine(to_unit.inverse()).radii_and_rotation();
                Paint::Radial { centre, radii, angle, stops }
            }
        }
    }
}

/// The sums of each leg, those of colour and weight beyond each end, and Σ weight·|colour|².
#[inline(always)]
fn sums<S: Simd>(
    simd: S,
    field: Field,
    stops: &[f64],
    pixels: &[Pixel],
    with_derivatives: bool,
) -> ([Sums; MOST_STOPS - 1], [SVector<f64, 5>; 2], f64) {
    let (direction, zero) = (field.direction(), f64x4::splat(simd, 0.0));
    // By column: the two shares, the four derivatives and the colour.
    let mut legs = [[[zero; 3]; 6]; MOST_STOPS - 1];
    let (mut ends, mut total) = ([SVector::zeros(); 2], zero);
    let borders: [f64; MOST_STOPS] =
        std::array::from_fn(|index| stops.get(index).copied().unwrap_or(f64::INFINITY));
    for &Pixel { point, color, weight } in pixels {
        let (distance, slopes) = field.distance(point, direction);
        let (color, weight) = (color.cast::<f64>(), f64::from(weight));
        let channels = f64x4::load_array(simd, color.into());
        total = (channels * channels).mul_add(weight, total);
        let passed = borders.iter().filter(|&&stop| stop <= distance).count();
        if passed == 0 || passed >= stops.len() {
            ends[usize::from(passed > 0)] += color.push(1.0) * weight;
            continue;
        }
        let share = (distance - stops[passed - 1]) / (stops[passed] - stops[passed - 1]);
        let factors = [1.0 - share, share, slopes[0], slopes[1], slopes[2], slopes[3]];
        let row = [
            f64x4::load_array(simd, [factors[0], factors[1], 0.0, 0.0]),
            f64x4::load_array(simd, slopes),
            channels,
        ];
        for (column, sums) in legs[passed - 1].iter_mut().enumerate() {
            if column < 2 || with_derivatives {
                for part in 0..3 {
                    sums[part] = row[part].mul_add(weight * factors[column], sums[part]);
                }
            }
        }
    }
    let matrix = |leg: &[[f64x4<S>; 3]; 6]| {
        Sums::from_fn(|row, column| {
            let place = if row < 2 { row } else { row + 2 };
            leg[column][place / 4][place % 4]
        })
    };
    (legs.each_ref().map(matrix), ends, total.reduce_sum())
}
