//! The difference map, and its threshold, quantization and morphology.

use std::ops::Range;

use rayon::prelude::*;

use crate::bitmap::{Bitmap, Span, Window, squared_distance, zeroed};
use crate::control::checkpoint;

/// The greatest distance between two pixels, in steps of 1/255.
const FARTHEST: usize = 510;

/// Rows in a band, which are more than any kernel has.
const BAND_ROWS: usize = 32;
/// Parts of a band are taken as one if no more columns than this lie between them.
const GAP: usize = 32;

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
    /// For each band, the greatest distance in each of its columns.
    peaks: Vec<Vec<u16>>,
}

/// The runs above level zero, in reading order.
pub(super) struct Levels {
    pub runs: Vec<(Span, u16)>,
    /// For each row its first run, and then their number.
    rows: Vec<usize>,
}

/// The levels inside a window.
struct Tile {
    window: Window,
    values: Vec<u16>,
}

impl Difference {
    pub fn new(target: &Bitmap, drawn: &Bitmap) -> Self {
        let (width, mut distances) = (target.width, zeroed(target.pixels.len()));
        let bands = distances.par_chunks_mut(BAND_ROWS * width).enumerate().map(|(band, rows)| {
            checkpoint();
            let (mut histogram, mut peaks) = ([0; FARTHEST + 1], vec![0; width]);
            for (row, y) in rows.chunks_mut(width).zip(band * BAND_ROWS..) {
                for ((value, &a), &b) in row.iter_mut().zip(target.row(y)).zip(drawn.row(y)) {
                    if a != b {
                        *value = ((squared_distance(a, b) as f32).sqrt() + 0.5) as u16;
                    }
                }
                Span::runs(row, 0, 0)
                    .for_each(|(span, value)| histogram[usize::from(value)] += span.len());
                peaks.iter_mut().zip(row).for_each(|(peak, value)| *peak = (*value).max(*peak));
            }
            (histogram, peaks)
        });
        let (histograms, peaks): (Vec<_>, _) = bands.unzip();
        let histogram = std::array::from_fn(|value| histograms.iter().map(|own| own[value]).sum());
        Self { width, distances, histogram, peaks }
    }

    /// None if nothing reaches the threshold.
    pub fn levels(
        &self,
        Parameters { threshold, quantiles, kernel }: Parameters,
    ) -> Option<Levels> {
        let least = ((threshold * 255.0).ceil() as u16).max(1);
        self.histogram.iter().skip(least.into()).find(|&&count| count > 0)?;
        let (mut table, mut below) = ([0; FARTHEST + 1], 0);
        for (distance, count) in self.histogram.into_iter().enumerate() {
            if distance >= least.into() {
                table[distance] =
                    1 + (below as f64 / self.distances.len() as f64 * quantiles) as u16;
            }
            below += count;
        }
        let height = self.distances.len() / self.width;
        let bands = (0..self.peaks.len()).into_par_iter().with_max_len(1).map(|band| {
            checkpoint();
            let windows = self.windows(band, least, kernel);
            let tiles = Vec::from_iter(windows.map(|window| self.tile(window, &table, kernel)));
            runs_of(&tiles, band * BAND_ROWS..height.min((band + 1) * BAND_ROWS))
        });
        let runs = Vec::from_par_iter(bands).concat();
        let rows =
            (0..=height as i32).map(|y| runs.partition_point(|(span, _)| span.y < y)).collect();
        Some(Levels { runs, rows })
    }

    /// `table` has the level of each distance.
    fn tile(&self, window: Window, table: &[u16; FARTHEST + 1], kernel: i32) -> Tile {
        let mut values = Vec::with_capacity(window.area());
        for y in window.y0..window.y1 {
            let row = &self.distances[Span { y, x0: window.x0, x1: window.x1 }.indices(self.width)];
            values.extend(row.iter().map(|&distance| table[usize::from(distance).min(FARTHEST)]));
        }
        let (mut tile, size) = (Tile { window, values }, kernel.unsigned_abs() as usize);
        match kernel {
            ..0 => tile.morph(size, u16::min, u16::max),
            0 => {}
            1.. => tile.morph(size, u16::max, u16::min),
        }
        tile
    }

    /// From the left, the parts of a band that may have a level, with all that decides it.
    fn windows(&self, band: usize, least: u16, kernel: i32) -> impl Iterator<Item = Window> {
        // Only closing gives a pixel a level that it did not have.
        let (size, reach) = (kernel.unsigned_abs() as usize, usize::from(kernel > 0));
        let mut reaches = vec![false; self.width];
        for peaks in self.peaks.iter().take(band + reach + 1).skip(band.saturating_sub(reach)) {
            reaches.iter_mut().zip(peaks).for_each(|(reaches, &peak)| *reaches |= peak >= least);
        }
        let mut parts =
            Vec::from_iter(Span::runs(&reaches, 0, 0).filter(|run| run.1).map(|run| run.0));
        parts.dedup_by(|next, kept| {
            let is_near = (next.x0 - kept.x1) as usize <= GAP + 2 * size;
            kept.x1 = if is_near { next.x1 } else { kept.x1 };
            is_near
        });
        let canvas = Window {
            x0: 0,
            y0: 0,
            x1: self.width as i32,
            y1: (self.distances.len() / self.width) as i32,
        };
        let [y0, y1] = [band, band + 1].map(|band| (band * BAND_ROWS) as i32);
        parts.into_iter().map(move |Span { x0, x1, .. }| {
            canvas.crop(Window { x0, y0, x1, y1 }.rect().inflate(size as f64, size as f64))
        })
    }
}

/// The runs above level zero in these rows of tiles that lie side by side.
fn runs_of(tiles: &[Tile], rows: Range<usize>) -> Vec<(Span, u16)> {
    let mut runs = Vec::with_capacity(tiles.iter().map(|tile| tile.window.width()).sum());
    for y in rows.map(|y| y as i32) {
        for Tile { window, values } in tiles {
            let row = &values[(y - window.y0) as usize * window.width()..][..window.width()];
            Span::runs(row, window.x0, y)
                .filter(|&(_, level)| level > 0)
                .for_each(|run| runs.push(run));
        }
    }
    runs
}

impl Tile {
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
                before.copy_from_slice(&self.values);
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
}

impl Levels {
    pub fn get(&self, x: i32, y: i32) -> u16 {
        let Some(&[first, end]) = self.rows.get(y as usize..).and_then(<[_]>::first_chunk) else {
            return 0;
        };
        let row = &self.runs[first..end];
        let run = row.get(row.partition_point(|(span, _)| span.x1 <= x));
        run.filter(|(span, _)| span.x0 <= x).map_or(0, |&(_, level)| level)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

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
    fn bands_and_their_parts_leave_no_seams() {
        let (rng, width, height) = (&mut StdRng::seed_from_u64(0), 300, 100);
        let black = Bitmap::new(width, height, vec![[0, 0, 0, 255]; width * height]);
        let mut target = black.clone();
        for _ in 0..40 {
            let (x, y) = (rng.random_range(0.0..300.0), rng.random_range(0.0..100.0));
            let (width, height) = (rng.random_range(1.0..12.0), rng.random_range(1.0..12.0));
            let Window { x0, y0, x1, y1 } =
                black.window().crop(kurbo::Rect::from_center_size((x, y), (width, height)));
            (y0..y1).for_each(|y| {
                target.pixels[Span { y, x0, x1 }.indices(300)].fill([200, 0, 0, 255])
            });
        }
        for kernel in [-9, -3, 2, 9] {
            let values = target.pixels.iter().map(|pixel| u16::from(pixel[0] > 0)).collect();
            let mut whole = Tile { window: black.window(), values };
            match kernel {
                ..0 => whole.morph(-kernel as usize, u16::min, u16::max),
                _ => whole.morph(kernel as usize, u16::max, u16::min),
            }
            let parameters = Parameters { threshold: 0.1, quantiles: 1.0, kernel };
            let levels = Difference::new(&target, &black).levels(parameters).unwrap();
            let found =
                (0..width * height).map(|at| levels.get((at % width) as i32, (at / width) as i32));
            assert!(found.eq(whole.values), "a kernel of {kernel}");
        }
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
