//! The foot of the hierarchy: runs of equal colour, merged into small even patches band by band.

use rayon::prelude::*;

use super::graph::{Border, Cluster, Graph};
use super::region::Region;
use crate::bitmap::{Bitmap, Labels, Span, color_of, zeroed};
use crate::control::checkpoint;
use crate::scene::{Color, Moments};
use crate::sets::Sets;

/// Rows in a band: few enough that its graph stays in the cache.
const BAND_ROWS: usize = 32;

/// The [`betweenness`] from which a pixel is a mixture, and weighs half.
const MIXED: f32 = 0.002;
/// How much a colour off the line between two sides counts against being their mixture.
const OFF_LINE: f32 = 5.0;
/// The squared difference between the diagonals of 2×2 pixels from which one is a thin line.
const TWIST: f32 = 0.01;

/// Small patches of nearly one colour, which no later step divides.
pub(super) struct Atoms {
    pub labels: Labels,
    /// Whether each pixel is a mixture of the colours on either side of it.
    pub mixed: Vec<bool>,
    pub graph: Graph<Region>,
}

#[derive(Clone, Copy)]
struct Patch {
    mean: Color,
    weight: f32,
}

impl Cluster for Patch {
    #[inline]
    fn merged(&self, other: &Self) -> Self {
        let weight = self.weight + other.weight;
        Self { mean: self.mean + (other.mean - self.mean) * (other.weight / weight), weight }
    }

    #[inline]
    fn added_error(&self, other: &Self) -> f32 {
        (self.mean - other.mean).norm_squared() * self.weight * other.weight
            / (self.weight + other.weight)
    }
}

impl Atoms {
    /// Merges up to the cost `limit`; `overhead` is as in [`Graph::merge`].
    pub fn find(bitmap: &Bitmap, limit: f32, overhead: f32, gradient_price: f32) -> Self {
        let Bitmap { width, height, .. } = *bitmap;
        let (mut values, mut mixed) = (zeroed(width * height), zeroed(width * height));
        let size = width * BAND_ROWS;
        let bands: Vec<_> = (values.par_chunks_mut(size), mixed.par_chunks_mut(size))
            .into_par_iter()
            .with_max_len(1)
            .enumerate()
            .map(|(index, (labels, mixed))| {
                band(bitmap, index * BAND_ROWS, limit, overhead, labels, mixed)
            })
            .collect();

        let (mut regions, mut borders, mut firsts) = (Vec::new(), Vec::new(), Vec::new());
        for (sums, inner) in bands {
            checkpoint();
            let first = regions.len() as u32;
            firsts.push(first);
            regions.extend(
                sums.into_iter().map(|(moments, area)| Region::new(moments, area, gradient_price)),
            );
            borders.extend(inner.into_iter().map(|border| Border {
                between: border.between.map(|atom| atom + first),
                ..border
            }));
        }
        values
            .par_chunks_mut(size)
            .zip(firsts)
            .for_each(|(labels, first)| labels.iter_mut().for_each(|label| *label += first));
        for y in (BAND_ROWS..height).step_by(BAND_ROWS) {
            checkpoint();
            let (above, row) = values[(y - 1) * width..][..2 * width].split_at(width);
            link_rows(bitmap, y, above, row, &mut borders);
        }
        let mut graph = Graph::new(regions, borders);
        graph.contract(Sets::new(graph.clusters.len()));
        Self { labels: Labels { width, height, values }, mixed, graph }
    }
}

/// Labels a band with its own atoms, and returns their moments and areas, and their borders.
fn band(
    bitmap: &Bitmap,
    top: usize,
    limit: f32,
    overhead: f32,
    labels: &mut [u32],
    mixed: &mut [bool],
) -> (Vec<(Moments, f32)>, Vec<Border>) {
    let width = bitmap.width;
    let (mut spans, mut patches, mut borders) = (Vec::new(), Vec::new(), Vec::new());
    for (row, mixed) in mixed.chunks_mut(width).enumerate() {
        checkpoint();
        let y = top + row;
        let (above, below) =
            (bitmap.row(y.saturating_sub(1)), bitmap.row((y + 1).min(bitmap.height - 1)));
        for (span, pixel) in Span::runs(bitmap.row(y), 0, y as i32) {
            let (id, columns) = (spans.len() as u32, span.x0 as usize..span.x1 as usize);
            let mut weight = span.len() as f32;
            let is_flat = |row: &[[u8; 4]]| {
                row[columns.clone()].iter().fold(true, |all, &own| all & (own == pixel))
            };
            let doubtful = if span.len() > 1 && (is_flat(above) || is_flat(below)) {
                0..0
            } else {
                columns.clone()
            };
            for x in
                doubtful.filter(|&x| span.len() == 1 || (above[x] != pixel && below[x] != pixel))
            {
                let between = betweenness(bitmap, x as i32, span.y).max(0.0);
                weight -= between / (between + MIXED);
                mixed[x] = between > MIXED;
            }
            labels[row * width..][columns].fill(id);
            if span.x0 > 0 {
                borders.push(Border { between: [id - 1, id], length: 1.0 });
            }
            spans.push(span);
            patches.push(Patch { mean: color_of(pixel), weight: weight.max(1e-4) });
        }
        if row > 0 {
            let (above, row) = labels[(row - 1) * width..][..2 * width].split_at(width);
            link_rows(bitmap, y, above, row, &mut borders);
        }
    }

    let mut graph = Graph::new(patches.clone(), borders);
    for share in [1.0 / 16.0, 1.0 / 4.0, 1.0] {
        graph.merge(limit * share, overhead, 1);
    }
    let mut sums = vec![(Moments::default(), 0.0); graph.clusters.len()];
    for ((span, Patch { mean, weight }), &atom) in spans.into_iter().zip(patches).zip(&graph.homes)
    {
        let (moments, area) = &mut sums[atom as usize];
        *moments += &Moments::of_span(span.x0, span.y, span.len(), mean, weight);
        *area += span.len() as f32;
        labels[Span { y: span.y - top as i32, ..span }.indices(width)].fill(atom);
    }
    (sums, graph.borders)
}

/// a·(1 − a)·contrast² for a pixel that an edge divides into the shares a and 1 − a. It is zero in
/// a flat area or beside a hard step, and negative on a thin line.
#[inline]
fn betweenness(bitmap: &Bitmap, x: i32, y: i32) -> f32 {
    let here = bitmap.color(x, y);
    let [across, down] = [(1, 0), (0, 1)]
        .map(|(dx, dy)| [here - bitmap.color(x - dx, y - dy), bitmap.color(x + dx, y + dy) - here]);
    let between = across[0].dot(&across[1]) + down[0].dot(&down[1]);
    // A hairline along the edge takes the pixel's colour off the line between the two sides.
    let contrast = |[into, out]: [Color; 2]| (into + out).norm_squared();
    let [into, out] = if contrast(across) > contrast(down) { across } else { down };
    let off_line =
        into.norm_squared() - into.dot(&(into + out)).powi(2) / (contrast([into, out]) + 1e-9);
    between - OFF_LINE * off_line
}

/// Adds the borders between row `y` and the one above it.
fn link_rows(bitmap: &Bitmap, y: usize, above: &[u32], row: &[u32], borders: &mut Vec<Border>) {
    let mut runs = [above, row].map(|labels| Span::runs(labels, 0, 0));
    let (mut start, mut ends) = (0, [0; 2]);
    while start < row.len() {
        for (end, runs) in ends.iter_mut().zip(&mut runs).filter(|(end, _)| **end == start) {
            *end = runs.next().map_or(row.len(), |(span, _)| span.x1 as usize);
        }
        let x = ends[0].min(ends[1]);
        borders.push(Border { between: [above[start], row[start]], length: (x - start) as f32 });
        if x < row.len() && above[x] != above[start] && row[x] != row[start] {
            // A thin line hangs together at the corners of its pixels.
            let color = |x: usize, y: usize| color_of(bitmap.row(y)[x]);
            let (falling, rising) =
                ([color(x - 1, y - 1), color(x, y)], [color(x, y - 1), color(x - 1, y)]);
            let twist = (falling[0] + falling[1] - rising[0] - rising[1]).norm_squared();
            for (ends, between) in
                [(falling, [above[x - 1], row[x]]), (rising, [above[x], row[x - 1]])]
            {
                if twist > TWIST + 4.0 * (ends[0] - ends[1]).norm_squared() {
                    borders.push(Border { between, length: 0.0 });
                }
            }
        }
        start = x;
    }
}
