//! The few opaque colours to which a drawing may be held.

use moxcms::{Oklab, Rgb, TransferCharacteristics};
use nalgebra::Vector3;

use crate::scene::{Color, Paint, Rgba};
use crate::{Options, Palette};

/// Lloyd's rounds. Later ones move the centres by less than a level.
const ROUNDS: usize = 12;
/// Colours within this squared distance in Oklab, half of what can be seen, need no inks of their own.
const ALIKE: f32 = 1e-4;
/// A colour with this share of its cluster's weight stands for it unchanged.
const DOMINANT: f32 = 0.4;

/// The weight of hue against lightness. With few inks, orange is better red than grey.
const HUE: f32 = 2.0;

/// With none, any paint is allowed.
#[derive(Clone, Default)]
pub(crate) struct Inks(Vec<Ink>);

#[derive(Clone, Copy)]
struct Ink {
    color: Rgba,
    /// In Oklab, where distances are about as large as they look.
    place: Vector3<f32>,
}

impl Ink {
    fn new(color: Rgba) -> Self {
        let [r, g, b, _] = color.levels();
        let color = Rgba::opaque([r, g, b]);
        let [r, g, b, _] =
            color.0.map(|level| TransferCharacteristics::Srgb.linearize(level.into()) as f32);
        let Oklab { l, a, b } = Oklab::from_linear_rgb(Rgb::new(r, g, b));
        Self { color, place: Vector3::new(l, HUE * a, HUE * b) }
    }

    fn distance(&self, other: &Self) -> f32 {
        (self.place - other.place).norm_squared()
    }
}

impl Inks {
    pub fn new(colors: &[[u8; 3]]) -> Self {
        Self(colors.iter().map(|&color| Ink::new(Rgba::opaque(color))).collect())
    }

    /// Whether a colour gets an ink. A fainter one is left out.
    pub fn takes(Rgba(color): Rgba) -> bool {
        color[3] >= 0.5
    }

    /// The inks that the options allow for shapes of these colours and areas.
    pub fn choose(shapes: impl Iterator<Item = (Rgba, f32)>, options: &Options) -> Self {
        let palette =
            options.palette.as_ref().map_or(Self::default(), |Palette(all)| Self::new(all));
        let Some(most) = options.colors else { return palette };
        let mut samples =
            Vec::from_iter(shapes.filter(|&(color, area)| Self::takes(color) && area > 0.0));
        // The root lets an eye or a lip weigh something against a sky.
        samples.iter_mut().for_each(|(_, weight)| *weight = weight.sqrt());
        samples.sort_by_key(|(color, _)| color.levels());
        let alike = samples.chunk_by(|a, b| a.0.levels() == b.0.levels());
        let samples =
            alike.map(|same| (Ink::new(same[0].0), same.iter().map(|(_, weight)| weight).sum()));
        let samples: Vec<(Ink, f32)> = samples.collect();

        let mut inks = Self::seeds(&samples, most);
        for round in 1..=ROUNDS {
            let mut clusters = vec![Vec::new(); inks.0.len()];
            samples.iter().for_each(|sample| clusters[inks.index_near(&sample.0)].push(*sample));
            inks.0 =
                clusters.iter().filter_map(|cluster| centre(cluster, round == ROUNDS)).collect();
        }
        Self(inks.0.iter().map(|ink| Ink::new(palette.nearest(ink.color))).collect())
    }

    /// The heaviest colour, and then again and again the one that the others serve worst.
    fn seeds(samples: &[(Ink, f32)], most: usize) -> Self {
        let (mut seeds, mut distances) = (Vec::new(), vec![1.0; samples.len()]);
        while seeds.len() < most {
            let need = |&index: &usize| samples[index].1 * distances[index];
            let unserved = (0..samples.len()).filter(|&index| distances[index] > ALIKE);
            let Some(worst) = unserved.max_by(|a, b| need(a).total_cmp(&need(b))) else { break };
            seeds.push(samples[worst].0);
            for (distance, (ink, _)) in distances.iter_mut().zip(samples) {
                *distance = ink.distance(&samples[worst].0).min(*distance);
            }
        }
        Self(seeds)
    }

    fn index_near(&self, ink: &Ink) -> usize {
        let distances = self.0.iter().map(|other| ink.distance(other)).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
    }

    pub fn nearest(&self, color: Rgba) -> Rgba {
        if self.0.is_empty() { color } else { self.0[self.index_near(&Ink::new(color))].color }
    }

    /// The allowed paint that is nearest to this one.
    pub fn paint(&self, paint: Paint) -> Paint {
        if self.0.is_empty() { paint } else { Paint::Solid(self.nearest(paint.stops()[0].color)) }
    }
}

/// In the end a drawing keeps its own colours where it can: a mean of two would be in it nowhere.
fn centre(cluster: &[(Ink, f32)], is_final: bool) -> Option<Ink> {
    let &(heaviest, weight) = cluster.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let total: f32 = cluster.iter().map(|(_, weight)| weight).sum();
    let sum =
        cluster.iter().map(|(ink, weight)| ink.color.premultiplied() * *weight).sum::<Color>();
    Some(if is_final && weight >= DOMINANT * total {
        heaviest
    } else {
        Ink::new(Rgba::from_premultiplied(sum / total))
    })
}
