//! One damped Gauss-Newton step of a contour.

use kurbo::{ParamCurve, Point, Rect};

use super::band::System;
use crate::raster::{Pull, SegmentTerms, Spring};
use crate::scene::{Contour, control_box, rough_length, turn};

/// The weight of a constraint, against pixels whose weight is about 1 each.
const RIGID: f64 = 1e6;

/// How far a point may move in one step, in px: the terms see no further than the next pixel.
pub(super) const LONGEST_STEP: f64 = 1.5;

/// Damping, as a share of a segment's own stiffness over its squared length.
const SLIDE_BRAKE: f64 = 0.1;
/// Damping, as a share of that stiffness.
const OWN_BRAKE: f64 = 1e-4;
/// Damping of a segment that no pixel sees.
const LEAST_BRAKE: f64 = 1e-3;

/// `damping` is 1 at first, and grows when steps fail.
pub(super) fn step(contour: &mut Contour, terms: &[SegmentTerms], canvas: Rect, damping: f64) {
    let count = contour.segments.len();
    let mut system = System::new(count);
    for (index, terms) in terms.iter().enumerate() {
        let points = [3 * index, 3 * index + 1, 3 * index + 2, 3 * contour.next(index)]
            .map(|point| system.unknown(point));
        let terms = with_walls(*terms, contour, index, canvas);
        let unknown = |i: usize| points[i / 2] + i % 2;
        let trace: f32 = (0..8).map(|i| terms.block[i][i]).sum();
        // Points can slide along the outline at almost no cost; the longer it is, the further.
        let length = rough_length(&contour.cubic(index)).max(1.0);
        let brake = damping
            * (f64::from(trace) * (SLIDE_BRAKE / (length * length) + OWN_BRAKE) + LEAST_BRAKE);
        for i in 0..8 {
            system.right[unknown(i)] -= f64::from(terms.gradient[i]);
            system.add(unknown(i), unknown(i), brake);
            (0..8).for_each(|j| system.add(unknown(i), unknown(j), terms.block[i][j].into()));
        }
        constrain(&mut system, contour, index, points);
    }
    let Some(steps) = system.solve() else { return };
    // Where a step is too long, its neighbours shorten with it, or the curve would buckle.
    let reach: Vec<f64> = (0..count)
        .map(|index| {
            let limit = LONGEST_STEP + 0.05 * rough_length(&contour.cubic(index));
            let longest = (0..4)
                .map(|i| steps[(3 * index + i) % steps.len()].hypot2())
                .fold(0.0, f64::max)
                .sqrt();
            (limit / longest).min(1.0)
        })
        .collect();
    for index in 0..count {
        let at_knot = reach[index].min(reach[contour.previous(index)]);
        let segment = &mut contour.segments[index];
        segment.start += steps[3 * index] * at_knot;
        for (handle, step) in segment.handles.iter_mut().flatten().zip(&steps[3 * index + 1..]) {
            *handle += *step * reach[index];
        }
    }
    contour.align_handles();
}

/// No pixel sees what leaves the canvas, so springs push it back.
pub(super) fn with_walls(
    mut terms: SegmentTerms,
    contour: &Contour,
    index: usize,
    canvas: Rect,
) -> SegmentTerms {
    const PROBES: u32 = 8;
    let cubic = contour.cubic(index);
    if index == contour.nodes() || canvas.inflate(-0.01, -0.01).contains_rect(control_box(&cubic)) {
        return terms;
    }
    let (stiffness, mut pulls) = ((rough_length(&cubic) / f64::from(PROBES)) as f32, Vec::new());
    for t in (0..=PROBES).map(|probe| f64::from(probe) / f64::from(PROBES)) {
        let Point { x, y } = cubic.eval(t);
        let walls = [
            (canvas.x0 - x, [1.0, 0.0]),
            (x - canvas.x1, [-1.0, 0.0]),
            (canvas.y0 - y, [0.0, 1.0]),
            (y - canvas.y1, [0.0, -1.0]),
        ];
        for (beyond, inwards) in walls.into_iter().filter(|(beyond, _)| *beyond > -0.01) {
            let spring = Spring { stiffness, pull: stiffness * beyond as f32 };
            pulls.push(Pull { t: t as f32, normal: inwards, spring });
        }
    }
    terms.add(&SegmentTerms::of(&pulls));
    terms
}

/// Keeps a line straight, and the joint at a segment's start smooth if it is.
fn constrain(
    system: &mut System,
    contour: &Contour,
    index: usize,
    [start, first, second, end]: [usize; 4],
) {
    let segment = &contour.segments[index];
    if segment.handles.is_none() {
        for axis in 0..2 {
            for (handle, t) in [(first, 1.0 / 3.0), (second, 2.0 / 3.0)] {
                system.penalize(
                    RIGID,
                    0.0,
                    &[(handle + axis, 1.0), (start + axis, t - 1.0), (end + axis, -t)],
                );
            }
        }
    }
    if segment.smooth {
        let previous = contour.previous(index);
        let (before, after) =
            (segment.start - contour.cubic(previous).p2, contour.cubic(index).p1 - segment.start);
        // The change of each side's angle for a step of its far end.
        let [a, b] = [before, after].map(|side| side.turn_90() / side.hypot2().max(1e-4));

        let terms = [(system.unknown(3 * previous + 2), a), (start, -a - b), (first, b)]
            .map(|(x, factor)| [(x, factor.x), (x + 1, factor.y)]);
        system.penalize(RIGID, turn(before, after), terms.as_flattened());
    }
}
