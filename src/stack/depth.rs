//! What the borders between regions say about which lies on which.
//!
//! Both cues are also what saves nodes: the upper shape draws the border, and the lower one bridges
//! it.

use std::f64::consts::FRAC_PI_2;

use kurbo::Vec2;

use crate::bitmap::{Crack, Labels, NONE, Span};
use crate::control::checkpoint;
use crate::scene::turn;

/// A direction is measured over this many cracks.
const CHORD: usize = 5;

/// What speaks for putting a region above a neighbour, in about nodes saved.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cue {
    pub neighbour: u32,
    pub above: f32,
}

/// One cue for each stretch of a region's border with another region. A region is likely on top
/// where it bulges, and where its outline runs straight on past a junction (a T-junction).
pub(super) fn cues(labels: &Labels, region: u32, spans: &[Span]) -> Vec<Cue> {
    let mut cues = Vec::new();
    for cracks in Crack::loops(spans, |x, y| labels.get(x, y) == region) {
        checkpoint();
        let count = cracks.len();
        let beyond = |index: usize| {
            let (x, y) = cracks[index % count].pixel(1);
            labels.get(x, y)
        };
        let junctions: Vec<_> =
            (count..2 * count).filter(|&at| beyond(at) != beyond(at - 1)).collect();
        let Some(&first) = junctions.first() else {
            cues.push(Cue {
                neighbour: beyond(0),
                above: 4.0 * Crack::area(&cracks).signum() as f32,
            });
            continue;
        };
        let step = CHORD.min(count / 4).max(1);
        let direction = |from: usize| -> Vec2 {
            cracks[(from + step) % count].middle() - cracks[from % count].middle()
        };
        let straight =
            |at: usize| (1.0 - turn(direction(at - 1 - step), direction(at)).abs()).max(0.0);
        for (&from, &to) in junctions.iter().zip(junctions[1..].iter().chain(&[first + count])) {
            let last = (to - 1 - step).max(from);
            let bulge: f64 = (from..last)
                .step_by(step)
                .map(|at| turn(direction(at), direction(last.min(at + step))))
                .sum();
            let trust = ((to - from) as f64 / CHORD as f64).min(1.0);
            let above = bulge / FRAC_PI_2 + trust * (straight(from) + straight(to));
            cues.push(Cue { neighbour: beyond(from), above: above as f32 });
        }
    }
    cues.retain(|cue| cue.neighbour != NONE);
    cues
}
