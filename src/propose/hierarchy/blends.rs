//! Which regions blend into each other, and pixels from which to fit their gradient.

use kurbo::Point;
use rayon::prelude::*;

use super::atoms::Atoms;
use super::graph::Graph;
use super::region::Region;
use crate::bitmap::color_of;
use crate::control::{checkpoint, checkpoint_at};
use crate::job::Job;
use crate::propose::gradient::Pixel;
use crate::scene::Color;

/// Two regions blend if the colours on the two sides of their border are this near, squared.
const BLEND: f32 = 0.004;
/// Where colours vary as much inside them, that grows by this many times their variances, up to a
/// limit.
const STEEP: f32 = 4.0;
const STEEPEST: f32 = 0.06;
/// A region of n pixels gets this many times √n samples.
const SAMPLES: f32 = 3.0;
/// One with fewer than this is all edge.
const FEWEST: usize = 8;

/// The pairs of regions with no edge between them, and the length of their border if it is gentle.
pub(super) fn blending_borders(
    job: &Job,
    atoms: &Atoms,
    graph: &Graph<Region>,
) -> Vec<([usize; 2], Option<f32>)> {
    // A blurred edge looks like a steep gradient.
    let steepest = if job.prices.is_soft() { BLEND } else { STEEPEST };
    let colors: Vec<Color> = atoms.graph.clusters.iter().map(|atom| atom.moments.mean()).collect();
    // How much the colours inside each region vary.
    let mut variances = vec![0.0; graph.clusters.len()];
    for ((atom, color), &home) in atoms.graph.clusters.iter().zip(&colors).zip(&graph.homes) {
        let region = &graph.clusters[home as usize].moments;
        variances[home as usize] += (color - region.mean()).norm_squared()
            * (atom.moments.weight() / region.weight()) as f32;
    }
    let blends = |&([a, b], [sum, length]): &([usize; 2], [f32; 2])| {
        sum < length * (BLEND + STEEP * (variances[a] + variances[b])).min(steepest)
    };
    let across = atoms.graph.borders.par_iter().enumerate().filter_map(|(index, border)| {
        checkpoint_at(index);
        let [a, b] = border.between.map(|atom| graph.homes[atom as usize]);
        let step = || {
            (colors[border.between[0] as usize] - colors[border.between[1] as usize]).norm_squared()
        };
        (a != b).then(|| {
            (
                u64::from(a.min(b)) << 32 | u64::from(a.max(b)),
                [step() * border.length, border.length],
            )
        })
    });
    let mut steps = Vec::from_par_iter(across);
    steps.par_sort_by_key(|&(pair, _)| pair);
    steps
        .chunk_by(|a, b| a.0 == b.0)
        .map(|own| {
            let pair = [(own[0].0 >> 32) as usize, own[0].0 as u32 as usize];
            (pair, [0, 1].map(|index| own.iter().map(|(_, sums)| sums[index]).sum()))
        })
        .filter(blends)
        .map(|(pair, [sum, length])| (pair, (sum < BLEND * length).then_some(length)))
        .collect()
}

/// Evenly scattered pixels of each wanted region, without those on an edge.
/// `family` is equal for regions that blend.
pub(super) fn sample(
    job: &Job,
    atoms: &Atoms,
    graph: &Graph<Region>,
    wanted: &[bool],
    family: &[u32],
) -> Vec<Vec<Pixel>> {
    // The plastic number's inverse powers as fractions of 2³²: their multiples scatter most evenly.
    const SCATTER: [u32; 2] = [0xc13f_a9a9, 0x91e1_0da5];
    let limit = |(region, &wanted): (&Region, &bool)| {
        if wanted { (SAMPLES / region.area.sqrt() * u32::MAX as f32) as u32 } else { 0 }
    };
    let limits: Vec<u32> = graph.clusters.iter().zip(wanted).map(limit).collect();
    let by_atom: Vec<_> = graph.homes.iter().map(|&home| limits[home as usize]).collect();
    let width = job.bitmap.width;
    // A steep gradient looks mixed too.
    let is_inside = |index: usize| {
        let family = |index: usize| {
            atoms.labels.values.get(index).map(|&atom| family[graph.homes[atom as usize] as usize])
        };
        [1, 2, width, 2 * width].iter().all(|&step| {
            family(index + step) == family(index)
                && family(index.wrapping_sub(step)) == family(index)
        })
    };
    let chosen: Vec<usize> = atoms
        .labels
        .values
        .par_chunks(width)
        .enumerate()
        .flat_map_iter(|(y, row)| {
            checkpoint();
            let (start, by_atom) = (SCATTER[1].wrapping_mul(y as u32), &by_atom);
            let is_chosen = move |&x: &usize| {
                SCATTER[0].wrapping_mul(x as u32).wrapping_add(start) < by_atom[row[x] as usize]
            };
            (0..width).filter(is_chosen).map(move |x| y * width + x)
        })
        .filter(|&index| !atoms.mixed[index] || is_inside(index))
        .collect();

    let mut samples = vec![Vec::new(); wanted.len()];
    for index in chosen {
        let point = Point::new((index % width) as f64 + 0.5, (index / width) as f64 + 0.5);
        let region = graph.homes[atoms.labels.values[index] as usize] as usize;
        samples[region].push(Pixel {
            point,
            color: color_of(job.bitmap.pixels[index]),
            weight: 0.0,
        });
    }
    for (pixels, region) in samples.iter_mut().zip(&graph.clusters) {
        if pixels.len() < FEWEST {
            pixels.clear();
        }
        let weight = region.area / pixels.len() as f32;
        pixels.iter_mut().for_each(|pixel| pixel.weight = weight);
    }
    samples
}
