//! The stages, in order.

mod arrange;
mod budget;
mod exchange;
mod levels;
mod objects;
mod patterns;
mod pictures;
mod polish;
mod proposals;
mod run;
#[cfg(test)]
mod searches;
#[cfg(test)]
mod speedups;
mod tiles;

use std::borrow::Cow;
use std::ops::ControlFlow;

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::control::{Control, unless_broken_off};
use crate::effort::Effort;
use crate::job::Job;
use crate::raster::{Backends, Over};
use crate::scene::{Page, Scene, Shape};
use crate::{Bitmap, Cancel, Error, Options, Progress, Strokes, edit, outline};
use arrange::arrange;
use exchange::exchange;
use levels::in_levels;
use patterns::with_patterns;
use pictures::{Picture, pixel_art, prepared};
use polish::{finish, force_strokes, polish, tidy};
use proposals::{TRIAL_SWEEPS, add_layers, first_shapes};
use run::{Drawing, Run};
use tiles::coarse_to_fine;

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
    options.validate_for(bitmap)?;
    let (options, effort) = (&options.consistent(), Effort::of(options.preset));
    let page = Page::new(bitmap, options)?;
    Backends::run(options.backend, bitmap.pixels.len() as f64 * passes(effort), |backends| {
        Control::run(options, cancel, progress, |control| {
            let run = Run::new(options, effort, backends, control);
            control.report("looking at the picture", 0.0);
            let drawing = run.in_time(bitmap, draw)?;
            backends.confirm()?;
            let scene = arrange(&run, bitmap, page, objects::with_objects(&run, bitmap, drawing));
            control.report("done", 1.0);
            Ok(scene)
        })?
    })
}

/// About how often a run rasterizes the whole picture. Adam's steps see only small parts of it.
fn passes(effort: Effort) -> f64 {
    let trials = effort.regions.map_or(0, |search| search.random + search.guided);
    ((1 + TRIAL_SWEEPS) * trials
        + (effort.refits + effort.layers) * effort.sweeps
        + effort.exchanges * exchange::PASSES
        + effort.last_sweeps) as f64
}

fn draw(run: &Run, bitmap: &Bitmap) -> Result<Drawing, Error> {
    let converted = run.options.profile.then(|| bitmap.in_srgb()).flatten();
    let picture = converted.map_or(Cow::Borrowed(bitmap), Cow::Owned);
    if let Some(drawing) = pixel_art(run.options, &picture)? {
        return Ok(drawing);
    }
    let picture = &prepared(run, picture);
    if let Some(drawing) = coarse_to_fine(run, picture) {
        return Ok(drawing);
    }
    let drawing = begin(run, picture, |job, shapes, rng| {
        run.backends.confirm().map(|()| in_levels(run, job, shapes, rng))
    })?;
    // If time runs out in the search for patterns, the drawing stands as it is.
    let patterned = unless_broken_off(|| with_patterns(run, picture, &drawing)).flatten();
    Ok(Drawing { patterned, ..drawing })
}

/// Hands `go_on` the first shapes. A blurred picture is restored with their help, and begun again.
fn begin<T>(
    run: &Run,
    Picture { bitmap: picture, inks, price }: &Picture,
    go_on: impl Fn(&Job, Vec<Shape>, &mut StdRng) -> T,
) -> T {
    let (effort, rng) = (run.effort, &mut StdRng::seed_from_u64(run.options.seed));
    let (prices, background) = (run.prices(picture, *price), picture.is_opaque());
    let (mut restored, mut deblurs) = (None, 0..effort.deblurs);
    loop {
        let outcome = run.with_job(restored.as_ref().unwrap_or(picture), prices, inks, |job| {
            let own = if restored.is_some() { prices.restored(job.bitmap) } else { prices };
            let job = &Job { prices: own, background, ..*job };
            let mut shapes = first_shapes(job, effort, rng);
            run.keep(job, &shapes);
            if effort.refits > 0 {
                polish(job, &mut shapes, effort.sweeps);
            }
            let may_deblur =
                prices.is_soft() && deblurs.next().is_some() && !job.control.should_stop();
            match may_deblur
                .then(|| picture.deblurred(&job.backend.render(&shapes).image))
                .flatten()
            {
                Some(sharper) => ControlFlow::Continue(sharper),
                None => ControlFlow::Break(go_on(job, shapes, rng)),
            }
        });
        match outcome {
            ControlFlow::Continue(sharper) => restored = Some(sharper),
            ControlFlow::Break(result) => return result,
        }
    }
}

/// Completes those of the `shapes` that, after some `sweeps`, improve a finished `base`, on top of it.
fn complete_over(
    run: &Run,
    job: &Job,
    base: &[Shape],
    mut shapes: Vec<Shape>,
    sweeps: usize,
    rng: &mut StdRng,
) -> Drawing {
    let job = &Job { backend: &Over { base, backend: job.backend }, background: false, ..*job };
    polish(job, &mut shapes, sweeps);
    complete(run, job, shapes, rng)
}

/// Takes the first shapes through the remaining stages.
fn complete(run: &Run, job: &Job, mut shapes: Vec<Shape>, rng: &mut StdRng) -> Drawing {
    let Run { effort, control, .. } = *run;
    control.report("fitting outlines", 0.3);
    for round in (0..effort.refits).take_while(|_| !control.should_stop()) {
        if round > 0 {
            polish(job, &mut shapes, effort.sweeps);
        }
        outline::refit(job, &mut shapes);
    }
    let prices = match effort.exchanges {
        0 => job.prices,
        rounds => exchange(job, &mut shapes, rounds, rng, |shapes| run.keep(job, shapes)),
    };
    let job = &Job { prices, ..*job };
    if effort.refits > 0 && !control.should_stop() {
        control.report("finding corners and strokes", 0.4);
        tidy(job, &mut shapes);
    }
    add_layers(job, &mut shapes, effort, rng, |shapes| run.keep(job, shapes));
    shapes.iter_mut().for_each(|shape| shape.repaint(|paint| job.inks.paint(paint)));
    control.report("refining", 0.85);
    if effort.refits > 0 && !control.should_stop() {
        edit::refit_gradients(job, &mut shapes);
        edit::remove_kinks(job, &mut shapes);
    }
    let evaluation = match effort.last_sweeps {
        0 => job.evaluate(&shapes),
        sweeps => finish(job, &mut shapes, sweeps),
    };
    let objective = evaluation.loss + job.prices.drawing(&shapes);
    let decimals = job.prices.decimals(&evaluation);
    if job.strokes == Strokes::Always {
        force_strokes(job, &mut shapes);
    }
    if effort.last_sweeps > 0 {
        edit::fill_strokes(job, &mut shapes);
        edit::gather(job, &mut shapes);
        shapes = edit::plain(job, objective).map_or(shapes, |plain| vec![plain]);
    }
    outline::uncross_all(&mut shapes);
    Drawing { decimals, loss: evaluation.loss, objective, ..Drawing::new(job, shapes) }
}
