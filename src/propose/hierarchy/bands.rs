//! Merges bands that blend into each other into one region with a gradient.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::atoms::Atoms;
use super::blends::{blending_borders, sample};
use super::graph::{Cluster, Graph};
use super::region::Region;
use crate::control::checkpoint;
use crate::job::Job;
use crate::propose::gradient::{Gradient, Pixel, error};
use crate::scene::Paint;
use crate::sets::Sets;

/// A region of fewer pixels than this shows no gradient.
const SMALLEST: f32 = 12.0;
/// New colours alone will do if they leave less than this share of what the merge is worth.
const EASY: f32 = 0.1;
/// A search from scratch is tried if adapting leaves less than this many times the allowed error.
const HOPE: f32 = 4.0;

/// Regions that one paint serves.
struct Group {
    members: Vec<usize>,
    paint: Paint,
}

/// What the search knows of a region.
#[derive(Default)]
struct Band {
    pixels: Vec<Pixel>,
    /// The error and the price of its own paint.
    error: f32,
    price: f32,
    /// Its paint, if an earlier round has fitted that.
    fitted: Option<Gradient>,
    /// The regions that it blends into, and what merging with each is worth.
    blends: Vec<(usize, f32)>,
}

/// Contracts `graph`, and returns the paint of each region that is left. `border_price` takes the
/// length of a border.
pub(super) fn merge_bands(
    job: &Job,
    atoms: &Atoms,
    graph: &mut Graph<Region>,
    border_price: impl Fn(f32) -> f32,
) -> Vec<Option<Paint>> {
    let mut paints: Vec<_> = graph.clusters.iter().map(Region::paint).collect();
    if job.prices.gradient().is_finite() {
        // Two seeds may have shared one gradient's bands out between them.
        for is_first in [true, false] {
            paints = round(job, atoms, graph, paints, &border_price, is_first);
        }
    }
    paints
}

/// After the first round, only what has changed is looked at again.
fn round(
    job: &Job,
    atoms: &Atoms,
    graph: &mut Graph<Region>,
    mut paints: Vec<Option<Paint>>,
    border_price: impl Fn(f32) -> f32,
    is_first: bool,
) -> Vec<Option<Paint>> {
    let is_new =
        |region: usize| is_first || paints[region].is_some_and(|paint| paint.stops().fitted);
    if !(0..paints.len()).any(is_new) {
        return paints;
    }
    let mut bands: Vec<_> = paints.iter().map(|_| Band::default()).collect();
    let mut families = Sets::new(bands.len());
    for ([a, b], length) in blending_borders(job, atoms, graph) {
        if (is_new(a) || is_new(b))
            && [a, b]
                .iter()
                .all(|&region| paints[region].is_some() && graph.clusters[region].area >= SMALLEST)
        {
            // A steep border may be an edge after all, so a gradient across it must pay by itself.
            let worth = length.map_or(job.prices.path(), &border_price);
            bands[a].blends.push((b, worth));
            bands[b].blends.push((a, worth));
            let [a, b] = [a, b].map(|region| families.find(region as u32));
            families.join(a, b);
        }
    }
    let is_wanted = |region: usize| {
        !bands[region].blends.is_empty()
            || (is_first && matches!(paints[region], Some(Paint::Linear { .. })))
    };
    let wanted: Vec<_> = (0..bands.len()).map(is_wanted).collect();
    if !wanted.contains(&true) {
        return paints;
    }
    let family = families.numbers();
    let samples = sample(job, atoms, graph, &wanted, &family);
    (&mut bands, &paints, samples).into_par_iter().for_each(|(band, &paint, pixels)| {
        checkpoint();
        let Some(paint) = paint else { return };
        band.fitted = paint.stops().fitted.then(|| Gradient::like(paint, &pixels)).flatten();
        (band.error, band.price, band.pixels) =
            (error(paint, &pixels), job.prices.paint(&paint), pixels);
    });

    // Large regions seed first. Families do not touch, so they can grow at the same time.
    let mut order: Vec<_> = (0..bands.len())
        .filter(|&region| !bands[region].pixels.is_empty())
        .map(|region| (family[region], region))
        .collect();
    order.sort_by(|a, b| {
        a.0.cmp(&b.0).then(graph.clusters[b.1].area.total_cmp(&graph.clusters[a.1].area))
    });
    let groups: Vec<Vec<Group>> = Vec::from_iter(order.chunk_by(|a, b| a.0 == b.0))
        .into_par_iter()
        .with_max_len(1)
        .map(|family| {
            let mut taken = BTreeSet::new();
            let seeds = family.iter().take_while(|_| !job.control.should_stop());
            seeds
                .filter_map(|&(_, seed)| {
                    let group = (!taken.contains(&seed))
                        .then(|| grow(job, &bands, seed, |region| taken.contains(&region)))??;
                    taken.extend(group.members.iter().copied());
                    Some(group)
                })
                .collect()
        })
        .collect();

    let mut sets = Sets::new(bands.len());
    for Group { members, paint } in groups.into_iter().flatten() {
        let head = *members.iter().min().expect("a group has its seed");
        paints[head] = Some(paint);
        for &member in members.iter().filter(|&&member| member != head) {
            sets.join(head as u32, member as u32);
            graph.clusters[head] = graph.clusters[head].merged(&graph.clusters[member]);
        }
    }
    let paints = (0..paints.len())
        .filter(|&region| sets.find(region as u32) as usize == region)
        .map(|region| paints[region])
        .collect();
    graph.contract(sets);
    paints
}

/// Takes in neighbour after neighbour while one gradient serves all. None if that is no better than
/// what the regions have.
fn grow(job: &Job, bands: &[Band], seed: usize, is_taken: impl Fn(usize) -> bool) -> Option<Group> {
    let (mut members, mut pixels) = (vec![seed], bands[seed].pixels.clone());
    let (mut gradient, mut error) = (None::<Gradient>, bands[seed].error);
    // The error and the prices of the members as they are.
    let mut apart = bands[seed].error + bands[seed].price;
    let mut open: BTreeMap<_, _> = bands[seed].blends.iter().copied().collect();
    while let Some((&next, &worth)) = open.iter().max_by(|a, b| a.1.total_cmp(b.1)) {
        open.remove(&next);
        checkpoint();
        let (band, before) = (&bands[next], pixels.len());
        if is_taken(next) || band.pixels.is_empty() {
            continue;
        }
        pixels.extend(&band.pixels);
        let shared: f32 = band
            .blends
            .iter()
            .filter(|(other, _)| members.contains(other))
            .map(|(_, worth)| worth)
            .sum();
        let allowed = error + band.error + band.price + shared.max(worth);
        let fits = |gradient: &Gradient| gradient.error() < allowed;
        let recolored = gradient.as_ref().and_then(|gradient| gradient.recolored(&pixels));
        let merged = recolored
            .filter(|same| same.error() < error + band.error + EASY * worth)
            .or_else(|| {
                let starts = [
                    gradient.clone(),
                    band.fitted.clone(),
                    bands[seed].fitted.clone().filter(|_| gradient.is_none()),
                ];
                let adapted =
                    starts.into_iter().flatten().filter_map(|start| start.adapted(&pixels));
                let best = adapted.min_by(|a, b| a.error().total_cmp(&b.error()));
                let has_hope = best
                    .as_ref()
                    .is_none_or(|best| best.error() - error < HOPE * (allowed - error));
                best.filter(fits).or_else(|| {
                    has_hope.then(|| Gradient::search(&pixels, job.prices))?.filter(fits)
                })
            });
        match merged {
            Some(merged) => {
                (apart, error, gradient) = (apart + allowed - error, merged.error(), Some(merged));
                members.push(next);
                for &(other, worth) in
                    band.blends.iter().filter(|(other, _)| !members.contains(other))
                {
                    *open.entry(other).or_default() += worth;
                }
            }
            None => pixels.truncate(before),
        }
    }
    if gradient.is_none() && (error < job.prices.node || bands[seed].fitted.is_some()) {
        return None;
    }
    let finished = |gradient: Option<Gradient>| {
        let (paint, error) = gradient?.finish(&pixels, job.prices)?;
        Some((paint, error + job.prices.paint(&paint)))
    };
    let (grown, fresh) =
        rayon::join(|| finished(gradient), || finished(Gradient::search(&pixels, job.prices)));
    let (paint, cost) = grown.into_iter().chain(fresh).min_by(|a, b| a.1.total_cmp(&b.1))?;
    (cost < apart).then_some(Group { members, paint })
}
