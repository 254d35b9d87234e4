//! Divides a drawing into the objects that masks mark, each a layer that can be moved whole.
//!
//! A shape goes to the object in which it shows. One that shows in several is cut at their outlines,
//! and the neighbours of an object grow under it. The drawing looks as before.

mod division;
mod grid;
mod parts;
mod peel;
mod reshape;
mod settle;

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::Mask;
use crate::bitmap::{Bitmap, Labels, NONE};
use crate::job::Job;
use crate::raster::Rendering;
use crate::scene::{Layer, Shape};
use division::{GROUND, divide, members, profit};
use grid::Grid;
use peel::{Heir, peel};
use reshape::{Map, Peeled};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Its outlines run along the sides of pixels.
    PixelArt,
    /// Its shapes are the artist's, and change only where they must.
    Drawing,
    Photograph,
}

/// What one layer has of a shape.
struct Piece {
    label: u32,
    /// The number of the shape. The base under an object has none.
    source: Option<usize>,
    shape: Shape,
    change: Change,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    Cut,
    /// Much of it shows only once an object is moved.
    Grown,
}

/// The layers of `shapes`, from the bottom; none if no mask pays. No stroke may have a fill.
pub(crate) fn separate(job: &Job, shapes: &[Shape], masks: &[Mask], kind: Kind) -> Vec<Layer> {
    // Squares are cut exactly, and parts that grew into each other could not be joined again.
    let (sources, parts) = if kind == Kind::PixelArt { whole(shapes) } else { in_parts(shapes) };
    let Rendering { image, owners } = job.backend.render(&parts);
    let labels = divide(job.bitmap, &owners, &Vec::from_iter(masks));
    let paying = that_pay(job, &image, &labels, masks);
    let labels = match paying.len() {
        0 => return Vec::new(),
        count if count == masks.len() => labels,
        _ => divide(job.bitmap, &owners, &paying),
    };
    let (masks, labels) = by_depth(labels, &owners, paying);
    let map = Map { job, kind, parts: &parts, owners: &owners, labels: &labels };
    let mut homes = Vec::from_par_iter(
        (0..parts.len() as u32).into_par_iter().with_max_len(1).map(|part| map.homes(part)),
    );
    homes[..job.fixed()].iter_mut().for_each(|canvas| canvas.push(GROUND));
    let mut pieces = pieces(&map, &sources, &homes, masks.len());
    settle::settle(job, &mut pieces, kind);
    layers(pieces, &masks)
}

/// The same for shapes that lie side by side. Their parts go to the objects uncut.
pub(crate) fn sort(job: &Job, shapes: &[Shape], masks: Vec<&Mask>) -> Vec<Layer> {
    let sorted = |(sources, parts): (Vec<usize>, Vec<Shape>)| {
        let Rendering { image, owners } = job.backend.render(&parts);
        let labels = &divide(&image, &owners, &masks);
        let map = Map { job, kind: Kind::Drawing, parts: &parts, owners: &owners, labels };
        let piece = |(index, (&source, part)): (usize, (_, &Shape))| {
            let label = map.homes(index as u32)[0];
            Piece { label, source: Some(source), shape: part.clone(), change: Change::None }
        };
        joined((&sources, &parts).into_par_iter().enumerate().map(piece).collect())
    };
    let mut pieces = sorted(in_parts(shapes));
    if pieces.len() > job.max_paths {
        pieces = sorted(whole(shapes));
    }
    layers(pieces, &masks)
}

/// Each part with the number of its shape.
fn in_parts(shapes: &[Shape]) -> (Vec<usize>, Vec<Shape>) {
    let numbered = shapes.iter().enumerate().flat_map(|(source, shape)| {
        shape.pieces().into_iter().map(move |piece| (source, shape.part(&piece)))
    });
    numbered.unzip()
}

/// The same with each shape as one part.
fn whole(shapes: &[Shape]) -> (Vec<usize>, Vec<Shape>) {
    shapes.iter().cloned().enumerate().unzip()
}

/// The masks that lower the objective, in their order: the best ones, if there are not paths enough
/// for all.
fn that_pay<'a>(job: &Job, drawn: &Bitmap, labels: &Grid<u32>, masks: &'a [Mask]) -> Vec<&'a Mask> {
    let members = members(labels, 1 + masks.len());
    let profits = members[1..].par_iter().map(|own| profit(job, drawn, labels, own));
    let mut best = Vec::from_par_iter(profits.enumerate().filter(|(_, profit)| *profit > 0.0));
    best.sort_by(|a, b| b.1.total_cmp(&a.1));
    best.truncate(job.max_paths - job.fixed());
    best.sort_by_key(|&(index, _)| index);
    best.into_iter().map(|(index, _)| &masks[index]).collect()
}

/// The masks in the order in which the drawing stacks their objects, and their labels.
fn by_depth<'a>(
    mut labels: Grid<u32>,
    owners: &Labels,
    masks: Vec<&'a Mask>,
) -> (Vec<&'a Mask>, Grid<u32>) {
    let members = members(&labels, 1 + masks.len());
    let mut order = Vec::from_iter(masks.into_iter().zip(&members[1..]));
    order.sort_by_cached_key(|(_, own)| {
        let owners = own.iter().map(|&(x, y)| owners.get(x, y));
        let mut owners = Vec::from_iter(owners.filter(|&owner| owner != NONE));
        owners.sort_unstable();
        (owners.get(owners.len() / 2).copied(), std::cmp::Reverse(own.len()))
    });
    for ((_, own), label) in order.iter().zip(GROUND + 1..) {
        own.iter().for_each(|&pixel| labels[pixel] = label);
    }
    (order.into_iter().map(|(mask, _)| mask).collect(), labels)
}

/// Each part in each of its `homes`.
fn pieces(map: &Map, sources: &[usize], homes: &[Vec<u32>], objects: usize) -> Vec<Piece> {
    let (&Map { job, parts, labels, .. }, canvas) = (map, map.labels.window);
    let mut areas = vec![0; 1 + objects];
    labels.values.iter().for_each(|&label| areas[label as usize] += 1);
    let mut heirs = Grid::new(canvas, |(x, y)| Heir {
        label: labels[(x, y)],
        owner: map.owners.get(x, y),
        depth: 0,
    });
    let mut paths = BTreeSet::new();
    for (homes, source) in homes.iter().zip(sources) {
        paths.extend(homes.iter().map(|label| (label, source)));
    }
    // Where scraps are left out or pieces pruned, the ground must not shine through.
    let needs_base = map.kind == Kind::Photograph || paths.len() > job.max_paths;

    let mut pieces = Vec::new();
    for label in (GROUND..=objects as u32).rev() {
        let is_at_home = |&part: &u32| homes[part as usize].contains(&label);
        let own = Vec::from_iter((0..parts.len() as u32).filter(is_at_home));
        let layer = Peeled::new(label, &heirs);
        if needs_base && label != GROUND && own.len() > 1 {
            let base = map.base(&layer);
            pieces.extend(base.map(|shape| Piece {
                label,
                source: None,
                shape,
                change: Change::Grown,
            }));
        }
        pieces.par_extend(own.par_iter().with_max_len(1).map(|&index| {
            let is_canvas = label == GROUND && (index as usize) < job.fixed();
            let reshaped = if is_canvas { None } else { map.reshaped(index, &layer) };
            let part = &parts[index as usize];
            let (contours, change) =
                reshaped.unwrap_or_else(|| (part.contours.clone(), Change::None));
            Piece {
                label,
                source: Some(sources[index as usize]),
                shape: Shape { contours, ..*part },
                change,
            }
        }));
        if label != GROUND {
            peel(&mut heirs, label, &areas, parts, map.kind);
        }
    }
    joined(pieces)
}

/// One piece for each shape in each layer, from the bottom.
fn joined(mut pieces: Vec<Piece>) -> Vec<Piece> {
    pieces.retain(|piece| !piece.shape.contours.is_empty());
    pieces.sort_by_key(|piece| (piece.label, piece.source));
    pieces.dedup_by(|next, kept| {
        let is_same = (next.label, next.source) == (kept.label, kept.source);
        if is_same {
            kept.shape.contours.append(&mut next.shape.contours);
            kept.change = kept.change.max(next.change);
        }
        is_same
    });
    pieces
}

fn layers(pieces: Vec<Piece>, masks: &[&Mask]) -> Vec<Layer> {
    let names = [Mask::BACKGROUND].into_iter().chain(masks.iter().map(|mask| mask.name()));
    let mut layers =
        Vec::from_iter(names.map(|name| Layer { name: name.into(), shapes: Vec::new() }));
    pieces.into_iter().for_each(|piece| layers[piece.label as usize].shapes.push(piece.shape));
    layers
}
