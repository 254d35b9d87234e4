//! The steps that bring new shapes into the drawing.

use rand::rngs::StdRng;

use super::budget;
use super::polish::polish;
use crate::bayes::Search;
use crate::effort::Effort;
use crate::job::Job;
use crate::propose::hierarchy::{Hierarchy, Thresholds};
use crate::propose::{contours, hairlines};
use crate::refine::{self, Live, LowestErrors};
use crate::scene::{Paint, Rgba, Shape};
use crate::{Strokes, edit, outline};

/// No more layers are tried after this many in a row have found nothing to add.
const MOST_FAILURES: usize = 3;
/// Each round of LIVE adds twice as many circles as the one before, up to this many.
const MOST_CIRCLES: usize = 32;
/// Sweeps before a trial of thresholds is scored: enough to tell what refinement makes of it.
pub(super) const TRIAL_SWEEPS: usize = 2;

/// The regions, under the hairlines if there are any.
pub(super) fn first_shapes(job: &Job, effort: Effort, rng: &mut StdRng) -> Vec<Shape> {
    let Some(search) = effort.regions else { return blank(job) };
    let is_wanted = effort.refits > 0 && job.strokes != Strokes::Never && job.prices.is_clean();
    let Some((lines, rest)) = is_wanted.then(|| hairlines::find(job)).flatten() else {
        return regions(job, search, rng);
    };
    let mut shapes =
        regions(&Job { bitmap: &rest, backend: &job.backends.of(&rest), ..*job }, search, rng);
    shapes.extend(outline::trace_lines(job, &lines));
    shapes
}

/// White under an opaque picture, and nothing under any other.
fn blank(job: &Job) -> Vec<Shape> {
    Vec::from_iter(job.background.then(|| job.canvas(Paint::Solid(Rgba([1.0; 4])))))
}

/// The hierarchy's regions as shapes, at the thresholds that `search` finds best.
fn regions(job: &Job, search: Search, rng: &mut StdRng) -> Vec<Shape> {
    job.control.report("finding shapes", 0.1);
    let hierarchy = Hierarchy::new(job);
    let shapes_at = |point| regions_at(job, &hierarchy, point);
    if search == Search::NONE || job.control.should_stop() {
        return shapes_at(Thresholds::START);
    }
    search.minimize(
        Thresholds::START,
        rng,
        || job.control.should_stop(),
        |point| {
            let mut shapes = shapes_at(point);
            let loss = polish(job, &mut shapes, TRIAL_SWEEPS).loss;
            (loss + job.prices.drawing(&shapes), shapes)
        },
    )
}

/// The hierarchy's regions as shapes, at a point of the square of [`Thresholds`].
pub(super) fn regions_at(job: &Job, hierarchy: &Hierarchy, point: [f64; 2]) -> Vec<Shape> {
    let stack = budget::fullest_stack(job, hierarchy, Thresholds::at(point));
    job.control.report("tracing outlines", 0.2);
    let mut shapes = outline::trace(job, &stack);
    edit::drop_blends(job, &mut shapes, job.fixed());
    shapes
}

/// Puts contours on top of what is still wrong, layer after layer.
/// `keep` is shown each drawing on the way.
pub(super) fn add_layers(
    job: &Job,
    shapes: &mut Vec<Shape>,
    effort: Effort,
    rng: &mut StdRng,
    keep: impl Fn(&[Shape]),
) {
    if effort.circles > 0 {
        add_circles(job, shapes, effort, &keep);
    }
    let (mut lowest, mut failures) = (LowestErrors::default(), 0);
    // Without pruning, a path over the limit could never be made room for.
    let most = if effort.sweeps == 0 { job.max_paths } else { usize::MAX };
    for layer in 0..effort.layers {
        let has_drawing = shapes.len() > job.fixed();
        keep(shapes);
        if (job.control.should_stop() && has_drawing)
            || failures == MOST_FAILURES
            || shapes.len() >= most
        {
            break;
        }
        let done = layer as f32 / effort.layers.min(most) as f32;
        job.control.report("adding details", 0.5 + 0.35 * done.min(1.0));
        if effort.sweeps > 0 {
            polish(job, shapes, effort.sweeps);
        }
        let drawn = job.backend.render(shapes).image;
        let patches = contours::propose(job, &drawn, effort.scoring, effort.contours, rng);
        let mut added = outline::trace_patches(job, &drawn, &patches);
        if effort.adam_steps > 0 {
            lowest.update(job.bitmap, &drawn);
            added
                .iter_mut()
                .for_each(|path| refine::adam(job, shapes, path, &lowest, effort.adam_steps));
            outline::uncross_all(&mut added);
        }
        let count = shapes.len();
        shapes.extend(added);
        if effort.sweeps > 0 {
            edit::drop_blends(job, shapes, count);
        }
        failures = if shapes.len() == count { failures + 1 } else { 0 };
    }
}

/// Grows circles from what is still wrong, round after round, as LIVE does.
fn add_circles(job: &Job, shapes: &mut Vec<Shape>, effort: Effort, keep: impl Fn(&[Shape])) {
    let total = match job.max_paths {
        usize::MAX => effort.circles,
        most => most.saturating_sub(shapes.len()),
    };
    let (mut live, mut done) = (Live::new(job, shapes.clone()), 0);
    while done < total && (done == 0 || !job.control.should_stop()) {
        job.control.report("growing circles", 0.5 + 0.35 * done as f32 / total as f32);
        let count = (done + 1).min(MOST_CIRCLES).min(total - done);
        let seeds = contours::seeds(job.bitmap, &job.backend.render(shapes).image, count);
        if seeds.is_empty() {
            break;
        }
        live.add(job, &seeds, effort.adam_steps);
        (*shapes, done) = (live.shapes(job), done + count);
        keep(shapes);
    }
}
