//! The steps that improve the shapes that there are.

use crate::job::Job;
use crate::raster::Evaluation;
use crate::scene::Shape;
use crate::{Strokes, edit, refine};

/// Refines the shapes, and drops those that then do not pay.
pub(super) fn polish(job: &Job, shapes: &mut Vec<Shape>, sweeps: usize) -> Evaluation {
    let mut evaluation = refine::gauss_newton(job, shapes, job.evaluate(shapes), sweeps);
    edit::prune(job, shapes, &mut evaluation);
    evaluation
}

/// Gives the drawing sharp corners, strokes, straight lines and smooth joints where it nearly has
/// them.
pub(super) fn tidy(job: &Job, shapes: &mut Vec<Shape>) {
    edit::sharpen_corners(job, shapes);
    if job.strokes != Strokes::Never {
        edit::stroke_rims(job, shapes);
        edit::find_strokes(job, shapes, Strokes::Auto);
    }
    let evaluation = job.evaluate(shapes);
    edit::straighten(job, shapes, &evaluation);
    edit::smooth_joints(job, shapes, &evaluation);
}

/// Strokes do not fit uneven lines, and refinement would tint them for that, so paints stay as they
/// are.
pub(super) fn force_strokes(job: &Job, shapes: &mut Vec<Shape>) {
    edit::find_strokes(job, shapes, Strokes::Always);
    let (paints, evaluation) =
        (Vec::from_iter(shapes.iter().map(|shape| shape.paint)), job.evaluate(shapes));
    edit::smooth_joints(job, shapes, &evaluation);
    shapes.iter_mut().zip(paints).for_each(|(shape, paint)| shape.paint = paint);
}

/// Polishes, and then makes exact what refinement would move again.
pub(super) fn finish(job: &Job, shapes: &mut Vec<Shape>, sweeps: usize) -> Evaluation {
    let evaluation = polish(job, shapes, sweeps);
    edit::align_lines(job, shapes, &evaluation);
    edit::find_arcs(job, shapes, &evaluation);
    edit::align_primitives(job, shapes, &evaluation);
    edit::share_colors(job, shapes, &evaluation);
    edit::mirror(job, shapes, &evaluation);
    evaluation
}
