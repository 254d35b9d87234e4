//! Stripes, checks and dots whose tile is known.

use xmltree::Element;

use crate::render::render;
use crate::trial::{Trial, ZOOM, check_each, decibels};

const GROUND: &str = r##"<rect width="99" height="99" fill="#fd6"/>"##;
const DISC: &str = r#"<circle cx="128" cy="128" r="112" fill="url(#p)"/>"#;
const COVERED: &str = r##"<path d="M20 30Q120-10 236 40L220 230Q100 200 30 240Z" fill="url(#p)"/>
    <circle cx="170" cy="90" r="26" fill="#093"/>"##;
const DOT: &str = r##"<circle cx="7" cy="7" r="4" fill="#c23"/>"##;
const STRIPE: &str = r##"<rect x="2" width="3" height="99" fill="#137"/>"##;
const CHECKS: &str = r##"<path d="M0 0h10.25v20.5H20.5v-10.25H0z" fill="#137"/>"##;

fn drawing(motif: &str, period: f64, degrees: f64, body: &str) -> String {
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256">
        <pattern id="p" width="{period}" height="{period}" patternUnits="userSpaceOnUse"
        patternTransform="rotate({degrees})">{GROUND}{motif}</pattern>
        <rect width="256" height="256" fill="#fff"/>{body}</svg>"##
    )
}

fn pattern(trial: &Trial) -> Option<Element> {
    Element::parse(trial.svg.as_bytes()).unwrap().take_child("defs")?.take_child("pattern")
}

#[test]
fn the_period_is_recovered_with_a_tenth_of_the_nodes_and_no_loss() {
    let cases = [
        (DOT, 16.0, 0.0, DISC),
        (DOT, 14.5, 20.0, COVERED),
        (STRIPE, 5.25, 0.0, DISC),
        (CHECKS, 20.5, 0.0, DISC),
    ];
    check_each(cases, |(motif, period, degrees, body)| {
        let drawing = drawing(motif, period, degrees, body);
        let [plain, trial] =
            ["never", "auto"].map(|when| Trial::with_option(&drawing, "patterns", when));
        assert!(pattern(&plain).is_none());
        let tile = pattern(&trial).expect("a pattern");
        for side in ["width", "height"] {
            assert!(
                (tile.attributes[side].parse::<f64>().unwrap() - period).abs() < 0.01,
                "{tile:?}"
            );
        }
        let nodes = [&trial, &plain].map(|trial| trial.scene.counts()[2]);
        assert!(10 * nodes[0] <= nodes[1], "{nodes:?} nodes");
        trial
            .assert_matches(&drawing, decibels(&render(&plain.svg, ZOOM), &render(&drawing, ZOOM)));
        // Programs that walk the shapes get the pattern spelled out.
        assert_eq!(trial.scene.layers, plain.scene.layers);
    });
}

#[test]
fn dots_that_only_nearly_repeat_stay_dots() {
    let dot = |index: i32| {
        let [x, y] = [index % 12, index / 12].map(|at| f64::from(20 * at + 18));
        let [x, y] =
            [x + 0.6 * f64::from(index * 7 % 5 - 2), y + 0.6 * f64::from(index * 3 % 7 - 3)];
        format!(r##"<circle cx="{x}" cy="{y}" r="5" fill="#c23"/>"##)
    };
    let drawing = drawing("", 1.0, 0.0, &String::from_iter((0..144).map(dot)));
    let trial = Trial::of_drawing(&drawing);
    assert!(pattern(&trial).is_none());
    trial.assert_matches(&drawing, 40.0);
}

#[test]
fn equal_dots_in_few_greys_are_no_pixel_art() {
    let motif = r##"<rect width="99" height="99" fill="#fff"/><circle cx="6" cy="6" r="3"/>"##;
    let drawing = drawing(
        motif,
        12.0,
        0.0,
        r#"<rect x="24" y="24" width="204" height="204" fill="url(#p)"/>"#,
    );
    Trial::of_drawing(&drawing).assert_matches(&drawing, 40.0);
}
