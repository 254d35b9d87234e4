//! Circles, ellipses and rectangles come back as those elements.

use crate::outline::number;
use crate::pictures::on_white;
use crate::trial::{Trial, check_each};

/// A centre or a size, in px.
const TOLERANCE: f64 = 0.05;
/// A corner's radius, in px: few pixels tell of it.
const CORNER_TOLERANCE: f64 = 0.2;
/// Against the drawing, magnified, in dB.
const FLOOR: f64 = 42.0;

#[track_caller]
fn assert_element(trial: &Trial, index: usize, name: &str, values: &[(&str, f64)]) {
    let element = &trial.elements()[index];
    assert_eq!(element.name, name, "{}", trial.svg);
    for &(key, value) in values {
        let tolerance = if (name, key) == ("rect", "rx") { CORNER_TOLERANCE } else { TOLERANCE };
        assert!((number(element, key) - value).abs() <= tolerance, "{key} in {}", trial.svg);
    }
}

#[test]
fn each_upright_primitive_is_its_element() {
    let cases: [(_, &[_]); _] = [
        ("circle", &[("cx", 30.37), ("cy", 33.81), ("r", 17.43)]),
        ("ellipse", &[("cx", 31.3), ("cy", 30.6), ("rx", 24.2), ("ry", 13.7)]),
        ("ellipse", &[("cx", 31.3), ("cy", 30.6), ("rx", 11.5), ("ry", 25.1)]),
        ("rect", &[("x", 10.25), ("y", 14.5), ("width", 40.5), ("height", 29.875)]),
        ("rect", &[("x", 6.5), ("y", 10.25), ("width", 51.0), ("height", 42.0), ("rx", 9.0)]),
    ];
    check_each(cases, |(name, values)| {
        let attributes =
            String::from_iter(values.iter().map(|(key, value)| format!(r#" {key}="{value}""#)));
        let trial = Trial::of_drawing(&on_white(&format!("<{name}{attributes}/>")));
        assert_element(&trial, 1, name, values);
        assert!(!trial.svg.contains("transform"), "{}", trial.svg);
    });
}

#[test]
fn a_turned_primitive_is_its_element_with_a_rotation() {
    let cases = [
        ("ellipse", r#"cx="32" cy="32" rx="26" ry="14""#),
        ("rect", r#"x="12" y="20" width="40" height="24" rx="5""#),
    ];
    check_each(cases, |(name, attributes)| {
        let drawing = on_white(&format!(r#"<{name} {attributes} transform="rotate(25 32 32)"/>"#));
        let trial = Trial::of_drawing(&drawing);
        assert_element(&trial, 1, name, &[]);
        trial.assert_matches(&drawing, FLOOR);
    });
}

#[test]
fn a_partly_hidden_circle_is_whole() {
    let trial = Trial::of_drawing(&on_white(
        r##"<circle cx="28.4" cy="32.3" r="20.2" fill="#e63c28"/><path d="M36 4 62 20 58 60 40 50Z"/>"##,
    ));
    assert_element(&trial, 1, "circle", &[("cx", 28.4), ("cy", 32.3), ("r", 20.2)]);
}

#[test]
fn an_option_writes_paths_only() {
    let drawing =
        on_white(r#"<circle cx="20" cy="20" r="14"/><rect x="36" y="38" width="22" height="18"/>"#);
    let trial = Trial::with_option(&drawing, "primitives", "never");
    assert_eq!(
        Vec::from_iter(trial.elements().into_iter().map(|element| element.name)),
        ["path"; 3]
    );
    trial.assert_matches(&drawing, FLOOR);
}

/// Two corners that turn opposite ways between lines, and an arc between two cusps.
const ARCS: &str = r#"<path d="M6.3 8.4H26.6A12 12 0 0 1 38.6 20.4V30.2A7 7 0 0 0 45.6 37.2H58V56.5H30A30 30 0 0 0 6.3 38Z"/>"#;

#[test]
fn circular_arcs_are_written_as_arcs() {
    let trial = Trial::of_drawing(&on_white(ARCS));
    let element = &trial.elements()[1];
    let radius = |arc: &str| arc.split(' ').next().unwrap().parse::<f64>().unwrap();
    let mut radii = Vec::from_iter(element.attributes["d"].split('a').skip(1).map(radius));
    radii.sort_by(f64::total_cmp);
    assert_eq!(radii.len(), 3, "{}", trial.svg);
    for (found, drawn) in radii.into_iter().zip([7.0, 12.0, 30.0]) {
        assert!((found - drawn).abs() <= CORNER_TOLERANCE, "{}", trial.svg);
    }
    trial.assert_matches(&on_white(ARCS), FLOOR);
}

#[test]
fn paths_only_has_no_arcs() {
    let trial = Trial::with_option(&on_white(ARCS), "primitives", "never");
    assert!(!trial.elements()[1].attributes["d"].contains('a'), "{}", trial.svg);
}
