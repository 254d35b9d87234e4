//! A few colours, a palette, the backdrop, and layers by colour.

use std::collections::BTreeSet;

use image::RgbaImage;

use crate::pictures::photograph;
use crate::render::render;
use crate::trial::{Trial, ZOOM, check_each, color, decibels};

/// A ring, a square across it and a dot, in these colours on this backdrop.
fn drawing([backdrop, ring, square, dot]: [&str; 4]) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="96" height="72">
        <rect width="96" height="72" fill="{backdrop}"/>
        <circle cx="36.3" cy="35.6" r="22" fill="none" stroke="{ring}" stroke-width="13"/>
        <path d="M52.2 22.4 83 15.1 90.3 45.9 59.5 53.2Z" fill="{square}"/>
        <circle cx="72" cy="34" r="6.2" fill="{dot}"/></svg>"#
    )
}

const COLORS: [&str; 4] = ["#fff", "#1a3c8c", "#d92b2b", "#e04a32"];
/// At 4x, in dB. Edges that had snapped to the pixels would give about 25.
const SUB_PIXEL: f64 = 40.0;

fn colors_of(trial: &Trial) -> BTreeSet<[u8; 4]> {
    trial.scene.shapes().map(color).collect()
}

#[test]
fn few_colours_are_the_pictures_own_and_the_nearest_two_merge() {
    let trial = Trial::with_option(&drawing(COLORS), "colors", "3");
    assert_eq!(
        colors_of(&trial),
        [[255; 4], [0x1a, 0x3c, 0x8c, 255], [0xd9, 0x2b, 0x2b, 255]].into()
    );
    trial.assert_matches(&drawing(["#fff", "#1a3c8c", "#d92b2b", "#d92b2b"]), SUB_PIXEL);
}

#[test]
fn a_palette_recolours_whole_shapes_and_leaves_no_fringe() {
    // The grey and the purple are nearest to most edge pixels.
    let trial = Trial::with_option(&drawing(COLORS), "palette", "#ffe,#009,#f00,#9ab,#735,#e99");
    assert_eq!(
        colors_of(&trial),
        [[255, 255, 238, 255], [0, 0, 153, 255], [255, 0, 0, 255]].into()
    );
    trial.assert_matches(&drawing(["#ffe", "#009", "#f00", "#f00"]), SUB_PIXEL);
}

#[test]
fn a_photograph_keeps_to_the_limit_and_gains_from_each_step() {
    let picture = photograph(0);
    let fidelities = [1, 2, 4, 16].map(|most: usize| {
        let trial = Trial::with(&picture, &[("colors", &most.to_string())]);
        assert!((most.min(8)..=most).contains(&colors_of(&trial).len()), "{most} colours");
        trial.fidelity()
    });
    assert!(fidelities.is_sorted(), "{fidelities:?}");
}

#[test]
fn a_limit_chooses_among_the_palette() {
    let trial = Trial::with(
        &render(drawing(COLORS), 1),
        &[("colors", "2"), ("palette", "#fff,#009,#f00,#735")],
    );
    assert_eq!(colors_of(&trial).len(), 2);
    assert!(colors_of(&trial).contains(&[255; 4]));
}

#[test]
fn a_removed_backdrop_leaves_real_holes_and_no_halo() {
    check_each(["#fff", "#0c5", "#000"], |backdrop| {
        let [_, ring, square, _] = COLORS;
        let trial = Trial::with_option(
            &drawing([backdrop, ring, square, backdrop]),
            "background",
            "remove",
        );
        let [_, _] = trial.shapes();
        let drawn = render(&trial.svg, ZOOM);
        assert_eq!(
            [(2, 2), (36, 35), (72, 34)].map(|(x, y)| drawn[(ZOOM * x, ZOOM * y)][3]),
            [0; 3]
        );
        // On another backdrop, a halo of the old one would show.
        let moved =
            trial.svg.replacen("<g", r##"<rect width="96" height="72" fill="#f0f"/><g"##, 1);
        let fidelity =
            decibels(&render(moved, ZOOM), &render(drawing(["#f0f", ring, square, "#f0f"]), ZOOM));
        assert!(fidelity > SUB_PIXEL, "{fidelity} dB");
    });
}

#[test]
fn a_colour_takes_the_place_of_a_backdrop_and_of_transparency() {
    check_each(["#fff", "none"], |backdrop| {
        let [_, ring, square, dot] = COLORS;
        let trial =
            Trial::with_option(&drawing([backdrop, ring, square, dot]), "background", "#fd0");
        trial.assert_matches(&drawing(["#fd0", ring, square, dot]), SUB_PIXEL);
    });
}

#[test]
fn a_transparent_picture_has_no_backdrop_to_remove() {
    let drawing = drawing(["none", "#fff", "#d92b2b", "#fff"]);
    assert_eq!(
        Trial::with_option(&drawing, "background", "remove").svg,
        Trial::of_drawing(&drawing).svg
    );
}

#[test]
fn layers_by_colour_have_names_and_change_no_pixel() {
    let picture: RgbaImage = render(drawing(["#fff", "#1a3c8c", "#d92b2b", "#fff"]), 1);
    let names =
        |trial: &Trial| Vec::from_iter(trial.scene.layers.iter().map(|layer| layer.name.clone()));
    for layout in ["stacked", "cutout"] {
        let [by_size, by_color, loose] = ["layer", "color", "none"]
            .map(|group| Trial::with(&picture, &[("group", group), ("layout", layout)]));
        let expected: &[&str] = match layout {
            "stacked" => &["White #ffffff", "Blue #1a3c8c", "Red #d92b2b", "White #ffffff (2)"],
            _ => &["White #ffffff", "Red #d92b2b", "Blue #1a3c8c"],
        };
        assert_eq!(names(&by_color), expected);
        assert!(!loose.svg.contains("<g"));
        for other in [&by_color, &loose].into_iter().filter(|_| layout == "stacked") {
            assert_eq!(render(&other.svg, 1), render(&by_size.svg, 1));
        }
    }
}
