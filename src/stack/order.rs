//! Which region lies on which.

use std::cmp::Reverse;

use crate::bitmap::{Labels, Span, Window};
use crate::scene::Paint;

/// The regions that have a paint and pixels, from the bottom up.
pub(super) fn order(
    _labels: &Labels,
    _runs: &[(Span, u32)],
    spans: &[Vec<Span>],
    paints: &[Option<Paint>],
) -> Vec<usize> {
    let mut order: Vec<_> = (0..paints.len())
        .filter(|&region| paints[region].is_some() && !spans[region].is_empty())
        .collect();
    order.sort_by_cached_key(|&region| {
        (
            paints[region].is_some_and(|paint| paint.is_opaque()),
            Reverse(Window::around(&spans[region]).area()),
        )
    });
    order
}
