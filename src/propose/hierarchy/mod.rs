//! The region hierarchy, which proposes the bulk of the shapes.
//!
//! Neighbours merge in the order of the squared error that this adds over the length of the border
//! that it saves (Koepfler, Lopez and Morel, 1994). Anti-aliased pixels weigh little, so they neither
//! tint a region nor form one.

mod atoms;
mod graph;
mod region;
mod unmix;

use crate::bitmap::{Bitmap, Labels};
use crate::knob;
use crate::objective::Prices;
use crate::scene::{Color, Paint};
use atoms::Atoms;
use graph::Graph;
use region::Region;

/// A division of the picture.
pub(crate) struct Regions {
    pub labels: Labels,
    /// For each label; empty canvas has none.
    pub paints: Vec<Option<Paint>>,
}

/// Where the hierarchy is cut.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thresholds {
    /// What a pixel of border costs, in nodes.
    pub border: f32,
    /// What a region costs besides its border, in pixels of border.
    pub overhead: f32,
}

pub(crate) struct Hierarchy<'a> {
    bitmap: &'a Bitmap,
    atoms: Atoms,
    prices: Prices,
    /// The cost up to which the atoms are merged already.
    floor: f32,
}

impl<'a> Hierarchy<'a> {
    pub fn new(bitmap: &'a Bitmap, prices: Prices) -> Self {
        let floor = prices.node * knob!("FLOOR", 0.02);
        Self {
            bitmap,
            atoms: Atoms::find(bitmap, floor, knob!("K0", 8.0), prices.gradient()),
            prices,
            floor,
        }
    }

    /// The regions at these thresholds; coarser ones if there would be more than `most`.
    pub fn cut(&self, thresholds: Thresholds, most: usize) -> Regions {
        let graph = self.merge(thresholds, most);
        let mut labels = self.atoms.labels.clone();
        labels.rename(&graph.homes);
        let paints: Vec<_> = graph.clusters.iter().map(Region::paint).collect();
        let ramps: Vec<_> = paints
            .iter()
            .map(|paint| paint.unwrap_or(Paint::solid(Color::zeros())).ramp())
            .collect();
        unmix::unmix(self.bitmap, &mut labels, &self.atoms.mixed, &ramps);
        Regions { labels, paints }
    }

    fn merge(&self, Thresholds { border, overhead }: Thresholds, most: usize) -> Graph<Region> {
        let mut graph = self.atoms.graph.clone();
        let (mut limit, last) = (self.floor, border * self.prices.node);
        while limit < last {
            graph.merge(limit, overhead, 1);
            limit *= knob!("GROW", 2.0);
        }
        while graph.merge(last, overhead, 1) > 0 {}
        loop {
            let empty = graph.clusters.iter().filter(|region| region.paint().is_none()).count();
            if graph.clusters.len() - empty <= most {
                return graph;
            }
            graph.merge(limit, overhead * knob!("OVERMOST", 100.0), most + empty);
            limit *= 1.3;
        }
    }
}
