//! Moves outlines and paints down the loss of the differentiable rasterizer.

mod adam;
mod band;
mod newton;

use rayon::prelude::*;

use crate::job::Job;
use crate::knob;
use crate::raster::{Evaluation, Request, by_shape};
use crate::scene::Shape;

pub(crate) use adam::{LowestErrors, adam};

/// Up to `sweeps` Gauss-Newton steps of all shapes at once, each kept only if the loss falls.
/// Returns the evaluation of the result.
pub(crate) fn gauss_newton(job: &Job, shapes: &mut Vec<Shape>, sweeps: usize) -> Evaluation {
    let request = Request::over(job.bitmap.window());
    let mut current = job.backend.evaluate(shapes, &request);
    let mut damping = 1.0;
    for _ in 0..sweeps {
        let terms = by_shape(shapes, &current.segments);
        let moved = (&*shapes, terms, &current.shapes).into_par_iter().enumerate().map(
            |(index, (shape, mut terms, own))| {
                let mut shape = shape.clone();
                if index >= job.fixed() {
                    for contour in &mut shape.contours {
                        let terms = terms
                            .split_off(..contour.segments.len())
                            .expect("terms for each segment");
                        newton::step(contour, terms, request.window.rect(), damping);
                    }
                }
                if own.moments.weight() > 0.1 {
                    let opaque = shape.paint.is_opaque() || own.moments.is_opaque();
                    shape.paint = own.moments.paint(opaque, job.prices.gradient().into());
                }
                shape
            },
        );
        let moved: Vec<_> = moved.collect();
        let next = job.backend.evaluate(&moved, &request);
        log::debug!("sweep: loss {:.3} -> {:.3}", current.loss, next.loss);
        if next.loss < current.loss {
            let settled =
                current.loss - next.loss < f64::from(knob!("SETTLE", 0.005)) * current.loss;
            (*shapes, current) = (moved, next);
            if settled {
                break;
            }
            damping = (damping * f64::from(knob!("RELAX", 0.7))).max(0.1);
        } else {
            damping *= 8.0;
        }
    }
    current
}
