//! Drops the shapes that do not pay for themselves.

use kurbo::Rect;

use crate::job::Job;
use crate::raster::Evaluation;
use crate::scene::Shape;

/// Drops shapes that save less error than they cost, and then those that earn least until
/// `max_paths` holds. `evaluation` is that of `shapes`.
pub(crate) fn prune(job: &Job, shapes: &mut Vec<Shape>, mut evaluation: Evaluation) {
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
        let (mut dropped, mut keep) = (Vec::<(Rect, f64)>::new(), vec![true; shapes.len()]);
        for &(_, index) in &poorest {
            let (bounds, shown) =
                (shapes[index].bounds(), evaluation.shapes[index].moments.weight());
            if !dropped.iter().any(|(other, _)| other.overlaps(bounds)) {
                dropped.push((bounds, shown));
                keep[index] = false;
            }
        }
        let mut keep = keep.into_iter();
        shapes.retain(|_| keep.next() == Some(true));
        if dropped.len() == poorest.len()
            || (shapes.len() <= job.max_paths && dropped.len() * 2 > poorest.len())
        {
            return;
        }
        evaluation = job.evaluate(shapes);
    }
}
