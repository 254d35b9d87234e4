//! Improves a drawing with the better parts of others, round after round.

use std::ops::Range;

use rand::RngExt;
use rand::rngs::StdRng;

use super::budget;
use super::polish::polish;
use super::proposals::regions_at;
use crate::bitmap::Bitmap;
use crate::edit::Terms;
use crate::job::Job;
use crate::objective::Prices;
use crate::propose::hierarchy::Hierarchy;
use crate::saliency::{Saliency, Weighed};
use crate::scene::{Color, Shape};
use crate::{edit, outline};

/// Sweeps after shapes are taken in, and again after nodes are chosen.
const SWEEPS: usize = 4;
/// About how often a round rasterizes the picture.
pub(super) const PASSES: usize = 2 * SWEEPS + 5;
/// Rounds end after two in a row that lower the objective by less than this share.
const SETTLED: f64 = 0.002;
/// The last rounds keep their prices.
const STEADY: usize = 2;
/// When prices rise by more than this factor, all knots are chosen afresh.
const LEAP: f64 = 1.3;
/// A rival drawing serves this many rounds.
const RIVAL_ROUNDS: usize = 3;
/// The points of the square of thresholds from which rivals, and shading, are drawn.
const RIVALS: [Range<f64>; 2] = [0.3..1.0, 0.3..1.0];
const SHADING: [Range<f64>; 2] = [0.0..0.35, 0.2..0.8];

/// Returns the prices to go on with. `keep` is shown each drawing on the way.
pub(super) fn exchange(
    job: &Job,
    shapes: &mut Vec<Shape>,
    rounds: usize,
    rng: &mut StdRng,
    keep: impl Fn(&[Shape]),
) -> Prices {
    let saliency =
        &if budget::is_poster(job, shapes) { Saliency::of } else { Saliency::even }(job.bitmap);
    let job = &Job { backend: &Weighed(saliency, job.backend), ..*job };
    let hierarchy = Hierarchy::new(job);
    let mut evaluation = polish(job, shapes, SWEEPS);
    let mut drawn = job.backend.render(shapes);
    let (mut rivals, mut factor, mut idle, mut is_fresh) = (Vec::new(), 1.0, 0, true);
    for round in (0..rounds).take_while(|_| !job.control.should_stop()) {
        job.control.report("trying other shapes", 0.3 + 0.2 * round as f32 / rounds as f32);
        let before = factor;
        let may_move = round + STEADY < rounds;
        // A drawing that was left as it was tells nothing of the last change.
        if may_move && is_fresh {
            factor = budget::next_factor(job, shapes, evaluation.loss, factor);
        }
        let job = &Job { prices: job.prices.scaled(factor), ..*job };

        if round % RIVAL_ROUNDS == 0 {
            rivals = offers(job, &hierarchy, RIVALS, rng);
        }
        let (rent, mut all) = (budget::rent(job, shapes, &evaluation), rivals.clone());
        // What is wrong in a drawing lies along its edges, unless paths are lacking.
        if rent > 0.0 || !job.prices.is_drawing() {
            all.extend(shading(job, &drawn.image, rng));
        }
        let terms = Terms { saliency, rent, room: budget::room(job, shapes, may_move) };
        let mut trial = edit::combine(job, shapes, &drawn, &all, terms);
        polish(job, &mut trial, SWEEPS);
        if factor > LEAP * before {
            outline::refit(job, &mut trial);
            polish(job, &mut trial, SWEEPS);
        }
        outline::uncross_all(&mut trial);
        edit::choose_knots(job, &mut trial);
        edit::refine_opacity(job, &mut trial);
        let next = polish(job, &mut trial, SWEEPS);
        let tried = job.backend.render(&trial);
        let [old, new] = [(&drawn, &*shapes), (&tried, &trial)].map(|(drawn, shapes)| {
            saliency.error(job.bitmap, &drawn.image) + job.prices.drawing(shapes)
        });
        is_fresh = new < old;
        if is_fresh {
            (*shapes, evaluation, drawn) = (trial, next, tried);
            keep(shapes);
        }
        idle = if new > (1.0 - SETTLED) * old && factor == before { idle + 1 } else { 0 };
        if idle == 2 {
            break;
        }
    }
    job.prices.scaled(factor)
}

/// The regions at random thresholds, without the background.
fn offers(
    job: &Job,
    hierarchy: &Hierarchy,
    ranges: [Range<f64>; 2],
    rng: &mut StdRng,
) -> Vec<Shape> {
    let job = &Job { prices: job.prices.flat(), max_paths: usize::MAX, veils: false, ..*job };
    let mut shapes = regions_at(job, hierarchy, ranges.map(|range| rng.random_range(range)));
    shapes.split_off(job.fixed().min(shapes.len()))
}

/// The regions of what the drawing has wrong.
fn shading(job: &Job, drawn: &Bitmap, rng: &mut StdRng) -> Vec<Shape> {
    let grey = Color::new(0.5, 0.5, 0.5, 1.0);
    let bitmap = &job.bitmap.map(|color, x, y| grey + (color - drawn.color(x, y)).xyz().push(0.0));
    let backend = &job.backends.of(bitmap);
    let job = &Job { bitmap, backend, prices: job.prices.flat(), background: true, ..*job };
    offers(job, &Hierarchy::new(job), SHADING, rng)
}
