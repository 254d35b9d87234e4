//! The CPU back end. Bands of rows run in parallel, and their sums are added in a fixed order.
//!
//! In each band, outlines are cut into pieces of one pixel ([`pieces`]). A sweep along each row
//! ([`sweep`]) then meets edge pixels, which need every layer's coverage, and between them runs of
//! pixels under the same layers, which vector instructions handle ([`run`]).

mod draw;
mod measure;
mod pieces;
mod run;
mod sweep;

use fearless_simd::{Level, dispatch};
use kurbo::CubicBez;
use rayon::prelude::*;

use super::{Backend, Evaluation, Rendering, Request, ShapeTerms};
use crate::bitmap::{Bitmap, Labels, Window, zeroed};
use crate::control::{checkpoint, checkpoint_at};
use crate::scene::{Ramp, Shape, control_box};
use pieces::Pieces;

/// Rows in a band: few enough that its pieces stay in the cache.
const BAND_ROWS: usize = 16;

pub(crate) struct Cpu<'a> {
    target: &'a Bitmap,
    level: Level,
}

/// A segment that reaches into a band.
#[derive(Clone, Copy)]
struct Side {
    cubic: CubicBez,
    shape: u32,
    segment: u32,
}

struct Band {
    window: Window,
    /// In the order of the stack.
    sides: Vec<Side>,
}

#[derive(Clone, Copy)]
struct Fill {
    ramp: Ramp,
    opaque: bool,
}

impl<'a> Cpu<'a> {
    /// Uses the best instruction set that this processor has.
    pub fn new(target: &'a Bitmap) -> Self {
        Self::with_level(target, Level::new())
    }

    pub fn with_level(target: &'a Bitmap, level: Level) -> Self {
        Self { target, level }
    }
}

impl Backend for Cpu<'_> {
    fn evaluate(&self, shapes: &[Shape], request: &Request) -> Evaluation {
        let fills = fills(shapes);
        let parts: Vec<_> = bands(shapes, request.window)
            .par_iter()
            .with_max_len(1).map(|band| Pieces::with(|pieces| {
                checkpoint();
                dispatch!(self.level, simd => measure::band(simd, band, pieces, &fills, self.target, request)) }))
            .collect();
        let mut total = Evaluation {
            loss: 0.0,
            segments: bytemuck::zeroed_vec(shapes.iter().map(Shape::segments).sum()),
            shapes: vec![ShapeTerms::default(); shapes.len()],
            edges: Vec::with_capacity(parts.iter().map(|part| part.edges.len()).sum()),
        };
        for part in parts {
            checkpoint();
            total.loss += part.loss;
            total.edges.extend(part.edges);
            for (segment, terms) in &part.segments {
                total.segments[*segment as usize].add(terms);
            }
            for (shape, terms) in &part.shapes {
                let sum = &mut total.shapes[*shape as usize];
                sum.moments += &terms.moments;
                sum.gain += terms.gain;
            }
        }
        total
    }

    fn render(&self, shapes: &[Shape]) -> Rendering {
        let Bitmap { width, height, .. } = *self.target;
        let fills = fills(shapes);
        let (mut pixels, mut values) = (zeroed(width * height), zeroed(width * height));
        let size = width * BAND_ROWS;
        (bands(shapes, self.target.window()), pixels.par_chunks_mut(size), values.par_chunks_mut(size))
            .into_par_iter()
            .with_max_len(1).for_each(|(band, pixels, owners)| Pieces::with(|pieces| {
                checkpoint();
                dispatch!(self.level, simd => draw::band(simd, &band, pieces, &fills, pixels, owners)); }));
        Rendering {
            image: Bitmap::new(width, height, pixels),
            owners: Labels { width, height, values },
        }
    }
}

fn fills(shapes: &[Shape]) -> Vec<Fill> {
    shapes
        .iter()
        .map(|shape| Fill { ramp: shape.paint.ramp(), opaque: shape.paint.is_opaque() })
        .collect()
}

fn bands(shapes: &[Shape], window: Window) -> Vec<Band> {
    let band = |y0| Band {
        window: Window { y0, y1: window.y1.min(y0 + BAND_ROWS as i32), ..window },
        sides: Vec::new(),
    };
    let mut bands: Vec<_> = (window.y0..window.y1).step_by(BAND_ROWS).map(band).collect();
    let (rect, mut first) = (window.rect(), 0);
    for (index, shape) in shapes.iter().enumerate() {
        if shape.bounds().overlaps(rect) {
            for (cubic, segment) in shape.cubics().zip(first..) {
                checkpoint_at(segment as usize);
                // Sides left of the window still count, since they set the winding number.
                let bounds = control_box(&cubic);
                if bounds.y1 >= rect.y0 && bounds.y0 < rect.y1 && bounds.x0 < rect.x1 {
                    let [top, bottom] =
                        [bounds.y0, bounds.y1].map(|y| (y - rect.y0) as usize / BAND_ROWS);
                    for band in bands.iter_mut().take(bottom + 1).skip(top) {
                        band.sides.push(Side { cubic, shape: index as u32, segment });
                    }
                }
            }
        }
        first += shape.segments() as u32;
    }
    bands
}
