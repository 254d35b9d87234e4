//! Rectangles and row spans of whole pixels.

use bytemuck::{Pod, Zeroable};
use kurbo::Rect;

use crate::control::checkpoint_at;
use crate::sets::Sets;

/// The pixels from (`x0`, `y0`) up to but without (`x1`, `y1`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Window {
    pub x0: i32,
    pub y0: i32,
    pub x1: i32,
    pub y1: i32,
}

/// The pixels of row `y` from `x0` up to but without `x1`. Spans sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub y: i32,
    pub x0: i32,
    pub x1: i32,
}

impl Window {
    /// The bounds of spans in reading order, of which there is at least one.
    pub fn around(spans: &[Span]) -> Self {
        let (x0, x1) = spans
            .iter()
            .fold((i32::MAX, i32::MIN), |(x0, x1), span| (x0.min(span.x0), x1.max(span.x1)));
        Self { x0, y0: spans[0].y, x1, y1: spans[spans.len() - 1].y + 1 }
    }

    pub fn width(&self) -> usize {
        (self.x1 - self.x0) as usize
    }

    pub fn height(&self) -> usize {
        (self.y1 - self.y0) as usize
    }

    pub fn area(&self) -> usize {
        self.width() * self.height()
    }

    pub fn rect(&self) -> Rect {
        Rect::new(self.x0.into(), self.y0.into(), self.x1.into(), self.y1.into())
    }

    /// The pixels of this window that `rect` touches.
    pub fn crop(&self, rect: Rect) -> Self {
        let Rect { x0, y0, x1, y1 } = rect.expand();
        let (x, y) = (
            |x: f64| (x as i32).clamp(self.x0, self.x1),
            |y: f64| (y as i32).clamp(self.y0, self.y1),
        );
        Self { x0: x(x0), y0: y(y0), x1: x(x1), y1: y(y1) }
    }
}

impl Span {
    pub fn len(&self) -> usize {
        (self.x1 - self.x0) as usize
    }

    /// Whether one of these spans, which are in reading order, holds a pixel.
    pub fn hold(spans: &[Self], x: i32, y: i32) -> bool {
        let after = spans.partition_point(|span| (span.y, span.x0) <= (y, x));
        spans[..after].last().is_some_and(|span| span.y == y && x < span.x1)
    }

    /// Its place in a grid that is `width` wide.
    pub fn indices(&self, width: usize) -> std::ops::Range<usize> {
        let start = self.y as usize * width + self.x0 as usize;
        start..start + self.len()
    }

    /// The indices of each two `runs` that share a side or a corner. They are in reading order.
    pub fn contacts<T>(runs: &[(Self, T)]) -> impl Iterator<Item = [u32; 2]> {
        let mut above = 0;
        runs.iter().enumerate().flat_map(move |(index, (span, _))| {
            checkpoint_at(index);
            while (runs[above].0.y, runs[above].0.x1) < (span.y - 1, span.x0) {
                above += 1;
            }
            let is_above =
                move |&other: &usize| runs[other].0.y < span.y && runs[other].0.x0 <= span.x1;
            let is_before =
                |&other: &usize| (runs[other].0.y, runs[other].0.x1) == (span.y, span.x0);
            let others =
                (above..).take_while(is_above).chain(index.checked_sub(1).filter(is_before));
            others.map(move |other| [other as u32, index as u32])
        })
    }

    /// For each of the `runs`, the number of its patch, counted in reading order. A patch has one
    /// value, and hangs together at those [contacts](Self::contacts) that `joins` takes.
    pub fn patches<T: PartialEq>(
        runs: &[(Self, T)],
        joins: impl Fn(Self, Self) -> bool,
    ) -> Vec<u32> {
        let mut sets = Sets::new(runs.len());
        for [a, b] in Self::contacts(runs) {
            let [one, other] = [a, b].map(|run| &runs[run as usize]);
            if one.1 == other.1 && joins(one.0, other.0) {
                sets.unite(a, b);
            }
        }
        sets.numbers()
    }

    /// The runs of equal values in row `y`, which starts at column `x`.
    pub fn runs<T: Copy + PartialEq>(
        mut row: &[T],
        mut x: i32,
        y: i32,
    ) -> impl Iterator<Item = (Self, T)> {
        std::iter::from_fn(move || {
            let (&value, x0) = (row.first()?, x);
            let length = leading(row, value);
            (row, x) = (&row[length..], x + length as i32);
            Some((Self { y, x0, x1: x }, value))
        })
    }
}

/// How many of the first values are `value`. Long runs are compared a vector at a time.
#[inline(always)]
fn leading<T: Copy + PartialEq>(values: &[T], value: T) -> usize {
    const BLOCK: usize = 16;
    let count = |values: &[T]| values.iter().take(BLOCK).take_while(|&&own| own == value).count();
    let is_even = |block: &&[T; BLOCK]| block.iter().fold(true, |all, &own| all & (own == value));
    match count(values) {
        BLOCK => {
            let whole = BLOCK * values.as_chunks().0.iter().take_while(is_even).count();
            whole + count(&values[whole..])
        }
        few => few,
    }
}
