//! The normal equations of one contour: a band matrix whose ends meet.
//!
//! Its segments are taken from both ends in turn, so that the first and the last lie side by side
//! and the band is a plain one.

use fearless_simd::{Level, dispatch, f64x4, prelude::*};
use kurbo::Vec2;

/// Unknowns for each segment: x and y of its start and of its two handles.
const STRIDE: usize = 6;
/// An unknown may be tied to those of the neighbouring segments, which are up to two places away.
const BAND: usize = 3 * STRIDE;
const LANES: usize = 4;
const WIDTH: usize = BAND.next_multiple_of(LANES);

/// A symmetric system, of which each row keeps the band from the diagonal on.
pub(super) struct System {
    rows: Vec<[f64; WIDTH]>,
    pub right: Vec<f64>,
}

impl System {
    pub fn new(segments: usize) -> Self {
        Self { rows: vec![[0.0; WIDTH]; segments * STRIDE], right: vec![0.0; segments * STRIDE] }
    }

    /// The unknown for x of a control point, of which each segment has three. The next is for y.
    pub fn unknown(&self, point: usize) -> usize {
        let (segment, last) = (point / 3, self.rows.len() / STRIDE - 1);
        STRIDE * (2 * segment).min(2 * (last - segment) + 1) + 2 * (point % 3)
    }

    /// Adds to an entry on or above the diagonal, and ignores its mirror image.
    #[inline(always)]
    pub fn add(&mut self, row: usize, column: usize, value: f64) {
        if column >= row {
            self.rows[row][column - row] += value;
        }
    }

    /// Adds `weight`·(`value` + Σ factor·unknown)² / 2 to what is minimised.
    #[inline(always)]
    pub fn penalize(&mut self, weight: f64, value: f64, terms: &[(usize, f64)]) {
        for &(row, a) in terms {
            self.right[row] -= weight * value * a;
            terms.iter().for_each(|&(column, b)| self.add(row, column, weight * a * b));
        }
    }

    /// The step of each point, unless the matrix is not positive definite.
    pub fn solve(mut self) -> Option<Vec<Vec2>> {
        dispatch!(Level::new(), simd => self.eliminate(simd))?;
        let step = |point| {
            let unknown = self.unknown(point);
            Vec2::new(self.right[unknown], self.right[unknown + 1])
        };
        Some((0..self.right.len() / 2).map(step).collect())
    }

    /// Gauss's method, which leaves the solution in `right`.
    #[inline(always)]
    fn eliminate<S: Simd>(&mut self, simd: S) -> Option<()> {
        let (rows, x) = (&mut self.rows[..], &mut self.right[..]);
        let mut pivot = [0.0; WIDTH + LANES];
        for row in 0..rows.len() {
            pivot[..WIDTH].copy_from_slice(&rows[row]);
            let inverse = (pivot[0] > 0.0).then(|| pivot[0].recip())?;
            x[row] *= inverse;
            for offset in 1..BAND {
                if pivot[offset] == 0.0 {
                    continue;
                }
                let (factor, lower) = (-pivot[offset] * inverse, &mut rows[row + offset]);
                x[row + offset] -= pivot[offset] * x[row];
                for column in (0..BAND - offset).step_by(LANES) {
                    let entries = &mut lower[column..][..LANES];
                    f64x4::from_slice(simd, &pivot[offset + column..][..LANES])
                        .mul_add(factor, f64x4::from_slice(simd, entries))
                        .store_slice(entries);
                }
            }
        }
        for (row, entries) in rows.iter().enumerate().rev() {
            // The nearest unknown is the one that was found last, so it comes last.
            let known = entries[1..BAND].iter().zip(&x[row + 1..]).rev();
            x[row] -= known.map(|(entry, x)| entry * x).sum::<f64>() / entries[0];
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn loops_of_any_length_get_the_solution_of_the_full_matrix() {
        let rng = &mut StdRng::seed_from_u64(0);
        for segments in 1..10 {
            let (mut system, size) = (System::new(segments), segments * STRIDE);
            let (mut matrix, mut right) = (DMatrix::zeros(size, size), DVector::zeros(size));
            for first in (0..size).step_by(STRIDE).flat_map(|first| [first; 12]) {
                let (mut row, mut terms) = (DVector::zeros(size), Vec::new());
                for place in (first..first + 2 * STRIDE).map(|place| place % size) {
                    let factor: f64 = rng.random_range(-1.0..1.0);
                    row[place] += factor;
                    terms.push((system.unknown(place / 2) + place % 2, factor));
                }
                let value: f64 = rng.random();
                system.penalize(1.0, value, &terms);
                (matrix, right) = (matrix + &row * row.transpose(), right - row * value);
            }
            let steps = system.solve().unwrap().into_iter().flat_map(|step| [step.x, step.y]);
            let gap = DVector::from_iterator(size, steps) - matrix.lu().solve(&right).unwrap();
            assert!(gap.amax() < 1e-9, "{segments} segments are off by {}", gap.amax());
        }
    }

    #[test]
    fn a_matrix_that_is_not_positive_definite_is_refused() {
        assert_eq!(System::new(3).solve(), None);
    }
}
