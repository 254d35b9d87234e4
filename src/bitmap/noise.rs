//! How much of a picture is grain that no shape should follow.

use super::Bitmap;

/// About how many rows are looked at.
const ROWS: usize = 64;
/// The filter's response to white noise of deviation 1 has this median size: 6 × 0.6745.
const MEDIAN_RESPONSE: f32 = 4.047;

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
        let deviation = |list: &mut Vec<u16>| {
            let middle = list.len() / 2;
            f32::from(*list.select_nth_unstable(middle).1) / (255.0 * MEDIAN_RESPONSE)
        };
        // In too small a picture, most pixels lie on edges.
        responses
            .iter_mut()
            .filter(|list| list.len() >= 1024)
            .map(|list| deviation(list).powi(2))
            .sum()
    }
}
