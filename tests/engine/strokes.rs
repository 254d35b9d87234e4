//! Ribbons come back as centre lines with a width.

use ivboc::kurbo::{BezPath, ParamCurve, ParamCurveNearest, PathSeg, Point};
use ivboc::{Cap, Join, Paint, Rgba};

use crate::outline::number;
use crate::pictures::{BLACK, WHITE, on_nothing, on_white};
use crate::trial::{Trial, check_each, color, difference};

/// A width or a radius, in px.
const TOLERANCE: f64 = 0.05;
/// An end or a corner of a centre line, in px.
const NODE_TOLERANCE: f64 = 0.2;
/// Against the drawing, magnified, in dB.
const FLOOR: f64 = 38.0;
/// More would follow the ripple of the pixel grid.
const MOST_HAIRLINE_NODES: usize = 6;

fn stroked(data: &str, width: f64, cap: &str, join: &str) -> String {
    on_white(&format!(
        r#"<path d="{data}" fill="none" stroke="black" stroke-width="{width}" stroke-linecap="{cap}" stroke-linejoin="{join}"/>"#
    ))
}

#[test]
fn a_polyline_keeps_its_nodes_width_cap_and_join() {
    let nodes = [(10.3, 50.2), (24.6, 14.4), (53.5, 38.7)];
    let pens = [
        ("round", "round", Cap::Round, Join::Round),
        ("butt", "miter", Cap::Butt, Join::Miter),
        ("butt", "round", Cap::Butt, Join::Round),
    ];
    check_each(pens, |(cap_name, join_name, cap, join)| {
        let drawing = stroked("M10.3 50.2 24.6 14.4 53.5 38.7", 6.0, cap_name, join_name);
        let trial = Trial::of_drawing(&drawing);
        let [_, line] = trial.shapes();
        let stroke = line.stroke.expect(&trial.svg);
        assert_eq!(
            (stroke.cap, stroke.join, line.fill(), line.nodes()),
            (cap, join, None, 2),
            "{}",
            trial.svg
        );
        assert!((stroke.width - 6.0).abs() <= TOLERANCE, "{}", trial.svg);
        for node in nodes.map(Point::from) {
            let mut ends = line
                .path()
                .segments()
                .flat_map(|side| [side.start(), side.end()])
                .collect::<Vec<_>>()
                .into_iter();
            assert!(
                ends.any(|end| end.distance(node) <= NODE_TOLERANCE),
                "no {node:?} in {}",
                trial.svg
            );
        }
        trial.assert_matches(&drawing, FLOOR);
    });
}

#[test]
fn lines_run_on_through_crossings_and_end_at_branches() {
    let cases = [
        ("M8 10 56 52M10 54 55 12", 2),
        ("M8 14H56M30 14 36 56", 2),
        ("M8 32H56M20 11 44 53M44 11 20 53", 3),
        ("M14 30 32 12 50 30M32 12V56", 3),
    ];
    check_each(cases, |(data, sides)| {
        let drawing = stroked(data, 5.0, "round", "round");
        let trial = Trial::of_drawing(&drawing);
        let [_, lines] = trial.shapes();
        assert_eq!((lines.stroke.is_some(), lines.nodes()), (true, sides), "{}", trial.svg);
        trial.assert_matches(&drawing, FLOOR);
    });
}

#[test]
fn a_branch_keeps_its_curve_up_to_the_line_that_it_joins_at_a_tangent() {
    let data = "M8.6 46V14A8 8 0 0 1 16.6 6H52A4 4 0 0 1 56 10V52A4 4 0 0 1 52 56H18.6\
                A10 10 0 0 1 8.6 46A10 10 0 0 1 18.6 36H56";
    let drawing = format!(r#"<path d="{data}" fill="none" stroke="black" stroke-width="6"/>"#);
    let trial = Trial::of_drawing(&on_nothing(&drawing));
    let [lines] = trial.shapes();
    let drawn = BezPath::from_svg(data).unwrap();
    for point in lines.path().segments().flat_map(|side| [0.25, 0.5, 0.75].map(|t| side.eval(t))) {
        let is_near = |side: PathSeg| side.nearest(point, 1e-6).distance_sq.sqrt() < NODE_TOLERANCE;
        assert!(drawn.segments().any(is_near), "{point:?} strays in {}", trial.svg);
    }
}

#[test]
fn a_hairline_stays_whole_and_as_dark() {
    check_each([0.3, 0.6, 0.9, 1.5], |width| {
        let trial = Trial::of_drawing(&stroked("M6 52C20 6 40 8 58 44", width, "round", "round"));
        let [_, _] = trial.shapes();
        assert_hairline(&trial, width, BLACK);
    });
}

#[test]
fn a_light_hairline_stays_whole_and_as_light() {
    check_each([(0.4, "#000"), (0.7, "#1e3a6e"), (0.6, "none")], |(width, ground)| {
        let trial = Trial::of_drawing(&on_nothing(&format!(
            r#"<rect width="64" height="64" fill="{ground}"/>
            <path d="M6 52C20 6 40 8 58 44" fill="none" stroke="white" stroke-width="{width}"/>"#
        )));
        assert_eq!(
            trial.scene.shapes().count(),
            1 + usize::from(ground != "none"),
            "{}",
            trial.svg
        );
        assert_hairline(&trial, width, WHITE);
    });
}

#[test]
fn a_hairline_around_a_fill_stays_whole() {
    check_each([(0.3, "#c1e339"), (0.5, "#fff"), (0.5, "none")], |(width, ground)| {
        let trial = Trial::of_drawing(&on_nothing(&format!(
            r##"<rect width="64" height="64" fill="{ground}"/>
            <ellipse cx="31.4" cy="32.3" rx="25" ry="18" fill="#00b53d" stroke="black" stroke-width="{width}"/>"##
        )));
        assert!(trial.scene.shapes().count() <= 3, "{}", trial.svg);
        assert_hairline(&trial, width, BLACK);
    });
}

/// The topmost shape is one unbroken line of few nodes, with this width and colour.
#[track_caller]
fn assert_hairline(trial: &Trial, width: f64, ink: [u8; 4]) {
    let line = trial.scene.shapes().last().unwrap();
    let stroke = line.stroke.expect(&trial.svg);
    assert_eq!(line.path().to_svg().matches('M').count(), 1, "{}", trial.svg);
    assert!(line.nodes() <= MOST_HAIRLINE_NODES, "{}", trial.svg);
    assert!((stroke.width - width).abs() <= 2.0 * TOLERANCE, "{}", trial.svg);
    assert!(difference(color(line), ink) <= 32, "{}", trial.svg);
}

#[test]
fn an_even_outline_is_a_fill_with_a_stroke() {
    let pen = r##"fill="#ff0" stroke="#000" stroke-width="3" stroke-linejoin="round""##;
    let shapes = [r#"circle cx="31.4" cy="32.3" r="21.5""#, r#"path d="M10 52 30 9 55 45Z""#];
    check_each(shapes, |shape| {
        let drawing = on_white(&format!("<{shape} {pen}/>"));
        let trial = Trial::of_drawing(&drawing);
        let [_, outlined] = trial.shapes();
        assert_eq!(
            (color(outlined), outlined.fill()),
            (BLACK, Some(Paint::Solid(Rgba([1.0, 1.0, 0.0, 1.0]))))
        );
        assert!(
            (number(&trial.elements()[1], "stroke-width") - 3.0).abs() <= TOLERANCE,
            "{}",
            trial.svg
        );
        trial.assert_matches(&drawing, FLOOR);
    });
}

#[test]
fn always_draws_the_lines_of_line_art_and_not_the_cells_between_them() {
    let cells = r#"<rect x="4" y="4" width="56" height="56"/>
        <path d="M7 7H56V20H8ZM7 24H57V38H8ZM8 41H56V57H7Z" fill="white"/>"#;
    let trial = Trial::with_option(&on_nothing(cells), "strokes", "always");
    let stroked = trial.scene.shapes().filter(|shape| shape.stroke.is_some());
    assert_eq!(Vec::from_iter(stroked.map(color)), [BLACK], "{}", trial.svg);
}

#[test]
fn the_option_forbids_strokes_or_forces_them_on_uneven_lines() {
    let even = stroked("M10 50 25 14 53 39", 4.0, "round", "round");
    let uneven = on_white(r#"<path d="M6 40Q30 12 58 30L56 35Q30 17 7 42Z"/>"#);
    for (drawing, mode, is_stroked) in
        [(&even, "never", false), (&uneven, "auto", false), (&uneven, "always", true)]
    {
        let trial = Trial::with_option(drawing, "strokes", mode);
        let [_, line] = trial.shapes();
        assert_eq!(line.stroke.is_some(), is_stroked, "{mode}: {}", trial.svg);
    }
}
