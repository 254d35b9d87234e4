//! Flat colours come back exactly, and gradients as gradients.

use ivboc::Paint;

use crate::pictures::{BLUE, RED, WHITE, on_white};
use crate::render::render;
use crate::trial::{Trial, check_each, color, difference};

/// A channel inside a gradient, of 255.
const GRADIENT_TOLERANCE: u8 = 3;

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
