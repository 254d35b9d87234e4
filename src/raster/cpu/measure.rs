//! The loss of one band, and its derivatives.

use fearless_simd::{f32x8, prelude::*};

use super::pieces::{END, Piece, Pieces};
use super::run::{self, LANES, Spread};
use super::sweep::{Layer, Visitor, composite, depth, is_solid, sweep};
use super::{Band, Fill};
use crate::bitmap::{Bitmap, Span, color_of};
use crate::raster::springs::Springs;
use crate::raster::{Edge, Pull, Request, ShapeTerms, Spring};
use crate::scene::{Color, Moments};

/// A layer that shows less than this is hidden.
const HIDDEN: f32 = 1e-4;

/// A band's share of an [`Evaluation`](crate::raster::Evaluation), in the order of the stack.
pub(super) struct Part {
    pub loss: f64,
    pub segments: Vec<(u32, Springs)>,
    pub shapes: Vec<(u32, ShapeTerms)>,
    pub edges: Vec<Edge>,
}

struct Meter<'a, S> {
    simd: S,
    target: &'a Bitmap,
    lowest_errors: Option<&'a [f32]>,
    edges: bool,
    fills: Vec<Fill>,
    loss: f64,
    shapes: Vec<(u32, ShapeTerms)>,
}

#[inline(always)]
pub(super) fn band<S: Simd>(
    simd: S,
    band: &Band,
    pieces: &mut Pieces,
    fills: &[Fill],
    target: &Bitmap,
    request: &Request,
) -> Part {
    pieces.cut(simd, band);
    let mut meter = Meter {
        simd,
        target,
        lowest_errors: request.lowest_errors,
        edges: request.edges,
        fills: pieces.shapes.iter().map(|&shape| fills[shape as usize]).collect(),
        loss: 0.0,
        shapes: pieces.shapes.iter().map(|&shape| (shape, ShapeTerms::default())).collect(),
    };
    sweep(band.window, pieces, &mut meter);

    let mut part = Part {
        loss: meter.loss,
        segments: Vec::with_capacity(band.sides.len()),
        shapes: meter.shapes,
        edges: Vec::with_capacity(if request.edges { pieces.list.len() } else { 0 }),
    };
    for pieces in pieces.list.chunk_by(|a, b| a.segment == b.segment) {
        let seen = pieces.iter().filter(|piece| piece.stiffness > 0.0);
        let pulls = seen.clone().map(|&Piece { t, dx, dy, length, stiffness, pull, .. }| Pull {
            t,
            normal: [dy / length, -dx / length],
            spring: Spring { stiffness, pull },
        });
        part.segments.push((pieces[0].segment, Springs::of(simd, pulls)));
        if request.edges {
            part.edges.extend(seen.map(|&Piece { segment, t, stiffness, pull, alone, .. }| Edge {
                segment,
                t,
                stiffness,
                pull,
                alone,
            }));
        }
    }
    part
}

impl<S: Simd> Visitor for Meter<'_, S> {
    #[inline(always)]
    fn edge(&mut self, x: i32, y: i32, layers: &mut [Layer], pieces: &mut [Piece], first: u32) {
        let depth = depth(layers, &self.fills);
        let layers = &mut layers[..depth];
        let pixel = y as usize * self.target.width + x as usize;
        let residual = composite(x, y, layers, &self.fills) - color_of(self.target.pixels[pixel]);
        let error = residual.norm_squared();
        let excess = self.lowest_errors.map_or(0.0, |lowest| (error - lowest[pixel]).max(0.0));
        self.loss += f64::from(error + excess);
        let weight = if excess > 0.0 { 2.0 } else { 1.0 };

        let (mut through, mut index, mut leverage) = (1.0, first, 0.0);
        for layer in layers.iter() {
            // The change of the pixel for each unit of this layer's coverage.
            let change = (layer.paint - layer.under * layer.paint.w) * through;
            let (contrast, slope) = (change.norm_squared(), change.dot(&residual));
            // Where the winding number is clamped, pushing further has no effect.
            let stuck =
                (layer.winding > 1.01 && slope < 0.0) || (layer.winding < -0.01 && slope > 0.0);
            let (mut own, mut net, mut total) = (index, [0.0; 2], 0.0);
            while index != END && pieces[index as usize].shape >= layer.shape {
                let piece = &mut pieces[index as usize];
                (net, total) = ([net[0] + piece.dx, net[1] + piece.dy], total + piece.length);
                piece.stiffness = contrast.sqrt() * piece.length;
                piece.pull = if stuck { 0.0 } else { -weight * slope * piece.length };
                leverage += piece.stiffness;
                index = piece.next;
            }
            while self.edges && own != index {
                let piece = &mut pieces[own as usize];
                piece.alone = (net[0] * net[0] + net[1] * net[1]) / (total * total);
                own = piece.next;
            }
            let coverage = layer.coverage();
            let shown = coverage * through;
            let terms = &mut self.shapes[layer.shape as usize].1;
            terms.gain += f64::from(coverage * (coverage * contrast - 2.0 * slope));
            terms.moments += &Moments::of_row(
                x,
                y,
                [shown, 0.0, 0.0],
                [(layer.paint - residual) * shown, Color::zeros()],
            );
            through -= shown * layer.paint.w;
            if through < HIDDEN {
                break;
            }
        }
        // By Cauchy-Schwarz, (Σ aᵢdᵢ)² ≤ (Σ aᵢ)(Σ aᵢdᵢ²): each piece gets its own bound.
        let mut visible = first;
        while visible != index {
            let piece = &mut pieces[visible as usize];
            piece.stiffness *= weight * leverage;
            visible = piece.next;
        }
    }

    #[inline(always)]
    fn run(&mut self, span: Span, layers: &mut [Layer]) {
        let depth = depth(layers, &self.fills);
        let layers = &mut layers[..depth];
        if is_solid(layers, &self.fills) {
            return self.measure_solid(span, layers);
        }
        let covering = layers.iter().enumerate().filter(|(_, layer)| layer.winding > 0.5);
        for (rank, (index, layer)) in covering.enumerate() {
            let loss =
                self.measure_layer(span, &layers[..index], layer.shape, &layers[index + 1..]);
            self.loss += f64::from(if rank == 0 { loss } else { 0.0 });
            if self.fills[layer.shape as usize].opaque {
                break;
            }
        }
    }
}

impl<S: Simd> Meter<'_, S> {
    /// A run in one colour is measured by its sums, as an edge pixel is by its own colour.
    #[inline(always)]
    fn measure_solid(&mut self, span: Span, layers: &mut [Layer]) {
        let (start, count) = (span.indices(self.target.width).start, span.len());
        let (pixels, color) =
            (&self.target.pixels[start..], composite(span.x0, span.y, layers, &self.fills));
        let Spread { usual, sums: [sum, moment], squares } = Spread::new(self.simd, pixels, count);
        let (place, bias) = (Moments::places(count), color - usual);
        let residuals = [bias * place[0] - sum, bias * place[1] - moment];
        self.loss += f64::from((bias.dot(&(residuals[0] - sum)) + squares).max(0.0));
        if let Some(lowest) = self.lowest_errors {
            self.loss += f64::from(run::excess(self.simd, color, pixels, &lowest[start..], count));
        }
        let mut through = 1.0;
        for layer in layers.iter().filter(|layer| layer.winding > 0.5) {
            let change = (layer.paint - layer.under * layer.paint.w) * through;
            let terms = &mut self.shapes[layer.shape as usize].1;
            terms.gain += f64::from(change.dot(&(change * place[0] - residuals[0] * 2.0)));
            terms.moments += &Moments::of_row(
                span.x0,
                span.y,
                [place[0] * through, place[1] * through, place[2] * through],
                [
                    (layer.paint * place[0] - residuals[0]) * through,
                    (layer.paint * place[1] - residuals[1]) * through,
                ],
            );
            through -= through * layer.paint.w;
            if through < HIDDEN {
                break;
            }
        }
    }

    /// Adds a run to the terms of `shape`, and returns the run's loss.
    #[inline(always)]
    fn measure_layer(&mut self, span: Span, above: &[Layer], shape: u32, below: &[Layer]) -> f32 {
        let (simd, y) = (self.simd, span.y);
        let zero = f32x8::splat(simd, 0.0);
        let (mut loss, mut gain, mut place) = (zero, zero, [zero; 3]);
        let mut color = [[zero; 4]; 2];
        let mut u = run::lane_numbers(simd);
        for pixel in span.indices(self.target.width).step_by(LANES) {
            let x = u + span.x0 as f32;
            let inside = u.simd_lt(span.len() as f32).select(zero + 1.0, zero);
            let target = run::load(simd, &self.target.pixels[pixel..]);
            let top = run::stack(simd, above, &self.fills, x, y);
            let under = run::stack(simd, below, &self.fills, x, y);
            let paint = run::paint(&self.fills[shape as usize].ramp, x, y);
            let (with, without) = (run::over(top, run::over(paint, under)), run::over(top, under));
            let shown = (-top[3] + 1.0) * inside;
            let (mut error, mut error_without) = (zero, zero);
            for channel in 0..4 {
                let (residual, other) =
                    (with[channel] - target[channel], without[channel] - target[channel]);
                error = residual.mul_add(residual, error);
                error_without = other.mul_add(other, error_without);
                let wanted = (paint[channel] - residual) * shown;
                color[0][channel] += wanted;
                color[1][channel] = wanted.mul_add(u, color[1][channel]);
            }
            gain = (error_without - error).mul_add(inside, gain);
            if let Some(lowest) = self.lowest_errors {
                error +=
                    (error - f32x8::load_array(simd, run::first_lanes(&lowest[pixel..]))).max(0.0);
            }
            loss = error.mul_add(inside, loss);
            place =
                [place[0] + shown, shown.mul_add(u, place[1]), (shown * u).mul_add(u, place[2])];
            u += LANES as f32;
        }
        let mut sums = [Color::zeros(); 2];
        for (sum, planes) in sums.iter_mut().zip(color) {
            *sum = Color::new(
                planes[0].reduce_sum(),
                planes[1].reduce_sum(),
                planes[2].reduce_sum(),
                planes[3].reduce_sum(),
            );
        }
        let place = [place[0].reduce_sum(), place[1].reduce_sum(), place[2].reduce_sum()];
        let terms = &mut self.shapes[shape as usize].1;
        terms.moments += &Moments::of_row(span.x0, y, place, sums);
        terms.gain += f64::from(gain.reduce_sum());
        loss.reduce_sum()
    }
}
