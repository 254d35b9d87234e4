//! Finds the points near a place.

use kurbo::Point;

use crate::bitmap::pixel_at;

pub(super) struct Grid {
    /// The side of a cell, in px.
    side: f64,
    /// Row, column and index of each point, sorted.
    entries: Vec<(i32, i32, u32)>,
}

impl Grid {
    pub fn new(points: impl Iterator<Item = Point>, side: f64) -> Self {
        let entry = |(point, index): (Point, u32)| {
            let (column, row) = pixel_at((point.to_vec2() / side).to_point());
            (row, column, index)
        };
        let mut entries: Vec<_> = points.zip(0..).map(entry).collect();
        entries.sort_unstable();
        Self { side, entries }
    }

    /// The indices of all points within a cell's side of `point`, and of some more.
    pub fn near(&self, point: Point) -> impl Iterator<Item = usize> {
        let (column, row) = pixel_at((point.to_vec2() / self.side).to_point());
        (row - 1..=row + 1).flat_map(move |row| {
            let first =
                self.entries.partition_point(|entry| (entry.0, entry.1) < (row, column - 1));
            let cells = self.entries[first..]
                .iter()
                .take_while(move |entry| (entry.0, entry.1) <= (row, column + 1));
            cells.map(|entry| entry.2 as usize)
        })
    }
}
