//! Lets the stages work on shapes that lie over a finished drawing.

use super::{Backend, Evaluation, Rendering, Request};
use crate::bitmap::NONE;
use crate::scene::Shape;

/// Draws `base` under all shapes, and tells nothing of it.
pub(crate) struct Over<'a> {
    pub base: &'a [Shape],
    pub backend: &'a dyn Backend,
}

impl Backend for Over<'_> {
    fn evaluate(&self, shapes: &[Shape], request: &Request) -> Evaluation {
        let mut evaluation = self.backend.evaluate(&[self.base, shapes].concat(), request);
        let segments: usize = self.base.iter().map(Shape::segments).sum();
        evaluation.segments.drain(..segments);
        evaluation.shapes.drain(..self.base.len());
        evaluation.edges.retain(|edge| edge.segment as usize >= segments);
        evaluation.edges.iter_mut().for_each(|edge| edge.segment -= segments as u32);
        evaluation
    }

    fn render(&self, shapes: &[Shape]) -> Rendering {
        let mut rendering = self.backend.render(&[self.base, shapes].concat());
        let names = std::iter::repeat_n(NONE, self.base.len()).chain(0..shapes.len() as u32);
        rendering.owners.rename(&Vec::from_iter(names));
        rendering
    }
}
