//! Makes straight or smooth what is nearly so.

use rayon::prelude::*;

use crate::control::checkpoint;
use crate::job::Job;
use crate::raster::{Evaluation, SegmentTerms, by_shape};
use crate::refine;
use crate::scene::{Contour, Shape, rough_length, turn};

/// Turning an end of a segment of length L and stiffness S by θ adds at least θ²·S·L² / N to the
/// error. N is 12 for a line, 105 for a cubic, and 1200 if its other control points make up for it.
pub(super) const LINE_EASE: f64 = 12.0;
pub(super) const HANDLE_EASE: f64 = 105.0;
const CUBIC_EASE: f64 = 1200.0;
/// A cubic that bends the way its joint turns has more ease, since the knot can slide as well.
const BLEND_EASE: f64 = 6000.0;
/// For that, it must leave its chord by this many times the joint's turn.
const BLENDING: f64 = 1.0;

/// A cubic that may stray further than this from its chord, in px, stays a cubic.
const FLATTEST: f64 = 0.3;
/// A segment with less stiffness than this is hidden, so its joints need not be smooth.
const SHOWS: f64 = 0.01;
/// A greater turn than this, in radians, is a corner whatever it costs.
const SHARPEST: f64 = 0.5;
/// A turn under this, in radians, is a kink and not a corner.
const SLIGHT: f64 = 0.15;
/// What removing the slightest kink may cost besides one node, in nodes: it is never meant.
const SLIGHT_KINK: f64 = 4.0;

/// Makes a line of each cubic whose bend saves less than its handles cost.
pub(crate) fn straighten(job: &Job, shapes: &mut [Shape], evaluation: &Evaluation) {
    for_each_contour(job, shapes, evaluation, |contour, terms| {
        for (index, terms) in terms.iter().enumerate() {
            let cubic = contour.cubic(index);
            let across = (cubic.p3 - cubic.p0).turn_90().normalize();
            let [a, b] = [cubic.p1, cubic.p2].map(|handle| across.dot(handle - cubic.p0));
            // The mean square of the distance from the chord, and the most that it reaches.
            let (mean_square, reach) = (
                3.0 * (2.0 * a * a + 3.0 * a * b + 2.0 * b * b) / 70.0,
                0.75 * a.abs().max(b.abs()),
            );
            let saving = f64::from(job.prices.node - job.prices.line());
            if reach < FLATTEST && terms.stiffness() * mean_square < saving {
                contour.segments[index].handles = None;
            }
        }
    });
}

/// Makes the joints smooth where a common tangent costs little, in one step of refinement.
pub(crate) fn smooth_joints(job: &Job, shapes: &mut Vec<Shape>, evaluation: &Evaluation) {
    for_each_contour(job, shapes, evaluation, |contour, terms| {
        // The square of the angle by which a segment's end turns for one unit of error.
        let give = |contour: &Contour, index: usize, angle: f64| {
            let cubic = contour.cubic(index);
            let blends = turn(cubic.p1 - cubic.p0, cubic.p3 - cubic.p0) / angle > BLENDING;
            let ease = contour.segments[index]
                .handles
                .map_or(0.0, |_| if blends { BLEND_EASE } else { CUBIC_EASE });
            ease / (terms[index].stiffness() * rough_length(&contour.cubic(index)).powi(2))
        };
        for index in usize::from(contour.is_open)..contour.nodes() {
            let previous = contour.previous(index);
            let (before, after) = (contour.cubic(previous), contour.cubic(index));
            let sides = [before.p3 - before.p2, after.p1 - after.p0];
            let angle = contour.turn_at(index);
            let can_bend =
                [previous, index].iter().any(|&side| contour.segments[side].handles.is_some());
            let shows = [previous, index].iter().all(|&side| terms[side].stiffness() > SHOWS);
            let cost =
                angle * angle / (give(contour, previous, angle) + give(contour, index, angle));
            let angle = angle.abs();
            let is_cheap = cost
                < f64::from(job.prices.node)
                    * (1.0 + SLIGHT_KINK * (1.0 - angle / SLIGHT).max(0.0));
            let is_smooth = can_bend
                && shows
                && sides.iter().all(|side| side.hypot2() > 0.04)
                && is_cheap
                && angle < SHARPEST;
            contour.segments[index].smooth = is_smooth;
        }
    });
    *shapes = refine::step(job, shapes, evaluation, 1.0);
}

/// Edits each contour that is free to change. Returns one result for every contour there is.
pub(super) fn for_each_contour<T: Default + Send>(
    job: &Job,
    shapes: &mut [Shape],
    evaluation: &Evaluation,
    edit: impl Fn(&mut Contour, &[SegmentTerms]) -> T + Sync,
) -> Vec<T> {
    let (terms, edit) = (by_shape(shapes, &evaluation.segments), &edit);
    let results =
        shapes.par_iter_mut().zip(terms).enumerate().flat_map_iter(|(index, (shape, terms))| {
            shape.contours_with(terms).map(move |(contour, terms)| {
                checkpoint();
                if index < job.fixed() || contour.primitive.is_some() {
                    T::default()
                } else {
                    edit(contour, terms)
                }
            })
        });
    results.collect()
}
