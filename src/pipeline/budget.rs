//! What a limit on paths does to prices.
//!
//! With few paths a rich picture stays coarse however finely their outlines are drawn, so nodes get
//! dearer. With many, they get cheaper, so that the paths are used.

use crate::job::Job;
use crate::propose::hierarchy::{Hierarchy, Thresholds};
use crate::raster::Evaluation;
use crate::scene::{Paint, Shape};
use crate::stack::Stack;

/// The borders between n regions grow as √n. They get this many nodes and stops for each √n,
/// and at least that many for each path.
const NODES_PER_ROOT: f64 = 145.0;
const NODES_PER_PATH: f64 = 4.7;
/// The share by which a round may add to a drawing that has them all.
const OVERDRAFT: f64 = 0.08;
/// A drawing with less than this share of them has all that its picture holds.
const PLAIN: f64 = 0.3;
/// A drawing whose price is this many times its error is faithful, and needs the nodes that it has.
const FAITHFUL: f64 = 2.0;
/// The count of nodes falls about as the price to the inverse of this power.
const RESPONSE: f64 = 1.5;
/// The factors within which prices move, at a time and in all.
const STEP: [f64; 2] = [0.6, 2.5];
const RANGE: [f64; 2] = [0.25, 32.0];
/// A limit is reached with this share of it in use.
const FULL: f64 = 0.95;
/// With more pixels than this for each path, it is a poster.
const POSTER: usize = 1000;
/// How often the hierarchy is cut to reach it. Pruning can spare one path in that many.
const CUTS: usize = 3;
const EXCESS: usize = 8;
/// The shape that tells the rent is the last of the poorest one in this many,
const POOREST: usize = 30;
/// and a newcomer pays this share of it, since refinement will improve that.
const NEWCOMER: f64 = 0.7;

pub(super) fn is_full(job: &Job, shapes: &[Shape]) -> bool {
    shapes.len() as f64 >= FULL * job.max_paths as f64
}

/// Whether the limit leaves a photograph too few paths for all its features.
pub(super) fn is_poster(job: &Job, shapes: &[Shape]) -> bool {
    is_full(job, shapes)
        && !job.prices.is_drawing()
        && job.bitmap.pixels.len() > POSTER * shapes.len()
}

/// The regions in their order. The pieces of a covered shape are one path, so under a limit on paths
/// there is room for more regions than that.
pub(super) fn fullest_stack(job: &Job, hierarchy: &Hierarchy, thresholds: Thresholds) -> Stack {
    let mut job = Job { ..*job };
    let (most, mut best) = (job.max_paths, None);
    for _ in 0..CUTS {
        let regions = hierarchy.cut(&job, thresholds);
        let (is_limited, count) = (regions.is_limited, regions.paints.len());
        let stack = Stack::new(&job, regions);
        let paths = (stack.paints.len() + stack.veils.len()).max(1);
        if best.is_some() && paths > most + most / EXCESS {
            break;
        }
        best = Some(stack);
        if !is_limited || paths as f64 >= FULL * most as f64 || job.control.should_stop() {
            break;
        }
        job.max_paths = (count.max(job.max_paths) * most).div_ceil(paths);
    }
    best.expect("the first is always taken")
}

/// What a new path must save beyond its price to displace another. Zero while there is room.
pub(super) fn rent(job: &Job, shapes: &[Shape], evaluation: &Evaluation) -> f64 {
    let terms = shapes.iter().zip(&evaluation.shapes).skip(job.fixed());
    let profits = terms.map(|(shape, terms)| terms.gain - f64::from(job.prices.shape(shape)));
    let mut profits = Vec::from_iter(profits);
    profits.sort_by(f64::total_cmp);
    let poor = profits.get(profits.len() / POOREST).filter(|_| is_full(job, shapes));
    poor.map_or(0.0, |profit| NEWCOMER * profit.max(0.0))
}

/// How many nodes a round may add as pieces of paths. While prices `may_rise`, it may go too far.
pub(super) fn room(job: &Job, shapes: &[Shape], may_rise: bool) -> usize {
    (fair_size(job) - size(shapes)).max(if may_rise { OVERDRAFT * size(shapes) } else { 0.0 })
        as usize
}

fn fair_size(job: &Job) -> f64 {
    let paths = job.max_paths as f64;
    (NODES_PER_ROOT * paths.sqrt()).max(NODES_PER_PATH * paths) * job.prices.richness()
}

/// In nodes and stops.
fn size(shapes: &[Shape]) -> f64 {
    let size = |shape: &Shape| match shape.paint {
        Paint::Solid(_) => shape.nodes(),
        paint => shape.nodes() + paint.stops().len(),
    };
    shapes.iter().map(size).sum::<usize>() as f64
}

/// The next factor on the prices of `job`, for a drawing with this `loss` that was made at `factor`.
pub(super) fn next_factor(job: &Job, shapes: &[Shape], loss: f64, factor: f64) -> f64 {
    let used = size(shapes) / fair_size(job);
    let is_bound = factor > 1.0 || is_full(job, shapes);
    let dearest = if is_bound { FAITHFUL * loss / job.prices.drawing(shapes) } else { 0.0 };
    let cheapest = if job.prices.is_drawing() || used < PLAIN { 1.0 } else { RANGE[0] };
    let wanted = factor * used.powf(RESPONSE).clamp(STEP[0], STEP[1]);
    wanted.clamp(factor.min(cheapest), factor.max(dearest.min(RANGE[1])))
}
