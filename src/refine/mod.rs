//! Moves outlines and paints down the loss of the differentiable rasterizer.

mod adam;
mod band;
mod live;
mod momentum;
mod newton;
mod primitive;

use rayon::prelude::*;

use crate::control::checkpoint;
use crate::job::Job;
use crate::raster::{Evaluation, SegmentTerms, Spring, by_shape};
use crate::scene::{Contour, Shape};

pub(crate) use adam::{LowestErrors, adam};
pub(crate) use live::Live;

/// Sweeps end once one lowers the loss by less than this share.
const SETTLED: f64 = 0.005;
/// From this many sweeps on, steps have momentum, and go on until they gain that share.
const LONG: usize = 4;
const LONG_SETTLED: f64 = 0.002;
/// The lowest shapes have most of the nodes, so no thread may get many of them at once.
const SHAPES_IN_TASK: usize = 2;
/// The factor on the damping after a sweep that succeeded.
const RELAX: f64 = 0.3;

/// Up to `sweeps` Gauss-Newton steps of all shapes at once, each kept only if the loss falls.
/// Takes the evaluation of `shapes`, and returns that of the result.
pub(crate) fn gauss_newton(
    job: &Job,
    shapes: &mut Vec<Shape>,
    mut current: Evaluation,
    sweeps: usize,
) -> Evaluation {
    let (is_long, mut damping, mut before) = (sweeps >= LONG, 1.0, None::<Vec<Shape>>);
    for _ in (0..sweeps).take_while(|_| !job.control.should_stop()) {
        let mut moved = step(job, shapes, &current, damping);
        if let Some(before) = &before {
            let all = (&mut moved, before, &*shapes).into_par_iter();
            all.for_each(|(shape, before, now)| momentum::carry(shape, [before, now]));
        }
        let next = job.evaluate(&moved);
        log::debug!("sweep: loss {:.3} -> {:.3}", current.loss, next.loss);
        if next.loss < current.loss {
            let settled = current.loss - next.loss
                < if is_long { LONG_SETTLED } else { SETTLED } * current.loss;
            let left = std::mem::replace(shapes, moved);
            (before, current) = (is_long.then_some(left), next);
            if settled {
                break;
            }
            damping = (damping * RELAX).max(0.1);
        } else if before.take().is_none() {
            damping *= 8.0;
        }
    }
    current
}

/// The shapes after one damped step from where they were evaluated, with their best paints.
pub(crate) fn step(
    job: &Job,
    shapes: &[Shape],
    evaluation: &Evaluation,
    damping: f64,
) -> Vec<Shape> {
    let parts = (shapes, by_shape(shapes, &evaluation.segments), &evaluation.shapes);
    let moved = parts.into_par_iter().with_max_len(SHAPES_IN_TASK).enumerate().map(
        |(index, (shape, terms, own))| {
            let mut shape = shape.clone();
            if index >= job.fixed() {
                move_outline(job, &mut shape, terms, own.width, damping);
            }
            // The colour of a hairline trades against its width, and noise would decide between them.
            let is_hairline = shape.stroke.is_some_and(|stroke| stroke.width < 1.0);
            if own.moments.weight() > 0.1 && !is_hairline && !shape.paint.stops().fitted {
                let opaque = shape.paint.is_opaque() || own.moments.is_opaque();
                shape.paint = own.moments.paint(opaque, job.prices.gradient().into());
            }
            shape.paint = job.inks.paint(shape.paint);
            shape
        },
    );
    moved.collect()
}

/// One damped step of a shape's contours, and of its stroke's width.
pub(crate) fn move_outline(
    job: &Job,
    shape: &mut Shape,
    terms: &[SegmentTerms],
    width: Spring,
    damping: f64,
) {
    Vec::from_iter(shape.contours_with(terms)).into_par_iter().for_each(|(contour, terms)| {
        checkpoint();
        move_contour(job, contour, terms, damping);
    });
    if let Some(stroke) = &mut shape.stroke {
        let change =
            f64::from(width.pull) / (f64::from(width.stiffness) * (1.0 + 0.01 * damping) + 1e-3);
        stroke.width += change.clamp(-0.3 * stroke.width, 0.5);
    }
}

/// One damped step of a contour.
pub(crate) fn move_contour(job: &Job, contour: &mut Contour, terms: &[SegmentTerms], damping: f64) {
    let canvas = job.bitmap.window().rect();
    match contour.primitive {
        Some(primitive) => primitive::step(contour, primitive, terms, canvas, damping),
        None => newton::step(contour, terms, canvas, damping),
    }
}
