//! Walks along each row of a band and keeps the list of shapes that cover the current pixel.

use super::Fill;
use super::pieces::{END, Piece, Pieces};
use crate::bitmap::{Span, Window};
use crate::scene::Color;

/// A winding number this near to zero is rounding.
const EMPTY: f32 = 1e-4;

/// A shape at the current pixel. Lists of layers run from the top down.
#[derive(Clone, Copy, Default)]
pub(super) struct Layer {
    /// An index into [`Pieces::shapes`].
    pub shape: u32,
    /// The mean winding number over this pixel.
    pub winding: f32,
    /// The winding number that it hands on to the next pixel.
    carried: f32,
    /// The rest is set by [`composite`].
    pub paint: Color,
    pub under: Color,
}

impl Layer {
    /// Outlines that do not cross wind once or not at all. Clamping, unlike the non-zero rule,
    /// makes a part that has turned inside out vanish, so that refinement turns it back.
    #[inline(always)]
    pub fn coverage(&self) -> f32 {
        self.winding.clamp(0.0, 1.0)
    }
}

pub(super) trait Visitor {
    /// A pixel that outlines pass through; `first` starts its list in `pieces`.
    fn edge(&mut self, x: i32, y: i32, layers: &mut [Layer], pieces: &mut [Piece], first: u32);

    /// Pixels that each of `layers` covers wholly or not at all.
    fn run(&mut self, span: Span, layers: &mut [Layer]);
}

#[inline(always)]
pub(super) fn sweep(window: Window, pieces: &mut Pieces, visitor: &mut impl Visitor) {
    let mut layers: Vec<Layer> = Vec::with_capacity(16);
    for (row, y) in (window.y0..window.y1).enumerate() {
        layers.clear();
        let mut x0 = window.x0;
        for word in 0..pieces.words {
            let mut bits = pieces.occupied[row * pieces.words + word];
            while bits != 0 {
                let column = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let x = window.x0 + column as i32 - 1;
                if x > x0 {
                    visitor.run(Span { y, x0, x1: x }, &mut layers);
                }
                let first = pieces.first[row * pieces.words * 64 + column];
                enter(&mut layers, &pieces.list, first);
                if column > 0 {
                    visitor.edge(x, y, &mut layers, &mut pieces.list, first);
                }
                layers.retain_mut(|layer| {
                    layer.winding = layer.carried;
                    layer.carried.abs() > EMPTY
                });
                x0 = x + 1;
            }
        }
        if x0 < window.x1 {
            visitor.run(Span { y, x0, x1: window.x1 }, &mut layers);
        }
    }
}

/// Adds a pixel's pieces to the winding numbers. Both lists run from the top down.
#[inline(always)]
fn enter(layers: &mut Vec<Layer>, pieces: &[Piece], mut index: u32) {
    let mut at = 0;
    while index != END {
        let piece = &pieces[index as usize];
        while layers.get(at).is_some_and(|layer| layer.shape > piece.shape) {
            at += 1;
        }
        if layers.get(at).is_none_or(|layer| layer.shape != piece.shape) {
            // The few that move are not worth the call that `insert` makes.
            layers.push(Layer::default());
            for below in (at + 1..layers.len()).rev() {
                let Layer { shape, winding, carried, .. } = layers[below - 1];
                (layers[below].shape, layers[below].winding, layers[below].carried) =
                    (shape, winding, carried);
            }
            layers[at] = Layer { shape: piece.shape, ..Layer::default() };
        }
        layers[at].winding += piece.area;
        layers[at].carried -= piece.dy;
        index = piece.next;
    }
}

/// The layers that matter: down to the second that hides all under it, which is what would show
/// without the first.
#[inline(always)]
pub(super) fn depth(layers: &[Layer], fills: &[Fill]) -> usize {
    let mut hiding = 0;
    for (index, layer) in layers.iter().enumerate() {
        hiding += usize::from(layer.winding > 1.0 - EMPTY && fills[layer.shape as usize].opaque);
        if hiding == 2 {
            return index + 1;
        }
    }
    layers.len()
}

/// Whether a run under these layers has one colour.
#[inline(always)]
pub(super) fn is_solid(layers: &[Layer], fills: &[Fill]) -> bool {
    layers
        .iter()
        .all(|layer| layer.winding <= 0.5 || fills[layer.shape as usize].ramp.legs().is_empty())
}

/// The colour of a pixel. Sets each layer's paint and the colour under it.
#[inline(always)]
pub(super) fn composite(x: i32, y: i32, layers: &mut [Layer], fills: &[Fill]) -> Color {
    let mut color = Color::zeros();
    for layer in layers.iter_mut().rev() {
        (layer.paint, layer.under) = (fills[layer.shape as usize].ramp.at(x, y), color);
        color += (layer.paint - color * layer.paint.w) * layer.coverage();
    }
    color
}
