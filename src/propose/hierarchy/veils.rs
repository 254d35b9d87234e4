//! Finds shadows and highlights: translucent shapes that lie across several regions.
//!
//! Where the edge of a veil crosses the border between two grounds, four regions meet. The veil
//! adds its colour to both grounds, and dims their difference without turning it (Metelli, 1974).

use super::graph::Graph;
use super::region::Region;
use crate::control::checkpoint;
use crate::objective::ROUNDING;
use crate::scene::{Color, Paint};

/// Only a region's longest borders are looked at: this many, each of this many px at least.
const MOST_NEIGHBOURS: usize = 8;
const SHORTEST_BORDER: f32 = 4.0;
/// The least squared difference between two grounds, and between a ground and its veiled part.
const LEAST_CONTRAST: f32 = 0.02;
const LEAST_CHANGE: f32 = 0.003;
/// Among smaller regions than this, in px for both, the colours fit too often by chance.
const SMALLEST: f32 = 100.0;
/// A veil's opacity lies in this range.
const OPACITIES: std::ops::Range<f32> = 0.05..0.85;

/// A premultiplied colour, and the regions that are its work: each with the ground that it hides.
pub(super) struct Veiling {
    pub color: Color,
    pub parts: Vec<[u32; 2]>,
}

pub(super) fn veilings(graph: &Graph<Region>, paints: &[Option<Paint>]) -> Vec<Veiling> {
    let flat = |paint: &Option<Paint>| match paint {
        None => Some(Color::zeros()),
        Some(Paint::Solid(color)) => Some(color.premultiplied()),
        Some(_) => None,
    };
    let colors: Vec<_> = paints.iter().map(flat).collect();
    let mut borders: Vec<_> = graph
        .borders
        .iter()
        .filter(|border| {
            border.length >= SHORTEST_BORDER
                && border.between.iter().all(|&region| colors[region as usize].is_some())
        })
        .collect();
    borders.sort_by(|a, b| b.length.total_cmp(&a.length));
    let mut around = vec![Vec::new(); paints.len()];
    for [a, b] in
        borders.iter().flat_map(|border| [border.between, [border.between[1], border.between[0]]])
    {
        if around[a as usize].len() < MOST_NEIGHBOURS {
            around[a as usize].push(b);
        }
    }
    let color = |region: u32| colors[region as usize].unwrap_or_default();
    let touch = |a: u32, b: u32| around[a as usize].contains(&b) || around[b as usize].contains(&a);

    let mut found = Vec::new();
    for [a, b] in borders.iter().map(|border| border.between) {
        checkpoint();
        let grounds = around[a as usize]
            .iter()
            .flat_map(|&under_a| around[b as usize].iter().map(move |&under_b| [under_a, under_b]));
        for [under_a, under_b] in grounds.filter(|&[under_a, under_b]| under_a != b && under_b != a)
        {
            let veil = veil([a, b].map(color), [under_a, under_b].map(color))
                .filter(|_| touch(under_a, under_b));
            found.extend(
                veil.map(|color| Veiling { color, parts: vec![[a, under_a], [b, under_b]] }),
            );
        }
    }
    // A crossing can often be read both ways, and then the smaller shape is the veil.
    let area = |veiling: &Veiling| {
        veiling.parts.iter().map(|[part, _]| graph.clusters[*part as usize].area).sum::<f32>()
    };
    found.retain(|veiling| area(veiling) >= SMALLEST);
    found.sort_by(|a, b| area(a).total_cmp(&area(b)));

    let (mut is_part, mut is_ground) = (vec![false; paints.len()], vec![false; paints.len()]);
    found.retain_mut(|veiling| {
        let mut claim = |[part, ground]: [u32; 2], take: bool| {
            let is_free =
                !is_part[part as usize] && !is_ground[part as usize] && !is_part[ground as usize];
            is_part[part as usize] |= take && is_free;
            is_ground[ground as usize] |= take && is_free;
            is_free
        };
        if !veiling.parts.iter().all(|&pair| claim(pair, false)) {
            return false;
        }
        veiling.parts.iter().for_each(|&pair| _ = claim(pair, true));
        let mut next = 0;
        while let Some(&[known, _]) = veiling.parts.get(next) {
            let pairs = around[known as usize]
                .iter()
                .flat_map(|&part| around[part as usize].iter().map(move |&ground| [part, ground]));
            let fits = |&[part, ground]: &[u32; 2]| {
                (veiling.color + color(ground) * (1.0 - veiling.color.w) - color(part))
                    .norm_squared()
                    < 2.0 * ROUNDING
            };
            let more: Vec<_> = pairs.filter(fits).filter(|&pair| claim(pair, true)).collect();
            veiling.parts.extend(more);
            next += 1;
        }
        true
    });
    found
}

/// The premultiplied colour that turns both grounds into what is seen, if there is one.
fn veil(seen: [Color; 2], grounds: [Color; 2]) -> Option<Color> {
    let (before, after) = (grounds[0] - grounds[1], seen[0] - seen[1]);
    let through = before.dot(&after) / before.norm_squared();
    let mut color = (seen[0] + seen[1] - (grounds[0] + grounds[1]) * through) / 2.0;
    color.w = 1.0 - through;
    let color = color.map(|channel| channel.min(color.w).max(0.0));
    let explains = |(seen, ground): (Color, Color)| {
        (seen - ground).norm_squared() > LEAST_CHANGE
            && (color + ground * through - seen).norm_squared() < 0.5 * ROUNDING
    };
    (before.norm_squared() > LEAST_CONTRAST
        && OPACITIES.contains(&color.w)
        && seen.into_iter().zip(grounds).all(explains))
    .then_some(color)
}
