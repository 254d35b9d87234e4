//! From springs along a cubic to the terms of its control points.
//!
//! Those terms are sums of products of two of the cubic's weights. So all 72 follow from five sums
//! for each of the seven polynomials tᵏ·(1 − t)⁶⁻ᵏ, which fit into one vector.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::{SegmentTerms, Spring};

const BINOMIALS: [f32; 4] = [1.0, 3.0, 3.0, 1.0];

/// A spring that acts along a unit `normal` at the place `t` of a cubic.
#[derive(Clone, Copy)]
pub(crate) struct Pull {
    pub t: f32,
    pub normal: [f32; 2],
    pub spring: Spring,
}

/// By k, the sums of: the stiffness times the normal's xx, xy and yy, and the pull times x and y.
#[derive(Clone, Copy, Default)]
pub(super) struct Springs([[f32; 8]; 5]);

impl Springs {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, pulls: impl Iterator<Item = Pull>) -> Self {
        let (mut sums, one) = ([f32x8::splat(simd, 0.0); 5], f32x8::splat(simd, 1.0));
        let k = f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        for Pull { t, normal: [x, y], spring: Spring { stiffness, pull } } in pulls {
            let (t, u, mut halves) = (one * t, one - t, [one; 2]);
            for factor in 0..6 {
                halves[factor % 2] *= k.simd_gt(factor as f32).select(t, u);
            }
            let factors =
                [stiffness * x * x, stiffness * x * y, stiffness * y * y, pull * x, pull * y];
            for (sum, factor) in sums.iter_mut().zip(factors) {
                *sum = (halves[0] * halves[1]).mul_add(factor, *sum);
            }
        }
        let mut springs = Self::default();
        springs.0.iter_mut().zip(sums).for_each(|(to, sum)| *to = sum.to_array());
        springs
    }

    pub fn add(&mut self, other: &Self) {
        let sums = self.0.as_flattened_mut().iter_mut();
        sums.zip(other.0.as_flattened()).for_each(|(sum, more)| *sum += more);
    }

    pub fn terms(&self) -> SegmentTerms {
        let mut terms = SegmentTerms::default();
        for (row, (gradient, block)) in terms.gradient.iter_mut().zip(&mut terms.block).enumerate()
        {
            let (point, axis) = (row / 2, row % 2);
            for other in 0..4 {
                let (factor, k) = (2.0 * BINOMIALS[point] * BINOMIALS[other], point + other);
                // The weights add up to 1, so each is the sum of its products.
                *gradient -= factor * self.0[3 + axis][k];
                block[2 * other] = factor * self.0[axis][k];
                block[2 * other + 1] = factor * self.0[axis + 1][k];
            }
        }
        terms
    }
}

impl SegmentTerms {
    pub fn of(pulls: &[Pull]) -> Self {
        dispatch!(Level::new(), simd => Springs::of(simd, pulls.iter().copied())).terms()
    }

    /// Adds a spring along the unit `axis` to one control point.
    pub fn hold(&mut self, point: usize, axis: [f32; 2], Spring { stiffness, pull }: Spring) {
        for (row, factor) in (2 * point..).zip(axis) {
            self.gradient[row] -= 2.0 * pull * factor;
            for (sum, other) in self.block[row][2 * point..].iter_mut().zip(axis) {
                *sum += 2.0 * stiffness * factor * other;
            }
        }
    }
}
