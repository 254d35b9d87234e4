//! Takes out the nodes that do not pay, and puts in those that would.

use super::bend::{Bend, with_marks};
use crate::job::Job;
use crate::scene::Shape;

/// Gauss-Newton steps for a joint as it is, and for each other form of it.
const WARM_STEPS: usize = 1;
const COLD_STEPS: usize = 4;
/// The factor on prices. A trial holds its far ends, and so overrates what a node does.
const OVERRATED: f64 = 1.5;

pub(crate) fn choose_knots(job: &Job, shapes: &mut [Shape]) {
    let cost = |bend: &mut Bend, steps: usize| {
        bend.fit(job, steps) + OVERRATED * f64::from(job.prices.contour(&bend.line))
    };
    with_marks(job, shapes, |contour, mut marks| {
        let mut joint = usize::from(contour.is_open);
        while joint < contour.nodes() && !job.control.should_stop() {
            let (mut bend, nodes) = (Bend::cut_out(contour, &marks, joint), contour.nodes());
            let (mut least, mut best) = (cost(&mut bend, WARM_STEPS), None);
            let forms = [
                (nodes > 2).then(|| bend.clone().merged()),
                bend.line.segments[1].handles.is_none().then(|| bend.clone().freed()),
                Some(bend.freed().broken(1)),
            ];
            for mut form in forms.into_iter().flatten() {
                let own = cost(&mut form, COLD_STEPS);
                if own < least {
                    (least, best) = (own, Some(form));
                }
            }
            if let Some(form) = best {
                form.put_back(contour, &mut marks, joint);
            }
            joint = joint + 1 + contour.nodes() - nodes;
        }
    });
}
