//! Which region lies on which, and which regions are pieces of one shape.

use rayon::prelude::*;

use super::depth::{Cue, cues};
use crate::bitmap::{Labels, Span, Window};
use crate::control::checkpoint;
use crate::objective::Prices;
use crate::scene::{Color, Paint};

/// How often each region looks for a better height.
const PASSES: usize = 3;
/// Colours are compared in pairs, among at most this many regions at a time.
const MOST_COMPARED: usize = 64;
/// The weight of a cue that may not be overruled.
const BINDING: f32 = 1e4;

/// The weight of the cue that a shape lies on one whose box is e times as large.
const SIZE_CUE: f32 = 1.2;
/// The same for a neighbour that is e times as thick, when every line is to be a stroke.
const THIN_CUE: f32 = 100.0;
/// What joining two pieces saves: a path, in nodes.
const JOIN: f32 = 2.0;

/// Regions, of which some have taken others in.
pub(super) struct Order {
    parts: Vec<Part>,
    prices: Prices,
}

struct Part {
    /// The region that stands for this one's shape.
    head: u32,
    /// Higher parts lie on lower ones.
    height: f64,
    /// The height that its size suggests: large shapes go first.
    rest: f64,
    /// At most one for each neighbouring region.
    cues: Vec<Cue>,
    /// Only pieces of one opaque colour are joined.
    color: Option<Color>,
    area: f32,
}

impl Order {
    /// `spans` and `paints` are by label. A region without a paint or pixels takes no part.
    pub fn new(
        labels: &Labels,
        spans: &[Vec<Span>],
        paints: &[Option<Paint>],
        prices: Prices,
    ) -> Self {
        let drawn = |region: usize| paints[region].filter(|_| !spans[region].is_empty());
        let mut parts: Vec<_> = (0..paints.len())
            .into_par_iter()
            .with_max_len(4)
            .map(|region| {
                checkpoint();
                let spans = &spans[region];
                let size = drawn(region).map_or(1.0, |_| Window::around(spans).area() as f64);
                // The second term keeps any two heights apart.
                let rest = -size.ln() + 1e-9 * region as f64;
                let color = match drawn(region) {
                    Some(paint @ Paint::Solid(color)) if paint.is_opaque() => {
                        Some(color.premultiplied())
                    }
                    _ => None,
                };
                let cues = drawn(region).map_or(Vec::new(), |_| cues(labels, region as u32, spans));
                let area = spans.iter().map(Span::len).sum::<usize>() as f32;
                Part { head: region as u32, height: rest, rest, cues, color, area }
            })
            .collect();

        let mut both = vec![Vec::new(); parts.len()];
        for (region, part) in parts.iter().enumerate() {
            for cue in part.cues.iter().filter(|cue| drawn(cue.neighbour as usize).is_some()) {
                both[region].push(*cue);
                both[cue.neighbour as usize]
                    .push(Cue { neighbour: region as u32, above: -cue.above });
            }
        }
        let opaque =
            |region: usize| f32::from(paints[region].is_some_and(|paint| paint.is_opaque()));
        for (region, mut cues) in both.into_iter().enumerate() {
            combine(&mut cues);
            for cue in &mut cues {
                let other = cue.neighbour as usize;
                // Nothing can hide under a translucent shape, so that has to be the lower one.
                cue.above += BINDING * (opaque(region) - opaque(other));
                cue.above +=
                    SIZE_CUE * (parts[region].rest - parts[other].rest).clamp(-2.0, 2.0) as f32;
            }
            parts[region].cues = cues;
        }
        Self { parts, prices }
    }

    /// Puts each region above its thicker neighbours, so that a net of lines keeps its holes.
    pub fn raise_lines(&mut self, spans: &[Vec<Span>]) {
        let thickness: Vec<_> = self
            .parts
            .iter()
            .zip(spans)
            .map(|(part, spans)| part.area / spans.len().max(1) as f32)
            .collect();
        for (part, own) in self.parts.iter_mut().zip(&thickness) {
            part.cues.iter_mut().for_each(|cue| {
                cue.above += THIN_CUE * (thickness[cue.neighbour as usize] / own).ln()
            });
        }
    }

    /// Makes one shape, under all others, of the colour that holds most of the canvas's rim.
    pub fn lay_background(&mut self, labels: &Labels) {
        let (right, bottom) = (labels.width as i32 - 1, labels.height as i32 - 1);
        let across = (0..=right).flat_map(|x| [(x, 0), (x, bottom)]);
        let down = (0..=bottom).flat_map(|y| [(0, y), (right, y)]);
        let mut votes: Vec<_> = across
            .chain(down)
            .map(|(x, y)| {
                // An icon may fill the canvas but for its corners, so they weigh more than all the
                // rest.
                let is_corner = (x == 0 || x == right) && (y == 0 || y == bottom);
                Cue {
                    neighbour: labels.get(x, y),
                    above: if is_corner { 0.3 * (right + bottom + 1) as f32 } else { 1.0 },
                }
            })
            .collect();
        combine(&mut votes);
        // The strongest few speak for all: a photograph has thousands of regions on its rim.
        votes.sort_by(|a, b| b.above.total_cmp(&a.above));
        let party = |head: u32| -> Vec<Cue> {
            votes
                .iter()
                .copied()
                .filter(|vote| vote.neighbour == head || self.are_alike(head, vote.neighbour))
                .collect()
        };
        let support = |party: &Vec<Cue>| party.iter().map(|vote| vote.above).sum::<f32>();
        let parties = votes.iter().take(MOST_COMPARED).map(|vote| party(vote.neighbour));
        let winner =
            parties.max_by(|a, b| support(a).total_cmp(&support(b))).expect("a canvas has a rim");
        let head = winner[0].neighbour;
        winner[1..].iter().for_each(|piece| self.join(head, piece.neighbour));
        self.parts[head as usize].height = f64::NEG_INFINITY;
    }

    /// Moves each shape to the height where its cues agree best.
    pub fn settle(&mut self) {
        // Small shapes move first: a large one would leave behind all that lies on it.
        let mut smallest: Vec<_> = (0..self.parts.len()).collect();
        smallest.sort_by(|&a, &b| self.parts[b].rest.total_cmp(&self.parts[a].rest));
        for index in smallest.repeat(PASSES) {
            checkpoint();
            let part = &self.parts[index];
            if part.head as usize == index && part.height.is_finite() {
                self.parts[index].height = self.best_height(index as u32, &part.cues, part.rest).0;
            }
        }
    }

    /// Joins pieces of one colour that can both lie under a shape which parts them.
    pub fn join_pieces(&mut self) {
        for cover in 0..self.parts.len() as u32 {
            checkpoint();
            let mut around: Vec<u32> = self.parts[cover as usize]
                .cues
                .iter()
                .map(|cue| self.head(cue.neighbour))
                .filter(|&other| self.parts[other as usize].color.is_some())
                .collect();
            around.sort_by(|&a, &b| self.height(a).total_cmp(&self.height(b)));
            around.dedup();
            around.truncate(MOST_COMPARED);
            for (index, &piece) in around.iter().enumerate() {
                for &lower in &around[..index] {
                    if self.head(lower) == lower
                        && self.are_alike(lower, piece)
                        && self.try_join(lower, piece, cover)
                    {
                        break;
                    }
                }
            }
        }
    }

    /// For each region, the one that stands for its shape, and that shape's height.
    pub fn finish(self) -> Vec<(u32, f64)> {
        (0..self.parts.len() as u32)
            .map(|region| (self.head(region), self.height(region)))
            .collect()
    }

    fn try_join(&mut self, lower: u32, piece: u32, cover: u32) -> bool {
        let [low, own] = [lower, piece].map(|region| &self.parts[region as usize]);
        if self.height(lower) >= self.height(cover) {
            return false;
        }
        if own.cues.len() == 1 && self.height(piece) > self.height(cover) {
            // The counter of a letter is a hole, but the white of an eye among other colours is
            // not.
            let is_counter = |cue: &Cue| {
                self.height(cue.neighbour) < self.height(cover)
                    || self.are_alike(lower, cue.neighbour)
            };
            let Part { rest, cues, .. } = &self.parts[cover as usize];
            let is_hole =
                (low.rest < *rest || low.height.is_infinite()) && cues.iter().all(is_counter);
            if is_hole {
                self.join(lower, piece);
            }
            return is_hole;
        }
        let mut cues = own.cues.clone();
        cues.push(Cue { neighbour: cover, above: -BINDING });
        let (height, together) = if low.height.is_finite() {
            cues.extend(&low.cues);
            cues.retain(|cue| ![lower, piece].contains(&self.head(cue.neighbour)));
            self.best_height(lower, &cues, low.rest.min(own.rest))
        } else {
            (low.height, self.worth(lower))
        };
        let worthwhile = together + JOIN > self.worth(lower) + self.worth(piece);
        if worthwhile {
            self.join(lower, piece);
            self.parts[lower as usize].height = height;
        }
        worthwhile
    }

    /// The sum of a shape's cues for the neighbours that it lies on, the background aside.
    fn worth(&self, shape: u32) -> f32 {
        let below = |cue: &&Cue| {
            self.height(cue.neighbour).is_finite()
                && self.height(cue.neighbour) < self.height(shape)
        };
        self.parts[shape as usize].cues.iter().filter(below).map(|cue| cue.above).sum()
    }

    /// The height with the greatest [`worth`](Self::worth), as near to `rest` as that allows.
    fn best_height(&self, shape: u32, cues: &[Cue], rest: f64) -> (f64, f32) {
        let others = cues.iter().filter(|cue| self.head(cue.neighbour) != shape);
        let mut steps: Vec<_> = others
            .map(|cue| (self.height(cue.neighbour), cue.above))
            .filter(|(height, _)| height.is_finite())
            .collect();
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut floor, mut worth, mut best) = (f64::NEG_INFINITY, 0.0, (rest, f32::NEG_INFINITY));
        for (ceiling, above) in steps.into_iter().chain([(f64::INFINITY, 0.0)]) {
            let margin = ((ceiling - floor) / 3.0).min(0.01);
            if worth > best.1 && margin > 1e-12 {
                best = (rest.clamp(floor + margin, ceiling - margin), worth);
            }
            (floor, worth) = (ceiling, worth + above);
        }
        best
    }

    fn join(&mut self, head: u32, piece: u32) {
        let Part { rest, area, ref mut cues, .. } = self.parts[piece as usize];
        let cues = cues.clone();
        self.parts[piece as usize].head = head;
        let part = &mut self.parts[head as usize];
        part.cues.extend(cues);
        combine(&mut part.cues);
        (part.rest, part.area) = (part.rest.min(rest), part.area + area);
    }

    /// Whether one paint serves both.
    fn are_alike(&self, a: u32, b: u32) -> bool {
        let [a, b] = [a, b].map(|region| &self.parts[region as usize]);
        a.color.zip(b.color).is_some_and(|(one, other)| {
            let distance = (one - other).norm_squared();
            distance < self.prices.same_color(a.area.min(b.area))
        })
    }

    fn head(&self, mut region: u32) -> u32 {
        while self.parts[region as usize].head != region {
            region = self.parts[region as usize].head;
        }
        region
    }

    fn height(&self, region: u32) -> f64 {
        self.parts[self.head(region) as usize].height
    }
}

/// Leaves one cue for each neighbour: the sum.
fn combine(cues: &mut Vec<Cue>) {
    cues.sort_by_key(|cue| cue.neighbour);
    cues.dedup_by(|next, kept| {
        let same = next.neighbour == kept.neighbour;
        kept.above += if same { next.above } else { 0.0 };
        same
    });
}
