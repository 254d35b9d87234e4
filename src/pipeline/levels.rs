//! Layers of growing detail, each of which makes a good picture with those under it.

use rand::rngs::StdRng;

use super::proposals::regions_at;
use super::run::{Drawing, Run};
use super::{complete, complete_over};
use crate::Strokes;
use crate::control::checkpoint;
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
        painted_over(run, job, &counts(shapes.len(), levels), rng)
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

/// A photograph has no true shapes, so each level is a poster of its own over the one before.
fn painted_over(run: &Run, job: &Job, counts: &[usize], rng: &mut StdRng) -> (Drawing, Vec<usize>) {
    let (hierarchy, run) = (Hierarchy::new(job), &run.for_parts());
    let job = &Job { strokes: Strokes::Never, ..*job };
    let cut = |job: &Job| regions_at(job, &hierarchy, Thresholds::START);
    let first = &Job { max_paths: counts[0], ..*job };
    let mut drawing = complete(run, first, cut(first), rng);
    let mut sizes = vec![drawing.shapes.len()];
    for (level, &count) in counts.iter().enumerate().skip(1) {
        let max_paths = if level + 1 == counts.len() { job.max_paths } else { count };
        let room = max_paths.saturating_sub(drawing.shapes.len());
        if room > 0 {
            let shapes = cut(&Job { max_paths: room, background: false, ..*job });
            let upper =
                complete_over(run, &Job { max_paths: room, ..*job }, &drawing.shapes, shapes, rng);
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
