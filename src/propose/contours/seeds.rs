//! Where LIVE starts its paths: in the middle of the largest regions that are still wrong.

use std::cmp::Reverse;

use kurbo::Vec2;

use super::components::{Component, components};
use super::levels::{Difference, Levels, Parameters};
use crate::bitmap::{Bitmap, Crack};

/// The first is that of LIVE's program, a squared error of 0.1. Once nothing reaches it, the program
/// seeds at random, and this takes the next.
const THRESHOLDS: [f64; 3] = [0.316, 0.1, 0.02];
const QUANTILES: f64 = 200.0;

/// Up to `count` pixels, for the largest region first; none if `drawn` is right.
pub(crate) fn seeds(target: &Bitmap, drawn: &Bitmap, count: usize) -> Vec<(i32, i32)> {
    let difference = Difference::new(target, drawn);
    let at =
        |threshold| difference.levels(Parameters { threshold, quantiles: QUANTILES, kernel: 0 });
    let Some(levels) = THRESHOLDS.into_iter().find_map(at) else { return Vec::new() };
    let mut regions = Vec::from_iter(components(&levels.runs, |span| span.len() as f32));
    regions.sort_by_key(|region| Reverse(region.size as usize));
    regions.into_iter().take(count).map(|region| middle(&levels, region)).collect()
}

/// The pixel of a component that is nearest to its centroid.
fn middle(levels: &Levels, component: Component) -> (i32, i32) {
    let inside = |x, y| levels.get(x, y) == component.level;
    let spans = Crack::enclosed(&Crack::walk(component.first, inside));
    let enclosed = spans.iter().flat_map(|span| (span.x0..span.x1).map(|x| (x, span.y)));
    let pixels = Vec::from_iter(enclosed.filter(|&(x, y)| inside(x, y)));
    let place = |&(x, y): &(i32, i32)| Vec2::new(x.into(), y.into());
    let centroid = pixels.iter().map(place).sum::<Vec2>() / pixels.len() as f64;
    let gap = |pixel: &(i32, i32)| (place(pixel) - centroid).hypot2();
    pixels.into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).expect("a component has a pixel")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_regions_come_first_and_a_ring_is_seeded_on_itself() {
        let rows = ["000000000", "010011111", "000010001", "000010011", "000011111"].concat();
        let pixels = rows.bytes().map(|digit| [(digit - b'0') * 200, 0, 0, 255]).collect();
        let (target, black) =
            (Bitmap::new(9, 5, pixels), Bitmap::new(9, 5, vec![[0, 0, 0, 255]; 45]));
        assert_eq!(seeds(&target, &black, 5), [(7, 3), (1, 1)]);
        assert_eq!(seeds(&target, &black, 1), [(7, 3)]);
        assert_eq!(seeds(&target, &target, 5), []);
    }
}
