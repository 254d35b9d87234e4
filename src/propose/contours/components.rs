//! Connected patches of one level.

use super::levels::Levels;
use crate::bitmap::Span;
use crate::control::{checkpoint, checkpoint_at};

#[derive(Clone, Copy, Debug)]
pub(super) struct Component {
    /// Its first run in reading order, whose left end lies on its outer boundary.
    pub first: Span,
    pub level: u16,
    /// The sum of `size` over its runs.
    pub size: f32,
}

/// Every component above level zero. Pixels that share a corner are connected.
pub(super) fn components(levels: &Levels, size: impl Fn(Span) -> f32) -> Vec<Component> {
    let mut runs: Vec<(Span, u16)> = Vec::new();
    for (row, y) in levels.values.chunks(levels.window.width()).zip(levels.window.y0..) {
        checkpoint();
        runs.extend(Span::runs(row, levels.window.x0, y).filter(|(_, level)| *level > 0));
    }
    let patches = Span::patches(&runs, |_, _| true);
    let mut components = Vec::new();
    for (step, ((span, level), number)) in runs.into_iter().zip(patches).enumerate() {
        checkpoint_at(step);
        if number as usize == components.len() {
            components.push(Component { first: span, level, size: 0.0 });
        }
        components[number as usize].size += size(span);
    }
    components
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bitmap::Window;

    #[test]
    fn corners_connect_and_levels_divide() {
        let values = ["10102", "10102", "01022", "00001"]
            .concat()
            .bytes()
            .map(|digit| u16::from(digit - b'0'))
            .collect();
        let levels = Levels { window: Window { x0: 3, y0: 7, x1: 8, y1: 11 }, values };
        let found = components(&levels, |span| span.len() as f32);
        let summary: Vec<_> =
            found.iter().map(|part| (part.first.x0, part.first.y, part.level, part.size)).collect();
        assert_eq!(summary, [(3, 7, 1, 5.0), (7, 7, 2, 4.0), (7, 10, 1, 1.0)]);
    }
}
