//! The boundary of a set of pixels, as loops of pixel sides.

use kurbo::{Point, Vec2};

use super::Span;
use crate::control::checkpoint_at;

/// A side of pixel (`x`, `y`), which is inside, beyond which lies a pixel that is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Crack {
    pub x: i32,
    pub y: i32,
    /// The unit step to the outer pixel.
    pub out: (i32, i32),
}

const LEFT: (i32, i32) = (-1, 0);

impl Crack {
    /// The pixel `steps` outwards from the inner one.
    pub fn pixel(&self, steps: i32) -> (i32, i32) {
        (self.x + steps * self.out.0, self.y + steps * self.out.1)
    }

    pub fn normal(&self) -> Vec2 {
        Vec2::new(self.out.0.into(), self.out.1.into())
    }

    pub fn middle(&self) -> Point {
        Point::new(f64::from(self.x) + 0.5, f64::from(self.y) + 0.5) + 0.5 * self.normal()
    }

    /// The corner of the grid at which it starts, with the inside on its right.
    pub fn start(&self) -> (i32, i32) {
        let (x, y) = self.out;
        (self.x + (1 + x + y) / 2, self.y + (1 + y - x) / 2)
    }

    pub fn end(&self) -> (i32, i32) {
        let (x, y) = self.start();
        (x - self.out.1, y + self.out.0)
    }

    /// The loop through the left end of `span`, with the inside on its right. Pixels that share a
    /// corner are connected.
    pub fn walk(span: Span, inside: impl Fn(i32, i32) -> bool) -> Vec<Self> {
        let start = Self { x: span.x0, y: span.y, out: LEFT };
        let mut cracks = vec![start];
        loop {
            let Self { x, y, out } = cracks[cracks.len() - 1];
            checkpoint_at(cracks.len());
            let (dx, dy) = (-out.1, out.0);
            let next = if inside(x + dx + out.0, y + dy + out.1) {
                Self { x: x + dx + out.0, y: y + dy + out.1, out: (-dx, -dy) }
            } else if inside(x + dx, y + dy) {
                Self { x: x + dx, y: y + dy, out }
            } else {
                Self { x, y, out: (dx, dy) }
            };
            if next == start {
                return cracks;
            }
            cracks.push(next);
        }
    }

    /// Every loop around the pixels of `spans`, for which `inside` holds.
    pub fn loops(spans: &[Span], inside: impl Fn(i32, i32) -> bool) -> Vec<Vec<Self>> {
        let (mut seen, mut loops) = (vec![false; spans.len()], Vec::new());
        for (index, &span) in spans.iter().enumerate() {
            checkpoint_at(index);
            if !seen[index] && !inside(span.x0 - 1, span.y) {
                let cracks = Self::walk(span, &inside);
                for crack in cracks.iter().filter(|crack| crack.out == LEFT) {
                    seen[spans.partition_point(|span| (span.y, span.x0) < (crack.y, crack.x))] =
                        true;
                }
                loops.push(cracks);
            }
        }
        loops
    }

    /// The corners of the grid at which a loop turns.
    pub fn turns(cracks: &[Self]) -> impl Iterator<Item = (i32, i32)> {
        let turns =
            crate::scene::with_next(cracks).filter(|(before, crack)| before.out != crack.out);
        turns.map(|(_, crack)| crack.start())
    }

    /// The pixels that an outer loop encloses, holes too.
    pub fn enclosed(cracks: &[Self]) -> Vec<Span> {
        let upright = cracks.iter().filter(|crack| crack.out.0 != 0);
        let mut ends: Vec<_> =
            upright.map(|crack| (crack.y, crack.x + crack.out.0.max(0))).collect();
        ends.sort_unstable();
        ends.as_chunks().0.iter().map(|&[(y, x0), (_, x1)]| Span { y, x0, x1 }).collect()
    }

    /// The pixels that a loop encloses, negative for a hole.
    pub fn area(cracks: &[Self]) -> i64 {
        cracks.iter().map(|crack| i64::from(crack.out.0 * (crack.x + crack.out.0.max(0)))).sum()
    }
}
