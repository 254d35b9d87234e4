//! Removes the crossings from a shape's outlines.
//!
//! At each crossing the two strands swap their continuations. That leaves loops which do not cross,
//! of which those that part the unwound from the once-wound are the shape's true outline.

use kurbo::{CubicBez, ParamCurve, ParamCurveDeriv, Point, Rect};
use rayon::prelude::*;

use crate::control::checkpoint;
use crate::scene::{Contour, Segment, bounds_of, flat_steps, meeting, rough_length, winding};

/// How far the chords that find crossings may lie from their cubics, in px.
const FLATNESS: f64 = 0.02;
/// A loop with less area than this, in px², is a remnant of cutting.
const REMNANT: f64 = 0.05;
/// A segment shorter than this, in px, would vanish when its coordinates are rounded.
const SPECK: f64 = 0.02;

/// Comparing contours takes more than linear time. Of more than this, as in a halftone, each is only
/// compared with itself.
const MOST_COMPARED: usize = 4096;

/// At how many points a loop asks what is wound around it.
const PROBES: usize = 5;

/// A place on a shape: a segment, counted across its contours, and t.
type Place = (usize, f64);

struct Chord {
    ends: [Point; 2],
    bounds: Rect,
    segment: usize,
    t: [f64; 2],
}

pub(super) fn uncross(contours: &mut Vec<Contour>) {
    if contours.len() > MOST_COMPARED {
        return *contours = contours.par_drain(..).flat_map_iter(uncross_alone).collect();
    }
    checkpoint();
    let cubics: Vec<_> = contours.iter().flat_map(Contour::cubics).collect();
    let crossings = crossings(&cubics);
    if !crossings.is_empty() {
        *contours = reconnect(contours, &cubics, &crossings);
    }
    for contour in contours.iter_mut().filter(|contour| contour.primitive.is_none()) {
        let mut lengths =
            contour.cubics().map(|cubic| rough_length(&cubic)).collect::<Vec<_>>().into_iter();
        contour.segments.retain(|_| lengths.next() > Some(SPECK));
    }
    contours.retain(|contour| contour.area().abs() > REMNANT);
    keep_true_outline(contours);
}

fn uncross_alone(contour: Contour) -> Vec<Contour> {
    let is_hole = contour.area() < 0.0;
    let outwards = |contour: Contour| if is_hole { contour.reversed() } else { contour };
    let mut parts = vec![outwards(contour)];
    uncross(&mut parts);
    parts.into_iter().map(outwards).collect()
}

fn crossings(cubics: &[CubicBez]) -> Vec<[Place; 2]> {
    let mut chords = Vec::new();
    for (segment, cubic) in cubics.iter().enumerate() {
        let steps = flat_steps(cubic, FLATNESS);
        let mut from = (0.0, cubic.p0);
        for step in 1..=steps {
            let t = step as f64 / steps as f64;
            let to = if step == steps { cubic.p3 } else { cubic.eval(t) };
            chords.push(Chord {
                ends: [from.1, to],
                bounds: Rect::from_points(from.1, to),
                segment,
                t: [from.0, t],
            });
            from = (t, to);
        }
    }
    chords.sort_unstable_by(|a, b| a.bounds.y0.total_cmp(&b.bounds.y0));
    let mut found = Vec::new();
    for (index, a) in chords.iter().enumerate() {
        for b in chords[index + 1..].iter().take_while(|b| b.bounds.y0 <= a.bounds.y1) {
            if b.bounds.x0 <= a.bounds.x1 && a.bounds.x0 <= b.bounds.x1 {
                found.extend(crossing(a, b, cubics));
            }
        }
    }
    found
}

fn crossing(a: &Chord, b: &Chord, cubics: &[CubicBez]) -> Option<[Place; 2]> {
    if a.ends[1] == b.ends[0] || a.ends[0] == b.ends[1] {
        return None;
    }
    // Each chord's ends must lie on opposite sides of the other; an end on it counts as to its
    // left.
    let split = |chord: &Chord, other: &Chord| {
        let [from, to] =
            chord.ends.map(|end| (other.ends[1] - other.ends[0]).cross(end - other.ends[0]));
        ((from > 0.0) != (to > 0.0))
            .then(|| chord.t[0] + (chord.t[1] - chord.t[0]) * from / (from - to))
    };
    let (mut s, mut t) = (split(a, b)?, split(b, a)?);
    // One Newton step moves the crossing from the chords onto the curves.
    let (first, second) = (cubics[a.segment], cubics[b.segment]);
    let (u, v, gap) = (
        first.deriv().eval(s).to_vec2(),
        second.deriv().eval(t).to_vec2(),
        second.eval(t) - first.eval(s),
    );
    let [more_s, more_t] = meeting(gap, u, v);
    let (better_s, better_t) = (s + more_s, t + more_t);
    if (a.t[0]..a.t[1]).contains(&better_s) && (b.t[0]..b.t[1]).contains(&better_t) {
        (s, t) = (better_s, better_t);
    }
    Some([(a.segment, s), (b.segment, t)])
}

fn reconnect(contours: &[Contour], cubics: &[CubicBez], crossings: &[[Place; 2]]) -> Vec<Contour> {
    // Cut number n is strand n % 2 of crossing n / 2.
    let mut cuts: Vec<_> = crossings.as_flattened().iter().copied().zip(0..).collect();
    cuts.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut cuts = cuts.into_iter().peekable();
    let (mut pieces, mut next) = (Vec::new(), Vec::new());
    let mut piece_before = vec![0; 2 * crossings.len()];
    let mut index = 0;
    for contour in contours {
        let first = pieces.len();
        for segment in &contour.segments {
            let mut from = 0.0;
            loop {
                let cut = cuts.next_if(|((on, _), _)| *on == index);
                let to = cut.map_or(1.0, |((_, t), _)| t);
                let part = cubics[index].subsegment(from..to);
                let handles = segment.handles.map(|_| [part.p1, part.p2]);
                pieces.push(Some(Segment {
                    start: part.p0,
                    handles,
                    smooth: segment.smooth && from == 0.0,
                }));
                next.push(pieces.len());
                let Some((_, number)) = cut else { break };
                (piece_before[number], from) = (pieces.len() - 1, to);
            }
            index += 1;
        }
        next[pieces.len() - 1] = first;
    }
    piece_before.as_chunks().0.iter().for_each(|&[a, b]| next.swap(a, b));
    let loops = (0..pieces.len()).map(|first| {
        let walk = std::iter::successors(Some(first), |&at| Some(next[at]))
            .map_while(|at| pieces[at].take());
        Contour::new(walk.collect())
    });
    loops.filter(|contour| !contour.segments.is_empty()).collect()
}

/// Keeps the loops that have nothing of the shape just outside them.
fn keep_true_outline(contours: &mut Vec<Contour>) {
    if let [only] = contours.as_slice() {
        if only.area() < 0.0 {
            contours.clear();
        }
        return;
    }
    let polygons: Vec<_> = contours.iter().map(|contour| contour.polygon(FLATNESS)).collect();
    let bounds: Vec<Rect> = polygons.iter().map(|polygon| bounds_of(polygon)).collect();
    let mut index = 0;
    contours.retain(|contour| {
        let own = &polygons[index];
        // Where two loops touch, a probe may fall on either side, so several of them vote.
        let agrees = |probe: &usize| {
            let side = probe * own.len() / PROBES;
            let point =
                own[side].lerp(own[(side + 1) % own.len()], (*probe as f64 + 0.5) / PROBES as f64);
            let others = (0..polygons.len())
                .filter(|&other| other != index && bounds[other].contains(point));
            let around: i32 = others.map(|other| winding(&polygons[other], point)).sum();
            around == i32::from(contour.area() < 0.0)
        };
        let keep = (0..PROBES).filter(agrees).nth(PROBES / 2).is_some();
        index += 1;
        keep
    });
}
