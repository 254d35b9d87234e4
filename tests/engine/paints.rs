//! Flat colours come back exactly, and gradients as gradients.

use ivboc::kurbo::Vec2;
use ivboc::{Paint, Stop};

use crate::pictures::{BLUE, RED, WHITE, on_nothing, on_white};
use crate::render::render;
use crate::trial::{Trial, check_each, color, difference};

/// A channel inside a gradient, of 255.
const GRADIENT_TOLERANCE: u8 = 3;
/// Against the drawing, magnified, in dB.
const GRADIENT_FLOOR: f64 = 42.0;

#[test]
fn flat_colours_come_back_exactly() {
    let trial = Trial::of_drawing(&on_white(
        r##"<circle cx="20.3" cy="20.6" r="14" fill="#e63c28"/>
        <path d="M30 58 46 12 60 55Z" fill="#1e50c8"/>
        <rect x="6.5" y="42.3" width="18" height="14" fill="#017f02"/>
        <circle cx="20" cy="20" r="4" fill="#fac81e"/>"##,
    ));
    let mut expected = [WHITE, RED, BLUE, [0x01, 0x7f, 0x02, 255], [0xfa, 0xc8, 0x1e, 255]];
    let mut found = trial.shapes().map(color);
    expected.sort_unstable();
    found.sort_unstable();
    assert_eq!(found, expected);
    let fills = Vec::from_iter(trial.elements().iter().map(|path| path.attributes["fill"].clone()));
    for fill in ["#fff", "#e63c28", "#1e50c8", "#017f02", "#fac81e"] {
        assert!(fills.iter().any(|found| found == fill), "no {fill} in {fills:?}");
    }
}

#[test]
fn a_pale_shape_keeps_its_own_colour() {
    let disc = r##"<circle cx="32" cy="32" r="22" fill="#f0f0f0"/>"##;
    let trial = Trial::of_drawing(&on_white(disc));
    assert_eq!(trial.shapes().map(color), [WHITE, [0xf0, 0xf0, 0xf0, 255]]);
}

#[test]
fn a_linear_gradient_is_one_shape_with_its_colours() {
    check_each([(1, 0), (0, 1), (1, 1)], |(x2, y2)| {
        let trial = Trial::of_drawing(&on_white(&format!(
            r##"<linearGradient id="g" x2="{x2}" y2="{y2}">
              <stop stop-color="#1e50c8"/><stop offset="1" stop-color="#e63c28"/>
            </linearGradient>
            <rect x="8" y="8" width="48" height="48" fill="url(#g)"/>"##
        )));
        let [_, shape] = trial.shapes();
        assert!(matches!(shape.paint, Paint::Linear { .. }), "{:?}", shape.paint);
        let drawn = render(&trial.svg, 1);
        for at in (9..55).flat_map(|x| (9..55).map(move |y| (x, y))) {
            let (found, expected) = (drawn[at].0, trial.picture[at].0);
            assert!(
                difference(found, expected) <= GRADIENT_TOLERANCE,
                "at {at:?}: {found:?}, not {expected:?}"
            );
        }
    });
}

const STOPS: &str = r##"<stop offset=".1" stop-color="#fac81e"/><stop offset=".45" stop-color="#e63c28"/><stop offset="1" stop-color="#1e50c8"/>"##;

fn painted(gradient: &str, attributes: &str) -> String {
    on_white(&format!(
        r#"<{gradient} id="g" gradientUnits="userSpaceOnUse" {attributes}>{STOPS}</{gradient}>
        <rect x="4" y="4" width="56" height="56" fill="url(#g)"/>"#
    ))
}

#[track_caller]
fn assert_stop_colors(paint: Paint) {
    let levels = |stop: &Stop| stop.color.0.map(|channel| (channel * 255.0).round() as u8);
    let mut found = Vec::from_iter(paint.stops().iter().map(levels));
    found.sort_unstable();
    assert_eq!(found.len(), 3, "{paint:?}");
    for (found, wanted) in found.into_iter().zip([BLUE, RED, [0xfa, 0xc8, 0x1e, 255]]) {
        assert!(difference(found, wanted) <= GRADIENT_TOLERANCE, "{paint:?}");
    }
}

#[test]
fn a_linear_gradient_keeps_its_middle_stop() {
    let drawing = painted("linearGradient", r#"x1="10" y1="16" x2="52" y2="44""#);
    let trial = Trial::of_drawing(&drawing);
    let [_, shape] = trial.shapes();
    assert!(matches!(shape.paint, Paint::Linear { .. }), "{:?}", shape.paint);
    assert_stop_colors(shape.paint);
    trial.assert_matches(&drawing, GRADIENT_FLOOR);
}

#[test]
fn a_radial_gradient_keeps_its_centre_radii_and_stops() {
    check_each([1.0, 0.6], |aspect| {
        let frame = format!("translate(28 35) rotate(30) scale(1 {aspect})");
        let drawing = painted(
            "radialGradient",
            &format!(r#"cx="0" cy="0" r="27" gradientTransform="{frame}""#),
        );
        let trial = Trial::of_drawing(&drawing);
        let [_, shape] = trial.shapes();
        let Paint::Radial { centre, radii, .. } = shape.paint else { panic!("{:?}", shape.paint) };
        assert!(centre.distance((28.0, 35.0).into()) < 0.1, "{centre:?}");
        assert!((radii - Vec2::new(27.0, 27.0 * aspect)).hypot() < 0.3, "{radii:?}");
        assert_eq!(radii.x == radii.y, aspect == 1.0);
        assert_stop_colors(shape.paint);
        trial.assert_matches(&drawing, GRADIENT_FLOOR);
    });
}

#[test]
fn a_glow_is_one_gradient_that_fades_out() {
    let drawing = on_nothing(
        r##"<radialGradient id="g" r=".6"><stop offset=".2" stop-color="#e63c28"/><stop offset="1" stop-color="#e63c28" stop-opacity=".1"/></radialGradient>
        <rect x="4" y="4" width="56" height="56" fill="url(#g)"/>"##,
    );
    let trial = Trial::of_drawing(&drawing);
    let [shape] = trial.shapes();
    assert!(matches!(shape.paint, Paint::Radial { .. }), "{:?}", shape.paint);
    trial.assert_matches(&drawing, GRADIENT_FLOOR);
}

#[test]
fn an_option_gives_flat_colours_only() {
    let trial = Trial::with_option(
        &painted("radialGradient", r#"cx="28" cy="35" r="27""#),
        "gradients",
        "never",
    );
    assert!(trial.scene.shapes().all(|shape| matches!(shape.paint, Paint::Solid(_))));
    trial.assert_fidelity(28.0);
}

#[test]
fn a_shadow_across_several_shapes_is_one_translucent_shape() {
    let drawing = on_white(
        r##"<rect x="4" y="6" width="24" height="52" fill="#e63c28"/>
        <rect x="38" y="6" width="22" height="52" fill="#1e50c8"/>
        <ellipse cx="32.3" cy="31.6" rx="21" ry="13" fill="#204000" fill-opacity=".4"/>"##,
    );
    let trial = Trial::of_drawing(&drawing);
    let [_, a, b, shadow] = trial.shapes();
    assert_eq!([a.nodes(), b.nodes(), shadow.nodes()], [4; 3], "{}", trial.svg);
    assert!(difference(color(shadow), [0x20, 0x40, 0, 102]) <= GRADIENT_TOLERANCE, "{}", trial.svg);
    trial.assert_matches(&drawing, GRADIENT_FLOOR);
}
