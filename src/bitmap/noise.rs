//! How much of a picture is grain that no shape should follow.

use super::{Bitmap, squared_distance};

/// About how many rows are looked at.
const ROWS: usize = 64;
/// The filter's response to white noise of deviation 1 has this median size: 6 × 0.6745.
const MEDIAN_RESPONSE: f32 = 4.047;

/// The least squared step between neighbours that is an edge, in levels.
const EDGE: i32 = 40 * 40;
/// Fewer edges than this say nothing of blur.
const FEWEST_EDGES: usize = 16;

impl Bitmap {
    /// The variance of the noise, summed over the channels; zero for a clean drawing.
    ///
    /// The second difference across the second difference down is blind to ramps and to upright
    /// edges (Immerkær, 1996), and its median is blind to all other edges.
    pub(crate) fn noise(&self) -> f32 {
        let mut responses: [Vec<u16>; 4] = Default::default();
        for y in (1..self.height.saturating_sub(1)).step_by(self.height.div_ceil(ROWS)) {
            let rows = [y - 1, y, y + 1].map(|y| self.row(y));
            for x in (1..self.width - 1)
                .step_by(self.width.div_ceil(ROWS))
                .filter(|&x| rows[1][x][3] > 0)
            {
                for (channel, list) in responses.iter_mut().enumerate() {
                    let second = |[a, b, c]: [i16; 3]| a - 2 * b + c;
                    list.push(
                        second(
                            rows.map(|row| {
                                second([x - 1, x, x + 1].map(|x| row[x][channel].into()))
                            }),
                        )
                        .unsigned_abs(),
                    );
                }
            }
        }
        let deviation = |list: &mut Vec<u16>| f32::from(median(list)) / (255.0 * MEDIAN_RESPONSE);
        // In too small a picture, most pixels lie on edges.
        responses
            .iter_mut()
            .filter(|list| list.len() >= 1024)
            .map(|list| deviation(list).powi(2))
            .sum()
    }

    /// The squared step that is left 1.5 px beside a typical edge: zero where edges are sharp, more
    /// where they are blurred or ring. The quieter side counts, so a thin line is not taken for
    /// blur.
    pub(crate) fn softness(&self) -> f32 {
        let mut leftovers = Vec::new();
        for y in (1..self.height.saturating_sub(1)).step_by(self.height.div_ceil(ROWS)) {
            let [above, row, below] = [y - 1, y, y + 1].map(|y| self.row(y));
            for (x, pixels) in
                row.windows(6).enumerate().filter(|(_, pixels)| pixels[2] != pixels[3])
            {
                let step = |from: usize| squared_distance(pixels[from], pixels[from + 1]);
                let is_peak = step(2) > EDGE && step(2) > step(1) && step(2) >= step(3);
                if is_peak && squared_distance(above[x + 2], below[x + 2]) < 2 * step(2) {
                    leftovers.push(step(0).min(step(4)));
                }
            }
        }
        if leftovers.len() < FEWEST_EDGES {
            0.0
        } else {
            median(&mut leftovers) as f32 / (255.0 * 255.0)
        }
    }
}

pub(crate) fn median<T: Copy + Ord>(values: &mut [T]) -> T {
    *values.select_nth_unstable(values.len() / 2).1
}
