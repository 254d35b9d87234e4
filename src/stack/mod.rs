//! Puts regions in an order, so that each can continue under those above it.

mod cover;
mod order;

use crate::bitmap::{NONE, Span};
use crate::propose::hierarchy::Regions;
use crate::scene::Paint;

pub(crate) use cover::Cover;

/// Regions from the bottom up.
pub(crate) struct Stack {
    pub paints: Vec<Paint>,
    /// The pixels where each shows.
    pub spans: Vec<Vec<Span>>,
    pub cover: Cover,
}

impl Stack {
    pub fn new(Regions { mut labels, paints }: Regions) -> Self {
        let mut runs = labels.runs();
        let mut spans = vec![Vec::new(); paints.len()];
        runs.iter().for_each(|&(span, label)| spans[label as usize].push(span));
        let order = order::order(&labels, &runs, &spans, &paints);

        let mut places = vec![NONE; paints.len()];
        order.iter().zip(0..).for_each(|(&region, place)| places[region] = place);
        labels.rename(&places);
        runs.iter_mut().for_each(|(_, label)| *label = places[*label as usize]);
        let paints: Vec<_> = order.iter().filter_map(|&region| paints[region]).collect();
        let spans = order.iter().map(|&region| std::mem::take(&mut spans[region])).collect();
        let cover = Cover::new(labels, &runs, paints.iter().map(Paint::is_opaque).collect());
        Self { paints, spans, cover }
    }
}
