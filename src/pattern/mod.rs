//! Finds stripes, checks and dots that repeat inside a shape.
//!
//! Where a pattern shows, the picture is painted flat in a colour that it does not have. Tracing that
//! picture gives the pattern's shape, whole and in its place, as it would any other.

mod blobs;
mod extent;
mod lattice;

use kurbo::{Point, Rect, Shape as _};

use crate::bitmap::{Bitmap, pixel_of};
use crate::job::Job;
use crate::raster::{Backend, Cpu, Stroking};
use crate::scene::{Cell, Color, Pattern, Rgba, Shape};

/// How many guesses are followed up, and how many patterns a drawing may have.
const MOST_TRIES: usize = 8;
const MOST_PATTERNS: usize = 4;
/// A third of the sides run in the commonest few of this many directions.
const DIRECTIONS: usize = 90;
const FEW: usize = 6;
/// In px: what is traced around a cell.
const MARGIN: f64 = 4.0;
/// A tile is drawn this many times enlarged, so that it can be read off between pixels.
const FINE: usize = 4;
/// A marker lies at least this squared distance from every other colour.
const APART: f32 = 0.1;

pub(crate) struct Found {
    pub patterns: Vec<Pattern>,
    /// With each pattern's marker in its place.
    pub picture: Bitmap,
    /// The squared error of the patterns against the picture that was given.
    pub error: f64,
}

/// Whether many sides run in a few directions, as those of anything that repeats do.
pub(crate) fn may_repeat(shapes: &[Shape]) -> bool {
    let mut counts = [0; DIRECTIONS];
    for side in shapes.iter().flat_map(Shape::cubics) {
        let turns = (side.p3 - side.p0).angle() / std::f64::consts::PI + 1.0;
        counts[(turns * DIRECTIONS as f64).round() as usize % DIRECTIONS] += 1;
    }
    counts.sort_unstable();
    3 * counts[DIRECTIONS - FEW..].iter().sum::<usize>() > counts.iter().sum()
}

/// The patterns in the picture of `job`, which `shapes` spell out. `trace` draws a small picture.
pub(crate) fn find(
    job: &Job,
    shapes: &[Shape],
    trace: impl Fn(&Bitmap) -> Vec<Shape>,
) -> Option<Found> {
    let mut paints = job.backend.render(shapes).owners;
    let mut known = std::collections::HashMap::new();
    let name = |(shape, own): (&Shape, u32)| {
        *known.entry(shape.paint.stops()[0].color.levels()).or_insert(own)
    };
    paints.rename(&Vec::from_iter(shapes.iter().zip(0..).map(name)));
    let mut colors = Vec::from_iter(
        shapes
            .iter()
            .flat_map(Shape::paints)
            .flat_map(|paint| paint.stops().to_vec())
            .map(|stop| stop.color),
    );
    let mut found = None::<Found>;
    for guess in blobs::guesses(&paints).iter().take(MOST_TRIES) {
        let picture = found.as_ref().map_or(job.bitmap, |found| &found.picture);
        let Some(cell) = lattice::cell(picture, guess) else {
            continue;
        };
        let Some(marker) = marker(&colors) else { break };
        let Some((pattern, shown)) = traced(picture, cell, marker, &trace) else { continue };
        let seed = cell.frame() * Point::new(0.5, 0.5);
        let (picture, error) = extent::marked(picture, &shown, seed, marker.premultiplied());
        let (mut patterns, before) = found.map_or_default(|found| (found.patterns, found.error));
        patterns.push(pattern);
        colors.push(marker);
        let is_last = patterns.len() == MOST_PATTERNS;
        found = Some(Found { patterns, picture, error: before + error });
        if is_last {
            break;
        }
    }
    found
}

impl Found {
    /// Whether any of these shapes has a colour that a marker has tinted.
    pub fn has_leaked(&self, shapes: &[Shape]) -> bool {
        let paints = shapes.iter().flat_map(Shape::paints);
        let mut others =
            paints.filter(|&paint| !self.patterns.iter().any(|own| own.is_meant_by(paint)));
        others.any(|paint| {
            let is_near = |own: &Pattern| {
                paint.stops().iter().any(|stop| stop.color.distance(own.marker) < APART)
            };
            self.patterns.iter().any(is_near)
        })
    }
}

/// The corner of the colour cube that lies furthest from all these colours.
fn marker(colors: &[Rgba]) -> Option<Rgba> {
    let corners =
        (0..8).map(|bits| Rgba::opaque([1, 2, 4].map(|bit| if bits & bit == 0 { 0 } else { 255 })));
    let room = |corner: &Rgba| {
        colors.iter().map(|color| color.distance(*corner)).fold(f32::INFINITY, f32::min)
    };
    corners.max_by(|a, b| room(a).total_cmp(&room(b))).filter(|corner| room(corner) > APART)
}

/// The pattern of a cell, and a picture that is full of it. None unless it is opaque.
fn traced(
    picture: &Bitmap,
    cell: Cell,
    marker: Rgba,
    trace: impl Fn(&Bitmap) -> Vec<Shape>,
) -> Option<(Pattern, Bitmap)> {
    let bounds = cell.frame().transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
    let view = picture.window().crop(bounds.inflate(MARGIN, MARGIN));
    let (crop, corner) =
        (Some(picture.cropped(view)).filter(Bitmap::is_opaque)?, view.rect().origin());
    let mut shapes = trace(&crop);
    let to_unit = cell.frame().inverse().pre_translate(corner.to_vec2());
    shapes.retain(|shape| {
        let pen = shape.stroke.map_or(0.0, |stroke| stroke.width) / cell.sides[0].hypot();
        (to_unit * shape.path()).bounding_box().overlaps(Rect::new(
            -pen,
            -pen,
            1.0 + pen,
            1.0 + pen,
        ))
    });
    let blank = Bitmap::from_rows(FINE * crop.width, FINE * crop.height, |_, _| ());
    let enlarged = Vec::from_iter(shapes.iter().map(|shape| shape.scaled(FINE as f64)));
    let fine = Stroking(&Cpu::new(&blank)).render(&enlarged).image;
    // Each holds the mean over one pixel of the picture, which has its corner there.
    let means = fine.map(|_, x, y| {
        let colors = (0..(FINE * FINE) as i32)
            .map(|at| fine.color(x + at % FINE as i32, y + at / FINE as i32));
        colors.sum::<Color>() / (FINE * FINE) as f32
    });
    let (from_picture, to_crop) = (cell.frame().inverse(), to_unit.inverse());
    let shown = Bitmap::from_rows(picture.width, picture.height, |y, row| {
        for (x, pixel) in row.iter_mut().enumerate() {
            let unit = from_picture * Point::new(x as f64 + 0.5, y as f64 + 0.5);
            let place = (to_crop * (unit - unit.floor()).to_point()).to_vec2() * FINE as f64;
            let back = 0.5 * (FINE - 1) as f64;
            *pixel = pixel_of(means.between(place.to_point() - (back, back)));
        }
    });
    Some((Pattern { marker, cell, shapes, corner }, shown))
}
