//! Which shape shows where, without the scraps that nobody could cut.

use std::collections::BTreeMap;

use crate::bitmap::{Labels, NONE, Span, Window};
use crate::control::checkpoint;
use crate::scene::Shape;
use crate::sets::Sets;

/// Runs of one paint that share sides.
#[derive(Clone, Copy)]
struct Piece {
    bounds: Window,
    area: usize,
    name: u32,
}

/// The shape that shows in each cell.
pub(super) struct Pieces<'a> {
    shapes: &'a [Shape],
    size: (usize, usize),
    runs: Vec<(Span, u32)>,
    /// Each two runs that share a side.
    contacts: Vec<[u32; 2]>,
}

impl<'a> Pieces<'a> {
    pub fn new(owners: Labels, shapes: &'a [Shape]) -> Self {
        let runs = owners.runs();
        let mut contacts = Span::contacts(&runs, |_, _| true);
        contacts.retain(|&contact| contact_length(&runs, contact) > 0);
        Self { shapes, size: (owners.width, owners.height), runs, contacts }
    }

    /// Gives each scrap to the larger neighbour with which it has the longest border. `is_scrap`
    /// takes the longer side of a piece's box and its area, in cells.
    pub fn absorb(&mut self, is_scrap: impl Fn(f64, f64) -> bool) {
        loop {
            let mut sets = Sets::new(self.runs.len());
            self.alike().for_each(|[a, b]| sets.unite(a, b));
            if !absorb_once(&mut self.runs, &self.contacts, &sets.numbers(), &is_scrap) {
                return;
            }
        }
    }

    pub fn owners(&self) -> Labels {
        let (width, height) = self.size;
        let mut values = vec![NONE; width * height];
        self.runs.iter().for_each(|(span, name)| values[span.indices(width)].fill(*name));
        Labels { width, height, values }
    }

    /// For each cell, its face: the lowest of the shapes of one paint that touch.
    pub fn faces(mut self) -> Labels {
        let mut faces = Sets::new(self.shapes.len());
        let names = self.alike().map(|contact| contact.map(|run| self.runs[run as usize].1));
        names.filter(|[a, b]| a != b).for_each(|[a, b]| faces.unite(a, b));
        self.runs
            .iter_mut()
            .filter(|(_, name)| *name != NONE)
            .for_each(|(_, name)| *name = faces.find(*name));
        self.owners()
    }

    /// The contacts between runs of one paint.
    fn alike(&self) -> impl Iterator<Item = [u32; 2]> {
        checkpoint();
        self.contacts.iter().copied().filter(|contact| {
            let [a, b] = contact.map(|run| self.runs[run as usize].1);
            let paint = |name: u32| self.shapes.get(name as usize).map(|shape| &shape.paint);
            a == b || paint(a) == paint(b)
        })
    }
}

fn contact_length(runs: &[(Span, u32)], contact: [u32; 2]) -> i32 {
    let [a, b] = contact.map(|run| runs[run as usize].0);
    if a.y == b.y { 1 } else { a.x1.min(b.x1) - a.x0.max(b.x0) }
}

/// `numbers` has each run's piece. Returns whether any run was renamed.
fn absorb_once(
    runs: &mut [(Span, u32)],
    contacts: &[[u32; 2]],
    numbers: &[u32],
    is_scrap: impl Fn(f64, f64) -> bool,
) -> bool {
    let mut pieces: Vec<Piece> = Vec::new();
    for (&(span, name), &number) in runs.iter().zip(numbers) {
        if number as usize == pieces.len() {
            pieces.push(Piece { bounds: Window::around(&[span]), area: 0, name });
        }
        let Piece { bounds, area, .. } = &mut pieces[number as usize];
        *bounds = Window {
            x0: bounds.x0.min(span.x0),
            x1: bounds.x1.max(span.x1),
            y1: span.y + 1,
            ..*bounds
        };
        *area += span.len();
    }
    let is_scrap = |Piece { bounds, area, .. }| {
        is_scrap(bounds.width().max(bounds.height()) as f64, area as f64)
    };
    // Largest first, so that a scrap follows one that has moved on.
    let rank = |piece: u32| (std::cmp::Reverse(pieces[piece as usize].area), piece);
    let mut votes: BTreeMap<_, BTreeMap<u32, i32>> = BTreeMap::new();
    for contact in contacts {
        let [one, other] = contact.map(|run| numbers[run as usize]);
        let (larger, smaller) = if rank(one) < rank(other) { (one, other) } else { (other, one) };
        if one != other && is_scrap(pieces[smaller as usize]) {
            *votes.entry(rank(smaller)).or_default().entry(larger).or_default() +=
                contact_length(runs, *contact);
        }
    }
    let mut new_names = vec![None; pieces.len()];
    for ((_, scrap), votes) in &votes {
        let host =
            *votes.iter().max_by_key(|(_, length)| **length).expect("it has a vote").0 as usize;
        new_names[*scrap as usize] = new_names[host].or(Some(pieces[host].name));
    }
    for ((_, name), &number) in runs.iter_mut().zip(numbers) {
        *name = new_names[number as usize].unwrap_or(*name);
    }
    !votes.is_empty()
}
