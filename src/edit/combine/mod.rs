//! Takes into a drawing the shapes of another one that would improve it.
//!
//! Only the outline of an offer counts. Its depth, opacity and paint are those that leave the least
//! error, judged at the centres of pixels. Refinement and pruning then settle what stays.

mod opacity;
mod sums;

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::bitmap::{NONE, Span, pixel_at};
use crate::control::checkpoint;
use crate::job::Job;
use crate::raster::{self, Rendering};
use crate::saliency::Saliency;
use crate::scene::{Paint, Ramp, Shape};
pub(crate) use opacity::refine_opacity;
use sums::Sums;

/// The opacities that are tried. Below the first, an offer tints what is there.
const OPACITIES: [f64; 5] = [1.0, 0.7, 0.5, 0.3, 0.15];
/// A shape of which an opaque offer hides this share will be pruned.
const REPLACED: f64 = 0.85;
/// Of the pixels of an offer, better ones may have taken one in this many.
const CONTESTED: usize = 4;
/// There is at most one new path for this many, so that pruning can tell which to drop for them.
const OLD_FOR_NEW: usize = 5;
/// A piece of another path is never pruned, so it must save this many times its price.
const PIECE_MARGIN: f64 = 1.5;

/// It must also save this share of what its own best paint would. In a worse one it is a blot.
const PIECE_FIT: f64 = 0.8;

/// On which offers are taken.
#[derive(Clone, Copy)]
pub(crate) struct Terms<'a> {
    pub saliency: &'a Saliency,
    /// What a place among the paths is worth under their limit.
    pub rent: f64,
    /// Where that is not zero, offers with this many nodes in all may become pieces of paths.
    pub room: usize,
}

/// The best use of an offer.
struct Plan<'a> {
    offer: &'a Shape,
    spans: Vec<Span>,
    /// It goes under the shape at this place, or joins it.
    depth: usize,
    /// None if it joins.
    paint: Option<Paint>,
    profit: f64,
}

struct Drawing<'a> {
    job: &'a Job<'a>,
    /// The fills, which lie under all strokes.
    shapes: &'a [Shape],
    ramps: Vec<Ramp>,
    rendering: &'a Rendering,
    /// How many pixels each shape owns.
    areas: Vec<usize>,
    terms: Terms<'a>,
}

/// `shapes`, which `rendering` shows, with the `offers` that pay.
pub(crate) fn combine(
    job: &Job,
    shapes: &[Shape],
    rendering: &Rendering,
    offers: &[Shape],
    terms: Terms,
) -> Vec<Shape> {
    let mut areas = vec![0; shapes.len()];
    let runs = rendering.owners.runs().into_iter().filter(|&(_, owner)| owner != NONE);
    runs.for_each(|(span, owner)| areas[owner as usize] += span.len());
    let fills = &shapes[..shapes.partition_point(|shape| shape.stroke.is_none())];
    let ramps = fills.iter().map(|shape| shape.paint.ramp()).collect();
    let drawing = Drawing { job, shapes: fills, ramps, rendering, areas, terms };
    let mut plans: Vec<Plan> = offers.par_iter().filter_map(|offer| drawing.plan(offer)).collect();
    plans.sort_by(|a, b| b.profit.total_cmp(&a.profit));

    let (mut old, mut new) = (shapes.to_vec(), Vec::new());
    let mut room = terms.room;
    let mut taken = vec![false; job.bitmap.pixels.len()];
    for Plan { offer, spans, depth, paint, .. } in plans {
        checkpoint();
        let pixels = spans.iter().flat_map(|span| span.indices(job.bitmap.width));
        let shown = pixels.filter(|&pixel| level(rendering.owners.values[pixel]) <= depth);
        let contested = shown.clone().filter(|&pixel| taken[pixel]).count();
        let has_room = if paint.is_none() {
            offer.nodes() <= room
        } else {
            OLD_FOR_NEW * new.len() <= shapes.len()
        };
        if has_room && CONTESTED * contested <= shown.clone().count() {
            shown.for_each(|pixel| taken[pixel] = true);
            match paint {
                Some(paint) => new.push((depth, Shape { paint, ..offer.clone() })),
                None => {
                    room -= offer.nodes();
                    old[depth].contours.extend_from_slice(&offer.contours);
                }
            }
        }
    }
    new.extend(old.into_iter().enumerate());
    new.sort_by_key(|&(depth, _)| depth);
    new.into_iter().map(|(_, shape)| shape).collect()
}

/// The lowest depth from which a shape hides this owner. Bare canvas has 0.
fn level(owner: u32) -> usize {
    owner.wrapping_add(1) as usize
}

impl Drawing<'_> {
    fn plan<'a>(&self, offer: &'a Shape) -> Option<Plan<'a>> {
        checkpoint();
        let Self { job, shapes, terms: Terms { saliency, rent, room }, .. } = *self;
        let spans = raster::spans(offer, job.bitmap.window());
        let outline = f64::from(job.prices.outline(offer));
        let weight = saliency.around(offer);
        let cost = outline + f64::from(job.prices.path()) + rent;
        // In a drawing, a tint would only soften an edge.
        let tints = job.veils && (rent > 0.0 || !job.prices.is_drawing());
        let opacities = if tints { &OPACITIES[..] } else { &OPACITIES[..1] };
        let (mut sums, mut refund, mut best) = (Sums::default(), 0.0, None);
        let mut consider = |profit: f64, depth: usize, paint: Option<Paint>| {
            if profit > best.map_or(0.0, |(best, _, _)| best) {
                best = Some((profit, depth, paint));
            }
        };
        let mut parts = self.parts(&spans).into_iter().peekable();
        while let Some((lowest, part)) = parts.next_if(|&(level, _)| level <= shapes.len()) {
            sums += &part;
            if lowest > job.fixed()
                && part.wanted.weight() >= REPLACED * self.areas[lowest - 1] as f64
            {
                refund += f64::from(job.prices.shape(&shapes[lowest - 1])) + rent;
            }
            let highest = parts.peek().map_or(usize::MAX, |&(next, _)| next - 1).min(shapes.len());
            let mut most = 0.0f64;
            for &opacity in opacities {
                let Some((gain, paint)) = sums.best(job, opacity) else { continue };
                most = most.max(gain);
                consider(
                    weight * gain - cost + if opacity == 1.0 { refund } else { 0.0 },
                    highest,
                    Some(paint),
                );
            }
            let (x, y) = pixel_at(sums.wanted.centre());
            for host in (lowest.max(job.fixed())..highest).filter(|_| rent > 0.0 && room > 0) {
                let gain = sums.gain(self.ramps[host].at(x, y));
                if gain > PIECE_FIT * most {
                    consider(weight * gain - PIECE_MARGIN * outline, host, None);
                }
            }
        }
        best.map(|(profit, depth, paint)| Plan { offer, spans, depth, paint, profit })
    }

    /// The sums over what each owner has of these pixels, by its [`level`].
    fn parts(&self, spans: &[Span]) -> BTreeMap<usize, Sums> {
        let (Rendering { image, owners }, mut parts) = (self.rendering, BTreeMap::<_, Sums>::new());
        for span in spans {
            let row = &owners.values[span.indices(owners.width)];
            for (run, owner) in Span::runs(row, span.x0, span.y) {
                *parts.entry(level(owner)).or_default() += &Sums::of(run, self.job.bitmap, image);
            }
        }
        parts
    }
}
