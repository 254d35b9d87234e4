//! Cut-out shapes, traps, and the least size.

use std::collections::HashMap;

use ivboc::kurbo::{BezPath, ParamCurve, Point, Shape as _};

use crate::pictures::{flat_art, photograph};
use crate::render::render;
use crate::trial::{Trial, check_each, color};

const DRAWING: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="96" height="72">
    <rect width="96" height="72" fill="#fff"/>
    <circle cx="36.3" cy="35.6" r="27" fill="#fc0"/>
    <path d="M46.2 22.4 83 13.1 100 45.9 55.5 55.2Z" fill="#128"/>
    <circle cx="24" cy="36" r="8" fill="#d22"/>
    <circle cx="72" cy="34" r="1.6" fill="#fff"/><circle cx="8" cy="8" r="2" fill="#000"/></svg>"##;

/// Points that lie on no border, about four for each px².
fn probes(trial: &Trial) -> impl Iterator<Item = Point> {
    let (width, height) = trial.picture.dimensions();
    let place = |step: u32| 0.5 * f64::from(step) + 0.2473;
    (0..2 * height).flat_map(move |y| (0..2 * width).map(move |x| Point::new(place(x), place(y))))
}

/// To 0.0001 px. kurbo's winding number can miss the crossing of a cubic.
fn flattened(path: &BezPath) -> BezPath {
    let mut flat = BezPath::new();
    ivboc::kurbo::flatten(path, 1e-4, |element| flat.push(element));
    flat
}

/// The indices of the paths over a point.
fn over(paths: &[BezPath], point: Point) -> Vec<usize> {
    (0..paths.len()).filter(|&index| paths[index].contains(point)).collect()
}

#[test]
fn cut_out_shapes_cover_each_point_once_and_share_their_curves() {
    check_each(0..4, |seed| {
        let picture = [render(DRAWING, 1), photograph(0)].get(seed).cloned();
        let picture = picture.unwrap_or_else(|| flat_art(seed as u64));
        let trial = Trial::with(&picture, &[("layout", "cutout"), ("background", "#fff")]);
        let paths = trial.paths();
        let flat = Vec::from_iter(paths.iter().map(flattened));
        assert_eq!(probes(&trial).filter(|&point| over(&flat, point).len() != 1).count(), 0);

        // Each curve, as it is written, comes once in each direction unless it is on the rim.
        let (mut balance, (width, height)) = (HashMap::new(), picture.dimensions());
        for curve in paths.iter().flat_map(BezPath::segments) {
            let units = |t| <(f64, f64)>::from(curve.eval(t));
            let mut key = [0.0, 0.25, 0.5, 0.75, 1.0]
                .map(units)
                .map(|(x, y)| [x, y].map(|v| (v * 1e3 + 0.317) as u32));
            let on_rim = [(0, 0), (0, width), (1, 0), (1, height)]
                .iter()
                .any(|&(axis, side)| key.iter().all(|point| point[axis] == 1000 * side));
            let is_forwards = key[0] < key[4];
            if !is_forwards {
                key.reverse();
            }
            *balance.entry(key).or_insert(0) += if on_rim || key[0] == key[4] {
                0
            } else if is_forwards {
                1
            } else {
                -1
            };
        }
        balance.retain(|_, count| *count != 0);
        assert!(balance.is_empty(), "{balance:?}");
    });
}

#[test]
fn cutting_out_keeps_the_edges_in_place_and_adds_few_nodes() {
    let [stacked, cut] =
        ["stacked", "cutout"].map(|layout| Trial::with_option(DRAWING, "layout", layout));
    let shown = |trial: &Trial| {
        let (paths, colors) = (trial.paths(), Vec::from_iter(trial.scene.shapes().map(color)));
        Vec::from_iter(
            probes(trial).map(|point| over(&paths, point).last().map(|&top| colors[top])),
        )
    };
    let moved = shown(&stacked).iter().zip(shown(&cut)).filter(|(a, b)| **a != *b).count();
    // The borders are 450 px long, so this is 0.02 px on average.
    assert!(moved <= 36, "{moved} probes changed their colour");
    let nodes = |trial: &Trial| trial.scene.shapes().map(ivboc::Shape::nodes).sum::<usize>();
    assert!(
        nodes(&cut) <= 2 * nodes(&stacked) + 6,
        "{} nodes from {}",
        nodes(&cut),
        nodes(&stacked)
    );
}

#[test]
fn a_trap_spreads_the_lighter_colour_by_its_width_and_does_not_show() {
    // At this width of the page, that is 2 px.
    let trial = Trial::with(&render(DRAWING, 1), &[("trap", "0.5mm"), ("width", "24mm")]);
    let (paths, colors) = (trial.paths(), Vec::from_iter(trial.scene.shapes().map(color)));
    let at = |x: f64| {
        Vec::from_iter(over(&paths, Point::new(x, 36.0)).into_iter().map(|index| colors[index]))
    };
    let (white, yellow, red) = ([255; 4], [255, 204, 0, 255], [221, 34, 34, 255]);
    // The yellow disc starts at 9.3, and the red one at 16.
    assert_eq!([at(9.1), at(11.1), at(11.5)], [vec![white], vec![white, yellow], vec![yellow]]);
    assert_eq!([at(15.8), at(17.8), at(18.2)], [vec![yellow], vec![yellow, red], vec![red]]);
    Trial::with_option(DRAWING, "trap", "2").assert_matches(DRAWING, 41.0);
}

#[test]
fn what_is_under_the_least_size_goes_and_leaves_no_gap() {
    check_each(["stacked", "cutout"], |layout| {
        let trace =
            |side| Trial::with(&render(DRAWING, 1), &[("layout", layout), ("min-size", side)]);
        let [kept, dropped] = ["2.5", "4.5"].map(|side| render(&trace(side).svg, 1));
        assert_eq!([kept[(72, 34)][0], kept[(8, 8)][0]], [255, 0]);
        assert_eq!([dropped[(72, 34)].0, dropped[(8, 8)].0], [[0x11, 0x22, 0x88, 255], [255; 4]]);
        assert_eq!(dropped[(24, 36)], kept[(24, 36)]);
    });
}

#[test]
fn no_cut_out_piece_of_a_photograph_is_under_the_least_size() {
    let trial =
        Trial::with(&photograph(0), &[("layout", "cutout"), ("min-size", "9"), ("detail", "8")]);
    let paths = trial.paths();
    assert!(paths.len() > 3);
    for contour in paths.iter().flat_map(BezPath::subpaths).filter(|contour| contour.area() > 0.0) {
        assert!(contour.bounding_box().size().max_side() > 8.5, "{contour:?}");
    }
}
