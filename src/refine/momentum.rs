//! Carries a step on in the direction of the one before.
//!
//! Where outlines and translucent paints share pixels, each steps as if the others worked against
//! it. The steps are then safe but short, and many go the same way.

use crate::scene::{Paint, Shape};

/// The share of a step that the next one repeats.
const KEPT: f64 = 0.6;

/// Adds part of the way from `before` to `now` to a shape that has stepped from `now`.
pub(super) fn carry(shape: &mut Shape, [before, now]: [&Shape; 2]) {
    let contours = shape.contours.iter_mut().zip(before.contours.iter().zip(&now.contours));
    for (contour, (before, now)) in contours.filter(|(contour, _)| contour.primitive.is_none()) {
        let segments = before.segments.iter().zip(&now.segments);
        for (segment, (before, now)) in contour.segments.iter_mut().zip(segments) {
            segment.start += (now.start - before.start) * KEPT;
            let ways = before.handles.into_iter().flatten().zip(now.handles.into_iter().flatten());
            for (handle, (before, now)) in segment.handles.iter_mut().flatten().zip(ways) {
                *handle += (now - before) * KEPT;
            }
        }
        contour.align_handles();
    }
    if let (Paint::Solid(color), Paint::Solid(before), Paint::Solid(now)) =
        (&mut shape.paint, before.paint, now.paint)
    {
        for ((level, before), now) in color.0[..3].iter_mut().zip(before.0).zip(now.0) {
            *level = (*level + (now - before) * KEPT as f32).clamp(0.0, 1.0);
        }
    }
}
