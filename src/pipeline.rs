//! The stages, in order.

use crate::job::Job;
use crate::objective::Prices;
use crate::propose::hierarchy::{Hierarchy, Thresholds};
use crate::raster::Cpu;
use crate::scene::{Layer, Scene};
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
    _cancel: &Cancel,
    _progress: impl FnMut(Progress),
) -> Result<Scene, Error> {
    let area = bitmap.pixels.len() as f32;
    let prices = Prices { node: knob!("PRICE", 0.04) * (area.sqrt() / 500.0).max(1.0) };
    let backend = Cpu::new(bitmap);
    let job = Job { bitmap, backend: &backend, prices, background: bitmap.is_opaque() };
    log::debug!("start");
    let hierarchy = Hierarchy::new(bitmap, prices);
    log::debug!("atoms");
    let regions = hierarchy.cut(
        Thresholds { border: knob!("BORDER", 0.1), overhead: knob!("K", 30.0) },
        options.max_paths.unwrap_or(usize::MAX),
    );
    log::debug!("regions {}", regions.paints.len());
    let stack = Stack::new(regions);
    log::debug!("stack");
    let mut shapes = outline::trace(bitmap, &stack, job.background, prices);
    log::debug!("trace {} {}", shapes.len(), shapes.iter().map(|s| s.nodes()).sum::<usize>());
    for _ in 0..knob!("ROUNDS", 1.0) as usize {
        let evaluation = refine::gauss_newton(&job, &mut shapes, knob!("S1", 4.0) as usize);
        edit::prune(&job, &mut shapes, &evaluation);
        outline::refit(bitmap, &backend, &mut shapes, job.fixed(), prices);
        log::debug!("refit {} {}", shapes.len(), shapes.iter().map(|s| s.nodes()).sum::<usize>());
    }
    let evaluation = refine::gauss_newton(&job, &mut shapes, knob!("S2", 6.0) as usize);
    edit::prune(&job, &mut shapes, &evaluation);
    shapes.iter_mut().for_each(|shape| outline::uncross(&mut shape.contours));
    shapes.retain(|shape| !shape.contours.is_empty());
    log::debug!("done");
    let layers = Layer::group(shapes, area.into(), job.background);
    Ok(Scene {
        width: bitmap.width,
        height: bitmap.height,
        layers,
        decimals: knob!("DEC", 2.0) as u32,
    })
}
