//! Whether a piece of a shape looks like a ribbon, and how wide that is.

use kurbo::{Point, Vec2};

use crate::scene::{Contour, rough_length, with_next};

/// A ribbon's squared perimeter is at least this many times its area. A square has 16.
const SLENDER: f64 = 17.0;
/// At how many places the width is measured.
const PROBES: usize = 32;
/// The share of those that must agree. The rest may lie at ends, corners and crossings.
const AGREEING: f64 = 0.35;
/// Two sides face each other if the cosine between their directions is under this.
pub(super) const FACING: f64 = -0.9;

/// The commonest distance between facing sides, if enough are within `slack` of it.
pub(crate) fn ribbon_width(contours: &[&Contour], slack: impl Fn(f64) -> f64) -> Option<f64> {
    let area: f64 = contours.iter().map(|contour| contour.area()).sum();
    let length: f64 = contours
        .iter()
        .flat_map(|contour| contour.cubics())
        .map(|cubic| rough_length(&cubic))
        .sum();
    if length * length < SLENDER * area {
        return None;
    }
    let mut sides: Vec<(Point, Vec2)> = Vec::new();
    for polygon in contours.iter().map(|contour| contour.polygon(0.05)) {
        sides.extend(with_next(&polygon).map(|(&from, &to)| (from, to - from)));
    }
    let (mut widths, mut next) = (Vec::new(), 0.5 * length / PROBES as f64);
    for &(start, side) in &sides {
        let own = side.hypot2().sqrt();
        while next < own {
            widths.extend(across(&sides, start + side * (next / own), side / own));
            next += length / PROBES as f64;
        }
        next -= own;
    }
    widths.sort_by(f64::total_cmp);
    let party = |width: &f64| {
        let [from, to] = [-1.0, 1.0]
            .map(|side| widths.partition_point(|other| *other < width + side * slack(*width)));
        &widths[from..to]
    };
    let largest = widths.iter().map(party).max_by_key(|party| party.len())?;
    // Ends and crossings make a ribbon only a little wider than its area and perimeter say.
    let is_plausible = |width: &f64| (0.6..1.6).contains(&(width * length / (2.0 * area)));
    (largest.len() as f64 >= AGREEING * PROBES as f64)
        .then(|| largest[largest.len() / 2])
        .filter(is_plausible)
}

/// How far it is straight inwards from a point of the outline, if the side there faces back.
fn across(sides: &[(Point, Vec2)], from: Point, tangent: Vec2) -> Option<f64> {
    let hits = sides.iter().filter_map(|&(start, side)| {
        let (offset, run) = (tangent.dot(start - from), tangent.dot(side));
        let distance = || tangent.cross(start - from - side * (offset / run));
        (offset >= 0.0 && offset + run < 0.0).then(|| (distance(), run / side.hypot2().sqrt()))
    });
    let (distance, cosine) = hits.filter(|hit| hit.0 > 0.0).min_by(|a, b| a.0.total_cmp(&b.0))?;
    (cosine < FACING).then_some(distance)
}
