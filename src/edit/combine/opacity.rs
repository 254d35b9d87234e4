//! Refines the opacity of translucent shapes, which the rasterizer's terms leave as it is.

use rayon::prelude::*;

use super::sums::Sums;
use crate::bitmap::Span;
use crate::job::Job;
use crate::raster::{self, Rendering};
use crate::scene::{Rgba, Shape};

/// The share of a step that is taken. Shapes that overlap all step at once.
const STEP: f64 = 0.5;
/// The most by which one step changes what a shape lets through.
const MOST_CHANGE: f64 = 0.2;
/// The range of a tint's opacity.
const OPACITY: [f32; 2] = [0.05, 0.95];

/// Where the picture has more contrast than the drawing under a shape, that lets more through.
pub(crate) fn refine_opacity(job: &Job, shapes: &mut [Shape]) {
    let Rendering { image, owners } = job.backend.render(shapes);
    shapes.par_iter_mut().enumerate().for_each(|(index, shape)| {
        if shape.stroke.is_some() || shape.paint.is_opaque() {
            return;
        }
        let mut sums = Sums::default();
        for span in raster::spans(shape, job.bitmap.window()) {
            let runs = Span::runs(&owners.values[span.indices(owners.width)], span.x0, span.y);
            let shown = runs.filter(|&(_, owner)| super::level(owner) <= index);
            shown.for_each(|(run, _)| sums += &Sums::of(run, job.bitmap, &image));
        }
        if let Some(contrast) = sums.contrast() {
            let through = 1.0 + (STEP * (contrast - 1.0)).clamp(-MOST_CHANGE, MOST_CHANGE);
            let lift = sums.drawn.mean() * (1.0 - through as f32);
            let tinted = shape.paint.tinted(|color| {
                Rgba::from_premultiplied(color.premultiplied() * through as f32 + lift)
            });
            if tinted.stops().iter().all(|stop| (OPACITY[0]..OPACITY[1]).contains(&stop.color.0[3]))
            {
                shape.paint = tinted;
            }
        }
    });
}
