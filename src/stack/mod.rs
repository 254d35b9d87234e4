//! Puts regions in an order, so that each can continue under those above it.

mod cover;
mod depth;
mod order;

use crate::Strokes;
use crate::bitmap::{NONE, Span, spans_by_label};
use crate::job::Job;
use crate::propose::hierarchy::{Regions, Veil};
use crate::scene::Paint;
use order::Order;

pub(crate) use cover::Cover;

/// Regions from the bottom up.
pub(crate) struct Stack {
    pub paints: Vec<Paint>,
    /// The pixels where each shows.
    pub spans: Vec<Vec<Span>>,
    pub cover: Cover,
    /// Each goes just above the highest shape that it lies on.
    pub veils: Vec<Veil>,
}

impl Stack {
    /// Under an opaque picture, the lowest shape is the one that suits lying under the whole
    /// canvas.
    pub fn new(job: &Job, Regions { mut labels, paints, veils, .. }: Regions) -> Self {
        let spans = spans_by_label(&labels.runs(), paints.len());
        let mut order = Order::new(&labels, &spans, &paints, job.prices);
        if job.strokes == Strokes::Always {
            order.raise_lines(&spans);
        }
        if job.background {
            order.lay_background(&labels);
        }
        order.settle();
        order.join_pieces();
        let shapes = order.finish();

        let is_shape = |&region: &usize| {
            shapes[region].0 as usize == region
                && paints[region].is_some()
                && !spans[region].is_empty()
        };
        let mut heads: Vec<_> = (0..paints.len()).filter(is_shape).collect();
        heads.sort_by(|&a, &b| shapes[a].1.total_cmp(&shapes[b].1));
        let mut places = vec![NONE; paints.len()];
        heads.iter().zip(0..).for_each(|(&head, place)| places[head] = place);
        labels.rename(&shapes.iter().map(|&(head, _)| places[head as usize]).collect::<Vec<_>>());

        let paints: Vec<_> = heads.iter().filter_map(|&head| paints[head]).collect();
        let runs = labels.runs();
        let cover = Cover::new(labels, &runs, paints.iter().map(Paint::is_opaque).collect());
        Self { spans: spans_by_label(&runs, paints.len()), paints, cover, veils }
    }
}
