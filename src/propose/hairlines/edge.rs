//! Ink on an edge, as the outline of a shape is.
//!
//! A pixel there may be no darker than the darker side. But a mixture of the two sides has shares
//! that add up to 1, and ink takes some of that away.

use crate::bitmap::{color_of, squared_distance};

/// The two sides of an edge are looked for at these steps to and fro, in px.
const ACROSS: [(isize, isize); 4] = [(2, -2), (2, 2), (0, 2), (2, 0)];
/// The least squared sine between the two sides' colours. With less, one is the other with ink.
const LEAST_SPREAD: f32 = 0.03;
/// The least squared length of a side's colour. With less, it is ink itself.
const DARKEST: f32 = 0.1;
/// The share of ink that rounding can fake, and the share of ground that tells its colour.
const LEAST_SHARE: f32 = 0.03;
/// How far from black the ink may seem.
const TINT: f32 = 0.3;

/// The ground under the pixel `seen` at (x, y), and the share of ink on it, if it lies on an edge of
/// `closed`: rows of `width` pixels, without thin lines. All colours are such that ink is zero.
pub(super) fn unmix(
    closed: &[[u8; 4]],
    width: usize,
    [x, y]: [usize; 2],
    seen: [u8; 4],
) -> Option<([u8; 4], f32)> {
    let (right, bottom) = (width - 1, closed.len() / width - 1);
    let at = |dx: isize, dy: isize| {
        let (x, y) = (x.saturating_add_signed(dx), y.saturating_add_signed(dy));
        closed[y.min(bottom) * width + x.min(right)]
    };
    let pairs = ACROSS.map(|(dx, dy)| [at(dx, dy), at(-dx, -dy)]);
    let sides = pairs.into_iter().max_by_key(|&[a, b]| squared_distance(a, b))?;
    let ([a, b], seen) = (sides.map(color_of), color_of(seen));
    let (aa, ab, bb) = (a.dot(&a), a.dot(&b), b.dot(&b));
    let spread = aa * bb - ab * ab;
    if spread < LEAST_SPREAD * aa * bb || aa.min(bb) < DARKEST {
        return None;
    }
    let (on_a, on_b) = (a.dot(&seen), b.dot(&seen));
    let shares = [bb * on_a - ab * on_b, aa * on_b - ab * on_a].map(|sum| (sum / spread).max(0.0));
    let (mixture, ink) = (a * shares[0] + b * shares[1], 1.0 - shares[0] - shares[1]);
    let is_inked = ink.min(1.0 - ink) > LEAST_SHARE && (mixture - seen).norm() < TINT * ink;
    let level = |channel: f32| (255.0 * channel / (1.0 - ink) + 0.5) as u8;
    is_inked.then(|| (mixture.map(level).into(), ink))
}
