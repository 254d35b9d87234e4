//! The stages, in order.

#[cfg(test)]
mod searches;

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::bayes::Search;
use crate::control::Control;
use crate::effort::Effort;
use crate::job::Job;
use crate::objective::Prices;
use crate::propose::hierarchy::{Hierarchy, Thresholds};
use crate::propose::{contours, hairlines};
use crate::raster::{Cpu, Evaluation, Stroking};
use crate::refine::LowestErrors;
use crate::scene::{Contour, Layer, Paint, Rgba, Scene, Shape};
use crate::stack::Stack;
use crate::{Bitmap, Cancel, Error, Options, Progress, Strokes, edit, outline, refine};

/// No more layers are tried after this many in a row have found nothing to add.
const MOST_FAILURES: usize = 3;

/// Traces a bitmap.
pub fn vectorize(bitmap: &Bitmap, options: &Options) -> Result<Scene, Error> {
    vectorize_with(bitmap, options, &Cancel::default(), |_| ())
}

/// Traces a bitmap, reports progress on the calling thread, and stops when `cancel` says so.
pub fn vectorize_with(
    bitmap: &Bitmap,
    options: &Options,
    cancel: &Cancel,
    progress: impl FnMut(Progress),
) -> Result<Scene, Error> {
    options.validate()?;
    Control::run(options, cancel, progress, |control| {
        trace(bitmap, options, Effort::of(options.preset), control).0
    })
}

/// The drawing, and its value of the objective.
fn trace(bitmap: &Bitmap, options: &Options, effort: Effort, control: &Control) -> (Scene, f64) {
    let rng = &mut StdRng::seed_from_u64(options.seed);
    let (prices, mut restored, mut deblurs) =
        (Prices::new(bitmap, options, effort.price), None, 0..effort.deblurs);
    control.report("finding shapes", 0.0);
    loop {
        let target = restored.as_ref().unwrap_or(bitmap);
        let job = &Job {
            bitmap: target,
            backend: &Stroking(Cpu::new(target)),
            control,
            prices: restored.as_ref().map_or(prices, |restored| prices.restored(restored)),
            max_paths: options.max_paths.unwrap_or(usize::MAX),
            background: bitmap.is_opaque(),
        };
        let mut shapes = first_shapes(job, options, effort, rng);
        if effort.refits > 0 {
            polish(job, &mut shapes, effort.sweeps);
        }
        let may_deblur = prices.is_soft() && deblurs.next().is_some() && !control.should_stop();
        match may_deblur.then(|| bitmap.deblurred(&job.backend.render(&shapes).image)).flatten() {
            Some(sharper) => restored = Some(sharper),
            None => return complete(job, shapes, options, effort, rng),
        }
    }
}

/// Takes the first shapes through the remaining stages.
fn complete(
    job: &Job,
    mut shapes: Vec<Shape>,
    options: &Options,
    effort: Effort,
    rng: &mut StdRng,
) -> (Scene, f64) {
    let Job { bitmap, control, .. } = *job;
    control.report("fitting outlines", 0.3);
    for round in (0..effort.refits).take_while(|_| !control.should_stop()) {
        if round > 0 {
            polish(job, &mut shapes, effort.sweeps);
        }
        outline::refit(job, &mut shapes);
    }
    if effort.refits > 0 && !control.should_stop() {
        tidy(job, &mut shapes, options.strokes);
    }
    add_layers(job, &mut shapes, effort, rng);
    if options.strokes == Strokes::Always {
        edit::find_strokes(job, &mut shapes, Strokes::Always);
    }
    control.report("refining", 0.85);
    let evaluation = match effort.last_sweeps {
        0 => job.evaluate(&shapes),
        sweeps => finish(job, &mut shapes, sweeps),
    };
    let objective = evaluation.loss + job.prices.drawing(&shapes);
    let decimals = job.prices.decimals(&evaluation);
    if effort.last_sweeps > 0 {
        edit::fill_strokes(job, &mut shapes);
        edit::gather(job, &mut shapes);
        shapes = edit::plain(job, objective).map_or(shapes, |plain| vec![plain]);
    }
    outline::uncross_all(&mut shapes);

    control.report("done", 1.0);
    let layers = Layer::group(shapes, bitmap.pixels.len() as f64, job.background);
    (
        Scene {
            width: bitmap.width,
            height: bitmap.height,
            layers,
            decimals,
            elements: options.primitives,
        },
        objective,
    )
}

/// The regions, under the hairlines if there are any.
fn first_shapes(job: &Job, options: &Options, effort: Effort, rng: &mut StdRng) -> Vec<Shape> {
    let Some(search) = effort.regions else { return blank(job) };
    let is_wanted = effort.refits > 0 && options.strokes != Strokes::Never && job.prices.is_clean();
    let Some((lines, rest)) = is_wanted.then(|| hairlines::find(job)).flatten() else {
        return regions(job, search, rng);
    };
    let mut shapes =
        regions(&Job { bitmap: &rest, backend: &Cpu::new(&rest), ..*job }, search, rng);
    shapes.extend(outline::trace_lines(job, &lines));
    shapes
}

/// White under an opaque picture, and nothing under any other.
fn blank(job: &Job) -> Vec<Shape> {
    let contours = vec![Contour::rectangle(job.bitmap.window().rect())];
    Vec::from_iter(job.background.then_some(Shape::filled(contours, Paint::Solid(Rgba([1.0; 4])))))
}

/// The hierarchy's regions as shapes, at the thresholds that `search` finds best.
fn regions(job: &Job, search: Search, rng: &mut StdRng) -> Vec<Shape> {
    let hierarchy = Hierarchy::new(job);
    let shapes_at = |point| {
        let regions = hierarchy.cut(Thresholds::at(point));
        let stack = Stack::new(regions, job.background, job.prices);
        outline::trace(job, &stack)
    };
    if search == Search::NONE || job.control.should_stop() {
        return shapes_at(Thresholds::START);
    }
    search.minimize(
        Thresholds::START,
        rng,
        || job.control.should_stop(),
        |point| {
            let mut shapes = shapes_at(point);
            let loss = polish(job, &mut shapes, 2).loss;
            (loss + job.prices.drawing(&shapes), shapes)
        },
    )
}

/// Puts contours on top of what is still wrong, layer after layer.
fn add_layers(job: &Job, shapes: &mut Vec<Shape>, effort: Effort, rng: &mut StdRng) {
    let (mut lowest, mut failures) = (LowestErrors::default(), 0);
    // Without pruning, a path over the limit could never be made room for.
    let most = if effort.sweeps == 0 { job.max_paths } else { usize::MAX };
    for layer in 0..effort.layers {
        let has_drawing = shapes.len() > job.fixed();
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
        failures = if added.is_empty() { failures + 1 } else { 0 };
        shapes.extend(added);
    }
}

fn polish(job: &Job, shapes: &mut Vec<Shape>, sweeps: usize) -> Evaluation {
    let mut evaluation = refine::gauss_newton(job, shapes, job.evaluate(shapes), sweeps);
    edit::prune(job, shapes, &mut evaluation);
    evaluation
}

/// Gives the drawing sharp corners, strokes, straight lines and smooth joints where it nearly has them.
fn tidy(job: &Job, shapes: &mut Vec<Shape>, strokes: Strokes) {
    edit::sharpen_corners(job, shapes);
    if strokes != Strokes::Never {
        edit::stroke_rims(job, shapes);
        edit::find_strokes(job, shapes, Strokes::Auto);
    }
    let evaluation = job.evaluate(shapes);
    edit::straighten(job, shapes, &evaluation);
    edit::smooth_joints(job, shapes, &evaluation);
}

/// Polishes, and then makes exact what refinement would move again.
fn finish(job: &Job, shapes: &mut Vec<Shape>, sweeps: usize) -> Evaluation {
    let evaluation = polish(job, shapes, sweeps);
    edit::align_lines(job, shapes, &evaluation);
    edit::align_primitives(job, shapes, &evaluation);
    edit::share_colors(job, shapes, &evaluation);
    edit::mirror(job, shapes, &evaluation);
    evaluation
}
