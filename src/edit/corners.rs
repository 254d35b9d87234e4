//! Brings back the corners that the pixels have blunted, sharp or round.

use kurbo::{CubicBez, ParamCurve, Point, Rect, Vec2};
use rayon::prelude::*;

use crate::control::checkpoint;
use crate::job::Job;
use crate::scene::{Contour, Segment, Shape, control_box, meeting, rough_length};

/// The longest side that may be a blunted corner, in edge widths.
const BLUNT: f32 = 2.0;
/// How far a corner may lie from the side that it replaces, in lengths of the longest such side.
const TIP: f64 = 2.5;

/// The sides of a rounded corner are this many times as long as its arc.
const LONG: f64 = 4.0;

/// A short side that gives way to the crossing of its neighbours.
struct Corner {
    index: usize,
    point: Point,
    /// What changes.
    bounds: Rect,
}

/// Replaces each short side by one sharp node, where that lowers the objective. All are tried in
/// one drawing, and each is judged by the pixels around it. One that stays blunt is rounded.
pub(crate) fn sharpen_corners(job: &Job, shapes: &mut [Shape]) {
    let longest = f64::from(BLUNT * job.prices.edge_width());
    let mut corners: Vec<Vec<_>> = shapes
        .par_iter()
        .map(|shape| {
            shape
                .contours
                .iter()
                .inspect(|_| checkpoint())
                .map(|contour| corners(contour, longest))
                .collect()
        })
        .collect();
    corners.iter_mut().take(job.fixed()).flatten().for_each(Vec::clear);
    if corners.iter().flatten().all(Vec::is_empty) || job.control.should_stop() {
        return;
    }
    let mut trial = shapes.to_vec();
    apply(&mut trial, &corners);
    let [before, after] = [&*shapes, &trial].map(|shapes| job.backend.render(shapes).image);
    shapes.par_iter_mut().zip(&mut corners).for_each(|(shape, corners)| {
        for (contour, corners) in shape.contours.iter_mut().zip(corners) {
            checkpoint();
            let is_blunt = |corner: &mut Corner| {
                job.bitmap.error(&after, corner.bounds)
                    >= job.bitmap.error(&before, corner.bounds) + job.prices.corner()
            };
            corners.extract_if(.., is_blunt).for_each(|corner| round(contour, &corner));
        }
    });
    apply(shapes, &corners);
}

/// In order, and no two of them neighbours.
fn corners(contour: &Contour, longest: f64) -> Vec<Corner> {
    let count = contour.segments.len();
    let length = |index: usize| rough_length(&contour.cubic(index));
    let is_short = |&index: &usize| {
        length(index)
            < longest.min(length(contour.previous(index))).min(length(contour.next(index)))
    };
    let corner = |index: usize| {
        let (before, side, after) = (
            contour.cubic(contour.previous(index)),
            contour.cubic(index),
            contour.cubic(contour.next(index)),
        );
        let [u, v] = [before.p3 - before.p2, after.p1 - after.p0].map(Vec2::normalize);
        let [ahead, past] = meeting(side.p3 - side.p0, u, v);
        let meets = [ahead, -past].iter().all(|reach| (-0.5..TIP * longest).contains(reach));
        let point = if meets { side.p0 + u * ahead } else { side.p0.midpoint(side.p3) };
        (meets || length(index) < 0.5).then(|| Corner {
            index,
            point,
            bounds: control_box(&side).union_pt(point).inflate(1.0, 1.0),
        })
    };
    if count < 3 || contour.primitive.is_some() || contour.is_open {
        Vec::new()
    } else {
        (0..count).filter(is_short).filter_map(corner).collect()
    }
}

/// Makes an arc of a line that cuts off a corner between long sides. At this size the pixels do not
/// tell the two apart, and artists draw far more arcs.
fn round(contour: &mut Contour, &Corner { index, point, .. }: &Corner) {
    let (previous, next) = (contour.previous(index), contour.next(index));
    let [before, side, after] = [previous, index, next].map(|index| contour.cubic(index));
    let is_ahead = (point - side.p0).dot(before.p3 - before.p2) > 0.0
        && (side.p3 - point).dot(after.p1 - after.p0) > 0.0;
    let is_small = LONG * rough_length(&side) < rough_length(&before).min(rough_length(&after));
    if contour.segments[index].handles.is_none() && is_ahead && is_small {
        let handles = Some([side.p0, side.p3].map(|end| end.lerp(point, 0.5)));
        contour.segments[index] = Segment { start: side.p0, handles, smooth: true };
        contour.segments[next].smooth = true;
    }
}

fn apply(shapes: &mut [Shape], corners: &[Vec<Vec<Corner>>]) {
    for (contour, corners) in
        shapes.iter_mut().flat_map(|shape| &mut shape.contours).zip(corners.iter().flatten())
    {
        for &Corner { index, point, .. } in corners {
            let (previous, next) = (contour.previous(index), contour.next(index));
            let (before, after) = (
                extend(contour.cubic(previous), point),
                extend(reverse(contour.cubic(next)), point),
            );
            let handles = |side: usize, cubic: CubicBez| {
                contour.segments[side].handles.map(|_| [cubic.p1, cubic.p2])
            };
            let [before, after] = [handles(previous, before), handles(next, reverse(after))];
            contour.segments[previous].handles = before;
            contour.segments[index] = Segment::line(point);
            contour.segments[next] = Segment { start: point, handles: after, smooth: false };
        }
        corners.iter().rev().for_each(|corner| _ = contour.segments.remove(corner.index));
    }
}

/// The same curve, carried on past its end to about `point`.
fn extend(cubic: CubicBez, point: Point) -> CubicBez {
    let speed = 3.0 * (cubic.p3 - cubic.p2);
    let more = (point - cubic.p3).dot(speed) / speed.hypot2().max(1e-6);
    CubicBez { p3: point, ..cubic.subsegment(0.0..1.0 + more.clamp(-0.2, 0.2)) }
}

fn reverse(CubicBez { p0, p1, p2, p3 }: CubicBez) -> CubicBez {
    CubicBez::new(p3, p2, p1, p0)
}
