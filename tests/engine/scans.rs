//! Ink on paper, and pixel art.

use image::{RgbaImage, imageops};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::pictures::{BLACK, BLUE, CLEAR, RED, WHITE, from_fn};
use crate::render::render;
use crate::trial::{Trial, check_each, color};

const INK: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="240" height="180">
    <rect width="240" height="180" fill="#fff"/><circle cx="70" cy="80" r="48"/>
    <path d="M20 160C80 120 150 190 225 150M140 20 220 40 150 110" fill="none" stroke="#000" stroke-width="4"/></svg>"##;

#[test]
fn uneven_light_and_a_shadow_are_taken_off_ink() {
    let (clean, mut rng) = (render(INK, 1), StdRng::seed_from_u64(0));
    let photograph = RgbaImage::from_fn(240, 180, |x, y| {
        // The paper at the right is darker than mid grey, where one threshold would make it ink.
        let light =
            (1.0 - 0.0022 * x as f32 - 0.0006 * y as f32) * if x + y > 300 { 0.75 } else { 1.0 };
        let level =
            (35.0 + 0.8 * f32::from(clean[(x, y)][0])) * light + rng.random_range(-4.0..4.0);
        [level as u8, (0.95 * level) as u8, (0.8 * level) as u8, 255].into()
    });
    let trial = Trial::with(&photograph, &[("mode", "bw")]);
    assert!(trial.scene.shapes().all(|shape| [WHITE, BLACK].contains(&color(shape))));
    assert!(trial.scene.shapes().count() <= 4, "{}", trial.svg);
    trial.assert_matches(INK, 28.0);
}

/// Squares in random colours, within a margin of the first.
fn sprite(side: u32, colors: &[[u8; 4]]) -> RgbaImage {
    let mut rng = StdRng::seed_from_u64(side.into());
    RgbaImage::from_fn(side, side, |x, y| {
        let is_inside = [x, y].iter().all(|at| (2..side - 2).contains(at));
        colors[if is_inside { rng.random_range(0..colors.len()) } else { 0 }].into()
    })
}

#[test]
fn pixel_art_and_codes_come_out_exact_at_any_enlargement() {
    let kinds: [&[[u8; 4]]; 2] = [&[WHITE, BLACK], &[CLEAR, RED, BLUE, BLACK, [250, 220, 3, 255]]];
    let sizes = [(16, 16), (33, 33), (16, 32), (33, 330), (29, 200), (25, 700)];
    check_each(
        kinds.into_iter().flat_map(|colors| sizes.map(|size| (colors, size))),
        |(colors, (side, size))| {
            let picture = imageops::resize(&sprite(side, colors), size, size, imageops::Nearest);
            let trial = Trial::with(&picture, &[]);
            assert!(render(&trial.svg, 1) == picture);
            assert_eq!(trial.elements().len(), colors.iter().filter(|color| color[3] > 0).count());
        },
    );
}

#[test]
fn the_other_controls_keep_pixel_art_exact() {
    let picture = sprite(21, &[WHITE, BLACK]);
    let recolored = |black, white| {
        from_fn(21, 21, |x, y| if picture[(x, y)].0 == BLACK { black } else { white })
    };
    check_each(
        [
            (("layout", "cutout"), BLACK, WHITE),
            (("background", "remove"), BLACK, CLEAR),
            (("palette", "#003,#ffc"), [0, 0, 51, 255], [255, 255, 204, 255]),
        ],
        |(setting, black, white)| {
            assert!(render(&Trial::with(&picture, &[setting]).svg, 1) == recolored(black, white))
        },
    );
}

#[test]
fn a_drawing_that_is_merely_aliased_gets_curves() {
    check_each([32, 64, 200], |side: u32| {
        let distance =
            |x: u32, y: u32| (x as f32 - 0.48 * side as f32).hypot(y as f32 - 0.5 * side as f32);
        let picture =
            from_fn(
                side,
                side,
                |x, y| if distance(x, y) < 0.42 * side as f32 { RED } else { WHITE },
            );
        let [smooth, forced] =
            ["auto", "pixel"].map(|mode| Trial::with(&picture, &[("mode", mode)]));
        let nodes = smooth.shapes::<2>()[1].nodes();
        assert!(nodes <= 8, "{nodes} nodes");
        assert!(render(&forced.svg, 1) == picture);
    });
}
