//! The stages, in order.

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::control::Control;
use crate::effort::Effort;
use crate::job::Job;
use crate::objective::Prices;
use crate::propose::contours;
use crate::propose::hierarchy::{Hierarchy, Thresholds};
use crate::raster::Cpu;
use crate::refine::LowestErrors;
use crate::scene::{Contour, Layer, Paint, Rgba, Scene, Shape};
use crate::stack::Stack;
use crate::{Bitmap, Cancel, Error, Options, Progress, edit, knob, outline, refine};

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
    Control::run(options, cancel, progress, |control| {
        trace(bitmap, options, Effort::of(options.preset), control)
    })
}

pub(crate) fn trace(
    bitmap: &Bitmap,
    options: &Options,
    effort: Effort,
    control: &Control,
) -> Scene {
    let job = &Job {
        bitmap,
        backend: &Cpu::new(bitmap),
        control,
        prices: Prices::new(bitmap, options.detail),
        max_paths: options.max_paths.unwrap_or(usize::MAX),
        background: bitmap.is_opaque(),
    };
    let rng = &mut StdRng::seed_from_u64(options.seed);
    control.report("finding regions", 0.0);
    let mut shapes = match effort.regions {
        Some(search) => {
            let hierarchy = Hierarchy::new(bitmap, job.prices);
            log::debug!("atoms");
            let regions = hierarchy.cut(
                Thresholds { border: knob!("BORDER", 0.1), overhead: knob!("K", 30.0) },
                job.max_paths,
            );
            drop(hierarchy);
            control.report("outlining", 0.2);
            outline::trace(bitmap, &Stack::new(regions, job.background, job.prices), job.background, job.prices)
        }
        None => Vec::from_iter(job.background.then(|| Shape {
            contours: vec![Contour::rectangle(bitmap.window().rect())],
            paint: Paint::Solid(Rgba([1.0; 4])),
        })),
    };
    control.report("refining", 0.4);
    polish(job, &mut shapes, effort.sweeps[0]);
    for _ in 0..effort.refits {
        control.report("refit", 0.4);
        outline::refit(bitmap, job.backend, &mut shapes, job.fixed(), job.prices);
        control.report("refining", 0.4);
        polish(job, &mut shapes, effort.sweeps[0]);
    }
    let (mut lowest, mut failures) = (LowestErrors::default(), 0);
    for layer in 0..effort.layers {
        if control.should_stop()
            || failures == 3
            || (effort.adam_steps > 0 && shapes.len() >= job.max_paths)
        {
            break;
        }
        control.report("adding details", 0.6 + 0.3 * layer as f32 / effort.layers as f32);
        let drawn = job.backend.render(&shapes).image;
        let patches = contours::propose(job, &drawn, effort.scoring, effort.contours, rng);
        let mut added = outline::trace_patches(job, &drawn, &patches);
        log::debug!("added {}", added.len());
        failures = if added.is_empty() { failures + 1 } else { 0 };
        if effort.adam_steps > 0 {
            lowest.update(bitmap, &drawn);
            added.iter_mut().for_each(|path| {
                refine::adam(job, &shapes, path, &lowest, effort.adam_steps);
                outline::uncross(&mut path.contours);
            });
        }
        shapes.extend(added);
        if layer + 1 < effort.layers {
            polish(job, &mut shapes, effort.sweeps[0]);
        }
    }
    control.report("refining", 0.9);
    polish(job, &mut shapes, effort.sweeps[1]);
    shapes.iter_mut().for_each(|shape| outline::uncross(&mut shape.contours));
    shapes.retain(|shape| !shape.contours.is_empty());
    shapes.truncate(job.max_paths);
    if knob!("OBJ", 0.0) > 0.0 {
        eprintln!(
            "OBJ {}",
            job.evaluate(&shapes).loss
                + shapes.iter().map(|s| f64::from(job.prices.shape(s))).sum::<f64>()
        );
    }
    let layers = Layer::group(shapes, bitmap.pixels.len() as f64, job.background);
    control.report("done", 1.0);
    Scene { width: bitmap.width, height: bitmap.height, layers, decimals: knob!("DEC", 2.0) as u32 }
}

fn polish(job: &Job, shapes: &mut Vec<Shape>, sweeps: usize) {
    if sweeps > 0 {
        let evaluation = refine::gauss_newton(job, shapes, sweeps);
        edit::prune(job, shapes, evaluation);
    }
}
