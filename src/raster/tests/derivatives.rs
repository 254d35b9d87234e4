//! What a back end says of a change agrees with making that change in the oracle.

use std::iter::zip;

use kurbo::{CubicBez, Vec2};
use nalgebra::{Matrix2x4, Matrix4x2, SVector, Vector4};

use super::backends;
use super::cases::{Case, Sides, cases};
use super::oracle::outline_of;
use crate::raster::Request;

/// Each takes the oracle about a thousand pictures.
const GRADIENT_SEEDS: u64 = 3;
/// Half the distance of a central difference, in px. Few kinks of the loss lie within it.
const STEP: f64 = 1e-5;

/// An error may be `share` of the expected value's size, plus `floor`.
struct Tolerance {
    share: f64,
    floor: f64,
}

/// In loss for each px, at a line's ends: the error of `f32` sums.
const LINE_END: Tolerance = Tolerance { share: 1e-4, floor: 1e-4 };
/// In loss for each px, for one segment. Where a curve grazes the border of a pixel, its chord may
/// run through the next one. A control point's weight is also taken only once in each pixel.
const ONE_CUBIC: Tolerance = Tolerance { share: 0.1, floor: 0.5 };
/// The same for all segments of a stack as one vector, in which those accidents are rare.
const ALL_CUBICS: Tolerance = Tolerance { share: 0.05, floor: 0.0 };
/// In loss: the error of `f32` sums.
const STRAIGHT_GAIN: Tolerance = Tolerance { share: 1e-5, floor: 1e-3 };
/// In loss: what chords cut off their curves.
const CURVED_GAIN: Tolerance = Tolerance { share: 2e-3, floor: 0.2 };

type Gradient = SVector<f64, 8>;

impl Tolerance {
    fn admits(&self, error: f64, size: f64) -> bool {
        error.abs() <= self.share * size.abs() + self.floor
    }
}

#[test]
fn gradients_at_the_ends_of_lines_are_finite_differences() {
    // The inner control points of a line follow its ends.
    let at_ends = |gradient: &Gradient| {
        let rising = Vector4::new(0.0, 1.0, 2.0, 3.0) / 3.0;
        let weights = Matrix4x2::from_columns(&[rising.map(|weight| 1.0 - weight), rising]);
        Matrix2x4::from_column_slice(gradient.as_slice()) * weights
    };
    compare_gradients(Sides::Straight, |context, pairs| {
        for (segment, pair) in pairs.iter().enumerate() {
            let [found, expected] = pair.each_ref().map(at_ends);
            assert!(
                LINE_END.admits((found - expected).amax(), expected.amax()),
                "{context}, segment {segment}: {found:.4?}, not {expected:.4?}"
            );
        }
    });
}

#[test]
fn gradients_at_the_control_points_of_cubics_are_finite_differences() {
    compare_gradients(Sides::Curved, |context, pairs| {
        let (mut squared_error, mut squared_size) = (0.0, 0.0);
        for (segment, [found, expected]) in pairs.iter().enumerate() {
            assert!(
                ONE_CUBIC.admits((found - expected).amax(), expected.amax()),
                "{context}, segment {segment}: {found:.3?}, not {expected:.3?}"
            );
            squared_error += (found - expected).norm_squared();
            squared_size += expected.norm_squared();
        }
        let (error, size) = (f64::sqrt(squared_error), f64::sqrt(squared_size));
        assert!(ALL_CUBICS.admits(error, size), "{context}: {error} off in {size}");
    });
}

#[test]
fn a_gain_is_the_rise_of_the_squared_error_without_the_shape() {
    for case in cases(&[Sides::OnGrid, Sides::Straight, Sides::Curved], 12) {
        let tolerance = if case.sides == Sides::Curved { CURVED_GAIN } else { STRAIGHT_GAIN };
        let oracle = case.oracle();
        let sheets = oracle.sheets(&case.shapes);
        let with = oracle.image(&sheets);
        let without: Vec<_> = (0..sheets.len())
            .map(|i| oracle.image(&[&sheets[..i], &sheets[i + 1..]].concat()))
            .collect();
        for (name, backend) in backends(&case.target) {
            for (over, request) in case.requests() {
                let error = |image| oracle.loss(image, &Request::over(request.window));
                let terms = backend.evaluate(&case.shapes, &request).shapes;
                assert_eq!(terms.len(), without.len());
                for (shape, without) in without.iter().enumerate() {
                    let (gain, expected) = (terms[shape].gain, error(without) - error(&with));
                    assert!(
                        tolerance.admits(gain - expected, expected),
                        "{name}, {case}, {over}, shape {shape}: {gain}, not {expected}"
                    );
                }
            }
        }
    }
}

/// Gives `check` each segment's gradient and the oracle's, for every case, back end and request.
fn compare_gradients(sides: Sides, check: impl Fn(&str, &[[Gradient; 2]])) {
    for case in cases(&[sides], GRADIENT_SEEDS) {
        let differences = finite_differences(&case);
        for (name, backend) in backends(&case.target) {
            for (index, (over, request)) in case.requests().into_iter().enumerate() {
                let terms = backend.evaluate(&case.shapes, &request).segments;
                assert_eq!(terms.len(), differences.len());
                let pairs: Vec<_> = zip(terms, &differences)
                    .map(|(terms, all)| [terms.gradient.map(f64::from).into(), all[index]])
                    .collect();
                check(&format!("{name}, {case}, {over}"), &pairs);
            }
        }
    }
}

/// For each segment, the gradient of the oracle's loss under each of the case's requests.
fn finite_differences(case: &Case) -> Vec<[Gradient; 4]> {
    let oracle = case.oracle();
    let mut all = Vec::new();
    for (index, shape) in case.shapes.iter().enumerate() {
        let (outline, mut sheets) = (outline_of(shape), oracle.sheets(&case.shapes));
        for (contour, cubics) in outline.iter().enumerate() {
            for (segment, &cubic) in cubics.iter().enumerate() {
                let mut gradients = [Gradient::zeros(); 4];
                for (coordinate, step) in (0..8).flat_map(|i| [(i, STEP), (i, -STEP)]) {
                    let mut outline = outline.clone();
                    outline[contour][segment] = moved(cubic, coordinate, step);
                    sheets[index].coverage = oracle.coverage(&outline);
                    let image = oracle.image(&sheets);
                    for (gradient, (_, request)) in gradients.iter_mut().zip(case.requests()) {
                        gradient[coordinate] += oracle.loss(&image, &request) / (2.0 * step);
                    }
                }
                all.push(gradients);
            }
        }
    }
    all
}

/// Adds `step` to one of the coordinates x₀, y₀, …, x₃, y₃.
fn moved(CubicBez { p0, p1, p2, p3 }: CubicBez, coordinate: usize, step: f64) -> CubicBez {
    let mut points = [p0, p1, p2, p3];
    points[coordinate / 2] += [Vec2::new(step, 0.0), Vec2::new(0.0, step)][coordinate % 2];
    let [p0, p1, p2, p3] = points;
    CubicBez { p0, p1, p2, p3 }
}
