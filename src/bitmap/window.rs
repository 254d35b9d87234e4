//! Rectangles and row spans of whole pixels.

use bytemuck::{Pod, Zeroable};
use kurbo::Rect;
use rayon::prelude::*;

use crate::control::{checkpoint, checkpoint_at};
use crate::sets::Sets;

/// Runs whose contacts a thread finds at a time.
const RUNS_IN_TASK: usize = 4096;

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

    /// The indices of each two `runs` that share a side or a corner, and that are `wanted`. The runs
    /// are in reading order.
    pub fn contacts<T: Sync>(
        runs: &[(Self, T)],
        wanted: impl Fn(&(Self, T), &(Self, T)) -> bool + Sync,
    ) -> Vec<[u32; 2]> {
        let end = |(span, _): &(Self, T), down: i32| {
            (i64::from(span.y + down) << 32) + i64::from(span.x1)
        };
        let part = |first: usize| {
            checkpoint();
            let (own, mut contacts) = (first..runs.len().min(first + RUNS_IN_TASK), Vec::new());
            let (mut above, mut below) = (
                runs.partition_point(|run| {
                    end(run, 1) < end(&runs[first], 0) - runs[first].0.len() as i64
                }),
                first,
            );
            // The one that ends first gives way. That is too irregular for a branch.
            while below < own.end {
                let (upper, lower) = (end(&runs[above], 1), end(&runs[below], 0));
                for (other, may_touch) in [(above, true), ((above + 1).min(below), upper == lower)]
                {
                    let (a, b) = (runs[other].0, runs[below].0);
                    if wanted(&runs[other], &runs[below])
                        && (may_touch & (a.y + 1 == b.y) & (a.x0 <= b.x1) & (b.x0 <= a.x1))
                    {
                        contacts.push([other as u32, below as u32]);
                    }
                }
                (above, below) =
                    (above + usize::from(upper < lower), below + usize::from(upper >= lower));
            }
            for right in own.start.max(1)..own.end {
                let (a, b) = (&runs[right - 1], &runs[right]);
                if wanted(a, b) && (a.0.y, a.0.x1) == (b.0.y, b.0.x0) {
                    contacts.push([right as u32 - 1, right as u32]);
                }
            }
            contacts
        };
        Vec::from_par_iter((0..runs.len()).into_par_iter().step_by(RUNS_IN_TASK).map(part)).concat()
    }

    /// For each of the `runs`, the number of its patch, counted in reading order. A patch has one
    /// value, and hangs together at those [contacts](Self::contacts) that `joins` takes.
    pub fn patches<T: PartialEq + Sync>(
        runs: &[(Self, T)],
        joins: impl Fn(Self, Self) -> bool + Sync,
    ) -> Vec<u32> {
        let mut sets = Sets::new(runs.len());
        let contacts = Self::contacts(runs, |one, other| one.1 == other.1 && joins(one.0, other.0));
        for (step, [a, b]) in contacts.into_iter().enumerate() {
            checkpoint_at(step);
            sets.unite(a, b);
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
            let length = if row.get(1) == Some(&value) { leading(row, value) } else { 1 };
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

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn runs_of_any_length_are_whole() {
        let row = Vec::from_iter((1..70).flat_map(|length| vec![length; length]));
        let lengths = Span::runs(&row, 0, 0).map(|(span, value)| (span.len(), value));
        assert!(lengths.eq((1..70).zip(1..70)));
    }

    #[test]
    fn each_contact_is_found_once() {
        let (rng, mut runs) = (&mut StdRng::seed_from_u64(0), Vec::new());
        for y in (0..250).filter(|y| y % 50 != 7) {
            let row = Vec::from_iter((0..50).map(|_| rng.random_range(0..3)));
            runs.extend(Span::runs(&row, 0, y).filter(|run| run.1 > 0));
        }
        assert!(runs.len() > RUNS_IN_TASK);
        let pairs = (0..runs.len() as u32)
            .flat_map(|a| (a + 1..runs.len() as u32).take(100).map(move |b| [a, b]));
        let touching = pairs.filter(|pair| {
            let [a, b] = pair.map(|index| runs[index as usize].0);
            b.y - a.y <= 1 && a.x0 <= b.x1 && b.x0 <= a.x1
        });
        let mut found = Span::contacts(&runs, |_, _| true);
        found.sort_unstable();
        assert!(touching.eq(found));
    }
}
