//! Seeded stacks of shapes, with a target to compare them with.

use std::f64::consts::TAU;
use std::fmt;

use kurbo::{CubicBez, Point, Rect, Vec2};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::oracle::Oracle;
use crate::bitmap::{Bitmap, Window};
use crate::raster::Request;
use crate::scene::{Contour, Paint, Rgba, Segment, Shape};

/// Pixels. Both are primes, so that no vector, word or band of a back end divides them.
const WIDTH: i32 = 83;
const HEIGHT: i32 = 53;
/// Enough for several to overlap in most pixels.
const SHAPES: usize = 8;

/// What the outlines of a case are made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sides {
    /// Lines between the corners of pixels. The loss has a kink where one lies along the grid.
    OnGrid,
    Straight,
    /// Cubics, and some lines among them.
    Curved,
}

pub struct Case {
    pub sides: Sides,
    seed: u64,
    /// Outlines do not cross themselves. Many have a hole or leave the canvas.
    pub shapes: Vec<Shape>,
    /// Noise, so that a pixel that is mistaken for another shows.
    pub target: Bitmap,
    lowest_errors: Vec<f32>,
    /// A part of the canvas that touches none of its borders.
    part: Window,
}

/// `count` cases for each of `sides`.
pub fn cases(sides: &[Sides], count: u64) -> impl Iterator<Item = Case> {
    sides.iter().flat_map(move |&sides| (0..count).map(move |seed| Case::new(sides, seed)))
}

impl Case {
    fn new(sides: Sides, seed: u64) -> Self {
        let rng = &mut StdRng::seed_from_u64(seed);
        let target = noise(rng, WIDTH as usize, HEIGHT as usize);
        let lowest_errors = (0..WIDTH * HEIGHT).map(|_| rng.random_range(0.0..1.0)).collect();
        let (x0, y0) = (rng.random_range(1..WIDTH / 3), rng.random_range(1..HEIGHT / 3));
        let (x1, y1) = (rng.random_range(WIDTH / 2..WIDTH), rng.random_range(HEIGHT / 2..HEIGHT));

        let mut shapes = Vec::new();
        if seed.is_multiple_of(2) {
            let margin = if sides == Sides::OnGrid { 0.0 } else { 1.5 };
            let canvas = target.window().rect().inflate(margin, margin);
            shapes.push(Shape::filled(vec![Contour::rectangle(canvas)], paint(rng)));
        }
        shapes.extend((0..SHAPES).map(|_| Shape::filled(contours(rng, sides), paint(rng))));
        Self { sides, seed, shapes, target, lowest_errors, part: Window { x0, y0, x1, y1 } }
    }

    pub fn oracle(&self) -> Oracle<'_> {
        Oracle { target: &self.target }
    }

    /// The canvas and a part of it, each with and without the overlap loss, and a name for each.
    pub fn requests(&self) -> [(&'static str, Request<'_>); 4] {
        let (whole, part) = (Request::over(self.target.window()), Request::over(self.part));
        let lowest_errors = Some(&self.lowest_errors[..]);
        [
            ("canvas", whole),
            ("part", part),
            ("canvas with overlap", Request { lowest_errors, ..whole }),
            ("part with overlap", Request { lowest_errors, ..part }),
        ]
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?} seed {}", self.sides, self.seed)
    }
}

/// An outer contour of any size from a speck to half the canvas, and perhaps a hole in it.
fn contours(rng: &mut StdRng, sides: Sides) -> Vec<Contour> {
    let centre = place(rng);
    if sides == Sides::OnGrid && rng.random_bool(0.5) {
        let outer = Rect::from_points(centre, place(rng)).inflate(3.0, 3.0).round();
        let Rect { x0, y0, x1, y1 } = outer.inflate(-2.0, -2.0);
        // With its left and right swapped, a rectangle runs the other way.
        return [outer, Rect::new(x1, y0, x0, y1)].map(Contour::rectangle).to_vec();
    }
    // Rounding could turn a speck inside out.
    let speck = sides != Sides::OnGrid && rng.random_bool(0.15);
    let radius = if speck { rng.random_range(0.3..2.0) } else { rng.random_range(14.0..40.0) };
    let mut contours = vec![star(rng, sides, centre, radius, TAU)];
    if rng.random_bool(0.5) {
        contours.push(star(rng, sides, centre, 0.3 * radius, -TAU));
    }
    contours
}

/// A contour that circles `centre` by the angle `turn`, at 0.4 to 1 times `radius` from it.
pub fn star(rng: &mut StdRng, sides: Sides, centre: Point, radius: f64, turn: f64) -> Contour {
    let count: u8 = rng.random_range(4..7);
    let (phase, step) = (rng.random_range(0.0..TAU), turn / f64::from(3 * count));
    // Control points at rising angles keep the curve from crossing itself.
    let points: Vec<Point> = (0..3 * count)
        .map(|i| Vec2::from_angle(phase + step * f64::from(i)))
        .map(|direction| centre + direction * radius * rng.random_range(0.6..1.0))
        .collect();
    let segment = |i: usize| match sides {
        Sides::OnGrid => Segment::line(points[i].round()),
        Sides::Curved if rng.random_bool(0.8) => {
            let [p0, p1, p2, p3] = [0, 1, 2, 3].map(|k| points[(i + k) % points.len()]);
            Segment::curve(CubicBez::new(p0, p1, p2, p3))
        }
        _ => Segment::line(points[i]),
    };
    Contour::new((0..points.len()).step_by(3).map(segment).collect())
}

/// A point on the canvas, or a little outside.
fn place(rng: &mut StdRng) -> Point {
    let [x, y] = [WIDTH, HEIGHT].map(|side| f64::from(side) * rng.random_range(-0.1..1.1));
    Point::new(x, y)
}

/// Solid or linear, and opaque or translucent. Channels are 8-bit levels, which SVG can state.
pub fn paint(rng: &mut StdRng) -> Paint {
    let least_alpha = if rng.random_bool(0.5) { u8::MAX } else { 0 };
    let colors = [(); 2].map(|()| {
        let levels = [0, 0, 0, least_alpha].map(|least| rng.random_range(least..=u8::MAX));
        Rgba(levels.map(|level| f32::from(level) / 255.0))
    });
    if rng.random_bool(0.5) {
        return Paint::Solid(colors[0]);
    }
    let start = place(rng);
    let end = start + Vec2::from_angle(rng.random_range(0.0..TAU)) * rng.random_range(20.0..60.0);
    if rng.random_bool(0.5) {
        return Paint::Linear { start, end, stops: crate::Stops::between(colors[0], colors[1]) };
    }
    let stops = [(0.1, colors[0]), (0.6, colors[1]), (1.0, colors[0])]
        .map(|(offset, color)| crate::Stop { offset, color });
    let radii = Vec2::new(1.0, rng.random_range(0.5..1.0)) * start.distance(end);
    Paint::Radial {
        centre: start,
        radii,
        angle: (end - start).atan2(),
        stops: crate::Stops::new(&stops),
    }
}

pub fn noise(rng: &mut StdRng, width: usize, height: usize) -> Bitmap {
    Bitmap::new(width, height, (0..width * height).map(|_| pixel(rng)).collect())
}

fn pixel(rng: &mut StdRng) -> [u8; 4] {
    let alpha = rng.random();
    let [r, g, b] = [(); 3].map(|()| rng.random_range(0..=alpha));
    [r, g, b, alpha]
}
