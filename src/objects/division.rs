//! Which object each pixel belongs to. Masks are a pixel or two off, or mere loops around a thing,
//! so they are moved onto the edges of the drawing.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::iter::repeat_n;

use super::grid::{Grid, Pixel, grown, pixels, spread, window_of};
use crate::Mask;
use crate::bitmap::{Bitmap, Crack, Labels, Span, spans_by_label};
use crate::job::Job;
use crate::scene::Color;

/// The label of whatever is no object. The first mask has 1.
pub(super) const GROUND: u32 = 0;

/// A mask may be off by this many px, and by one more for each so many px of the picture's side.
const SLACK: u16 = 2;
const SIDE_PER_SLACK: usize = 400;
/// The squared difference across a mask's outline that is an edge, and what a unit of noise adds.
const EDGE: f32 = 0.005;
const PER_NOISE: f32 = 8.0;
/// A mask with less than this share of its outline on edges is loose,
const TIGHT: f64 = 0.4;
/// and takes the whole patches of which it holds more than this.
const HELD: f64 = 2.0 / 3.0;
/// What a patch has of a label is a fringe if it has this many pixels near a border for each other.
const FRINGE: usize = 8;
/// A patch along a mask's outline is more likely the object's own, so its pixels count this often.
const OBJECT_VOTES: usize = 2;
/// An outline needs about one node for each so many px.
const PX_PER_NODE: f32 = 16.0;

/// The connected pixels of one owner.
struct Patches {
    numbers: Grid<u32>,
    spans: Vec<Vec<Span>>,
}

impl Patches {
    fn new(picture: &Bitmap, owners: &Labels) -> Self {
        let mut runs = owners.runs();
        let patches = Span::patches(&runs, |_, _| true);
        let (mut numbers, mut count) = (Grid::new(picture.window(), |_| 0), 0);
        for ((span, name), number) in runs.iter_mut().zip(patches) {
            numbers.values[span.indices(picture.width)].fill(number);
            (*name, count) = (number, count.max(number as usize + 1));
        }
        Self { numbers, spans: spans_by_label(&runs, count) }
    }

    fn held_by(&self, mask: &Mask) -> Vec<Span> {
        let mut counts = BTreeMap::<u32, usize>::new();
        for span in mask.spans.iter() {
            let numbers = &self.numbers.values[span.indices(self.numbers.window.width())];
            Span::runs(numbers, 0, 0)
                .for_each(|(run, patch)| *counts.entry(patch).or_default() += run.len());
        }
        let patches = counts.into_iter().map(|(patch, count)| (&self.spans[patch as usize], count));
        let held = patches.filter(|&(spans, count)| count as f64 > HELD * area(spans) as f64);
        held.flat_map(|(spans, _)| spans).copied().collect()
    }
}

fn area(spans: &[Span]) -> usize {
    spans.iter().map(Span::len).sum()
}

/// The label of each pixel. `owners` are those of a drawing of the picture. Where masks overlap,
/// the smaller one wins, or else the earlier one.
pub(super) fn divide(picture: &Bitmap, owners: &Labels, masks: &[&Mask]) -> Grid<u32> {
    let slack = SLACK + (picture.pixels.len().isqrt() / SIDE_PER_SLACK) as u16;
    let (patches, edge) = (Patches::new(picture, owners), EDGE + PER_NOISE * picture.noise());
    let mut order = Vec::from_iter(masks.iter().zip(GROUND + 1..));
    order.sort_by_cached_key(|&(mask, label)| Reverse((area(&mask.spans), label)));
    let mut labels = Grid::new(picture.window(), |_| GROUND);
    for (mask, label) in order {
        let is_tight = is_tight(picture, mask, slack.into(), edge);
        let spans = if is_tight { mask.spans.to_vec() } else { patches.held_by(mask) };
        spans.iter().for_each(|span| labels.values[span.indices(picture.width)].fill(label));
    }
    snapped(&labels, &patches.numbers, slack)
}

/// Whether the mask's outline follows edges of the picture.
fn is_tight(picture: &Bitmap, mask: &Mask, slack: i32, edge: f32) -> bool {
    let loops = Crack::loops(&mask.spans, |x, y| Span::hold(&mask.spans, x, y));
    let inner = loops.iter().flatten().filter(|crack| {
        let (x, y) = crack.pixel(1);
        (x as usize) < picture.width && (y as usize) < picture.height
    });
    let is_on_edge = |crack: &&Crack| {
        let color = |steps| {
            let (x, y) = crack.pixel(steps);
            picture.color(x, y)
        };
        (1 - slack..=1 + slack).any(|steps| (color(steps) - color(-slack)).norm_squared() > edge)
    };
    inner.clone().filter(is_on_edge).count() as f64 >= TIGHT * inner.count() as f64
}

/// A pixel near a border between labels takes the label that its patch has further from one.
fn snapped(labels: &Grid<u32>, patches: &Grid<u32>, slack: u16) -> Grid<u32> {
    let canvas = labels.window;
    let differs = |[a, b, c]: [u32; 3]| u32::from(a != b || b != c);
    let borders = [labels.across(differs), labels.down(differs)];
    let near = grown(canvas, slack, |pixel| borders[0][pixel] | borders[1][pixel] != 0);
    let kinds = Grid::new(canvas, |pixel| (patches[pixel], labels[pixel], near[pixel]));
    let runs = || kinds.values.chunk_by(PartialEq::eq).map(|run| (run[0], run.len()));
    let mut counts = BTreeMap::<u32, BTreeMap<u32, [usize; 2]>>::new();
    for ((patch, label, is_near), length) in runs() {
        counts.entry(patch).or_default().entry(label).or_default()[usize::from(is_near)] += length;
    }
    let mut is_sure = Grid { window: canvas, values: Vec::with_capacity(canvas.area()) };
    for ((patch, label, is_near), length) in runs() {
        let [far, near] = counts[&patch][&label];
        let is_fringe = FRINGE * far < near && counts[&patch].values().any(|other| other[0] > far);
        is_sure.values.extend(repeat_n(!is_near && !is_fringe, length));
    }
    let reached =
        spread(canvas, 4 * slack, |pixel| is_sure[pixel], |a, b| patches[a] == patches[b]);
    // What is left lies wholly along a border, as an outline does.
    let mut votes = BTreeMap::<u32, BTreeMap<u32, usize>>::new();
    for pixel in pixels(canvas).filter(|&pixel| reached[pixel].is_none()) {
        let count = votes.entry(patches[pixel]).or_default().entry(labels[pixel]).or_default();
        *count += if labels[pixel] == GROUND { 1 } else { OBJECT_VOTES };
    }
    let many = usize::from(5 * slack).pow(2);
    Grid::new(canvas, |pixel| match (reached[pixel], labels[pixel]) {
        (Some(reach), _) => labels[reach.source()],
        // An outline may run round several objects.
        (None, own) if own != GROUND && votes[&patches[pixel]][&own] >= many => own,
        (None, own) => most_voted(&votes[&patches[pixel]]).unwrap_or(own),
    })
}

pub(super) fn most_voted(votes: &BTreeMap<u32, usize>) -> Option<u32> {
    votes.iter().max_by_key(|(_, count)| **count).map(|(label, _)| *label)
}

/// The pixels of each of `count` labels.
pub(super) fn members(labels: &Grid<u32>, count: usize) -> Vec<Vec<Pixel>> {
    let mut members = vec![Vec::new(); count];
    pixels(labels.window).for_each(|pixel| members[labels[pixel] as usize].push(pixel));
    members
}

pub(super) fn mean_color(picture: &Bitmap, pixels: &[Pixel]) -> Option<Color> {
    let sum =
        pixels.iter().map(|&(x, y)| picture.color(x, y).cast::<f64>()).reduce(|a, b| a + b)?;
    Some((sum / pixels.len() as f64).cast())
}

/// The squared error that the object with these pixels saves against its surroundings grown over
/// it, less the price of its outline. It is as it was `drawn`, or in one colour if that is better.
pub(super) fn profit(job: &Job, drawn: &Bitmap, labels: &Grid<u32>, own: &[Pixel]) -> f64 {
    let Some(window) = window_of(own.iter().copied(), 1.0, labels.window) else { return 0.0 };
    let nearest = spread(window, u16::MAX, |pixel| labels[pixel] != labels[own[0]], |_, _| true);
    let [wanted, drawn] = [job.bitmap, drawn].map(|bitmap| |(x, y): Pixel| bitmap.color(x, y));
    let error = |color: &dyn Fn(Pixel) -> Color| -> f64 {
        own.iter().map(|&pixel| f64::from((color(pixel) - wanted(pixel)).norm_squared())).sum()
    };
    let mean = mean_color(job.bitmap, own).unwrap_or_default();
    let without =
        error(&|pixel| nearest[pixel].map_or(Color::zeros(), |reach| drawn(reach.source())));
    let rim = own.iter().filter(|&&pixel| nearest[pixel].is_some_and(|reach| reach.steps == 1));
    let price = job.prices.path() + job.prices.node * rim.count() as f32 / PX_PER_NODE;
    without - error(&drawn).min(error(&|_| mean)) - f64::from(price)
}
