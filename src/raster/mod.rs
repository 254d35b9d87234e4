//! The differentiable rasterizer: what every back end computes.
//!
//! A shape covers a pixel by its exact area α. With premultiplied paint c of opacity cₐ,
//!
//! ```text
//! I = A + T · (α·c + (1 − α·cₐ)·U)
//! ```
//!
//! where U is the stack under the shape, A is what the shapes above add, and T is what they let
//! through. The loss is Σ |I − target|². The derivative of α is an integral along the outline.

mod check;
mod choice;
mod cpu;
mod cuda;
mod over;
mod springs;
mod strokes;
#[cfg(test)]
mod tests;

use std::iter::repeat_n;

use bytemuck::{Pod, Zeroable};
use kurbo::{Affine, CubicBez};
use nalgebra::SVector;

use crate::bitmap::{Bitmap, Labels, Span, Window};
use crate::scene::{Moments, Paint, Rgba, Shape};

pub(crate) use choice::Backends;
pub use choice::devices;
pub(crate) use cpu::Cpu;
pub(crate) use over::Over;
pub(crate) use springs::Pull;
pub(crate) use strokes::Stroking;

/// How far a chord may lie from its cubic, in px: well under what 8-bit anti-aliasing can show.
const FLATNESS: f64 = 0.01;

/// Draws stacks of shapes and compares them with the one target that it was made for.
pub(crate) trait Backend: Sync {
    /// The loss and its derivatives.
    fn evaluate(&self, shapes: &[Shape], request: &Request) -> Evaluation;

    /// The whole picture.
    fn render(&self, shapes: &[Shape]) -> Rendering;
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// Only these pixels count.
    pub window: Window,
    /// The lowest squared error that each pixel of the target has had. If given, a pixel's error
    /// above it counts twice: this is the overlap loss.
    pub lowest_errors: Option<&'a [f32]>,
    /// Whether to fill [`Evaluation::edges`].
    pub edges: bool,
}

impl Request<'_> {
    pub fn over(window: Window) -> Self {
        Self { window, lowest_errors: None, edges: false }
    }
}

pub(crate) struct Evaluation {
    pub loss: f64,
    /// One for each segment, shape after shape and contour after contour.
    pub segments: Vec<SegmentTerms>,
    /// One for each shape.
    pub shapes: Vec<ShapeTerms>,
    /// In no particular order.
    pub edges: Vec<Edge>,
}

/// The loss near a cubic's control points (x₀, y₀, …, x₃, y₃): for a step d it changes by about
/// `gradient·d + dᵀ·block·d / 2`.
///
/// Where several outlines share a pixel, each block is enlarged to bound their joint effect, so
/// that all shapes can step at once without overshooting.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SegmentTerms {
    pub gradient: [f32; 8],
    pub block: [[f32; 8]; 8],
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ShapeTerms {
    /// Of the colours that the paint should have, weighted by how much of it shows.
    pub moments: Moments,
    /// How much the squared error would rise without this shape.
    pub gain: f64,
    /// Of a stroke's width.
    pub width: Spring,
}

/// Adding d to a length changes the loss by about `stiffness·d² − 2·pull·d`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spring {
    pub stiffness: f32,
    pub pull: f32,
}

/// What one pixel says of the bit of outline inside it: moving that outwards by d px changes the
/// loss by about `stiffness·d² − 2·pull·d`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Edge {
    /// An index into [`Evaluation::segments`].
    pub segment: u32,
    /// The place along the segment's cubic.
    pub t: f32,
    pub stiffness: f32,
    pub pull: f32,
    /// 1 if the shape's outline crosses the pixel one way, down to 0 if it goes there and back. The
    /// pixel then tells how wide the shape is, but not where.
    pub alone: f32,
}

pub(crate) struct Rendering {
    pub image: Bitmap,
    /// For each pixel, the topmost opaque shape that covers most of it, or else the topmost of any
    /// kind.
    pub owners: Labels,
}

impl Evaluation {
    /// Takes out the terms of the `shapes` that are not kept, as if those did not overlap.
    pub fn retain(&mut self, shapes: &[Shape], keep: &[bool]) {
        let mut kept =
            shapes.iter().zip(keep).flat_map(|(shape, &keep)| repeat_n(keep, shape.segments()));
        self.segments.retain(|_| kept.next() == Some(true));
        let mut kept = keep.iter();
        self.shapes.retain(|terms| {
            let keep = kept.next() == Some(&true);
            self.loss += if keep { 0.0 } else { terms.gain };
            keep
        });
    }
}

impl SegmentTerms {
    /// The error that moving the whole segment outwards by 1 px adds.
    pub fn stiffness(&self) -> f64 {
        let same_axis = (0..8).flat_map(|i| self.block[i].iter().skip(i % 2).step_by(2));
        0.5 * f64::from(same_axis.sum::<f32>())
    }

    pub fn add(&mut self, other: &Self) {
        let sums = self.gradient.iter_mut().chain(self.block.as_flattened_mut());
        sums.zip(other.gradient.iter().chain(other.block.as_flattened()))
            .for_each(|(sum, more)| *sum += more);
    }
}

/// Fills on a canvas of any size.
pub(crate) fn render(shapes: &[Shape], width: usize, height: usize) -> Rendering {
    Cpu::new(&Bitmap::new(width, height, vec![[0; 4]; width * height])).render(shapes)
}

/// A fill alone and in white, as it shows in a window. None if that has no pixels.
pub(crate) fn alone(shape: &Shape, window: Window) -> Option<Rendering> {
    let shift = Affine::translate(-window.rect().origin().to_vec2());
    let contours = shape.contours.iter().map(|contour| contour.transformed(shift)).collect();
    let white = Shape::filled(contours, Paint::Solid(Rgba([1.0; 4])));
    (window.area() > 0).then(|| render(&[white], window.width(), window.height()))
}

/// The pixels of `canvas` that a fill covers more than half of, in reading order.
pub(crate) fn spans(shape: &Shape, canvas: Window) -> Vec<Span> {
    let window @ Window { x0, y0, .. } = canvas.crop(shape.bounds());
    let runs = alone(shape, window).map_or_default(|drawn| drawn.owners.runs());
    let inside = runs.into_iter().filter(|&(_, owner)| owner == 0);
    inside.map(|(span, _)| Span { y: span.y + y0, x0: span.x0 + x0, x1: span.x1 + x0 }).collect()
}

/// A cubic's control points, in the order of [`SegmentTerms`].
pub(crate) fn coordinates(CubicBez { p0, p1, p2, p3 }: CubicBez) -> SVector<f64, 8> {
    [p0.x, p0.y, p1.x, p1.y, p2.x, p2.y, p3.x, p3.y].into()
}

/// Cuts a list with one entry for each segment into one slice for each shape.
pub(crate) fn by_shape<'a, T>(shapes: &[Shape], mut list: &'a [T]) -> Vec<&'a [T]> {
    shapes
        .iter()
        .map(|shape| list.split_off(..shape.segments()).expect("one entry for each segment"))
        .collect()
}
