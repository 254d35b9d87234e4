//! Transparency is kept, with no halos around shapes and no seams between them.

use image::{Rgba, RgbaImage};
use ivboc::{Bitmap, Options, Preset};

use crate::pictures::{BLUE, CLEAR, RED, SIDE, WHITE, flat_art, on_nothing, on_white};
use crate::render::{render, straighten};
use crate::trial::{PRESETS, Trial, ZOOM, check_each, color, difference, options};

/// A translucent paint's channels, of 255. Premultiplied pixels hold half the levels.
const TRANSLUCENT_TOLERANCE: u8 = 2;
/// What may show through a seam or around a shape, of 255.
const LEAK_TOLERANCE: u8 = 4;
/// How far from the drawing's own rim, in magnified pixels, alpha must be right: one px.
const RIM: u32 = ZOOM;

const DISC: &str = r##"<circle cx="31.4" cy="32.7" r="20.2" fill="#e63c28"/>"##;
/// Shapes that share edges. Each drawing has its first colour under the others, so it has no seams.
const TOUCHING: [&str; 3] = [
    r##"<path d="M8 8H56V56H8Z" fill="#e63c28"/><path d="M31.5 8H56V56H31.5Z" fill="#1e50c8"/>"##,
    r##"<path d="M8 8H56V56H8Z" fill="#e63c28"/><path d="M20 8C50 25 10 40 44 56H56V8Z" fill="#1e50c8"/>"##,
    r##"<circle cx="32" cy="32" r="26" fill="#e63c28"/>
    <path d="M32 32V6A26 26 0 0 1 54.517 45Z" fill="#1e50c8"/>
    <path d="M32 32 54.517 45A26 26 0 0 1 9.483 45Z" fill="#28a03c"/>"##,
];

#[test]
fn no_preset_adds_a_background() {
    let picture = render(on_nothing(DISC), 1);
    check_each(PRESETS, |preset| {
        let trial = Trial::new(&picture, &options(preset));
        assert!(trial.scene.layers.iter().all(|layer| layer.name != "Background"));
        let drawn = render(&trial.svg, 1);
        for corner in [(0, 0), (SIDE - 1, 0), (0, SIDE - 1), (SIDE - 1, SIDE - 1)] {
            assert_eq!(drawn[corner].0, CLEAR);
        }
    });
}

#[test]
fn an_opaque_shape_with_a_soft_edge_stays_opaque() {
    let picture = render(on_nothing(DISC), 1);
    check_each(PRESETS, |preset| {
        let trial = Trial::new(&picture, &options(preset));
        assert_eq!(trial.scene.shapes().next().map(color), Some(RED));
    });
}

#[test]
fn a_half_transparent_shape_keeps_its_opacity() {
    let trial = Trial::of_drawing(&on_nothing(&format!(r#"<g opacity=".5">{DISC}</g>"#)));
    let [found] = trial.shapes().map(color);
    assert!(difference(found, [RED[0], RED[1], RED[2], 128]) <= TRANSLUCENT_TOLERANCE, "{found:?}");
    let opacity: f32 = trial.elements()[0].attributes["fill-opacity"].parse().unwrap();
    assert!((opacity - 0.5).abs() * 255.0 <= TRANSLUCENT_TOLERANCE.into(), "{opacity}");
}

#[test]
fn nothing_is_hidden_under_a_half_transparent_neighbour() {
    let drawing = on_nothing(
        r##"<path d="M8 8H32V56H8Z" fill="#e63c28"/>
        <path d="M32 16H56V48H32Z" fill="#1e50c8" opacity=".5"/>"##,
    );
    let trial = Trial::of_drawing(&drawing);
    assert_eq!(trial.scene.shapes().count(), 2);
    let drawn = render(&trial.svg, 1);
    for at in (33..55).flat_map(|x| (17..47).map(move |y| (x, y))) {
        let error = difference(drawn[at].0, trial.picture[at].0);
        assert!(error <= TRANSLUCENT_TOLERANCE, "at {at:?}: {:?}", drawn[at]);
    }
}

#[test]
fn a_soft_edge_leaves_no_halo() {
    check_each([("#e63c28", RED), ("#fff", WHITE)], |(fill, expected)| {
        let drawing = on_nothing(&DISC.replace("#e63c28", fill));
        let trial = Trial::of_drawing(&drawing);
        assert_eq!(trial.shapes().map(color), [expected]);
        assert_alpha_is_kept(&trial, &drawing, 0);
    });
}

#[test]
fn no_ring_of_a_mixed_colour_lies_between_two_shapes() {
    let ground = r##"<rect width="64" height="64" fill="#1e50c8"/>"##;
    let trial = Trial::of_drawing(&on_nothing(&format!("{ground}{DISC}")));
    assert_eq!(trial.shapes().map(color), [BLUE, RED]);
}

#[test]
fn colour_under_zero_alpha_means_nothing() {
    let picture = render(on_nothing(DISC), 1);
    let mut stained = straighten(&picture);
    for (x, y, pixel) in stained.enumerate_pixels_mut().filter(|(_, _, pixel)| pixel[3] == 0) {
        *pixel = Rgba([4 * x as u8, 255, 4 * y as u8, 0]);
    }
    let side = SIDE as usize;
    let bitmap = Bitmap::from_rgba(side, side, 4 * side, &stained).unwrap();
    let scene = ivboc::vectorize(&bitmap, &Options::default()).unwrap();
    assert_eq!(scene.to_svg(), Trial::new(&picture, &Options::default()).svg);
}

#[test]
fn no_alpha_leaks_between_touching_shapes() {
    let presets = [Preset::Fast, Preset::Balanced, Preset::Best];
    let cases = (0..TOUCHING.len()).flat_map(|index| presets.map(|preset| (preset, index)));
    check_each(cases, |(preset, index)| {
        let drawing = on_nothing(TOUCHING[index]);
        assert_alpha_is_kept(&Trial::new(&render(&drawing, 1), &options(preset)), &drawing, 255);
    });
}

#[test]
fn the_background_does_not_show_between_touching_shapes() {
    check_each(0..TOUCHING.len(), |index| {
        let trial = Trial::of_drawing(&on_white(TOUCHING[index]));
        // Without its background, the result must be opaque wherever the shapes are.
        let background = format!(r#"d="{}""#, trial.elements()[0].attributes["d"]);
        let bare = render(trial.svg.replacen(&background, "", 1), ZOOM);
        assert_alpha(&bare, &render(on_nothing(TOUCHING[index]), ZOOM), 255);
    });
}

#[test]
fn an_opaque_picture_stays_opaque_up_to_its_rim() {
    check_each(PRESETS, |preset| {
        let mut options = options(preset);
        options.max_paths = Some(12);
        let trial = Trial::new(&flat_art(0), &options);
        assert!(render(&trial.svg, ZOOM).pixels().all(|pixel| pixel[3] == 255));
    });
}

#[track_caller]
fn assert_alpha_is_kept(trial: &Trial, drawing: &str, alpha: u8) {
    assert_alpha(&render(&trial.svg, ZOOM), &render(drawing, ZOOM), alpha);
}

/// `drawn` has this alpha wherever `original` has it for [`RIM`] pixels around.
#[track_caller]
fn assert_alpha(drawn: &RgbaImage, original: &RgbaImage, alpha: u8) {
    let near = |at: u32| at.saturating_sub(RIM)..(at + RIM + 1).min(SIDE * ZOOM);
    let wrong = drawn
        .enumerate_pixels()
        .filter(|(_, _, pixel)| pixel[3].abs_diff(alpha) > LEAK_TOLERANCE)
        .filter(|&(x, y, _)| near(x).all(|x| near(y).all(|y| original[(x, y)][3] == alpha)));
    let wrong = Vec::from_iter(wrong.map(|(x, y, pixel)| (pixel[3].abs_diff(alpha), x, y)));
    if let Some((error, x, y)) = wrong.iter().max() {
        let (x, y, count) = (x / ZOOM, y / ZOOM, wrong.len());
        panic!("alpha is not {alpha} at {count} places, and off by {error} at ({x}, {y})");
    }
}
