//! Chooses where segments end: the cheapest chain of lines and cubics around a track.
//!
//! Dynamic programming over candidate knots, pruned as in PELT (Killick, Fearnhead and Eckley,
//! 2012): the error of a segment does not fall as it grows, so a start that has lost stays lost.

use fearless_simd::{Level, Simd, dispatch};

use super::bridge::Shelter;
use super::segment::{Fit, Stretch};
use super::track::Track;
use crate::objective::Prices;

/// A start is given up after its hidden parts have come into view this often in a row.
const MOST_BLOCKED: u32 = 4;
/// A turn with a cosine under this is a corner, where any chain will have a knot.
const CORNER: f64 = 0.5;

/// A sample further than this from its chord, in px², is a candidate knot.
const STRAY: f32 = 2.0;
/// So is the farthest sample from a chord with more error than this, in nodes.
const CHORD_ERROR: f32 = 0.6;
/// But none that is nearer than this, in px².
const NEAR: f32 = 0.005;
/// A saving that is not worth another fit, in nodes.
const NEGLIGIBLE: f32 = 0.04;
/// How far a start may fall behind and stay in the running, in nodes: fits are not exact.
const SLACK: f32 = 0.2;

/// A segment and the sample where it starts.
pub(super) type Link = (usize, Fit);

struct Start {
    candidate: usize,
    /// The least that the chain up to here and a segment from here can cost, before its price.
    bound: f32,
    blocked: u32,
}

/// The chain, and its error and price.
pub(super) fn chain(track: &Track, shelter: Option<&Shelter>, prices: Prices) -> (Vec<Link>, f32) {
    let sharpness = |index: &usize| {
        ((1.0 - track.straightness(*index)) * f64::from(track.weight[*index].sqrt()) * 1e6) as u64
    };
    let first = (0..track.len()).max_by_key(sharpness).unwrap_or(0);
    let mut candidates = candidates(track, first, first + track.len(), prices);
    let (links, cost) = solve(track, &candidates, shelter, prices);
    if track.straightness(first) < CORNER {
        return (links, cost);
    }
    // The first knot was forced. One that was chosen freely is a better place to begin.
    let free = links[links.len() / 2].0 % track.len();
    candidates
        .iter_mut()
        .for_each(|index| *index = free + (*index + track.len() - free) % track.len());
    candidates.push(free + track.len());
    candidates.sort_unstable();
    candidates.dedup();
    solve(track, &candidates, shelter, prices)
}

/// The chain from the first sample to the last.
pub(super) fn open_chain(track: &Track, prices: Prices) -> Vec<Link> {
    solve(track, &candidates(track, 0, track.len() - 1, prices), None, prices).0
}

fn solve(
    track: &Track,
    candidates: &[usize],
    shelter: Option<&Shelter>,
    prices: Prices,
) -> (Vec<Link>, f32) {
    dispatch!(Level::new(), simd => cheapest(simd, track, candidates, shelter, prices))
}

/// Splits stretches at their farthest sample (Douglas and Peucker, 1973) until a chord is far
/// better than a node could pay for. The list runs from `first` to `last`.
fn candidates(track: &Track, first: usize, last: usize, prices: Prices) -> Vec<usize> {
    let changes = (first + 1..last).filter(|&index| {
        track.is_hidden(index) && !(track.is_hidden(index - 1) && track.is_hidden(index + 1))
    });
    let mut found: Vec<_> = [first].into_iter().chain(changes).chain([last]).collect();
    let mut open: Vec<_> = found.windows(2).map(|pair| (pair[0], pair[1])).collect();
    while let Some((from, to)) = open.pop() {
        let (dx, dy) = (track.x[to] - track.x[from], track.y[to] - track.y[from]);
        let per_length = 1.0 / (dx * dx + dy * dy).max(1e-6);
        let (mut error, mut farthest) = (0.0, (0.0, from));
        for index in from + 1..to {
            let (x, y) = (track.x[index] - track.x[from], track.y[index] - track.y[from]);
            let t = ((x * dx + y * dy) * per_length).clamp(0.0, 1.0);
            let distance = (x - t * dx).powi(2) + (y - t * dy).powi(2);
            error += distance * track.weight[index];
            if distance > farthest.0 {
                farthest = (distance, index);
            }
        }
        let strays = farthest.0 > STRAY;
        let costs = error > CHORD_ERROR * prices.node && farthest.0 > NEAR;
        if farthest.1 != from && (strays || costs || to - from == track.len()) {
            found.push(farthest.1);
            open.extend([(from, farthest.1), (farthest.1, to)]);
        }
    }
    found.sort_unstable();
    found
}

#[inline(always)]
fn cheapest<S: Simd>(
    simd: S,
    track: &Track,
    candidates: &[usize],
    shelter: Option<&Shelter>,
    prices: Prices,
) -> (Vec<Link>, f32) {
    // For each candidate: the cost of the best chain that ends there, and its last link.
    let mut costs = vec![0.0];
    let mut links: Vec<Option<(usize, Fit)>> = vec![None];
    let (mut starts, mut blocks) = (Vec::<Start>::new(), Vec::new());
    let negligible = NEGLIGIBLE * prices.node;
    for (end, &to) in candidates.iter().enumerate().skip(1) {
        starts.push(Start { candidate: end - 1, bound: costs[end - 1], blocked: 0 });
        starts.sort_unstable_by(|a, b| a.bound.total_cmp(&b.bound));
        let (mut best, mut link) = (f32::INFINITY, None);
        for start in &mut starts {
            let (from, before) = (candidates[start.candidate], costs[start.candidate]);
            if start.bound + prices.line() + negligible >= best {
                break;
            }
            if to - from == track.len() && end > 1 {
                continue;
            }
            let mut stretch = Stretch::new(simd, track, from, to, prices.node, &mut blocks);
            let mut blocked = true;
            for price in [prices.line(), prices.node] {
                let is_line = price < prices.node;
                if !is_line && (start.bound + price + negligible >= best || to - from < 3) {
                    break;
                }
                let allowed = best - before - price;
                let fit = if is_line {
                    stretch.line()
                } else {
                    stretch.cubic(negligible, allowed.min(8.0 * price))
                };
                if !is_line {
                    start.bound = before + fit.error;
                }
                let exposed = match shelter {
                    Some(shelter) if fit.error < allowed => shelter.cost(
                        track,
                        from,
                        to,
                        &fit,
                        |offset| stretch.t(offset),
                        allowed - fit.error,
                    ),
                    _ => 0.0,
                };
                blocked &= exposed > prices.node || fit.error >= allowed;
                if fit.error + exposed < allowed || link.is_none() {
                    (best, link) =
                        (before + price + fit.error + exposed, Some((start.candidate, fit)));
                }
            }
            start.blocked =
                if blocked && track.hidden_in(from, to) > 0 { start.blocked + 1 } else { 0 };
        }
        let chosen = link.map(|(start, _)| start);
        starts.retain(|start| {
            Some(start.candidate) == chosen
                || (start.bound < best + SLACK * prices.node && start.blocked < MOST_BLOCKED)
        });
        costs.push(best);
        links.push(link);
    }
    let backwards = std::iter::successors(links[candidates.len() - 1], |&(start, _)| links[start]);
    let mut chain: Vec<_> = backwards.map(|(start, fit)| (candidates[start], fit)).collect();
    chain.reverse();
    (chain, costs[candidates.len() - 1])
}
