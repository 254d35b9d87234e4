//! Makes one path of neighbours that are painted alike, as the letters of a word are.

use kurbo::Rect;

use crate::control::checkpoint;
use crate::job::Job;
use crate::scene::Shape;

/// How far down the stack a shape looks for its like.
const DEEPEST: usize = 256;
/// The gap between two neighbours may be this share of the smaller one's diagonal.
const GAP: f64 = 0.2;

/// A shape that is one primitive stays alone, so that it can be edited as one.
pub(crate) fn gather(job: &Job, shapes: &mut Vec<Shape>) {
    let mut bounds: Vec<Rect> =
        shapes.iter().map(|shape| shape.bounds().inflate(0.5, 0.5)).collect();
    let is_free = |shape: &Shape| {
        let is_primitive = matches!(&shape.contours[..], [only] if only.primitive.is_some());
        !shape.contours.is_empty() && !is_primitive && shape.paint.is_opaque()
    };
    let are_alike = |a: &Shape, b: &Shape| {
        a.paint == b.paint
            && a.stroke.zip(b.stroke).map_or(a.stroke == b.stroke, |(a, b)| a.is_like(&b))
    };
    for upper in (job.fixed()..shapes.len()).rev() {
        checkpoint();
        let (own, shape) = (bounds[upper], &shapes[upper]);
        if !is_free(shape) {
            continue;
        }
        let is_near = |other: Rect| {
            let gap =
                GAP * own.size().to_vec2().hypot2().min(other.size().to_vec2().hypot2()).sqrt();
            own.inflate(gap, gap).overlaps(other)
        };
        // It cannot sink under what it covers, unless that looks the same.
        let below = (upper.saturating_sub(DEEPEST).max(job.fixed())..upper).rev();
        let mut passable = below
            .take_while(|&lower| !own.overlaps(bounds[lower]) || are_alike(shape, &shapes[lower]));
        if let Some(lower) = passable.find(|&lower| {
            are_alike(shape, &shapes[lower]) && is_free(&shapes[lower]) && is_near(bounds[lower])
        }) {
            let contours = std::mem::take(&mut shapes[upper].contours);
            shapes[lower].contours.extend(contours);
            bounds[lower] = bounds[lower].union(own);
        }
    }
    shapes.retain(|shape| !shape.contours.is_empty());
}
