//! Joins the pieces of a shape under what cuts it apart.

use std::ops::Range;

use kurbo::{Point, Vec2};

use super::samples::Sample;
use crate::scene::{bounds_of, turn, winding};
use crate::stack::Cover;

/// Every pair of gaps is tried, so a shape with more than this many is left in pieces.
const MOST_GAPS: usize = 96;
/// A direction is measured over this many samples.
const CHORD: usize = 4;

/// A hidden stretch of more samples than this is replaced by a straight one if that stays hidden.
const DETOUR: usize = 8;
/// How many times longer a splice may make the hidden stretches.
const MOST_STRETCH: f64 = 30.0;
/// What making them e times as long costs, in radians of bending.
const STRETCH_COST: f64 = 0.7;
/// The bending that a splice must save, in radians.
const LEAST_MERIT: f64 = 1.0;

/// A hidden stretch, and the visible one that follows it.
struct Gap {
    hidden: Vec<Sample>,
    /// The directions in which the outline goes under and comes out.
    leaving: Vec2,
    arriving: Vec2,
    visible: Vec<Sample>,
    next: usize,
}

/// Where two hidden stretches face each other, leads each outline across to the other's end, if it
/// then bends less and stays hidden. A hidden stretch that can go straight does.
pub(super) fn splice(loops: Vec<Vec<Sample>>, cover: &Cover, shape: u32) -> Vec<Vec<Sample>> {
    let starts: Vec<_> = loops.iter().map(|samples| gap_starts(samples)).collect();
    if starts.iter().all(Vec::is_empty) {
        return loops;
    }
    let (mut whole, mut gaps) = (Vec::new(), Vec::new());
    for (samples, starts) in loops.into_iter().zip(starts) {
        if starts.is_empty() {
            whole.push(samples);
        } else {
            divide(&samples, &starts, &mut gaps);
        }
    }
    let tried = if gaps.len() > MOST_GAPS { 0 } else { gaps.len() };
    let mut pairs: Vec<_> = (0..tried)
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .filter_map(|(a, b)| Some((merit(&gaps[a], &gaps[b])?, a, b)))
        .collect();
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, a, b) in pairs {
        if merit(&gaps[a], &gaps[b]).is_some()
            && let Some([there, back]) = crossings(&gaps[a], &gaps[b], cover, shape)
        {
            let [a, b] = gaps.get_disjoint_mut([a, b]).expect("two gaps");
            std::mem::swap(a, b);
            std::mem::swap(&mut a.leaving, &mut b.leaving);
            (a.hidden, b.hidden) = (there, back);
        }
    }
    for gap in gaps.iter_mut().filter(|gap| gap.hidden.len() > DETOUR) {
        if let Some(short_cut) = hidden_line(chord(gap, gap), cover, shape)
            && is_free(gap.hidden.iter(), cover, shape)
        {
            gap.hidden = short_cut;
        }
    }
    for first in 0..gaps.len() {
        let (mut samples, mut at) = (Vec::new(), first);
        while !gaps[at].hidden.is_empty() {
            let gap = &mut gaps[at];
            samples.append(&mut gap.hidden);
            samples.append(&mut gap.visible);
            at = gap.next;
        }
        whole.push(samples);
    }
    whole
}

/// Where hidden stretches begin.
fn gap_starts(samples: &[Sample]) -> Vec<usize> {
    let hidden = |index: usize| samples[index % samples.len()].contrast.is_none();
    (0..samples.len())
        .filter(|&index| hidden(index) && !hidden(index + samples.len() - 1))
        .collect()
}

fn divide(samples: &[Sample], starts: &[usize], gaps: &mut Vec<Gap>) {
    let (count, first) = (samples.len(), gaps.len());
    let take = |range: Range<usize>| range.map(|index| samples[index % count]).collect::<Vec<_>>();
    let ends = starts[1..].iter().copied().chain([starts[0] + count]);
    for (index, (&start, end)) in starts.iter().zip(ends).enumerate() {
        let middle =
            (start..end).find(|index| samples[index % count].contrast.is_some()).unwrap_or(end);
        let visible = take(middle..end);
        let arriving = visible[CHORD.min(visible.len() - 1)].point - visible[0].point;
        gaps.push(Gap {
            hidden: take(start..middle),
            leaving: Vec2::ZERO,
            arriving,
            visible,
            next: first + (index + 1) % starts.len(),
        });
    }
    for index in first..gaps.len() {
        let (visible, next) = (&gaps[index].visible, gaps[index].next);
        gaps[next].leaving = visible[visible.len() - 1].point
            - visible[visible.len().saturating_sub(CHORD + 1)].point;
    }
}

/// From where `from` goes under to where `to` comes out.
fn chord(from: &Gap, to: &Gap) -> [Point; 2] {
    [from.hidden[0].point, to.hidden[to.hidden.len() - 1].point]
}

/// How much less the outlines bend if the two gaps swap their ends, in radians; none if too little.
fn merit(a: &Gap, b: &Gap) -> Option<f64> {
    let bend = |from: &Gap, to: &Gap| {
        let [start, end] = chord(from, to);
        turn(from.leaving, end - start).abs() + turn(end - start, to.arriving).abs()
    };
    let length = |[start, end]: [Point; 2]| start.distance(end);
    let has_directions =
        [a, b].iter().all(|gap| gap.leaving.hypot2().min(gap.arriving.hypot2()) > 1.0);
    let stretch = (length(chord(a, b)) + length(chord(b, a)) + 1.0)
        / (length(chord(a, a)) + length(chord(b, b)) + 1.0);
    if !has_directions || stretch > MOST_STRETCH {
        return None;
    }
    let merit = bend(a, a) + bend(b, b) - bend(a, b) - bend(b, a) - STRETCH_COST * stretch.ln();
    (merit > LEAST_MERIT).then_some(merit)
}

/// Straight hidden stretches from `a` to `b` and back, if all between them is covered.
fn crossings(a: &Gap, b: &Gap, cover: &Cover, shape: u32) -> Option<[Vec<Sample>; 2]> {
    let lines = [hidden_line(chord(a, b), cover, shape)?, hidden_line(chord(b, a), cover, shape)?];
    is_free(a.hidden.iter().chain(&b.hidden), cover, shape).then_some(lines)
}

fn hidden_line([start, end]: [Point; 2], cover: &Cover, shape: u32) -> Option<Vec<Sample>> {
    let steps = start.distance(end).ceil().max(1.0) as usize;
    let points = (0..=steps).map(|step| start.lerp(end, step as f64 / steps as f64));
    // Its ends may graze the rim of the cover.
    let mut inner = points.clone().take(steps.saturating_sub(1)).skip(2);
    inner
        .all(|point| cover.hides_point(shape, point))
        .then(|| points.map(|point| Sample { point, contrast: None }).collect())
}

/// Whether nothing shows inside this polygon.
fn is_free<'a>(polygon: impl Iterator<Item = &'a Sample>, cover: &Cover, shape: u32) -> bool {
    let polygon: Vec<_> = polygon.map(|sample| sample.point).collect();
    cover
        .islands(shape, bounds_of(&polygon))
        .iter()
        .all(|&(island, _)| winding(&polygon, island) == 0)
}
