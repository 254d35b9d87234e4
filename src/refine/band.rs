//! The normal equations of one contour: a band matrix whose ends meet.

use kurbo::Vec2;

/// Unknowns for each segment: x and y of its start and of its two handles.
const STRIDE: usize = 6;

/// A symmetric system, of which each row keeps the entries from its first non-zero one up to the
/// diagonal. Cholesky's method fills in nothing outside that envelope.
pub(super) struct System {
    /// For each row, its first column and where its entries start.
    rows: Vec<(usize, usize)>,
    entries: Vec<f64>,
    pub right: Vec<f64>,
}

impl System {
    /// An unknown may be tied to those of its own segment and of the one before.
    pub fn new(segments: usize) -> Self {
        let mut length = 0;
        let row = |row: usize| {
            let segment = row / STRIDE;
            let first =
                if segment + 1 == segments { 0 } else { segment.saturating_sub(1) * STRIDE };
            length += row + 1 - first;
            (first, length - (row + 1 - first))
        };
        let rows = (0..segments * STRIDE).map(row).collect();
        Self { rows, entries: vec![0.0; length], right: vec![0.0; segments * STRIDE] }
    }

    /// Adds to an entry on or under the diagonal, and ignores its mirror image.
    #[inline]
    pub fn add(&mut self, row: usize, column: usize, value: f64) {
        if column <= row {
            let (first, start) = self.rows[row];
            self.entries[start + column - first] += value;
        }
    }

    /// Adds `weight`·(`value` + Σ factor·step of point)² / 2 to what is minimised.
    pub fn penalize(&mut self, weight: f64, value: f64, terms: &[(usize, Vec2)]) {
        let unknowns = || {
            terms
                .iter()
                .flat_map(|&(point, factor)| [(2 * point, factor.x), (2 * point + 1, factor.y)])
        };
        for (row, a) in unknowns() {
            self.right[row] -= weight * value * a;
            unknowns().for_each(|(column, b)| self.add(row, column, weight * a * b));
        }
    }

    /// The step of each point, unless the matrix is not positive definite.
    pub fn solve(self) -> Option<Vec<Vec2>> {
        let Self { rows, mut entries, right: mut x } = self;
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        // The factor's diagonal is stored inverted.
        for (row, &(first, start)) in rows.iter().enumerate() {
            let (done, own) = entries.split_at_mut(start);
            for (column, &(other_first, other_start)) in
                rows.iter().enumerate().take(row).skip(first)
            {
                let shared = first.max(other_first);
                let other =
                    &done[other_start + shared - other_first..=other_start + column - other_first];
                let sum = dot(&own[shared - first..column - first], other);
                own[column - first] = (own[column - first] - sum) * other[column - shared];
            }
            let (left, diagonal) = own.split_at_mut(row - first);
            let pivot = diagonal[0] - dot(left, left);
            diagonal[0] = (pivot > 0.0).then(|| pivot.sqrt().recip())?;
            x[row] = (x[row] - dot(left, &x[first..row])) * diagonal[0];
        }
        for (row, &(first, start)) in rows.iter().enumerate().rev() {
            x[row] *= entries[start + row - first];
            let known = x[row];
            x[first..row]
                .iter_mut()
                .zip(&entries[start..])
                .for_each(|(x, factor)| *x -= factor * known);
        }
        Some(x.as_chunks().0.iter().map(|&[x, y]| Vec2::new(x, y)).collect())
    }
}
