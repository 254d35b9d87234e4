//! Outlines lie where the artist put them, and are made of what the artist used.

use std::iter::repeat;

use ivboc::kurbo::{BezPath, ParamCurve, PathSeg, Point, Rect, Shape};

use crate::outline::{equivalent_disc, polygons};
use crate::pictures::{on_nothing, on_white};
use crate::trial::{Trial, check_each};

/// A disc's centre and radius, in px.
const DISC_TOLERANCE: f64 = 0.05;
/// Any one point of an outline, in px.
const POINT_TOLERANCE: f64 = 0.15;
/// The turn at a smooth joint, in degrees. Far less than the eye can see.
const KINK_TOLERANCE: f64 = 0.1;
/// The turn at a smooth joint in the document, in degrees: a tenth of a px on a 3 px handle.
const ROUNDED_KINK_TOLERANCE: f64 = 2.0;
/// An artist draws a circle with four nodes.
const MOST_DISC_NODES: usize = 5;
/// A lone shape against its drawing, magnified, in dB.
const SHAPE_FLOOR: f64 = 40.0;

const ROUNDED_SHAPES: [&str; 4] = [
    r#"<circle cx="30" cy="32" r="20"/>"#,
    r#"<circle cx="31.3" cy="32.6" r="22.4"/>"#,
    r#"<ellipse cx="32" cy="32" rx="26" ry="14" transform="rotate(25 32 32)"/>"#,
    r#"<rect x="6.5" y="10.25" width="51" height="42" rx="11"/>"#,
];

#[test]
fn a_disc_keeps_its_centre_and_radius() {
    check_each([(32.0, 32.0, 20.0), (30.37, 33.81, 17.43), (20.6, 41.2, 5.3)], |(x, y, r)| {
        let disc = format!(r##"<circle cx="{x}" cy="{y}" r="{r}" fill="#e63c28"/>"##);
        let trial = Trial::of_drawing(&on_white(&disc));
        let [_, disc] = trial.shapes();
        let path = &trial.paths()[1];
        let (centre, radius) = equivalent_disc(path);
        assert!(centre.distance((x, y).into()) <= DISC_TOLERANCE, "centre {centre:?}");
        assert!((radius - r).abs() <= DISC_TOLERANCE, "radius {radius}");
        for point in polygons(path).concat() {
            let stray = point.distance((x, y).into()) - r;
            assert!(stray.abs() <= POINT_TOLERANCE, "{point:?} is {stray:.3} px off");
        }
        assert!(disc.nodes() <= MOST_DISC_NODES, "{} nodes", disc.nodes());
    });
}

#[test]
fn a_rectangle_is_four_level_or_upright_lines() {
    let rectangles = [
        Rect::new(10.0, 14.0, 50.0, 44.0),
        Rect::new(10.25, 14.5, 50.75, 44.375),
        Rect::new(29.5, 6.25, 33.75, 57.5),
        Rect::new(20.0, 20.0, 23.0, 23.0),
    ];
    check_each(rectangles, |rect| {
        let body = format!(r##"<path d="{}" fill="#1e50c8"/>"##, rect.to_path(0.0).to_svg());
        let trial = Trial::of_drawing(&on_white(&body));
        let [_, shape] = trial.shapes();
        let Rect { x0, y0, x1, y1 } = rect;
        assert_polygon(&shape.path(), &[(x0, y0), (x1, y0), (x1, y1), (x0, y1)]);
        for side in shape.path().segments() {
            let run = side.end() - side.start();
            assert!(run.x == 0.0 || run.y == 0.0, "{side:?} is askew");
        }
        assert!(!node_types(&trial, 1).contains('s'), "{}", trial.svg);
    });
}

#[test]
fn a_triangle_is_three_lines() {
    let trial = Trial::of_drawing(&on_white(r#"<path d="M8.3 52.1 30.6 7.4 57.2 44.8Z"/>"#));
    let [_, shape] = trial.shapes();
    assert_polygon(&shape.path(), &[(8.3, 52.1), (30.6, 7.4), (57.2, 44.8)]);
}

#[test]
fn the_joints_of_a_rounded_shape_are_smooth() {
    check_each(ROUNDED_SHAPES, |body| {
        let trial = Trial::with_option(&on_nothing(body), "primitives", "never");
        let [shape] = trial.shapes();
        let (exact, rounded) = (turns(&shape.path()), turns(&trial.paths()[0]));
        assert!(exact.iter().all(|&turn| turn <= KINK_TOLERANCE), "{exact:.2?}");
        assert!(rounded.iter().all(|&turn| turn <= ROUNDED_KINK_TOLERANCE), "{rounded:.2?}");
        assert_eq!(node_types(&trial, 0), "s".repeat(shape.nodes() + 1));
    });
}

#[test]
fn a_tight_bend_is_smooth_where_it_meets_a_straighter_side() {
    let shapes = [
        "M34 10V39C34 44 31 45 25 44A4 4 0 0 0 25 53C38 55 43 49 43 39V10A4.5 4.5 0 0 0 34 10Z",
        "M8 30C14 22 24 15 33 9Q36 7 38 11C44 22 50 36 52 50Q52.6 54 48 53C34 48 22 43 9 35Q6 33 8 30Z",
        "M10.4 8.3H52.1A2 2 0 0 1 53.9 11.2L34 53.5A2 2 0 0 1 30.4 53.6L8.6 11.2A2 2 0 0 1 10.4 8.3Z",
    ];
    check_each(
        shapes.into_iter().flat_map(|data| [(data, "#000"), (data, "#7b5")]),
        |(data, fill)| {
            let drawing = on_white(&format!(r#"<path d="{data}" fill="{fill}"/>"#));
            let trial = Trial::with_option(&drawing, "strokes", "never");
            let [_, shape] = trial.shapes();
            let turns = turns(&shape.path());
            assert!(
                turns.iter().all(|&turn| turn <= KINK_TOLERANCE),
                "{turns:.1?} in {}",
                trial.svg
            );
            trial.assert_matches(&drawing, SHAPE_FLOOR);
        },
    );
}

#[test]
fn a_blunt_corner_between_lines_stays_a_corner() {
    let corners = [(6.3, 30.2), (31.6, 22.4), (57.5, 30.7), (50.2, 56.1), (12.4, 55.3)];
    let points = corners.map(|(x, y)| format!("{x} {y}")).join(" ");
    let trial = Trial::of_drawing(&on_white(&format!(r#"<polygon points="{points}"/>"#)));
    let [_, shape] = trial.shapes();
    assert_polygon(&shape.path(), &corners);
}

#[test]
fn a_rounded_shape_matches_its_drawing_when_magnified() {
    check_each(ROUNDED_SHAPES, |body| {
        let drawing = on_white(body);
        Trial::of_drawing(&drawing).assert_matches(&drawing, SHAPE_FLOOR);
    });
}

#[test]
fn a_drop_has_one_cusp_and_it_is_at_the_tip() {
    let drop = r#"<path d="M32 6C40 20 50 28 50 40A18 18 0 0 1 14 40C14 28 24 20 32 6Z"/>"#;
    let trial = Trial::of_drawing(&on_nothing(drop));
    let [shape] = trial.shapes();
    let (path, types) = (shape.path(), node_types(&trial, 0));
    let nodes = path.segments().map(|side| side.start()).zip(types.chars().chain(repeat('c')));
    let cusps: Vec<_> = nodes.filter(|&(_, kind)| kind == 'c').map(|(node, _)| node).collect();
    assert_eq!(cusps.len(), 1, "{}", trial.svg);
    assert!(cusps[0].distance(Point::new(32.0, 6.0)) <= 2.0 * POINT_TOLERANCE, "{cusps:?}");
}

#[track_caller]
fn assert_polygon(path: &BezPath, corners: &[(f64, f64)]) {
    let data = path.to_svg();
    assert_eq!(path.segments().count(), corners.len(), "{data}");
    assert!(path.segments().all(|side| matches!(side, PathSeg::Line(_))), "{data}");
    for &corner in corners {
        let is_there = |side: PathSeg| side.start().distance(corner.into()) <= POINT_TOLERANCE;
        assert!(path.segments().any(is_there), "no node at {corner:?} in {data}");
    }
}

/// The angle at each joint of a lone contour, in degrees.
fn turns(path: &BezPath) -> Vec<f64> {
    // Relative coordinates add up to a closing line of next to no length.
    let sides = path.segments().filter(|side| side.start().distance(side.end()) > 1e-9);
    let tangents = Vec::from_iter(sides.map(|side| match side {
        PathSeg::Cubic(cubic) => (cubic.p1 - cubic.p0, cubic.p3 - cubic.p2),
        line => (line.end() - line.start(), line.end() - line.start()),
    }));
    let joints = tangents.iter().zip(tangents.iter().cycle().skip(1));
    joints.map(|((_, a), (b, _))| a.cross(*b).atan2(a.dot(*b)).abs().to_degrees()).collect()
}

/// A path's `sodipodi:nodetypes`; empty if it has none. The parser drops the prefix.
fn node_types(trial: &Trial, index: usize) -> String {
    trial.elements()[index].attributes.get("nodetypes").cloned().unwrap_or_default()
}

#[test]
fn the_opposite_sides_of_a_parallelogram_are_parallel() {
    let trial =
        Trial::of_drawing(&on_white(r#"<path d="M6.2 14.3 40.9 5.6 57.4 46.1 22.7 54.8Z"/>"#));
    let [_, shape] = trial.shapes();
    let sides = Vec::from_iter(shape.path().segments().map(|side| side.end() - side.start()));
    assert_eq!(sides.len(), 4, "{}", trial.svg);
    assert!(sides[0].cross(sides[2]).abs() + sides[1].cross(sides[3]).abs() < 1e-9, "{sides:?}");
}

#[test]
fn nested_discs_share_one_centre() {
    let trial = Trial::of_drawing(&on_white(
        r##"<circle cx="31.37" cy="32.81" r="26"/><circle cx="31.37" cy="32.81" r="9.3" fill="#e63c28"/>"##,
    ));
    let [_, outer, inner] = trial.shapes().map(|shape| shape.path().bounding_box().center());
    assert!(outer.distance(inner) < 1e-9, "{outer:?} and {inner:?}");
}

#[test]
fn a_symmetric_shape_has_symmetric_nodes() {
    let heart = r#"<path d="M31.7 20C26 4 4 10 7.7 28 10 38 22 46 31.7 57 41.4 46 53.4 38 55.7 28 59.4 10 37.4 4 31.7 20Z" transform="rotate(ANGLE 32 32)"/>"#;
    check_each([("0", (-1.0, 1.0)), ("90", (1.0, -1.0))], |(angle, (x, y))| {
        let drawing = on_white(&heart.replace("ANGLE", angle));
        let trial = Trial::of_drawing(&drawing);
        let [_, shape] = trial.shapes();
        let (path, centre) = (shape.path(), shape.path().bounding_box().center());
        for node in path.segments().map(|side| side.start() - centre) {
            let image = centre + (node.x * x, node.y * y);
            assert!(
                path.segments().any(|side| side.start().distance(image) < 1e-6),
                "{}",
                trial.svg
            );
        }
        trial.assert_matches(&drawing, SHAPE_FLOOR);
    });
}

#[test]
fn a_round_end_in_a_corner_of_the_canvas_leaves_no_speck() {
    let drawing =
        on_white(r#"<path d="M2.2 59.6H10V20H40V59.6H50V64H2.2A2.2 2.2 0 0 1 2.2 59.6Z"/>"#);
    let trial = Trial::of_drawing(&drawing);
    let [_, _] = trial.shapes();
    trial.assert_matches(&drawing, SHAPE_FLOOR);
}
