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

use super::springs::Springs;
use super::{Backend, Evaluation, Rendering, Request, ShapeTerms};
use crate::bitmap::{Bitmap, Labels, Window, zeroed};
use crate::control::{checkpoint, checkpoint_at};
use crate::scene::{Ramp, Shape, control_box};
use measure::Part;
use pieces::Pieces;

/// Rows in a band: few enough that its pieces stay in the cache.
const BAND_ROWS: usize = 16;
/// Segments or shapes whose terms a thread adds up at a time.
const SUMS_IN_TASK: usize = 256;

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
        let measure = |band: &Band| {
            checkpoint();
            Pieces::with(
                |pieces| dispatch!(self.level, simd => measure::band(simd, band, pieces, &fills, self.target, request)),
            )
        };
        let bands = bands(shapes, request.window);
        let parts = Vec::from_par_iter(bands.par_iter().with_max_len(1).map(measure));
        let segments = || {
            sums(
                &parts,
                shapes.iter().map(Shape::segments).sum(),
                |part| &part.segments,
                Springs::add,
                Springs::terms,
            )
        };
        let add = |sum: &mut ShapeTerms, terms: &ShapeTerms| {
            sum.moments += &terms.moments;
            sum.gain += terms.gain;
        };
        let others = || {
            let edges = Vec::from_iter(parts.iter().map(|part| &part.edges[..])).concat();
            (sums(&parts, shapes.len(), |part| &part.shapes, add, |terms| *terms), edges)
        };
        let (segments, (shapes, edges)) = rayon::join(segments, others);
        Evaluation { loss: parts.iter().map(|part| part.loss).sum(), segments, shapes, edges }
    }

    fn render(&self, shapes: &[Shape]) -> Rendering {
        let Bitmap { width, height, .. } = *self.target;
        let fills = fills(shapes);
        let (mut pixels, mut values) = (zeroed(width * height), zeroed(width * height));
        let size = width * BAND_ROWS;
        let bands = bands(shapes, self.target.window());
        let all = (bands, pixels.par_chunks_mut(size), values.par_chunks_mut(size)).into_par_iter();
        all.with_max_len(1).for_each(|(band, pixels, owners)| {
checkpoint();
Pieces::with(|pieces| {
dispatch!(self.level, simd => draw::band(simd, &band, pieces, &fills, pixels, owners));
});
});
        Rendering {
            image: Bitmap::new(width, height, pixels),
            owners: Labels { width, height, values },
        }
    }
}

/// For each of `count` numbers, what `finish` makes of the sum of its entries in all bands.
fn sums<T: Copy + Default + Sync, U: Default + Send>(
    parts: &[Part],
    count: usize,
    entries: impl Fn(&Part) -> &[(u32, T)] + Sync,
    add: impl Fn(&mut T, &T) + Sync,
    finish: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    let mut totals = Vec::from_par_iter(
        (0..count).into_par_iter().with_min_len(SUMS_IN_TASK).map(|_| U::default()),
    );
    totals.par_chunks_mut(SUMS_IN_TASK).enumerate().for_each(|(chunk, totals)| {
        checkpoint();
        let (first, mut sums) = (chunk * SUMS_IN_TASK, vec![T::default(); totals.len()]);
        for entries in parts.iter().map(&entries) {
            let [start, end] = [first, first + sums.len()]
                .map(|number| entries.partition_point(|entry| (entry.0 as usize) < number));
            entries[start..end]
                .iter()
                .for_each(|(number, more)| add(&mut sums[*number as usize - first], more));
        }
        totals.iter_mut().zip(&sums).for_each(|(total, sum)| *total = finish(sum));
    });
    totals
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
        if window.x0 == 0 || shape.bounds().overlaps(rect) {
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
