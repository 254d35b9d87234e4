//! Bayesian-optimised contours around what the drawing still has wrong: stage 1 of Jabour, Muravyov
//! and Efimova, "Layerwise Image Vectorization via Bayesian-Optimized Contour", VISAPP 2025.

mod components;
mod kmeans;
mod levels;
mod seeds;

use rand::rngs::StdRng;
use rayon::prelude::*;

use crate::bayes::{Search, log_scale};
use crate::bitmap::{Bitmap, Crack, Span, color_of};
use crate::control::checkpoint;
use crate::job::Job;
use crate::objective::SHARP_WIDTH;
use crate::scene::{Color, OPAQUE};
use components::{Component, components};
use levels::{Difference, Levels, Parameters};

pub(crate) use seeds::seeds;

/// The ranges of the search. Quantiles and kernels are those of the authors' program.
const THRESHOLDS: [f64; 2] = [0.02, 0.5];
const QUANTILES: [f64; 2] = [10.0, 2700.0];
const KERNELS: [i32; 11] = [-9, -7, -5, -3, -2, 0, 2, 3, 5, 7, 9];
/// The first trial: a threshold of 0.1, 30 quantiles and no morphology.
const START: [f64; 3] = [0.5, 0.2, 0.5];

/// The paper's λ, the weight of a pixel that was right and is made worse.
const OVERLAP_WEIGHT: f64 = 0.02;
/// The paper's ε: a pixel nearer than this to the picture is right.
const RIGHT: f32 = 0.1;
/// The paper's γ, the weight of a pixel that the path does not cover.
const COVERAGE_WEIGHT: f64 = 0.01;
/// How many places along a boundary give colours to k-means, at most.
const COLOR_PROBES: usize = 96;

/// A patch must save this many times its price, since its outline will not be exact.
const MARGIN: f32 = 1.5;
/// The least area of a patch for each crack of its boundary, in px for each px of blur.
const BAND: f32 = 0.75;

/// How a trial is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scoring {
    /// Its largest component, by reconstruction + λ·overlap + γ·coverage.
    Published,
    /// All its components that pay for themselves, by the engine's objective.
    Priced,
}

/// A component with its holes filled.
pub(crate) struct Patch {
    pub boundary: Vec<Crack>,
    pub color: Color,
    /// The squared error that it saves.
    gain: f64,
    /// How many pixels it covers, and how many right ones it makes worse.
    area: usize,
    overlap: usize,
}

/// Patches to put on top of `drawn`, from the bottom up; none if no trial lowers the objective.
pub(crate) fn propose(
    job: &Job,
    drawn: &Bitmap,
    scoring: Scoring,
    search: Search,
    rng: &mut StdRng,
) -> Vec<Patch> {
    let difference = Difference::new(job.bitmap, drawn);
    let trial = |[threshold, quantiles, kernel]: [f64; 3]| {
        let parameters = Parameters {
            threshold: log_scale(threshold, THRESHOLDS),
            quantiles: log_scale(quantiles, QUANTILES),
            kernel: KERNELS[((kernel * KERNELS.len() as f64) as usize).min(KERNELS.len() - 1)],
        };
        let outcome = difference.levels(parameters).and_then(|levels| match scoring {
            Scoring::Published => largest(job.bitmap, drawn, &levels),
            Scoring::Priced => Some(all_that_pay(job, drawn, &levels)),
        });
        outcome.unwrap_or((f64::INFINITY, Vec::new()))
    };
    search.minimize(START, rng, || job.control.should_stop(), trial)
}

/// The score leaves out the drawing's error before the path, which all trials share.
fn largest(target: &Bitmap, drawn: &Bitmap, levels: &Levels) -> Option<(f64, Vec<Patch>)> {
    let component = components(&levels.runs, |span| span.len() as f32)
        .max_by_key(|component| component.size as u32)?;
    let patch = Patch::new(target, drawn, levels, component);
    let uncovered = target.pixels.len() - patch.area;
    let score =
        -patch.gain + OVERLAP_WEIGHT * patch.overlap as f64 + COVERAGE_WEIGHT * uncovered as f64;
    (patch.gain > 0.0).then(|| (score, vec![patch]))
}

fn all_that_pay(job: &Job, drawn: &Bitmap, levels: &Levels) -> (f64, Vec<Patch>) {
    let error = |span: Span| job.bitmap.span_error(drawn, span);
    let price = |cracks: usize| {
        f64::from(MARGIN * (job.prices.path() + job.prices.node * (3.0 + cracks as f32 / 16.0)))
    };
    let hopeful =
        components(&levels.runs, error).filter(|component| f64::from(component.size) > price(0));
    let mut patches: Vec<_> = Vec::from_iter(hopeful)
        .into_par_iter()
        .map(|component| Patch::new(job.bitmap, drawn, levels, component))
        .collect();
    // A band along a soft edge would pay, but it is blur and not a shape.
    let is_wide = |patch: &Patch| {
        patch.area as f32
            > BAND * (job.prices.edge_width() - SHARP_WIDTH) * patch.boundary.len() as f32
    };
    patches.retain(|patch| patch.gain > price(patch.boundary.len()) && is_wide(patch));
    patches.sort_by_key(|patch| std::cmp::Reverse(patch.area));
    (patches.iter().map(|patch| price(patch.boundary.len()) - patch.gain).sum(), patches)
}

impl Patch {
    fn new(target: &Bitmap, drawn: &Bitmap, levels: &Levels, component: Component) -> Self {
        let inside = |x, y| levels.get(x, y) == component.level;
        let boundary = Crack::walk(component.first, inside);
        // Only pixels near the boundary count, so that shapes which lie on this one do not tint it.
        let probes = boundary.iter().step_by(boundary.len().div_ceil(COLOR_PROBES));
        let near = probes.flat_map(|crack| {
            (0..3).map(|depth| crack.pixel(-depth)).take_while(|&(x, y)| inside(x, y))
        });
        let color = kmeans::main_color(&near.map(|(x, y)| target.color(x, y)).collect::<Vec<_>>());

        let color = if f64::from(color.w) < OPAQUE { color } else { color / color.w };

        let (mut gain, mut area, mut overlap) = (0.0, 0, 0);
        for span in Crack::enclosed(&boundary) {
            checkpoint();
            let indices = span.indices(target.width);
            let mut row_gain = 0.0;
            for (&wanted, &shown) in
                target.pixels[indices.clone()].iter().zip(&drawn.pixels[indices])
            {
                let (wanted, shown) = (color_of(wanted), color_of(shown));
                let [before, after] = [shown, color + shown * (1.0 - color.w)]
                    .map(|color| (color - wanted).norm_squared());
                row_gain += before - after;
                overlap += usize::from(before < RIGHT * RIGHT && after > before);
            }
            gain += f64::from(row_gain);
            area += span.len();
        }
        Self { boundary, color, gain, area, overlap }
    }
}
