//! Each object is one shape, whole where others cover it, in the artist's order.

use ivboc::kurbo::{Point, Rect, Shape};

use crate::outline::{contours, polygons};
use crate::pictures::{BLACK, BLUE, RED, SIDE, WHITE, on_nothing, on_white};
use crate::trial::{Trial, check_each, color};

/// How far a completed outline may lie from the hidden one, in px.
const HIDDEN_TOLERANCE: f64 = 1.5;
/// A few shapes against their drawing, magnified, in dB.
const DRAWING_FLOOR: f64 = 38.0;

const DISC: &str = r##"<circle cx="30" cy="32" r="20" fill="#e63c28"/>"##;
/// A letter O, 40 by 50 px, around the middle of the canvas.
const LETTER: &str = r#"<path fill-rule="evenodd"
    d="M12 32a20 25 0 0 1 40 0a20 25 0 0 1-40 0M21 32a11 18 0 0 1 22 0a11 18 0 0 1-22 0"/>"#;
const MIDDLE: Point = Point::new(32.0, 32.0);

#[test]
fn a_band_stays_whole_where_it_narrows_between_black_and_a_lighter_grey() {
    let drawing = on_white(
        r##"<rect x="4" y="4" width="56" height="56"/>
        <circle cx="32" cy="32" r="24" fill="#606060"/><circle cx="35.5" cy="32" r="18.7" fill="#a0a0a0"/>"##,
    );
    let trial = Trial::of_drawing(&drawing);
    assert_eq!(trial.shapes().map(|shape| shape.nodes()), [4; 4]);
    trial.assert_matches(&drawing, DRAWING_FLOOR);
}

#[test]
fn an_overlapped_disc_is_whole_and_under_its_cover() {
    let covers = [
        r##"<circle cx="50" cy="38" r="10" fill="#1e50c8"/>"##,
        r##"<rect x="44" y="2" width="18" height="60" fill="#1e50c8"/>"##,
    ];
    check_each(covers, |cover| {
        let drawing = on_white(&format!("{DISC}{cover}"));
        let trial = Trial::of_drawing(&drawing);
        assert_eq!(trial.shapes().map(color), [WHITE, RED, BLUE]);
        trial.assert_matches(&drawing, DRAWING_FLOOR);
        assert_whole_disc(&trial);
    });
}

#[test]
fn a_disc_cut_by_a_bar_is_one_contour() {
    check_each([0, 30], |angle| {
        let drawing = on_white(&format!(
            r##"{DISC}<rect x="3" y="28" width="56" height="8" fill="#1e50c8"
                transform="rotate({angle} 30 32)"/>"##
        ));
        let trial = Trial::of_drawing(&drawing);
        assert_eq!(trial.shapes().map(color), [WHITE, RED, BLUE]);
        trial.assert_matches(&drawing, DRAWING_FLOOR);
        assert_whole_disc(&trial);
    });
}

#[test]
fn a_shape_has_no_hole_under_one_that_lies_inside_it() {
    let inner = r##"<rect x="22" y="25" width="15" height="12" fill="#1e50c8"/>"##;
    let trial = Trial::of_drawing(&on_white(&format!("{DISC}{inner}")));
    assert_eq!(trial.shapes().map(color), [WHITE, RED, BLUE]);
    assert_whole_disc(&trial);
}

#[test]
fn the_counter_of_a_letter_is_a_hole() {
    check_each([true, false], |opaque| {
        let drawing = if opaque { on_white(LETTER) } else { on_nothing(LETTER) };
        let trial = Trial::of_drawing(&drawing);
        let colors = Vec::from_iter(trial.scene.shapes().map(color));
        assert_eq!(colors, if opaque { vec![WHITE, BLACK] } else { vec![BLACK] });
        let letter = trial.paths().pop().unwrap();
        assert_eq!(contours(&letter).len(), 2);
        assert_eq!(letter.winding(MIDDLE), 0);
        trial.assert_matches(&drawing, DRAWING_FLOOR);
    });
}

#[test]
fn an_icon_that_touches_every_border_lies_on_the_colour_of_the_corners() {
    let icons = [
        r##"<circle cx="32" cy="32" r="32" fill="#1e50c8"/>"##,
        r##"<rect width="64" height="64" rx="14" fill="#1e50c8"/>"##,
    ];
    check_each(icons, |icon| {
        let drawing = on_white(icon);
        let trial = Trial::of_drawing(&drawing);
        assert_eq!(trial.shapes().map(color), [WHITE, BLUE]);
        let [background, icon] = trial.shapes();
        let canvas = Rect::new(0.0, 0.0, SIDE.into(), SIDE.into());
        assert_eq!((background.nodes(), background.path().bounding_box()), (4, canvas));
        assert_eq!(contours(&icon.path()).len(), 1);
        trial.assert_matches(&drawing, DRAWING_FLOOR);
    });
}

#[test]
fn a_tapering_wedge_stays_one_black_shape() {
    check_each(["M4 26 60 32 4 38Z", "M5 8 59 55 3 12Z", "M4 30.3 60 33.1 4 32.8Z"], |data| {
        let drawing = on_white(&format!(r#"<path d="{data}"/>"#));
        let trial = Trial::of_drawing(&drawing);
        assert_eq!(trial.shapes().map(color), [WHITE, BLACK]);
        assert_eq!(contours(&trial.paths()[1]).len(), 1);
        trial.assert_matches(&drawing, DRAWING_FLOOR);
    });
}

#[test]
fn layers_are_named_from_the_background_to_the_details() {
    check_each([true, false], |opaque| {
        let ground = if opaque { "white" } else { "none" };
        let trial = Trial::of_drawing(&format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="192" height="192">
              <rect width="192" height="192" fill="{ground}"/>
              <circle cx="90" cy="96" r="60" fill="#e63c28"/>
              <circle cx="90" cy="96" r="12" fill="#1e50c8"/>
              <circle cx="170" cy="170" r="3"/>
            </svg>"##
        ));
        let expected = &["Background", "Main shapes", "Parts", "Details"][usize::from(!opaque)..];
        assert_eq!(Vec::from_iter(trial.scene.layers.iter().map(|layer| &layer.name)), expected);
        let labels = trial.svg.split(r#"inkscape:label=""#).skip(1);
        let labels = labels.map(|rest| rest.split_once('"').unwrap().0);
        assert_eq!(Vec::from_iter(labels), expected);
    });
}

/// The path above the background is [`DISC`], with nothing cut out of it.
#[track_caller]
fn assert_whole_disc(trial: &Trial) {
    let polygons = polygons(&trial.paths()[1]);
    assert_eq!(polygons.len(), 1, "contours in\n{}", trial.svg);
    let strays = polygons[0].iter().map(|point| (point.distance((30.0, 32.0).into()) - 20.0).abs());
    let worst = strays.fold(0.0, f64::max);
    assert!(worst <= HIDDEN_TOLERANCE, "{worst:.2} px off the disc in\n{}", trial.svg);
}
