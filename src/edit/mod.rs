//! Local changes that lower the objective.

use crate::job::Job;
use crate::raster::Evaluation;
use crate::scene::Shape;

/// Drops the shapes that save less error than they cost.
pub(crate) fn prune(job: &Job, shapes: &mut Vec<Shape>, evaluation: &Evaluation) {
    let mut gains = evaluation.shapes.iter().enumerate();
    shapes.retain(|shape| {
        gains.next().is_some_and(|(index, terms)| {
            index < job.fixed() || terms.gain > job.prices.shape(shape).into()
        })
    });
}
