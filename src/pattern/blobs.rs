//! Guesses how a drawing repeats, from its patches of one paint.

use kurbo::{Point, Vec2};

use crate::bitmap::{Labels, NONE, Span};
use crate::control::checkpoint;
use crate::scene::{Color, Moments};

/// A pattern has at least this many whole dots or checks, or this many stripes.
const FEWEST_DOTS: usize = 12;
const FEWEST_STRIPES: usize = 6;
/// In px². The pixels tell nothing of a smaller patch.
const SMALLEST: f64 = 4.0;
/// Among patches by area, each of a kind is at most this many times the one before, and a pixel.
const LARGER: f64 = 1.08;
/// The nearest dots whose offsets are tried.
const NEIGHBOURS: usize = 12;
/// An offset leads from this share of the dots to another, within that many px.
const SUPPORT: f64 = 0.45;
const NEAR: f64 = 1.0;
/// About how many patches stand for their kind.
const ANCHORS: usize = 32;
/// A stripe is at least this many times as long as wide, and parallel within this sine.
const SLENDER: f64 = 3.0;
const PARALLEL: f64 = 0.1;

/// Two offsets, right to about half a pixel, and places that repeat by them: the best first.
pub(super) struct Guess {
    pub sides: [Vec2; 2],
    pub anchors: Vec<Point>,
    /// Whether the second side runs along stripes, and so may have any length.
    pub is_striped: bool,
}

struct Blob {
    paint: u32,
    area: f64,
    centre: Point,
    /// Its direction, if it is slender.
    axis: Option<Vec2>,
}

/// `paints` has an equal number where pixels have one paint.
pub(super) fn guesses(paints: &Labels) -> Vec<Guess> {
    let mut blobs = blobs(paints);
    blobs.sort_by(|a, b| a.paint.cmp(&b.paint).then(a.area.total_cmp(&b.area)));
    let striped = blobs.chunk_by(|a, b| a.paint == b.paint).filter_map(stripes);
    let kinds = blobs.chunk_by(|a, b| a.paint == b.paint && b.area <= LARGER * a.area + 1.0);
    kinds.filter_map(dots).chain(striped).collect()
}

fn blobs(paints: &Labels) -> Vec<Blob> {
    let runs = paints.runs();
    // Checks touch at their corners.
    let patches = Span::patches(&runs, |a, b| a.x0 < b.x1 && b.x0 < a.x1);
    let mut sums = Vec::new();
    for (&(span, paint), number) in runs.iter().zip(patches) {
        if number as usize == sums.len() {
            sums.push((paint, Moments::default()));
        }
        sums[number as usize].1 +=
            &Moments::of_span(span.x0, span.y, span.len(), Color::zeros(), span.len() as f32);
    }
    let blob = |(paint, moments): (u32, Moments)| {
        let ([area, .., xx, xy, yy], centre) = (moments.place, moments.centre());
        let Point { x, y } = centre;
        let (xx, xy, yy) = (xx / area - x * x, xy / area - x * y, yy / area - y * y);
        let stretch = Vec2::new(xx - yy, 2.0 * xy);
        let is_slender =
            xx + yy + stretch.hypot() > SLENDER * SLENDER * (xx + yy - stretch.hypot());
        Blob {
            paint,
            area,
            centre,
            axis: is_slender.then(|| Vec2::from_angle(0.5 * stretch.angle())),
        }
    };
    sums.into_iter()
        .filter(|(paint, sums)| *paint != NONE && sums.weight() >= SMALLEST)
        .map(blob)
        .collect()
}

fn dots(blobs: &[Blob]) -> Option<Guess> {
    let mut places = centres((blobs.len() >= FEWEST_DOTS).then_some(blobs)?.iter());
    let first = places[0];
    places.sort_by(|a, b| a.distance_squared(first).total_cmp(&b.distance_squared(first)));
    let anchors = thinned(&places);
    let is_supported = |offset: &Vec2| {
        checkpoint();
        let leads_on = |&&from: &&Point| {
            places.iter().any(|to| to.distance_squared(from + *offset) < NEAR * NEAR)
        };
        anchors.iter().filter(leads_on).count() as f64 >= SUPPORT * anchors.len() as f64
    };
    let offsets = places.iter().skip(1).take(NEIGHBOURS).map(|&place| place - first);
    let mut offsets = offsets.filter(is_supported);
    let one = offsets.next()?;
    let other = offsets.find(|other| other.normalize().cross(one.normalize()).abs() > 0.5)?;
    Some(Guess { sides: [one, other], anchors, is_striped: false })
}

fn stripes(blobs: &[Blob]) -> Option<Guess> {
    let along = blobs.iter().rev().find_map(|blob| blob.axis)?;
    let is_parallel =
        |blob: &&Blob| blob.axis.is_some_and(|axis| axis.cross(along).abs() < PARALLEL);
    let places = centres(blobs.iter().filter(is_parallel));
    let mut offsets = Vec::from_iter(places.iter().map(|place| along.cross(place.to_vec2())));
    offsets.sort_by(f64::total_cmp);
    let gaps = offsets.array_windows().map(|[a, b]| b - a);
    let mut gaps = Vec::from_iter(gaps.filter(|&gap| gap > 2.0 * NEAR));
    gaps.sort_by(f64::total_cmp);
    let usual = *gaps.get(gaps.len() / 2)?;
    gaps.retain(|gap| (gap - usual).abs() < NEAR);
    let period = gaps.iter().sum::<f64>() / gaps.len() as f64;
    (gaps.len() + 1 >= FEWEST_STRIPES).then(|| Guess {
        sides: [along.turn_90() * period, along * period],
        anchors: thinned(&places),
        is_striped: true,
    })
}

/// From the middle of them all outwards.
fn centres<'a>(blobs: impl Iterator<Item = &'a Blob>) -> Vec<Point> {
    let mut places = Vec::from_iter(blobs.map(|blob| blob.centre));
    let sum: Vec2 = places.iter().map(|place| place.to_vec2()).sum();
    let middle = (sum / places.len() as f64).to_point();
    places.sort_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));
    places
}

fn thinned(places: &[Point]) -> Vec<Point> {
    places.iter().copied().step_by(places.len().div_ceil(ANCHORS)).collect()
}
