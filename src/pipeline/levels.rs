//! Layers of growing detail, each of which makes a good picture with those under it.

use rand::rngs::StdRng;

use super::proposals::{TRIAL_SWEEPS, regions_at};
use super::run::{Drawing, Run};
use super::{complete, complete_over};
use crate::Strokes;
use crate::control::checkpoint;
use crate::effort::Effort;
use crate::job::Job;
use crate::propose::hierarchy::{Hierarchy, Thresholds};
use crate::scene::Shape;

/// Each level brings the paths to at most this many times those under it. What the next paints over
/// is then a small part of the whole.
const GROWTH: f64 = 5.0;
/// The first has at least this many, if there are enough.
const FEWEST: f64 = 4.0;

/// Completes the first `shapes`, in levels if the options ask for those.
pub(super) fn in_levels(run: &Run, job: &Job, shapes: Vec<Shape>, rng: &mut StdRng) -> Drawing {
    let Some(levels) = run.options.levels else { return complete(run, job, shapes, rng) };
    let is_rich = job.background && !job.prices.is_drawing() && run.effort.regions.is_some();
    let (drawing, sizes) = if is_rich && levels > 1 && job.strokes != Strokes::Always {
        painted_over(run, job, &counts(shapes.len(), levels), shapes, rng)
    } else {
        sorted(job, complete(run, job, shapes, rng), levels)
    };
    let sizes = sizes.into_iter().filter(|&size| size > 0);
    let layers = (1..).map(|level| format!("Level {level}")).zip(sizes).collect();
    Drawing { layers, ..drawing }
}

/// How many of the `paths` lie in each level and under it.
fn counts(paths: usize, levels: usize) -> Vec<usize> {
    let growth = (paths as f64 / FEWEST.min(paths as f64 / 2.0)).powf(1.0 / (levels as f64 - 1.0));
    let count = |above: usize| (paths as f64 / growth.min(GROWTH).powi(above as i32)).ceil();
    (0..levels).rev().map(|above| count(above) as usize).collect()
}

/// A photograph has no true shapes, so each level is a poster of its own over the one before. The
/// `finest` shapes make the last, if there is room for them.
fn painted_over(
    run: &Run,
    job: &Job,
    counts: &[usize],
    mut finest: Vec<Shape>,
    rng: &mut StdRng,
) -> (Drawing, Vec<usize>) {
    let (hierarchy, run) = (Hierarchy::new(job), &run.for_parts());
    let job = &Job { strokes: Strokes::Never, ..*job };
    let cut = |job: &Job| regions_at(job, &hierarchy, Thresholds::START);
    let first = &Job { max_paths: counts[0], ..*job };
    // The next level adds what a lower one lacks, so only the last needs a layer of contours.
    let lower =
        &Run::new(run.options, Effort { layers: 0, ..run.effort }, run.backends, run.control);
    let mut drawing = complete(lower, first, cut(first), rng);
    let mut sizes = vec![drawing.shapes.len()];
    for (level, &count) in counts.iter().enumerate().skip(1) {
        let is_last = level + 1 == counts.len();
        let (run, max_paths) = if is_last { (run, job.max_paths) } else { (lower, count) };
        let room = max_paths.saturating_sub(drawing.shapes.len());
        if room > 0 {
            let (shapes, sweeps) = match is_last && finest.len() <= room {
                true => (finest.split_off(job.fixed()), 0),
                false => (cut(&Job { max_paths: room, background: false, ..*job }), TRIAL_SWEEPS),
            };
            let upper = complete_over(
                run,
                &Job { max_paths: room, ..*job },
                &drawing.shapes,
                shapes,
                sweeps,
                rng,
            );
            sizes.push(upper.shapes.len());
            drawing.shapes.extend(upper.shapes);
            drawing.decimals = drawing.decimals.max(upper.decimals);
        }
    }
    (drawing, sizes)
}

/// A drawing keeps its shapes. Those that matter most come first, each with what it lies on.
fn sorted(job: &Job, drawing: Drawing, levels: usize) -> (Drawing, Vec<usize>) {
    let shapes = &drawing.shapes;
    let terms = job.evaluate(shapes).shapes;
    let bounds = Vec::from_iter(shapes.iter().map(Shape::bounds));
    let mut weightiest = Vec::from_iter(0..shapes.len());
    weightiest.sort_by(|&a, &b| terms[b].gain.total_cmp(&terms[a].gain));
    let (mut order, mut is_placed) = (Vec::new(), vec![false; shapes.len()]);
    for top in weightiest {
        checkpoint();
        let mut needed = Vec::from_iter((!is_placed[top]).then_some(top));
        for lower in (0..top).rev().filter(|&lower| !is_placed[top] && !is_placed[lower]) {
            if needed.iter().any(|&upper| bounds[upper].overlaps(bounds[lower])) {
                needed.push(lower);
            }
        }
        needed.iter().for_each(|&index| is_placed[index] = true);
        order.extend(needed.into_iter().rev());
    }
    let counts = [&[0], &counts(shapes.len(), levels)[..]].concat();
    let sizes = counts.array_windows().map(|[under, all]| all - under).collect();
    (
        Drawing {
            shapes: order.into_iter().map(|index| shapes[index].clone()).collect(),
            ..drawing
        },
        sizes,
    )
}
