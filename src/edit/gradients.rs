//! Fits each gradient again to the pixels that its refined outline leaves it.

use rayon::prelude::*;

use crate::bitmap::{Bitmap, Span, spans_by_label};
use crate::control::checkpoint;
use crate::job::Job;
use crate::objective::ROUNDING;
use crate::propose::gradient::{Gradient, Pixel, error};
use crate::raster::Rendering;
use crate::scene::{Paint, Shape};

/// About how many pixels stand for a shape, and with how few it keeps its paint.
const SAMPLES: usize = 600;
const FEWEST: usize = 24;

/// Refinement moves only solid and two-stop linear paints. This moves the others.
pub(crate) fn refit_gradients(job: &Job, shapes: &mut [Shape]) {
    if !shapes.iter().any(|shape| shape.paint.stops().fitted) {
        return;
    }
    let Rendering { image, owners } = job.backend.render(shapes);
    let spans = spans_by_label(&owners.runs(), shapes.len());
    let fitted = (shapes, spans)
        .into_par_iter()
        .with_max_len(1)
        .filter(|(shape, _)| shape.paint.stops().fitted);
    fitted.for_each(|(shape, spans)| {
        checkpoint();
        let pixels = bare_pixels(job.bitmap, &image, shape.paint, &spans);
        let cost = |paint: Paint| error(paint, &pixels) + job.prices.paint(&paint);
        if pixels.len() >= FEWEST
            && let Some(gradient) = Gradient::like(shape.paint, &pixels)
            && let Some((paint, _)) = gradient.finish(&pixels, job.prices)
            && cost(paint) < cost(shape.paint)
            && paint.is_opaque() == shape.paint.is_opaque()
        {
            shape.paint = paint;
        }
    });
}

/// Samples of the picture where the drawing shows this paint and no other.
fn bare_pixels(picture: &Bitmap, drawn: &Bitmap, paint: Paint, spans: &[Span]) -> Vec<Pixel> {
    // An odd step falls into no pattern with the even widths that are common.
    let (ramp, step) = (paint.ramp(), (spans.iter().map(Span::len).sum::<usize>() / SAMPLES) | 1);
    let mut skipped = 0;
    let places = spans.iter().flat_map(|span| {
        let first = span.x0 + ((step - skipped) % step) as i32;
        skipped = (skipped + span.len()) % step;
        (first..span.x1).step_by(step).map(|x| (x, span.y))
    });
    let is_bare =
        |&(x, y): &(i32, i32)| (ramp.at(x, y) - drawn.color(x, y)).norm_squared() < ROUNDING;
    let pixel = |(x, y): (i32, i32)| Pixel {
        point: (f64::from(x) + 0.5, f64::from(y) + 0.5).into(),
        color: picture.color(x, y),
        weight: step as f32,
    };
    places.filter(is_bare).map(pixel).collect()
}
