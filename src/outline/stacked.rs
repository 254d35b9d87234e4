//! Outlines for the regions and the veils of a stack.

use rayon::prelude::*;

use super::bridge::Shelter;
use super::samples::{Sides, along_cracks};
use super::splice::splice;
use super::uncross::uncross;
use super::{Pass, fit};
use crate::bitmap::{Crack, NONE, Span, Window};
use crate::control::checkpoint;
use crate::job::Job;
use crate::propose::hierarchy::Veil;
use crate::scene::{Color, Paint, Ramp, Shape};
use crate::stack::Stack;

struct StackSides<'a> {
    stack: &'a Stack,
    ramps: &'a [Ramp],
    /// The veils that may lie on the outline.
    veils: Vec<&'a Veil>,
    /// The place in the stack. A veil has that of the shape under it.
    shape: u32,
    /// The pixels of the veil, if that is what is traced.
    veiled: Option<&'a [Span]>,
}

impl Sides for StackSides<'_> {
    fn label(&self, x: i32, y: i32) -> u32 {
        match self.veiled {
            Some(spans) => {
                if Span::hold(spans, x, y) {
                    self.shape
                } else {
                    self.shape.wrapping_add(1)
                }
            }
            None => self.stack.cover.owners.get(x, y),
        }
    }

    fn color(&self, x: i32, y: i32) -> Color {
        let ramp = self.ramps.get(self.stack.cover.owners.get(x, y) as usize);
        let ground = ramp.map_or(Color::zeros(), |ramp| ramp.at(x, y));
        let veil = self.veils.iter().find(|veil| Span::hold(&veil.spans, x, y));
        veil.map_or(ground, |veil| veil.color + ground * (1.0 - veil.color.w))
    }

    fn hides(&self, x: i32, y: i32) -> bool {
        self.stack.cover.hides(self.shape, x, y)
    }
}

/// A shape for each region and each veil. Under an opaque picture, the lowest fills the canvas.
pub(crate) fn trace(job: &Job, stack: &Stack) -> Vec<Shape> {
    let ramps: Vec<_> = stack.paints.iter().map(|paint| paint.ramp()).collect();
    let veil_bounds: Vec<_> =
        stack.veils.iter().map(|veil| Window::around(&veil.spans).rect()).collect();
    let outline = |shape: u32, spans: &[Span], is_veil: bool| {
        checkpoint();
        let bounds = Window::around(spans).rect();
        let near = stack.veils.iter().zip(&veil_bounds).filter(|(_, other)| other.overlaps(bounds));
        let sides = StackSides {
            stack,
            ramps: &ramps,
            veils: near.map(|(veil, _)| veil).collect(),
            shape,
            veiled: is_veil.then_some(spans),
        };
        let loops = Crack::loops(spans, |x, y| sides.label(x, y) == shape);
        let loops = loops
            .par_iter()
            .inspect(|_| checkpoint())
            .map(|cracks| along_cracks(job.bitmap, cracks, &sides))
            .collect();
        let loops = splice(loops, &stack.cover, shape);
        let contours = loops.par_iter().filter_map(|samples| {
            fit(job, samples, Shelter::new(&stack.cover, shape, samples), Pass::First)
        });
        let mut contours = contours.collect();
        uncross(&mut contours);
        contours
    };
    let regions = (&stack.paints, &stack.spans).into_par_iter().enumerate().with_max_len(1).map(
        |(index, (&paint, spans))| {
            let filled = || Shape::filled(outline(index as u32, spans, false), paint);
            (index as u32, if index < job.fixed() { job.canvas(paint) } else { filled() })
        },
    );
    let veils = stack.veils.par_iter().map(|veil| {
        let under = veil
            .spans
            .iter()
            .flat_map(|span| (span.x0..span.x1).map(|x| stack.cover.owners.get(x, span.y)));
        let highest = under.filter(|&owner| owner != NONE).max().unwrap_or(0);
        (highest, Shape::filled(outline(highest, &veil.spans, true), Paint::solid(veil.color)))
    });
    let mut shapes: Vec<_> =
        regions.chain(veils).filter(|(_, shape)| !shape.contours.is_empty()).collect();
    shapes.sort_by_key(|&(place, _)| place);
    shapes.into_iter().map(|(_, shape)| shape).collect()
}
