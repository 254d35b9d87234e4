//! Scenes at the limits of a back end's tiles, lists and windows.

use std::f64::consts::TAU;

use kurbo::{CubicBez, Point, Rect};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::cases::{Sides, noise, paint, star};
use crate::bitmap::Bitmap;
use crate::scene::{Cap, Contour, Join, Paint, Rgba, Segment, Shape, Stroke};

/// The name, the target and the shapes of each.
pub fn extremes() -> Vec<(String, Bitmap, Vec<Shape>)> {
    let rng = &mut StdRng::seed_from_u64(0);
    let mut scenes = vec![
        ("no shapes".into(), [20, 9], Vec::new()),
        ("one speck among empty tiles".into(), [301, 97], stars(rng, [301, 97], 1, 1.5)),
        ("150 veils over one tile".into(), [21, 11], veils(rng, 150)),
        ("300 specks in a few tiles".into(), [21, 11], stars(rng, [21, 11], 300, 2.0)),
        ("800 sides in one tile".into(), [16, 8], vec![comb(rng, 400)]),
        ("shapes off the canvas".into(), [40, 30], outsiders(rng)),
        ("shapes far larger than the canvas".into(), [40, 30], giants(rng)),
        ("tangles".into(), [70, 45], (0..6).map(|_| tangle(rng, None)).collect()),
        ("strokes".into(), [70, 45], strokes(rng)),
    ];
    for size in [[1, 1], [1, 37], [523, 1], [15, 7], [16, 8], [17, 9], [33, 131]] {
        scenes.push((format!("{size:?} px"), size, stars(rng, size, 9, 12.0)));
    }
    let with_target = |(name, [width, height], shapes): (_, [usize; 2], _)| {
        (name, noise(rng, width, height), shapes)
    };
    scenes.into_iter().map(with_target).collect()
}

fn place(rng: &mut StdRng, size: [usize; 2]) -> Point {
    let [x, y] = size.map(|side| rng.random_range(0.0..side as f64));
    Point::new(x, y)
}

fn blob(rng: &mut StdRng, centre: Point, radius: f64) -> Shape {
    Shape::filled(vec![star(rng, Sides::Curved, centre, radius, TAU)], paint(rng))
}

fn stars(rng: &mut StdRng, size: [usize; 2], count: usize, radius: f64) -> Vec<Shape> {
    let centres = Vec::from_iter((0..count).map(|_| place(rng, size)));
    centres.into_iter().map(|centre| blob(rng, centre, radius)).collect()
}

/// So faint that the lowest still shows.
fn veils(rng: &mut StdRng, count: usize) -> Vec<Shape> {
    let faint = |shape| Shape { paint: Paint::Solid(Rgba([0.9, 0.4, 0.1, 0.03])), ..shape };
    stars(rng, [21, 11], count, 14.0).into_iter().map(faint).collect()
}

fn comb(rng: &mut StdRng, teeth: u32) -> Shape {
    let tip = |i: u32| (0.3 + 7.7 * f64::from(i) / f64::from(teeth), [6.4, 0.6][i as usize % 2]);
    let corners = (0..2 * teeth).map(tip).chain([(15.8, 7.7), (0.2, 7.6)]);
    let sides = corners.map(|corner| Segment::line(corner.into())).collect();
    Shape::filled(vec![Contour::new(sides)], paint(rng))
}

/// On each side of a canvas of 40 by 30 px, near and far, and one with no contour at all.
fn outsiders(rng: &mut StdRng) -> Vec<Shape> {
    let places = |side: f64| [-9e4, -13.0, -3.0, side / 2.0, side + 3.0, side + 13.0, 9e4];
    let centres = places(40.0).into_iter().flat_map(|x| places(30.0).map(|y| Point::new(x, y)));
    let nothing = Shape::filled(Vec::new(), paint(rng));
    centres.map(|centre| blob(rng, centre, 9.0)).chain([nothing]).collect()
}

fn giants(rng: &mut StdRng) -> Vec<Shape> {
    let wedge = [(-7e4, 11.2), (6e4, -3e3), (5e4, 16.9)].map(|corner| Segment::line(corner.into()));
    let arch = CubicBez::new((-900.0, 620.5), (-400.0, -186.0), (440.0, -186.0), (940.0, 620.5));
    [
        Contour::rectangle(Rect::new(-1e5, -1e5, 1e5, 1e5)),
        Contour::new(vec![Segment::curve(arch), Segment::line(arch.p3)]),
        Contour::new(wedge.into()),
    ]
    .map(|contour| Shape::filled(vec![contour], paint(rng)))
    .into()
}

/// A contour that crosses itself, so that it winds twice and backwards in places.
fn tangle(rng: &mut StdRng, stroke: Option<Stroke>) -> Shape {
    let points: [Point; 9] = std::array::from_fn(|_| place(rng, [70, 45]));
    let sides = [0, 3, 6].map(|first| {
        let [p0, p1, p2, p3] = [0, 1, 2, 3].map(|index| points[(first + index) % points.len()]);
        Segment::curve(CubicBez { p0, p1, p2, p3 })
    });
    let contour = Contour { is_open: stroke.is_some(), ..Contour::new(sides.into()) };
    Shape { contours: vec![contour], paint: paint(rng), stroke }
}

fn strokes(rng: &mut StdRng) -> Vec<Shape> {
    [(6.5, Cap::Round, Join::Round), (3.0, Cap::Butt, Join::Miter), (0.4, Cap::Butt, Join::Round)]
        .map(|(width, cap, join)| tangle(rng, Some(Stroke { width, cap, join, fill: None })))
        .into()
}
