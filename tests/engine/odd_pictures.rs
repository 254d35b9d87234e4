//! Pictures at the edge of what the engine is for.

use image::RgbaImage;
use ivboc::Preset;

use crate::pictures::{BLACK, BLUE, CLEAR, RED, WHITE, from_fn, noise, tiny};
use crate::render::render;
use crate::trial::{PRESETS, Trial, check_each, check_presets, decibels, difference, options};

/// Paths. Left alone, the published method goes on to hundreds, each with a search of its own.
const PAPER_PATHS: usize = 4;
/// A channel of a picture that has one colour, of 255.
const FLAT_TOLERANCE: u8 = 1;
/// The same for the published method. Its smoothness loss rounds corners, and it leaves alone a
/// pixel that is within its ε of 0.1.
const PAPER_TOLERANCE: u8 = 25;
/// Blocks whose edges lie between pixels, in dB.
const BLOCKS_FLOOR: f64 = 30.0;
/// A channel of a speck, of 255: it must be plain to see.
const SPECK_TOLERANCE: u8 = 64;
/// How much worse than one flat colour a drawing may be, in dB, for rounding.
const FLAT_SLACK: f64 = 0.5;
/// An error that nobody sees, in dB.
const INVISIBLE: f64 = 40.0;

fn trace(picture: &RgbaImage, preset: Preset) -> Trial {
    let mut options = options(preset);
    options.max_paths = (preset == Preset::Paper).then_some(PAPER_PATHS);
    let trial = Trial::new(picture, &options);
    trial.assert_sound();
    trial
}

#[test]
fn a_picture_of_one_opaque_colour_comes_back_at_any_size() {
    check_one_color(RED);
}

#[test]
fn a_picture_of_one_translucent_colour_comes_back_at_any_size() {
    check_one_color([15, 40, 100, 128]);
}

fn check_one_color(color: [u8; 4]) {
    check_presets(
        [(1, 1), (1, 17), (17, 1), (2, 2), (4, 3), (16, 16)],
        |preset, (width, height)| {
            let trial = trace(&from_fn(width, height, |_, _| color), preset);
            let tolerance = if preset == Preset::Paper { PAPER_TOLERANCE } else { FLAT_TOLERANCE };
            for (x, y, found) in render(&trial.svg, 1).enumerate_pixels() {
                assert!(difference(found.0, color) <= tolerance, "at ({x}, {y}): {found:?}");
            }
        },
    );
}

#[test]
fn a_single_row_or_column_keeps_its_stripes() {
    check_presets([(1, 30), (30, 1)], |preset, (width, height)| {
        let picture = from_fn(width, height, |x, y| [RED, WHITE, BLUE][(x + y) as usize / 10]);
        trace(&picture, preset).assert_fidelity(BLOCKS_FLOOR);
    });
}

#[test]
fn a_transparent_picture_gives_an_empty_drawing() {
    check_presets([(1, 1), (1, 9), (32, 20)], |preset, (width, height)| {
        let trial = trace(&from_fn(width, height, |_, _| CLEAR), preset);
        assert_eq!(trial.scene.layers, []);
        assert_eq!(render(&trial.svg, 1), trial.picture);
    });
}

#[test]
fn one_speck_is_kept_and_spoils_nothing() {
    let cases = [(WHITE, 1), (CLEAR, 1), (WHITE, 2), (CLEAR, 2)];
    check_each(cases, |(ground, side)| {
        let is_speck = |x, y| (11..11 + side).contains(&x) && (7..7 + side).contains(&y);
        let picture = from_fn(24, 24, |x, y| if is_speck(x, y) { BLACK } else { ground });
        let trial = trace(&picture, Preset::Balanced);
        assert_eq!(trial.scene.shapes().count(), 1 + usize::from(ground == WHITE));
        for (x, y, found) in render(&trial.svg, 1).enumerate_pixels() {
            let error = difference(found.0, picture[(x, y)].0);
            assert!(error <= SPECK_TOLERANCE, "at ({x}, {y}): {found:?}");
        }
    });
}

fn checkerboard(cell: u32, light: [u8; 4]) -> RgbaImage {
    from_fn(24, 24, |x, y| if (x / cell + y / cell).is_multiple_of(2) { BLACK } else { light })
}

#[test]
fn a_checkerboard_keeps_its_squares() {
    check_each([(4, WHITE), (4, CLEAR), (8, WHITE), (8, CLEAR)], |(cell, light)| {
        trace(&checkerboard(cell, light), Preset::Balanced).assert_fidelity(BLOCKS_FLOOR);
    });
}

#[test]
fn a_checkerboard_of_single_pixels_is_no_worse_than_grey() {
    check_presets([WHITE, CLEAR], |preset, light| {
        assert_beats_flat(&trace(&checkerboard(1, light), preset), preset);
    });
}

#[test]
fn pure_noise_is_no_worse_than_its_mean() {
    check_each(PRESETS, |preset| assert_beats_flat(&trace(&noise(32, 0), preset), preset));
}

#[test]
fn tiny_random_pictures_are_drawn_soundly() {
    check_tiny(0..24);
}

#[test]
#[ignore = "slow: the same on many more pictures"]
fn hundreds_of_tiny_random_pictures_are_drawn_soundly() {
    check_tiny(24..500);
}

fn check_tiny(seeds: std::ops::Range<u64>) {
    check_presets(seeds, |preset, seed| assert_beats_flat(&trace(&tiny(seed), preset), preset));
}

/// The result is as good as the picture's mean colour. The published method starts from white or
/// from nothing instead, and promises only to improve on that.
#[track_caller]
fn assert_beats_flat(trial: &Trial, preset: Preset) {
    let picture = &trial.picture;
    let count = (picture.width() * picture.height()) as f32;
    let mean = std::array::from_fn(|channel| {
        (picture.pixels().map(|pixel| f32::from(pixel[channel])).sum::<f32>() / count).round() as u8
    });
    let color = match preset {
        Preset::Paper if picture.pixels().all(|pixel| pixel[3] == 255) => WHITE,
        Preset::Paper => CLEAR,
        _ => mean,
    };
    let flat = from_fn(picture.width(), picture.height(), |_, _| color);
    trial.assert_fidelity(decibels(&flat, picture).min(INVISIBLE) - FLAT_SLACK);
}
