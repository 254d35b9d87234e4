//! Takes the objects off a drawing from the top, and tells what would show in the place of each.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Kind;
use super::division::GROUND;
use super::grid::{Grid, Pixel, around, pixels, spread, window_of};
use crate::bitmap::NONE;
use crate::scene::Shape;

/// A neighbour goes on under an object from where it is this many px thick. What is thinner may be
/// a fringe or a frame.
const THICK: i32 = 4;
/// It must hold this share of the object's outline.
const LEAST_CONTACT: f64 = 0.03;
/// One object goes on under another if it is this many times as large, and holds this share of its
/// outline. Otherwise it would drag a piece along that is not its own.
const HOST_SIZE: usize = 2;
const HOST_CONTACT: f64 = 0.25;
/// Scraps of ground between objects do not go on under one that is this many times as large.
const SCRAPS: usize = 10;
/// In a photograph, a gradient yields to one that strays less from the colour that it showed:
/// these are the steps, in squared distance.
const DRIFTS: [f32; 3] = [0.005, 0.03, f32::INFINITY];

/// What shows at a pixel.
#[derive(Clone, Copy)]
pub(super) struct Heir {
    pub label: u32,
    /// The part.
    pub owner: u32,
    /// How many px it is from where that really shows.
    pub depth: u16,
}

/// Gives each pixel of the uppermost object, `label`, to its nearest neighbour. `areas` are by label.
pub(super) fn peel(
    heirs: &mut Grid<Heir>,
    label: u32,
    areas: &[usize],
    parts: &[Shape],
    kind: Kind,
) {
    let own = Vec::from_iter(pixels(heirs.window).filter(|&pixel| heirs[pixel].label == label));
    let Some(window) = window_of(own.iter().copied(), 1.0, heirs.window) else { return };
    let mut is_source = Grid::new(window, |_| false);
    sources(heirs, &own, areas, parts).into_iter().for_each(|pixel| is_source[pixel] = true);
    let ramps = Vec::from_iter(parts.iter().map(|part| part.paint.ramp()));
    let drift = |from: Pixel, (x, y): Pixel| {
        let ramp = ramps.get(heirs[from].owner as usize);
        ramp.map_or(0.0, |ramp| (ramp.at(x, y) - ramp.at(from.0, from.1)).norm_squared())
    };
    let drifts = if kind == Kind::Photograph { &DRIFTS[..] } else { &DRIFTS[DRIFTS.len() - 1..] };
    let reaches = Vec::from_par_iter(drifts.par_iter().map(|&most| {
        let may_reach =
            |from, to| heirs[to].label == label && (most.is_infinite() || drift(from, to) < most);
        spread(window, u16::MAX, |pixel| is_source[pixel], may_reach)
    }));
    for pixel in own {
        heirs[pixel] = match reaches.iter().find_map(|reached| reached[pixel]) {
            Some(reach) => {
                let heir = heirs[reach.source()];
                Heir { depth: heir.depth.saturating_add(reach.steps), ..heir }
            }
            None => Heir { label: GROUND, owner: NONE, depth: 1 },
        };
    }
}

/// The pixels beside an object from which its neighbours grow.
fn sources(heirs: &Grid<Heir>, own: &[Pixel], areas: &[usize], parts: &[Shape]) -> Vec<Pixel> {
    let (label, mut rim) = (heirs[own[0]].label, BTreeMap::<u32, Vec<(Pixel, Pixel)>>::new());
    for (beside, beyond) in
        own.iter().flat_map(|&at| around(at, 1).into_iter().zip(around(at, THICK)))
    {
        if let Some(heir) = heirs.get(beside).filter(|heir| heir.label != label) {
            rim.entry(heir.label).or_default().push((beside, beyond));
        }
    }
    let length = rim.values().map(Vec::len).sum::<usize>() as f64;
    rim.retain(|&other, contacts| {
        let is_larger = areas[other as usize] >= HOST_SIZE * areas[label as usize];
        let is_more_than_scraps =
            other == GROUND && SCRAPS * areas[other as usize] >= areas[label as usize];
        is_more_than_scraps || (is_larger && contacts.len() as f64 >= HOST_CONTACT * length)
    });
    let mut contacts = BTreeMap::<u32, Vec<Pixel>>::new();
    for (beside, beyond) in rim.into_values().flatten() {
        let owner = heirs[beside].owner;
        let is_line = parts.get(owner as usize).is_some_and(|part| part.stroke.is_some());
        if !is_line && heirs.get(beyond).is_some_and(|heir| heir.owner == owner) {
            contacts.entry(owner).or_default().push(beside);
        }
    }
    let least = LEAST_CONTACT * contacts.values().map(Vec::len).sum::<usize>() as f64;
    contacts.into_values().filter(|pixels| pixels.len() as f64 >= least).flatten().collect()
}
