//! Pairs the ends of runs across crossings and around corners.

use kurbo::{CubicBez, ParamCurve, Point};

use super::rim::{Pose, Rim};
use crate::scene::{meeting, rough_length, turn};

/// A bridge may bend this much, in radians, and count as going on.
const STRAIGHT_ON: f64 = 0.6;
/// How far apart two ends may be, in widths and then in px.
const REACH: [f64; 2] = [5.0, 6.0];

/// The way from one end to another.
#[derive(Clone)]
pub(super) struct Link {
    pub to: usize,
    /// About 1 px apart, without the two ends.
    pub points: Vec<Point>,
    /// The corner on the way, if there is one.
    pub corner: Option<Point>,
}

/// For each end, which points out of its run, the link that leaves from it. Going straight on is
/// preferred to turning a corner.
pub(super) fn links(rim: &Rim, ends: &[Pose]) -> Vec<Option<Link>> {
    let reach = REACH[0] * 2.0 * rim.radius + REACH[1];
    let pairs = (0..ends.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let near =
        pairs.filter(|&(a, b)| ends[a].point.distance_squared(ends[b].point) < reach * reach);
    let mut offers = Vec::new();
    for (from, to) in near {
        let ways = [bridge(rim, ends[from], ends[to]), corner(rim, ends[from], ends[to])];
        offers.extend(
            ways.into_iter()
                .flatten()
                .map(|(cost, points, corner)| (cost, from, Link { to, points, corner })),
        );
    }
    offers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut links = vec![None; ends.len()];
    for (_, from, link) in offers {
        let is_free = links[from].is_none() && links[link.to].is_none();
        if is_free && link.points.iter().all(|&point| rim.admits(point)) {
            let (to, points) = (link.to, link.points.iter().rev().copied().collect());
            links[to] = Some(Link { to: from, points, ..link });
            links[from] = Some(link);
        }
    }
    links
}

/// A cost, the points on the way, and the corner among them.
type Way = (f64, Vec<Point>, Option<Point>);

fn bridge(rim: &Rim, from: Pose, to: Pose) -> Option<Way> {
    let chord = to.point - from.point;
    let length = chord.hypot2().sqrt();
    let bend = if length < 1.5 + 2.0 * rim.tolerance {
        turn(from.direction, -to.direction).abs()
    } else {
        // On an arc the two turns are equal, and only their difference is a wiggle.
        let [out, into] = [turn(from.direction, chord), turn(chord, -to.direction)];
        0.6 * (out + into).abs() + (out - into).abs()
    };
    (bend < STRAIGHT_ON).then(|| {
        let [first, second] = [from, to].map(|end| end.point + end.direction * (length / 3.0));
        let curve = CubicBez::new(from.point, first, second, to.point);
        let steps = rough_length(&curve).floor();
        let points = (1..steps as u32).map(|step| curve.eval(f64::from(step) / steps)).collect();
        (bend + 0.05 * length / (rim.radius + 1.0), points, None)
    })
}

fn corner(rim: &Rim, from: Pose, to: Pose) -> Option<Way> {
    let legs = meeting(to.point - from.point, from.direction, to.direction);
    let allowed = -0.5 - 2.0 * rim.tolerance..4.0 * rim.radius + 3.0;
    legs.iter().all(|leg| allowed.contains(leg)).then(|| {
        let tip = from.point + from.direction * legs[0];
        let leg = |end: Pose, length: f64| {
            (1..length as u32).map(move |step| end.point + end.direction * f64::from(step))
        };
        let points = leg(from, legs[0]).chain([tip]).chain(leg(to, legs[1]).rev()).collect();
        (
            STRAIGHT_ON + 0.2 * (legs[0].abs() + legs[1].abs()) / (rim.radius + 1.0),
            points,
            Some(tip),
        )
    })
}
