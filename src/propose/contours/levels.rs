//! The difference map, and its threshold, quantization and morphology.

use rayon::prelude::*;

use crate::bitmap::{Bitmap, Window, squared_distance};
use crate::control::checkpoint;

/// The greatest distance between two pixels, in steps of 1/255.
const FARTHEST: usize = 510;

/// The paper's three parameters.
#[derive(Clone, Copy, Debug)]
pub(super) struct Parameters {
    /// Smaller differences become zero. Channels run from 0 to 1.
    pub threshold: f64,
    /// Into how many equally full intervals the map's values are divided.
    pub quantiles: f64,
    /// The side of a square. Negative opens, which removes specks; positive closes gaps.
    pub kernel: i32,
}

/// The distance between the picture and the drawing at each pixel.
pub(super) struct Difference {
    width: usize,
    distances: Vec<u16>,
    histogram: [usize; FARTHEST + 1],
    /// The greatest distance in each row and in each column.
    peaks: [Vec<u16>; 2],
}

/// The levels inside a window, outside of which all are zero.
pub(super) struct Levels {
    pub window: Window,
    pub values: Vec<u16>,
}

impl Difference {
    pub fn new(target: &Bitmap, drawn: &Bitmap) -> Self {
        let distance =
            |(&a, &b): (&[u8; 4], &[u8; 4])| ((squared_distance(a, b) as f32).sqrt() + 0.5) as u16;
        let mut distances = vec![0; target.pixels.len()];
        distances.par_chunks_mut(target.width).enumerate().for_each(|(y, row)| {
            checkpoint();
            row.iter_mut()
                .zip(target.row(y).iter().zip(drawn.row(y)))
                .for_each(|(value, pair)| *value = distance(pair));
        });
        let (mut histogram, mut rows, mut columns) =
            ([0; FARTHEST + 1], Vec::new(), vec![0; target.width]);
        for row in distances.chunks(target.width) {
            checkpoint();
            row.chunk_by(|a, b| a == b).for_each(|run| histogram[usize::from(run[0])] += run.len());
            rows.push(row.iter().copied().fold(0, u16::max));
            columns.iter_mut().zip(row).for_each(|(peak, &value)| *peak = value.max(*peak));
        }
        Self { width: target.width, distances, histogram, peaks: [rows, columns] }
    }

    /// None if nothing reaches the threshold.
    pub fn levels(
        &self,
        Parameters { threshold, quantiles, kernel }: Parameters,
    ) -> Option<Levels> {
        let least = ((threshold * 255.0).ceil() as u16).max(1);
        let size = kernel.unsigned_abs() as usize;
        let [rows, columns] = self.peaks.each_ref().map(|peaks| {
            let reaches = |peak: &u16| *peak >= least;
            Some(
                peaks.iter().position(reaches)?.saturating_sub(size)
                    ..(peaks.iter().rposition(reaches)? + 1 + size).min(peaks.len()),
            )
        });
        let (rows, columns) = (rows?, columns?);

        let (mut table, mut below) = ([0; FARTHEST + 1], 0);
        for (distance, count) in self.histogram.into_iter().enumerate() {
            if distance >= least.into() {
                table[distance] =
                    1 + (below as f64 / self.distances.len() as f64 * quantiles) as u16;
            }
            below += count;
        }
        let mut values = Vec::with_capacity(rows.len() * columns.len());
        for y in rows.clone() {
            checkpoint();
            let row = &self.distances[y * self.width..][columns.clone()];
            values.extend(row.iter().map(|&distance| table[usize::from(distance).min(FARTHEST)]));
        }
        let window = Window {
            x0: columns.start as i32,
            y0: rows.start as i32,
            x1: columns.end as i32,
            y1: rows.end as i32,
        };
        let mut levels = Levels { window, values };
        match kernel {
            ..0 => levels.morph(size, u16::min, u16::max),
            0 => {}
            1.. => levels.morph(size, u16::max, u16::min),
        }
        Some(levels)
    }
}

impl Levels {
    /// Erosion then dilation, or the reverse. The first square reaches right and down from each
    /// pixel and the second left and up, so that what survives does not move.
    fn morph(
        &mut self,
        size: usize,
        first: impl Fn(u16, u16) -> u16,
        second: impl Fn(u16, u16) -> u16,
    ) {
        let width = self.window.width();
        let mut before = vec![0; self.values.len()];
        // Each pass at most doubles the side of the square.
        let mut side = 1;
        let shifts: Vec<usize> = std::iter::from_fn(|| {
            let shift = side.min(size - side);
            side += shift;
            (shift > 0).then_some(shift)
        })
        .collect();
        for forwards in [true, false] {
            for (&shift, length) in shifts.iter().flat_map(|shift| [(shift, width), (shift, 0)]) {
                for (copy, row) in before.chunks_mut(width).zip(self.values.chunks(width)) {
                    checkpoint();
                    copy.copy_from_slice(row);
                }
                // Along each row, or along the whole array in steps of a row.
                let (length, shift) =
                    if length == 0 { (before.len(), shift * width) } else { (length, shift) };
                for (values, before) in self.values.chunks_mut(length).zip(before.chunks(length)) {
                    let shift = shift.min(length);
                    if forwards {
                        values
                            .iter_mut()
                            .zip(&before[shift..])
                            .for_each(|(value, &other)| *value = first(*value, other));
                    } else {
                        values[shift..]
                            .iter_mut()
                            .zip(before)
                            .for_each(|(value, &other)| *value = second(*value, other));
                    }
                }
            }
        }
    }

    pub fn get(&self, x: i32, y: i32) -> u16 {
        let (column, row) = ((x - self.window.x0) as usize, (y - self.window.y0) as usize);
        if column < self.window.width() && row < self.window.height() {
            self.values[row * self.window.width() + column]
        } else {
            0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The levels of a picture drawn in digits, against black.
    fn levels(rows: &[&str], threshold: f64, quantiles: f64, kernel: i32) -> Vec<String> {
        let pixels: Vec<_> =
            rows.concat().bytes().map(|digit| [(digit - b'0') * 25, 0, 0, 255]).collect();
        let black = Bitmap::new(rows[0].len(), rows.len(), vec![[0, 0, 0, 255]; pixels.len()]);
        let target = Bitmap::new(black.width, black.height, pixels);
        let levels = Difference::new(&target, &black)
            .levels(Parameters { threshold, quantiles, kernel })
            .unwrap();
        (0..rows.len() as i32)
            .map(|y| (0..black.width as i32).map(|x| levels.get(x, y).to_string()).collect())
            .collect()
    }

    #[test]
    fn the_threshold_clears_and_quantiles_share_out_the_rest() {
        assert_eq!(levels(&["01234567"], 0.25, 4.0, 0), ["00023344"]);
    }

    #[test]
    fn opening_removes_a_speck_and_closing_fills_a_gap() {
        let picture = ["0000000000", "0999009000", "0999000000", "0999000000", "0000000000"];
        assert_eq!(
            levels(&picture, 0.1, 1.0, -3),
            ["0000000000", "0111000000", "0111000000", "0111000000", "0000000000"]
        );
        let picture = [
            "00000000000",
            "00000000000",
            "00000000000",
            "00099099000",
            "00000000000",
            "00000000000",
            "00000000000",
        ];
        assert_eq!(
            levels(&picture, 0.1, 1.0, 3)[2..5],
            ["00000000000", "00011111000", "00000000000"]
        );
    }
}
