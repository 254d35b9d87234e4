//! A number for each pixel: its region, or the shape that shows there.

use rayon::prelude::*;

use super::{Span, zeroed};
use crate::control::checkpoint;

/// The label of pixels that belong to nothing, and of all outside the picture.
pub(crate) const NONE: u32 = u32::MAX;

/// Pixels that a thread renames at a time.
const CHUNK: usize = 1 << 14;

#[derive(Clone, Debug)]
pub(crate) struct Labels {
    pub width: usize,
    pub height: usize,
    pub values: Vec<u32>,
}

impl Labels {
    #[inline(always)]
    pub fn get(&self, x: i32, y: i32) -> u32 {
        let inside = (x as usize) < self.width && (y as usize) < self.height;
        if inside { self.values[y as usize * self.width + x as usize] } else { NONE }
    }

    /// Every run of one label, in reading order.
    pub fn runs(&self) -> Vec<(Span, u32)> {
        let rows = self.values.par_chunks(self.width).enumerate().inspect(|_| checkpoint());
        rows.flat_map_iter(|(y, row)| Span::runs(row, 0, y as i32)).collect()
    }

    /// A copy in which each pixel has the label `new[old]`.
    pub fn renamed(&self, new: &[u32]) -> Self {
        let mut values = zeroed(self.values.len());
        values.par_chunks_mut(CHUNK).zip(self.values.par_chunks(CHUNK)).for_each(|(to, from)| {
            checkpoint();
            to.iter_mut().zip(from).for_each(|(to, &from)| *to = new[from as usize]);
        });
        Self { values, ..*self }
    }

    /// Gives each pixel that has a label the label `new[old]`.
    pub fn rename(&mut self, new: &[u32]) {
        self.values.par_chunks_mut(CHUNK).inspect(|_| checkpoint()).for_each(|chunk| {
            let labels = chunk.iter_mut().filter(|label| **label != NONE);
            labels.for_each(|label| *label = new[*label as usize]);
        });
    }
}

/// The spans of each of `count` labels, in reading order.
pub(crate) fn spans_by_label(runs: &[(Span, u32)], count: usize) -> Vec<Vec<Span>> {
    let mut spans = vec![Vec::new(); count];
    runs.iter()
        .filter(|(_, label)| *label != NONE)
        .for_each(|&(span, label)| spans[label as usize].push(span));
    spans
}
