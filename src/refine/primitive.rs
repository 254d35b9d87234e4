//! One damped Gauss-Newton step of a contour that a primitive describes.

use kurbo::Rect;
use nalgebra::{Matrix6, SMatrix, SVector};

use super::newton::{LONGEST_STEP, with_walls};
use crate::raster::{SegmentTerms, coordinates};
use crate::scene::{Contour, Parameters, Primitive};

/// The change of a parameter, in px or radians, from which its effect is measured.
const NUDGE: f64 = 1e-5;
/// Holds a parameter that no pixel sees, such as the place of a hidden side.
const BRAKE: f64 = 1e-2;

/// Carries each segment's terms over to the parameters, through the Jacobian of its control points.
pub(super) fn step(
    contour: &mut Contour,
    primitive: Primitive,
    terms: &[SegmentTerms],
    canvas: Rect,
    damping: f64,
) {
    let nudged: Vec<_> = primitive
        .free()
        .map(|index| (index, primitive.moved(Parameters::ith(index, NUDGE)).contour()))
        .collect();
    let (mut matrix, mut right) = (Matrix6::identity() * BRAKE * damping, Parameters::zeros());
    let mut jacobians = vec![SMatrix::<f64, 8, 6>::zeros(); terms.len()];
    for (index, (terms, jacobian)) in terms.iter().zip(&mut jacobians).enumerate() {
        for (column, other) in &nudged {
            jacobian.set_column(
                *column,
                &((coordinates(other.cubic(index)) - coordinates(contour.cubic(index))) / NUDGE),
            );
        }
        let terms = with_walls(*terms, contour, index, canvas);
        matrix +=
            jacobian.tr_mul(&(SMatrix::<f32, 8, 8>::from(terms.block).cast::<f64>() * *jacobian));
        right -= jacobian.tr_mul(&SVector::from(terms.gradient).cast::<f64>());
    }
    matrix.set_diagonal(&(matrix.diagonal() * (1.0 + BRAKE * damping)));
    if let Some(factors) = matrix.cholesky() {
        let step = factors.solve(&right);
        let longest =
            jacobians.iter().map(|jacobian| (jacobian * step).amax()).fold(LONGEST_STEP, f64::max);
        *contour = primitive.moved(step * (LONGEST_STEP / longest)).contour();
    }
}
