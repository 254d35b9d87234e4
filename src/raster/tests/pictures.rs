//! The image and the loss agree with the oracle's.

use super::backends;
use super::cases::{Sides, cases};
use super::oracle::color_of;
use crate::raster::Request;

const ALL_SIDES: [Sides; 3] = [Sides::OnGrid, Sides::Straight, Sides::Curved];
const SEEDS: u64 = 24;

/// In levels of 255: rounding to a level, and the error of `f32`.
const STRAIGHT_PIXEL: f64 = 0.52;
/// In levels of 255: rounding, and a chord 0.01 px from its curve along a pixel's diagonal.
const CURVED_PIXEL: f64 = 4.2;
/// A share of the loss: the error of `f32` sums.
const STRAIGHT_LOSS: f64 = 1e-6;
/// A share of the loss: what chords cut off their curves.
const CURVED_LOSS: f64 = 5e-4;

#[test]
fn the_image_is_the_oracles() {
    for case in cases(&ALL_SIDES, SEEDS) {
        let oracle = case.oracle();
        let expected = oracle.image(&oracle.sheets(&case.shapes));
        let tolerance = if case.sides == Sides::Curved { CURVED_PIXEL } else { STRAIGHT_PIXEL };
        for (name, backend) in backends(&case.target) {
            let image = backend.render(&case.shapes).image;
            assert_eq!(image.window(), case.target.window());
            for (i, expected) in expected.iter().enumerate() {
                let levels = 255.0 * (color_of(image.pixels[i]) - expected).amax();
                let place = (i % image.width, i / image.width);
                assert!(levels <= tolerance, "{name}, {case}: {place:?} is {levels} levels off");
            }
        }
    }
}

#[test]
fn the_loss_is_the_oracles() {
    for case in cases(&ALL_SIDES, SEEDS) {
        let oracle = case.oracle();
        let image = oracle.image(&oracle.sheets(&case.shapes));
        let tolerance = if case.sides == Sides::Curved { CURVED_LOSS } else { STRAIGHT_LOSS };
        for (name, backend) in backends(&case.target) {
            for (over, request) in case.requests() {
                let loss = backend.evaluate(&case.shapes, &request).loss;
                let expected = oracle.loss(&image, &request);
                assert!(
                    (loss - expected).abs() <= tolerance * expected,
                    "{name}, {case}, {over}: {loss}, not {expected}"
                );
            }
        }
    }
}

#[test]
fn an_empty_stack_is_transparent() {
    for case in cases(&[Sides::Straight], 1) {
        let (oracle, request) = (case.oracle(), Request::over(case.target.window()));
        let expected = oracle.loss(&oracle.image(&[]), &request);
        for (name, backend) in backends(&case.target) {
            assert!(backend.render(&[]).image.pixels.iter().all(|&p| p == [0; 4]), "{name}");
            let loss = backend.evaluate(&[], &request).loss;
            assert!((loss - expected).abs() <= STRAIGHT_LOSS * expected, "{name}: {loss}");
        }
    }
}
