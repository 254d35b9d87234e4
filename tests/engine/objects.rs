//! Masks make layers that can be moved whole.

use std::collections::BTreeSet;

use image::RgbaImage;
use ivboc::{Error, Mask, Options};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::pictures::{SIDE, flat_art, from_fn, noise, on_nothing, on_white, photograph, tiny};
use crate::render::render;
use crate::trial::{Trial, bitmap, check_each, color, decibels};

const LANDSCAPE: &str = r##"<rect width="64" height="64" fill="#8cdcf0"/>
    <path d="M0 40H64V64H0Z" fill="#3c9632"/>"##;
const BALL: &str = r##"<circle cx="20" cy="38" r="13" fill="#e63c28"/>
    <circle cx="17" cy="34" r="4" fill="#fff"/>"##;
const KITE: &str = r##"<path d="M48 4 59 15 48 30 37 15Z" fill="#fac81e"/>
    <path d="M48 11 53 16 48 22 43 16Z" fill="#1e50c8"/>"##;

fn mask(name: &str, body: &str) -> Mask {
    Mask::new(name, &bitmap(&render(on_nothing(body), 1))).unwrap()
}

fn options(masks: &[Mask], settings: &[(&str, &str)]) -> Options {
    let mut options = Options::default();
    options.masks = masks.to_vec();
    settings.iter().for_each(|(name, value)| options.set(name, value).unwrap());
    options
}

fn trace(picture: &RgbaImage, masks: &[Mask], settings: &[(&str, &str)]) -> Trial {
    let trial = Trial::new(picture, &options(masks, settings));
    trial.assert_sound();
    trial
}

fn toys() -> RgbaImage {
    render(on_nothing(&[LANDSCAPE, BALL, KITE].concat()), 1)
}

fn toy_masks() -> [Mask; 2] {
    [mask("Ball", BALL), mask("Kite", KITE)]
}

/// In alphabetical order.
fn names(trial: &Trial) -> Vec<&str> {
    Vec::from_iter(BTreeSet::from_iter(trial.scene.layers.iter().map(|layer| &*layer.name)))
}

/// The SVG document with only this layer, drawn.
#[track_caller]
fn alone(trial: &Trial, name: &str) -> RgbaImage {
    let mut scene = trial.scene.clone();
    scene.layers.retain(|layer| layer.name == name);
    assert_eq!(scene.layers.len(), 1, "{name} in {:?}", names(trial));
    render(scene.to_svg(), 1)
}

#[track_caller]
fn assert_layer(trial: &Trial, name: &str, body: &str, floor: f64) {
    let fidelity = decibels(&alone(trial, name), &render(on_nothing(body), 1));
    assert!(fidelity >= floor, "{name} has {fidelity:.1} dB, under {floor:.1} dB");
}

/// The pixels that either covers and the other does not, as a share of those that `body` covers.
fn misfit(layer: &RgbaImage, body: &str) -> f64 {
    let wanted = render(on_nothing(body), 1);
    let pairs = layer.pixels().zip(wanted.pixels());
    let wrong = pairs.filter(|(a, b)| a[3].abs_diff(b[3]) > 128).count();
    wrong as f64 / wanted.pixels().filter(|pixel| pixel[3] > 128).count() as f64
}

#[test]
fn each_object_is_a_whole_layer_and_the_ground_goes_on_under_it() {
    let trial = trace(&toys(), &toy_masks(), &[]);
    assert_eq!(names(&trial), ["Background", "Ball", "Kite"]);
    assert_eq!(trial.scene.layers[0].name, "Background");
    for (name, body) in [("Background", LANDSCAPE), ("Ball", BALL), ("Kite", KITE)] {
        assert_layer(&trial, name, body, 38.0);
    }
    assert_eq!(trial.scene.shapes().count(), 6);
}

#[test]
fn a_mask_may_be_a_little_off_or_a_loop_around_its_object() {
    let circles =
        [r#"cx="21" cy="37" r="13""#, r#"cx="20" cy="38" r="11.5""#, r#"cx="19" cy="40" r="20""#];
    check_each(circles, |circle| {
        let trial = trace(&toys(), &[mask("Ball", &format!("<circle {circle}/>"))], &[]);
        assert_layer(&trial, "Ball", BALL, 38.0);
        assert_layer(&trial, "Background", &[LANDSCAPE, KITE].concat(), 38.0);
    });
}

#[test]
fn a_shape_that_two_objects_share_is_cut_between_them() {
    let left = r##"<circle cx="21" cy="30" r="14" fill="#e63c28"/>"##;
    let right = r##"<rect x="32" y="22" width="24" height="22" fill="#e63c28"/>"##;
    let picture = render(on_white(&[left, right].concat()), 1);
    Trial::with(&picture, &[]).shapes::<2>();
    let trial = trace(&picture, &[mask("Left", left), mask("Right", right)], &[]);
    trial.assert_fidelity(38.0);
    for (name, body) in [("Left", left), ("Right", right)] {
        let misfit = misfit(&alone(&trial, name), body);
        assert!(misfit < 0.1, "{name} is off by {misfit:.2}");
    }
    assert!(alone(&trial, "Background").iter().all(|&level| level == 255));
}

#[test]
fn a_line_that_two_objects_share_is_cut_between_them() {
    let left = r##"<rect x="4" y="16" width="28" height="32" fill="#fac81e"/>"##;
    let right = r##"<rect x="32" y="16" width="28" height="32" fill="#8cdcf0"/>"##;
    let line = r##"<path d="M10 38Q32 16 54 38" fill="none" stroke="#000" stroke-width="2"/>"##;
    let picture = render(on_white(&[left, right, line].concat()), 1);
    let trial = trace(&picture, &[mask("Left", left), mask("Right", right)], &[]);
    trial.assert_fidelity(34.0);
    for layer in &trial.scene.layers[1..] {
        let strokes = Vec::from_iter(layer.shapes.iter().filter(|shape| shape.stroke.is_some()));
        let bounds = ivboc::kurbo::Shape::bounding_box(&strokes[0].path());
        assert!(strokes.len() == 1 && (19.0..25.0).contains(&bounds.width()), "{bounds:?}");
    }
}

#[test]
fn what_has_the_colour_of_the_page_moves_with_its_object() {
    let ring = r##"<circle cx="32" cy="32" r="20" fill="#1e50c8"/><circle cx="32" cy="32" r="12" fill="#fff"/>"##;
    let trial = trace(&render(on_white(ring), 1), &[mask("Ring", ring)], &[]);
    assert_layer(&trial, "Ring", ring, 36.0);
}

#[test]
fn a_smaller_mask_inside_a_larger_one_lies_on_it() {
    let [disc, spot] = BALL.split_inclusive("/>").collect::<Vec<_>>()[..] else { panic!() };
    let trial = trace(&toys(), &[mask("Spot", spot), mask("Ball", BALL)], &[]);
    assert_layer(&trial, "Spot", spot, 38.0);
    assert_layer(&trial, "Ball", disc, 38.0);
}

#[test]
fn a_mask_that_does_not_lower_the_error_is_dropped() {
    let useless = [
        mask("Sky", r#"<circle cx="14" cy="11" r="8"/>"#),
        mask("Stray", r#"<rect x="40" y="34" width="18" height="14"/>"#),
        mask("Empty", ""),
    ];
    assert!(trace(&toys(), &useless, &[]).svg == trace(&toys(), &[], &[]).svg);
    let all = [&toy_masks()[..], &useless, &[mask("Ball again", BALL)]].concat();
    assert!(trace(&toys(), &all, &[]).svg == trace(&toys(), &toy_masks(), &[]).svg);
}

/// The toys out of focus, in uneven light and with grain.
fn snapshot() -> RgbaImage {
    let (soft, rng) = (image::imageops::blur(&toys(), 0.7), &mut StdRng::seed_from_u64(1));
    from_fn(SIDE, SIDE, |x, y| {
        let light = 0.75 + 0.2 * (f64::from(x) / 5.0).sin() * (f64::from(y) / 4.0).cos();
        let lit =
            |level: u8| ((f64::from(level) * light) as u8).saturating_add(rng.random_range(0..8));
        let [r, g, b, _] = soft[(x, y)].0.map(lit);
        [r, g, b, 255]
    })
}

#[test]
fn objects_of_a_photograph_are_solid_and_leave_no_trace_behind() {
    let cases: [&[_]; _] =
        [&[], &[("max-paths", "12")], &[("preset", "best"), ("max-paths", "24")]];
    check_each(cases, |settings| {
        let trial = trace(&snapshot(), &toy_masks(), settings);
        trial.assert_fidelity(trace(&snapshot(), &[], settings).fidelity() - 1.0);
        for (name, body) in [("Ball", BALL), ("Kite", KITE)] {
            let misfit = misfit(&alone(&trial, name), body);
            assert!(misfit < 0.1, "{name} is off by {misfit:.2}");
        }
        let ground = alone(&trial, "Background");
        // Only the toys are redder than they are green.
        let traces = ground.pixels().filter(|pixel| pixel[0] > pixel[1] || pixel[3] < 255).count();
        assert!(traces < 20, "{traces} pixels");
    });
}

#[test]
fn a_limit_on_paths_keeps_the_objects_that_save_most() {
    check_each(
        [(2, &["Background", "Ball"][..]), (3, &["Background", "Ball", "Kite"])],
        |(most, layers)| {
            let trial = trace(&toys(), &toy_masks(), &[("max-paths", &most.to_string())]);
            assert_eq!((trial.elements().len(), &names(&trial)[..]), (most, layers));
        },
    );
}

#[test]
fn other_options_keep_the_objects() {
    let settings = [
        ("time-limit", "0"),
        ("colors", "4"),
        ("layout", "cutout"),
        ("mode", "pixel"),
        ("min-size", "10"),
        ("background", "remove"),
        ("preset", "fast"),
        ("format", "eps"),
    ];
    check_each(settings, |setting| {
        let trial = trace(&toys(), &toy_masks(), &[setting]);
        let plain = trace(&toys(), &[], &[setting]);
        let likeness = decibels(&render(&trial.svg, 1), &render(&plain.svg, 1));
        assert!(likeness > 34.0, "{likeness:.1} dB from the drawing without masks");
        let misfit = misfit(&alone(&trial, "Ball"), BALL);
        assert!(misfit < 0.1, "the ball is off by {misfit:.2}");
    });
}

#[test]
fn cut_out_objects_do_not_overlap_the_ground() {
    let trial = trace(&toys(), &toy_masks(), &[("layout", "cutout")]);
    assert_eq!(alone(&trial, "Background")[(22, 42)][3], 0);
    assert_layer(&trial, "Ball", BALL, 30.0);
}

#[test]
fn a_name_stays_text() {
    let name = r#"</g><script a="&amp;">'{drawing}' ]]> 絵"#;
    let trial = trace(&toys(), &[mask(name, BALL)], &[]);
    let root = xmltree::Element::parse(trial.svg.as_bytes()).unwrap();
    let groups = root.children.iter().filter_map(|node| node.as_element());
    assert_eq!(
        Vec::from_iter(groups.map(|group| &group.attributes["label"])),
        ["Background", name]
    );
    assert!(!trial.scene.to_report(&bitmap(&toys())).contains("<script a"));
}

#[test]
fn a_mask_is_what_is_opaque_or_else_what_is_light() {
    let of = |inside, outside| {
        let picture = from_fn(8, 8, |x, y| if x > y { inside } else { outside });
        Mask::new("A", &bitmap(&picture)).unwrap()
    };
    let white_on_black = of([255; 4], [0, 0, 0, 255]);
    assert_eq!(of([0, 0, 0, 255], [0; 4]), white_on_black);
    assert_eq!(of([1, 1, 1, 255], [0, 0, 0, 255]), white_on_black);
    assert_eq!(of([250, 250, 250, 255], [9, 9, 9, 255]), white_on_black);
    assert_ne!(of([0, 0, 0, 255], [255; 4]), white_on_black);
}

#[test]
fn what_cannot_work_is_refused_with_its_cause() {
    let refusal = |masks: &[Mask], settings: &[_]| match ivboc::vectorize(
        &bitmap(&toys()),
        &options(masks, settings),
    ) {
        Err(Error::Option(cause)) => cause,
        other => panic!("{other:?}"),
    };
    let small = Mask::new("Small", &bitmap(&noise(8, 0))).unwrap();
    assert_eq!(
        refusal(&[small], &[]),
        "the mask \"Small\" has 8 x 8 pixels, and the picture 64 x 64"
    );
    assert!(refusal(&[mask("A", BALL), mask("A", KITE)], &[]).ends_with("\"A\" is taken"));
    assert!(refusal(&[mask("Background", BALL)], &[]).ends_with("\"Background\" is taken"));
    for setting in [("levels", "3"), ("group", "color"), ("trap", "1")] {
        let cause = refusal(&toy_masks(), &[setting]);
        assert!(cause.starts_with("masks") && cause.contains(setting.0), "{cause}");
    }
    for name in ["", " ", "a\nb", "a\0", "\u{ffff}"] {
        assert!(matches!(Mask::new(name, &bitmap(&toys())), Err(Error::Option(_))), "{name:?}");
    }
}

#[test]
fn random_masks_and_options_give_sound_drawings() {
    check_seeds(0..40);
}

#[test]
#[ignore = "slow: see `make fuzz`"]
fn fuzz_masks() {
    check_seeds(40..1000);
}

fn check_seeds(seeds: std::ops::Range<u64>) {
    let values: [(&str, &[&str]); _] = [
        ("preset", &["fast", "best"]),
        ("max-paths", &["1", "2", "9"]),
        ("strokes", &["always"]),
        ("mode", &["bw", "pixel"]),
        ("colors", &["1", "3"]),
        ("background", &["remove"]),
        ("layout", &["cutout"]),
        ("min-size", &["6"]),
        ("time-limit", &["0"]),
    ];
    check_each(seeds, |seed| {
        let rng = &mut StdRng::seed_from_u64(seed);
        let picture = match seed % 5 {
            0 => photograph(seed),
            1 => noise(rng.random_range(1..30), seed),
            2 | 3 => flat_art(seed),
            _ => tiny(seed),
        };
        let (width, height) = picture.dimensions();
        let masks = ["A", "B", "C"].map(|name| {
            let (x, y) = (rng.random_range(0..width), rng.random_range(0..height));
            let (reach, is_wand) = (rng.random_range(1..=width), rng.random_bool(0.5));
            let marks = from_fn(width, height, |u, v| {
                let is_alike = picture[(u, v)][0].abs_diff(picture[(x, y)][0]) < 40;
                let is_near = u.abs_diff(x) + v.abs_diff(y) < reach;
                [if is_near && (is_alike || !is_wand) { 255 } else { 0 }; 4]
            });
            Mask::new(name, &bitmap(&marks)).unwrap()
        });
        let mut settings = Vec::new();
        for (name, values) in values {
            if rng.random_bool(0.2) {
                settings.push((name, *values.choose(rng).unwrap()));
            }
        }
        eprintln!("{seed}: {settings:?}");
        let (trial, options) = (trace(&picture, &masks, &settings), options(&[], &settings));
        assert!(trial.scene.shapes().count() <= options.max_paths.unwrap_or(usize::MAX));
        if let Some(most) = options.colors {
            assert!(BTreeSet::from_iter(trial.scene.shapes().map(color)).len() <= most);
        }
    });
}

#[test]
fn masks_give_the_same_bytes_at_any_thread_count() {
    let [one, many] =
        ["1", "5"].map(|threads| trace(&snapshot(), &toy_masks(), &[("threads", threads)]));
    assert!(one.scene == many.scene);
}
