//! Draws one band.

use fearless_simd::Simd;

use super::pieces::{Piece, Pieces};
use super::run::{self, LANES};
use super::sweep::{Layer, Visitor, composite, depth, is_solid, sweep};
use super::{Band, Fill};
use crate::bitmap::{NONE, Span, Window};
use crate::scene::Color;

struct Painter<'a, S> {
    simd: S,
    window: Window,
    shapes: Vec<u32>,
    fills: Vec<Fill>,
    pixels: &'a mut [[u8; 4]],
    owners: &'a mut [u32],
}

#[inline(always)]
pub(super) fn band<S: Simd>(
    simd: S,
    band: &Band,
    pieces: &mut Pieces,
    fills: &[Fill],
    pixels: &mut [[u8; 4]],
    owners: &mut [u32],
) {
    pieces.cut(simd, band);
    let shapes = pieces.shapes.clone();
    let fills = shapes.iter().map(|&shape| fills[shape as usize]).collect();
    sweep(
        band.window,
        pieces,
        &mut Painter { simd, window: band.window, shapes, fills, pixels, owners },
    );
}

#[inline(always)]
fn rounded(color: Color) -> [u8; 4] {
    color.map(|channel| (channel * 255.0 + 0.5) as u8).into()
}

impl<S> Painter<'_, S> {
    #[inline(always)]
    fn owner(&self, layers: &[Layer]) -> u32 {
        let mut covering = layers.iter().filter(|layer| layer.winding > 0.5);
        let opaque = covering.clone().find(|layer| self.fills[layer.shape as usize].opaque);
        opaque.or_else(|| covering.next()).map_or(NONE, |layer| self.shapes[layer.shape as usize])
    }
}

impl<S: Simd> Visitor for Painter<'_, S> {
    #[inline(always)]
    fn edge(&mut self, x: i32, y: i32, layers: &mut [Layer], _: &mut [Piece], _: u32) {
        let index = (y - self.window.y0) as usize * self.window.width() + x as usize;
        self.owners[index] = self.owner(layers);
        let depth = depth(layers, &self.fills);
        self.pixels[index] = rounded(composite(x, y, &mut layers[..depth], &self.fills));
    }

    #[inline(always)]
    fn run(&mut self, span: Span, layers: &mut [Layer]) {
        let indices = Span { y: span.y - self.window.y0, ..span }.indices(self.window.width());
        let owner = self.owner(layers);
        self.owners[indices.clone()].fill(owner);
        let depth = depth(layers, &self.fills);
        let layers = &mut layers[..depth];
        if is_solid(layers, &self.fills) {
            return self.pixels[indices].fill(rounded(composite(
                span.x0,
                span.y,
                layers,
                &self.fills,
            )));
        }
        let mut x = run::lane_numbers(self.simd) + span.x0 as f32;
        for pixels in self.pixels[indices].chunks_mut(LANES) {
            run::store(self.simd, run::stack(self.simd, layers, &self.fills, x, span.y), pixels);
            x += LANES as f32;
        }
    }
}
