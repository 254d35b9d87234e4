//! Makes a circular arc of each cubic that nearly is one.

use kurbo::{CubicBez, ParamCurve};

use super::joints::for_each_contour;
use crate::job::Job;
use crate::raster::Evaluation;
use crate::scene::{Arc, Contour, Segment, Shape, meeting, rough_length, turn};

/// What an arc may cost, in nodes: it has one number in place of a cubic's four.
const WORTH: f32 = 0.3;
/// No point moves further than this across the curve, in px.
const FARTHEST: f64 = 0.15;
/// A node slides along a line by at most this share of that line, and along a curve by at most
/// that many px.
const LINE_SLIDE: f64 = 0.3;
const CURVE_SLIDE: f64 = 0.05;
/// The places at which a cubic is compared with its arc.
const PROBES: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];

/// Smooth joints stay smooth, and lines keep their direction.
pub(crate) fn find_arcs(job: &Job, shapes: &mut [Shape], evaluation: &Evaluation) {
    let worth = f64::from(WORTH * job.prices.node);
    for_each_contour(job, shapes, evaluation, |contour, terms| {
        for (index, terms) in terms.iter().enumerate().take(contour.nodes()) {
            let Some(arc) = contour.segments[index].handles.and_then(|_| nearest(contour, index))
            else {
                continue;
            };
            let (cubic, centre, radius) = (contour.cubic(index), arc.centre(), arc.radius());
            let squares = PROBES.map(|t| (cubic.eval(t).distance(centre) - radius).powi(2));
            let error = terms.stiffness() * squares.iter().sum::<f64>() / PROBES.len() as f64;
            if error < worth && squares.iter().all(|&square| square < FARTHEST * FARTHEST) {
                let (next, smooth) = (contour.next(index), contour.segments[index].smooth);
                contour.segments[index] = Segment { smooth, ..Segment::curve(arc.cubic()) };
                contour.segments[next].start = arc.end;
            }
        }
    });
}

/// The arc that keeps the tangents at a cubic's smooth ends, and its other ends in place.
fn nearest(contour: &Contour, index: usize) -> Option<Arc> {
    let (next, cubic) = (contour.next(index), contour.cubic(index));
    let CubicBez { p0, p1, p2, p3 } = cubic;
    let middle = cubic.eval(0.5);
    match [index, next].map(|node| contour.segments[node].smooth) {
        [false, false] => Arc::new(p0, p3, 2.0 * turn(middle - p0, p3 - middle)),
        [true, false] => Arc::new(p0, p3, 2.0 * turn(p1 - p0, p3 - p0)),
        [false, true] => Arc::new(p0, p3, 2.0 * turn(p3 - p0, p3 - p2)),
        [true, true] => {
            let room = [contour.previous(index), next].map(|side| room(contour, side));
            between_tangents(cubic, room)
        }
    }
}

/// How far a segment lets a smooth end slide along its tangent, in px.
fn room(contour: &Contour, index: usize) -> f64 {
    let cubic = contour.cubic(index);
    let handle = cubic.p0.distance(cubic.p1).min(cubic.p2.distance(cubic.p3));
    match contour.segments[index].handles {
        None => LINE_SLIDE * rough_length(&cubic),
        Some(_) if Arc::of(cubic).is_some() => 0.0,
        Some(_) => CURVE_SLIDE.min(LINE_SLIDE * handle),
    }
}

/// The ends of an arc lie equally far from where its tangents meet. Each may slide within its
/// `room` for that.
fn between_tangents(cubic: CubicBez, room: [f64; 2]) -> Option<Arc> {
    let [out, back] = [cubic.p1 - cubic.p0, cubic.p2 - cubic.p3].map(|side| side.normalize());
    let (legs, sweep) = (meeting(cubic.p3 - cubic.p0, out, back), turn(out, -back));
    let apex = cubic.p0 + out * legs[0];
    let through_middle =
        (cubic.eval(0.5) - apex).dot(-(out + back).normalize()) / (0.25 * sweep.abs()).tan();
    let (least, most) =
        ((legs[0] - room[0]).max(legs[1] - room[1]), (legs[0] + room[0]).min(legs[1] + room[1]));
    let leg = through_middle.max(least).min(most);
    Arc::new(apex - out * leg, apex - back * leg, sweep).filter(|_| 0.0 < leg && least <= most)
}
