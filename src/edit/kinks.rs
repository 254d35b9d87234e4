//! Tells kinks from corners, and removes the kinks.
//!
//! A chain of free segments saves nodes by taking part of a bend in a joint. Such a joint turns
//! little more than the curve beside it, or the pixels pull it inwards; a corner does neither.

use kurbo::{CubicBez, ParamCurve, ParamCurveDeriv};

use super::bend::{Bend, Placed, with_marks};
use crate::job::Job;
use crate::scene::{Contour, Shape, rough_length, turn};

/// A greater turn than this, in radians, is a corner.
const SHARPEST: f64 = 1.1;
/// Between straight sides, a turn under this, in radians, is a kink.
const SLIGHT: f64 = 0.3;
/// So is a turn that is greater by this many times what a side turns within [`BESIDE`] px of it.
const PER_BEND: f64 = 2.0;
const BESIDE: f64 = 4.0;
/// Or greater by this many radians for each px that the marks lie inside it.
const PER_ROUNDING: f64 = 20.0;
/// The error that removing a clear kink may add, in nodes.
const WORTH: f64 = 3.0;
/// A mark with less weight than this is hidden.
const SHOWS: f32 = 0.002;
/// A line shorter than this, in px, may stand for a tight bend.
const SHORT: f64 = 6.0;
/// A side shorter than this, in px, has no direction that the pixels could tell.
const PIECE: f64 = 3.0;
/// Gauss-Newton steps for a joint as it is, and for each smooth form of it.
const WARM_STEPS: usize = 1;
const COLD_STEPS: usize = 3;
/// By how much a smooth form may turn more sharply than the kink did, in radians.
const UNSEEN: f64 = 0.15;
/// A saving that is not worth another fit, in nodes.
const NEGLIGIBLE: f64 = 0.2;

/// Makes each kink smooth, with one more node where that pays.
pub(crate) fn remove_kinks(job: &Job, shapes: &mut [Shape]) {
    with_marks(job, shapes, |contour, mut marks| {
        let mut joint = usize::from(contour.is_open);
        while joint < contour.nodes() && !job.control.should_stop() {
            let worth = WORTH * doubt(contour, &marks, joint) * f64::from(job.prices.node);
            if worth > 0.0
                && let Some(bend) = smoothed(job, Bend::cut_out(contour, &marks, joint), worth)
            {
                bend.put_back(contour, &mut marks, joint);
            }
            joint += 1;
        }
    });
}

/// How clearly a joint is a kink, up to 1. It is 0 for a corner, and for a smooth or a hidden joint.
fn doubt(contour: &Contour, marks: &[Vec<Placed>], index: usize) -> f64 {
    let previous = contour.previous(index);
    let (before, after) = (contour.cubic(previous), contour.cubic(index));
    let angle = contour.turn_at(index);
    // The joint's own marks and the next on each side.
    let (ending, starting) = (marks[previous].iter().rev().take(2), marks[index].iter().take(2));
    let near = ending.map(|placed| (before, placed)).chain(starting.map(|placed| (after, placed)));
    let is_hidden = near.clone().skip(1).step_by(2).any(|(_, (_, mark))| mark.weight < SHOWS);
    if contour.segments[index].smooth || angle.abs() > SHARPEST || is_hidden {
        return 0.0;
    }
    let outside = near.map(|(side, (t, mark))| mark.outside(&side, *t));
    let rounding = (-0.25 * angle.signum() * outside.sum::<f64>()).max(0.0);
    let bend = bend_beside(contour, index, 0).max(bend_beside(contour, index, 1));
    ((SLIGHT + PER_BEND * bend + PER_ROUNDING * rounding) / angle.abs() - 1.0).clamp(0.0, 1.0)
}

/// How far a contour turns on side 0 or 1 of a joint, in radians. A very short segment there is
/// only a piece of that bend, which goes on in its other joint and beyond.
fn bend_beside(contour: &Contour, joint: usize, side: usize) -> f64 {
    let leaving = |node: usize| match side {
        0 => contour.cubic(contour.previous(node)).subsegment(1.0..0.0),
        _ => contour.cubic(node),
    };
    let other = [contour.previous(joint), contour.next(joint)][side];
    let own = first_turn(leaving(joint));
    if rough_length(&leaving(joint)) < PIECE && contour.is_joint(other) {
        own + contour.turn_at(other) * contour.turn_at(joint).signum() + first_turn(leaving(other))
    } else {
        own
    }
}

/// How far a cubic turns within [`BESIDE`] px of its start, in radians.
fn first_turn(cubic: CubicBez) -> f64 {
    let reach = |t: f64| cubic.eval(t).distance(cubic.p0);
    let t = (1..20).map(|step| f64::from(step) / 20.0).find(|&t| reach(t) > BESIDE).unwrap_or(1.0);
    turn(cubic.p1 - cubic.p0, cubic.deriv().eval(t).to_vec2()).abs() * BESIDE / reach(t).max(BESIDE)
}

/// The cheapest smooth form of a joint that adds less error than `worth`, and does not merely move
/// the kink into a curve.
fn smoothed(job: &Job, mut kinked: Bend, worth: f64) -> Option<Bend> {
    let (joint, node) = (kinked.line.segments[1].start, f64::from(job.prices.node));
    let sharpest = kinked.sharpest(joint) + UNSEEN;
    let error = kinked.fit(job, WARM_STEPS);
    let sides = [0, 1].map(|side| kinked.line.cubic(side));
    let mut joined = kinked.clone();
    joined.line.segments[1].smooth = true;
    (0..2)
        .filter(|&side| rough_length(&sides[side]) < SHORT)
        .for_each(|side| joined.line.free(side));
    let bends = [0, 1].map(|side| bend_beside(&kinked.line, 1, side));
    let curved = (0..2).filter(|&side| joined.line.segments[side].handles.is_some());
    let tighter = curved.max_by(|&a, &b| bends[a].total_cmp(&bends[b]));
    let forms = [
        tighter.map(|_| (0.0, joined.clone())),
        tighter.map(|side| (node, joined.split(side, 0.5))),
        Some((node, kinked.filleted())),
    ];
    let (mut best, mut least) = (None, f64::INFINITY);
    for (price, mut form) in forms.into_iter().flatten() {
        if price + NEGLIGIBLE * node >= least {
            break;
        }
        let rise = form.fit(job, COLD_STEPS) - error;
        if rise < worth && price + rise < least && form.sharpest(joint) < sharpest {
            (best, least) = (Some(form), price + rise);
        }
    }
    best
}
