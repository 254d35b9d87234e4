//! Makes straight, smooth, level or upright what is nearly so.

use kurbo::Point;
use rayon::prelude::*;

use crate::job::Job;
use crate::knob;
use crate::raster::{Evaluation, SegmentTerms, by_shape};
use crate::scene::{Contour, Shape, rough_length, turn};

/// Turning an end of a segment of length L and stiffness S by θ adds at least θ²·S·L² / N to the
/// error. N is 12 for a line, and 1200 for a cubic whose other control points make up for it.
const LINE_EASE: f64 = 12.0;
const CUBIC_EASE: f64 = 1200.0;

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
            if reach < knob!("SREACH", 0.3).into()
                && terms.stiffness() * mean_square < f64::from(knob!("STR", 1.0)) * saving
            {
                contour.segments[index].handles = None;
            }
        }
    });
}

/// Marks the joints where a common tangent costs little. A step of refinement then makes them
/// smooth.
pub(crate) fn smooth_joints(job: &Job, shapes: &mut [Shape], evaluation: &Evaluation) {
    for_each_contour(job, shapes, evaluation, |contour, terms| {
        // The square of the angle by which a segment's end turns for one unit of error.
        let give = |contour: &Contour, index: usize| {
            let ease = if contour.segments[index].handles.is_some() { CUBIC_EASE } else { 0.0 };
            ease / (terms[index].stiffness() * rough_length(&contour.cubic(index)).powi(2))
        };
        for index in 0..contour.segments.len() {
            let previous = contour.previous(index);
            let (before, after) = (contour.cubic(previous), contour.cubic(index));
            let sides = [before.p3 - before.p2, after.p1 - after.p0];
            let angle = turn(sides[0], sides[1]).abs();
            let can_bend =
                [previous, index].iter().any(|&side| contour.segments[side].handles.is_some());
            let shows = [previous, index]
                .iter()
                .all(|&side| terms[side].stiffness() > f64::from(knob!("SHOWS", 0.01)));
            let cost = angle * angle / (give(contour, previous) + give(contour, index));
            contour.segments[index].smooth = can_bend
                && shows
                && sides.iter().all(|side| side.hypot2() > 0.04)
                && angle < knob!("KINK", 0.5).into()
                && cost
                    < f64::from(job.prices.node)
                        * (f64::from(knob!("SMOOTH", 1.0))
                            + f64::from(knob!("SLIGHT", 4.0)) * (1.0 - angle / 0.2).max(0.0));
        }
    });
}

/// Turns lines onto the nearest axis where that costs little.
pub(crate) fn level_lines(job: &Job, shapes: &mut [Shape], evaluation: &Evaluation) {
    let canvas = job.bitmap.window().rect();
    for_each_contour(job, shapes, evaluation, |contour, terms| {
        for (index, terms) in terms.iter().enumerate() {
            let (start, end) =
                (contour.segments[index].start, contour.segments[contour.next(index)].start);
            let (run, middle) = (end - start, start.midpoint(end));
            let is_cheap = |rise: f64, run: f64| {
                rise.abs() < knob!("RISE", 0.3).into()
                    && rise.abs() < 0.05 * run.abs()
                    && terms.stiffness() * rise * rise / LINE_EASE
                        < f64::from(knob!("LEVEL", 0.3) * job.prices.node)
            };
            // A gap along the canvas's rim would let the page show through.
            let snap = |value: f64, rims: [f64; 2]| {
                rims.into_iter().find(|rim| (rim - value).abs() < 0.1).unwrap_or(value)
            };
            let ends = match contour.segments[index].handles {
                None if is_cheap(run.y, run.x) => [start, end]
                    .map(|point| Point::new(point.x, snap(middle.y, [canvas.y0, canvas.y1]))),
                None if is_cheap(run.x, run.y) => [start, end]
                    .map(|point| Point::new(snap(middle.x, [canvas.x0, canvas.x1]), point.y)),
                _ => continue,
            };
            let next = contour.next(index);
            [contour.segments[index].start, contour.segments[next].start] = ends;
        }
        contour.align_handles();
    });
}

fn for_each_contour(
    job: &Job,
    shapes: &mut [Shape],
    evaluation: &Evaluation,
    edit: impl Fn(&mut Contour, &[SegmentTerms]) + Sync,
) {
    let terms = by_shape(shapes, &evaluation.segments);
    shapes.par_iter_mut().zip(terms).skip(job.fixed()).for_each(|(shape, terms)| {
        shape
            .contours_with(terms)
            .filter(|(contour, _)| contour.primitive.is_none())
            .for_each(|(contour, terms)| edit(contour, terms));
    });
}
