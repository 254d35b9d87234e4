//! Drops the shapes that do not pay for themselves.

use kurbo::Rect;

use crate::job::Job;
use crate::raster::Evaluation;
use crate::scene::Shape;

/// Drops shapes that save less error than they cost, and then those that earn least until
/// `max_paths` holds. `evaluation` is that of `shapes`, before and after; its loss may end up an
/// estimate.
pub(crate) fn prune(job: &Job, shapes: &mut Vec<Shape>, evaluation: &mut Evaluation) {
    loop {
        let profit = |index: usize| {
            evaluation.shapes[index].gain - f64::from(job.prices.shape(&shapes[index]))
        };
        let mut poorest: Vec<_> =
            (job.fixed()..shapes.len()).map(|index| (profit(index), index)).collect();
        poorest.sort_by(|a, b| a.0.total_cmp(&b.0));
        let unprofitable = poorest.partition_point(|(profit, _)| *profit <= 0.0);
        poorest.truncate(unprofitable.max(shapes.len().saturating_sub(job.max_paths)));

        // Of two shapes that paint the same pixels alike, each seems needless. Only one may go
        // before they are weighed again.
        let (mut dropped, mut keep) = (Vec::<Rect>::new(), vec![true; shapes.len()]);
        for &(_, index) in &poorest {
            let bounds = shapes[index].bounds();
            if !dropped.iter().any(|other| other.overlaps(bounds)) {
                dropped.push(bounds);
                keep[index] = false;
            }
        }
        evaluation.retain(shapes, &keep);
        let mut keep = keep.into_iter();
        shapes.retain(|_| keep.next() == Some(true));
        let mostly_done = 2 * dropped.len() >= poorest.len() || job.control.should_stop();
        if (mostly_done && shapes.len() <= job.max_paths) || job.control.is_cancelled() {
            return;
        }
        *evaluation = job.evaluate(shapes);
    }
}
