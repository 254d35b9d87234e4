//! The region hierarchy, which proposes the bulk of the shapes.
//!
//! Neighbours merge in the order of the squared error that this adds over the length of the border
//! that it saves (Koepfler, Lopez and Morel, 1994). Anti-aliased pixels weigh little, so they
//! neither tint a region nor form one.

mod atoms;
mod bands;
mod blends;
mod graph;
mod region;
mod slivers;
mod unmix;
mod veils;

use crate::bayes::log_scale;
use crate::bitmap::{Labels, Span};
use crate::job::Job;
use crate::scene::{Color, Paint};
use atoms::Atoms;
use graph::Graph;
use region::Region;

/// The ranges in which [`Thresholds`] are searched.
const BORDERS: [f64; 2] = [0.025, 0.4];
const OVERHEADS: [f64; 2] = [5.0, 180.0];

/// Atoms merge up to this cost, in nodes for each pixel of border.
const FLOOR: f32 = 0.02;
/// What an atom costs besides its border, in pixels of border.
const ATOM_OVERHEAD: f32 = 8.0;
/// The factor by which the limit grows from one round of merging to the next.
const GROWTH: f32 = 2.0;
/// What a sliver continues may be known only once another has been dissolved.
const SLIVER_ROUNDS: usize = 3;
/// A region with this many unmixed pixels has a colour that the artist chose.
const VOUCHED: f64 = 16.0;
/// How many px from an edge pixel the colours that it mixes are sought.
const SHARP_REACH: i32 = 2;
const SOFT_REACH: i32 = 4;
/// Under a limit on paths, a region's overhead grows by this factor, so that small ones go first.
const CROWDED: f32 = 8.0;

/// A division of the picture.
pub(crate) struct Regions {
    pub labels: Labels,
    /// For each label; empty canvas has none.
    pub paints: Vec<Option<Paint>>,
    /// Under each, the labels are those of the regions that it lies on.
    pub veils: Vec<Veil>,
    /// Whether the limit on paths made them coarser.
    pub is_limited: bool,
}

/// A translucent shape across several regions.
pub(crate) struct Veil {
    /// Premultiplied.
    pub color: Color,
    /// In reading order.
    pub spans: Vec<Span>,
}

/// Where the hierarchy is cut.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thresholds {
    /// What a pixel of border costs, in nodes.
    pub border: f32,
    /// What a region costs besides its border, in pixels of border.
    pub overhead: f32,
}

impl Thresholds {
    /// The point of the unit square whose thresholds suit most pictures.
    pub const START: [f64; 2] = [0.5, 0.5];

    /// The thresholds at a point of the unit square.
    pub fn at([border, overhead]: [f64; 2]) -> Self {
        Self {
            border: log_scale(border, BORDERS) as f32,
            overhead: log_scale(overhead, OVERHEADS) as f32,
        }
    }
}

pub(crate) struct Hierarchy {
    atoms: Atoms,
}

impl Hierarchy {
    pub fn new(job: &Job) -> Self {
        let floor = job.prices.node * FLOOR;
        Self { atoms: Atoms::find(job.bitmap, floor, ATOM_OVERHEAD, job.prices.gradient()) }
    }

    /// The regions at these thresholds; coarser ones if there would be more than paths allowed.
    pub fn cut(&self, job: &Job, thresholds: Thresholds) -> Regions {
        let (mut graph, is_limited) = self.merge(job, thresholds);
        let price =
            |length: f32| thresholds.border * job.prices.node * (length + thresholds.overhead);
        let paints = bands::merge_bands(job, &self.atoms, &mut graph, price);
        let mut labels = self.atoms.labels.renamed(&graph.homes);
        let ramps: Vec<_> = paints
            .iter()
            .map(|paint| paint.unwrap_or(Paint::solid(Color::zeros())).ramp())
            .collect();
        let is_true = |region: &Region| job.prices.is_clean() && region.moments.weight() >= VOUCHED;
        let is_true = Vec::from_iter(graph.clusters.iter().map(is_true));
        let reach = if job.prices.is_clean() { SHARP_REACH } else { SOFT_REACH };
        unmix::unmix(job.bitmap, &mut labels, &self.atoms.mixed, &ramps, &is_true, reach);
        let veilings = if job.veils { veils::veilings(&graph, &paints) } else { Vec::new() };
        let veils = lift(&mut labels, paints.len(), &veilings);
        Regions { labels, paints, veils, is_limited }
    }

    /// Also says whether the limit on paths had a part in it.
    fn merge(
        &self,
        job: &Job,
        Thresholds { border, overhead }: Thresholds,
    ) -> (Graph<Region>, bool) {
        let mut graph = self.atoms.graph.clone();
        let (mut limit, last) = (FLOOR * job.prices.node, border * job.prices.node);
        while limit < last {
            graph.merge(limit, overhead, 1);
            limit *= GROWTH;
        }
        while graph.merge(last, overhead, 1) > 0 {}
        (0..SLIVER_ROUNDS).for_each(|_| {
            slivers::dissolve(&mut graph, job.prices.edge_width(), job.bitmap.window().rect())
        });
        let (most, unlimited) = (job.max_paths, graph.clusters.len());
        loop {
            let empty = graph.clusters.iter().filter(|region| region.paint().is_none()).count();
            if graph.clusters.len() - empty <= most {
                let is_limited = graph.clusters.len() < unlimited;
                return (graph, is_limited);
            }
            graph.merge(limit, overhead * CROWDED, most + empty);
            limit *= 1.3;
        }
    }
}

/// Takes the veils off `count` regions, and gives their pixels to their grounds.
fn lift(labels: &mut Labels, count: usize, veilings: &[veils::Veiling]) -> Vec<Veil> {
    let mut veils: Vec<_> =
        veilings.iter().map(|veiling| Veil { color: veiling.color, spans: Vec::new() }).collect();
    if veils.is_empty() {
        return veils;
    }
    let (mut names, mut veil_of) = (Vec::from_iter(0..count as u32), vec![None; count]);
    for (index, veiling) in veilings.iter().enumerate() {
        for &[part, ground] in &veiling.parts {
            (names[part as usize], veil_of[part as usize]) = (ground, Some(index));
        }
    }
    for (span, label) in labels.runs() {
        let Some(index) = veil_of[label as usize] else { continue };
        match veils[index].spans.last_mut() {
            Some(last) if (last.y, last.x1) == (span.y, span.x0) => last.x1 = span.x1,
            _ => veils[index].spans.push(span),
        }
    }
    labels.rename(&names);
    veils.retain(|veil| !veil.spans.is_empty());
    veils
}
