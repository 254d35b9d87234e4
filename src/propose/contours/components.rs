//! Connected patches of one level.

use crate::bitmap::Span;
use crate::control::checkpoint_at;

#[derive(Clone, Copy, Debug)]
pub(super) struct Component {
    /// Its first run in reading order, whose left end lies on its outer boundary.
    pub first: Span,
    pub level: u16,
    /// The sum of `size` over its runs.
    pub size: f32,
}

/// Of runs in reading order. Pixels that share a corner are connected.
pub(super) fn components(
    runs: &[(Span, u16)],
    size: impl Fn(Span) -> f32,
) -> impl Iterator<Item = Component> {
    let patches = Span::patches(runs, |_, _| true);
    // By number: the first run, and the size.
    let mut sums = vec![(0, 0.0); patches.iter().max().map_or(0, |&last| last as usize + 1)];
    for (index, (&(span, _), number)) in runs.iter().zip(patches).enumerate().rev() {
        checkpoint_at(index);
        let sum = &mut sums[number as usize];
        *sum = (index as u32, sum.1 + size(span));
    }
    sums.into_iter().map(|(first, size)| {
        let (first, level) = runs[first as usize];
        Component { first, level, size }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_connect_and_levels_divide() {
        let rows = ["10102", "10102", "01022", "00001"].into_iter().zip(7..);
        let runs = rows.flat_map(|(row, y)| Span::runs(row.as_bytes(), 3, y));
        let runs =
            runs.map(|(span, digit)| (span, u16::from(digit - b'0'))).filter(|run| run.1 > 0);
        let runs = Vec::from_iter(runs);
        let summary: Vec<_> = components(&runs, |span| span.len() as f32)
            .map(|part| (part.first.x0, part.first.y, part.level, part.size))
            .collect();
        assert_eq!(summary, [(3, 7, 1, 5.0), (7, 7, 2, 4.0), (7, 10, 1, 1.0)]);
    }
}
