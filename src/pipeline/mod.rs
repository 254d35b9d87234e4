//! The stages, in order.

mod polish;
mod proposals;
#[cfg(test)]
mod searches;

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::control::Control;
use crate::effort::Effort;
use crate::job::Job;
use crate::objective::Prices;
use crate::raster::{Cpu, Stroking};
use crate::scene::{Layer, Scene, Shape};
use crate::{Bitmap, Cancel, Error, Options, Progress, Strokes, edit, outline};
use polish::{finish, force_strokes, polish, tidy};
use proposals::{add_layers, first_shapes};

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

/// The drawing, and its value of the objective. A blurred picture is restored and begun again.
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
            strokes: options.strokes,
            background: bitmap.is_opaque(),
        };
        let mut shapes = first_shapes(job, effort, rng);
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
        tidy(job, &mut shapes);
    }
    add_layers(job, &mut shapes, effort, rng);
    control.report("refining", 0.85);
    if effort.refits > 0 && !control.should_stop() {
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

    control.report("done", 1.0);
    let layers = Layer::group(shapes, bitmap.pixels.len() as f64, job.background);
    let Bitmap { width, height, .. } = *bitmap;
    (Scene { width, height, layers, decimals, elements: options.primitives }, objective)
}
