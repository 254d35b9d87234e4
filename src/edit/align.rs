//! Makes level, upright, parallel or concentric what is nearly so.

use kurbo::{Point, Rect, Vec2};

use super::joints::{HANDLE_EASE, LINE_EASE, for_each_contour};
use crate::control::checkpoint;
use crate::job::Job;
use crate::raster::{Evaluation, SegmentTerms, by_shape};
use crate::scene::{Contour, Shape, meeting, rough_length};

/// Nothing moves further than this, in px, and no line turns further than that, in radians.
const FARTHEST: f64 = 0.3;
const WIDEST: f64 = 0.05;
/// What each such change may cost, in nodes.
const WORTH: f32 = 0.3;
/// A line is compared with at most this many longer ones.
const MOST_DIRECTIONS: usize = 32;
/// Two lines meet at a corner if the sine between them is above this.
const CORNER: f64 = 0.3;

/// A point of a line, and its unit direction.
type Line = (Point, Vec2);

/// Turns each line onto an axis, or parallel to a longer line of its contour, where that costs
/// little.
pub(crate) fn align_lines(job: &Job, shapes: &mut [Shape], evaluation: &Evaluation) {
    let (canvas, worth) = (job.bitmap.window().rect(), f64::from(WORTH * job.prices.node));
    for_each_contour(job, shapes, evaluation, |contour, terms| {
        let lines = aligned(contour, terms, canvas, worth);
        for index in 0..contour.segments.len() {
            let (before, start) =
                (lines[contour.previous(index)], &mut contour.segments[index].start);
            *start = node(*start, before, lines[index]);
        }
        contour.align_handles();
    });
}

/// Where each segment that is a line should lie.
fn aligned(
    contour: &Contour,
    terms: &[SegmentTerms],
    canvas: Rect,
    worth: f64,
) -> Vec<Option<Line>> {
    let run = |index: usize| contour.cubic(index).p3 - contour.cubic(index).p0;
    let mut longest: Vec<_> = (0..contour.nodes())
        .filter(|&index| contour.segments[index].handles.is_none() && run(index).hypot2() > 0.0)
        .collect();
    longest.sort_by(|&a, &b| run(b).hypot2().total_cmp(&run(a).hypot2()));
    let (mut lines, mut directions) =
        (vec![None; terms.len()], vec![Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)]);
    for index in longest {
        // A curve that goes on smoothly turns with the line, and nothing makes up for that.
        let dragged = |(joint, side): (usize, usize)| {
            f64::from(contour.segments[joint].smooth)
                * terms[side].stiffness()
                * rough_length(&contour.cubic(side)).powi(2)
                / HANDLE_EASE
        };
        let (run, next) = (run(index), contour.next(index));
        let stiffness = terms[index].stiffness() / LINE_EASE
            + (dragged((index, contour.previous(index))) + dragged((next, next))) / run.hypot2();
        let is_cheap = |direction: &Vec2| {
            let rise = direction.cross(run).abs();
            rise < FARTHEST
                && rise < WIDEST * direction.dot(run).abs()
                && rise * rise * stiffness < worth
        };
        let known = directions.iter().take(MOST_DIRECTIONS).copied().find(is_cheap);
        let direction = known.unwrap_or_else(|| run / run.hypot2().sqrt());
        directions.extend(known.is_none().then_some(direction));
        // A gap along the canvas's rim would let the page show through.
        let snap = |value: f64, rims: [f64; 2], along: f64| {
            rims.into_iter().find(|rim| along == 0.0 && (rim - value).abs() < 0.1).unwrap_or(value)
        };
        let Point { x, y } = contour.segments[index].start + run / 2.0;
        lines[index] = Some((
            Point::new(
                snap(x, [canvas.x0, canvas.x1], direction.x),
                snap(y, [canvas.y0, canvas.y1], direction.y),
            ),
            direction,
        ));
    }
    lines
}

/// Where a node goes so as to lie on the lines that meet in it.
fn node(point: Point, before: Option<Line>, after: Option<Line>) -> Point {
    let mut moved = match (before, after) {
        (Some((a, u)), Some((b, v))) if u.cross(v).abs() > CORNER => {
            a + u * meeting(b - a, u, v)[0]
        }
        (Some((a, u)), None) | (None, Some((a, u))) => a + u * u.dot(point - a),
        _ => point,
    };
    // Exactly, so that the line is written as a level or an upright one.
    for (through, direction) in [before, after].into_iter().flatten() {
        moved.x = if direction.x == 0.0 { through.x } else { moved.x };
        moved.y = if direction.y == 0.0 { through.y } else { moved.y };
    }
    moved
}

/// Sets each primitive upright, and moves it onto the centre of one that shows more, where that
/// costs little.
pub(crate) fn align_primitives(job: &Job, shapes: &mut [Shape], evaluation: &Evaluation) {
    let terms = by_shape(shapes, &evaluation.segments);
    let contours =
        shapes.iter_mut().zip(terms).flat_map(|(shape, terms)| shape.contours_with(terms));
    let mut primitives: Vec<_> = contours
        .filter_map(|(contour, terms)| {
            let primitive = contour.primitive?;
            Some((
                primitive.frame() * Point::ZERO,
                terms.iter().map(SegmentTerms::stiffness).sum::<f64>(),
                primitive,
                contour,
            ))
        })
        .collect();
    primitives.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let centres: Vec<_> =
        primitives.iter().map(|&(centre, stiffness, ..)| (centre, stiffness)).collect();
    for (centre, stiffness, mut primitive, contour) in primitives {
        checkpoint();
        let [_, _, width, height, _, angle] = primitive.parameters.into();
        let upright = primitive.upright();
        let rise = 2.0 * width.max(height) * (angle - upright.parameters[5]).abs();
        if rise < FARTHEST
            && rise * rise * stiffness / LINE_EASE < f64::from(WORTH * job.prices.node)
        {
            primitive = upright;
        }
        let [first, last] = [-FARTHEST, FARTHEST]
            .map(|offset| centres.partition_point(|(other, _)| other.x < centre.x + offset));
        // Half of an outline runs along any shift.
        let is_cheap = |(other, _): &&(Point, f64)| {
            let squared = other.distance_squared(centre);
            squared < FARTHEST * FARTHEST
                && 0.5 * stiffness * squared < f64::from(WORTH * job.prices.node)
        };
        if let Some(&(other, _)) =
            centres[first..last].iter().filter(is_cheap).max_by(|a, b| a.1.total_cmp(&b.1))
        {
            (primitive.parameters.x, primitive.parameters.y) = other.into();
        }
        *contour = primitive.contour();
    }
}
