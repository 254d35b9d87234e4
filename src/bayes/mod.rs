//! Bayesian optimisation over the unit cube. It knows nothing of pictures.

mod process;

use nalgebra::DVector;
use rand::RngExt;
use rand::rngs::StdRng;
use rayon::prelude::*;

use process::Process;

/// Random points among which the next trial is chosen. Half of them lie near the best so far.
const CANDIDATES: usize = 64;
/// How far those near the best may stray along each axis.
const NEAR: f64 = 0.15;

/// How many trials follow the one at the starting point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Search {
    /// At random points, in parallel.
    pub random: usize,
    /// Each where the Gaussian process expects the greatest improvement.
    pub guided: usize,
}

impl Search {
    pub const NONE: Self = Self { random: 0, guided: 0 };

    /// The outcome of the trial with the lowest score. A score may be infinite. Guided trials end
    /// early when `stop` says so.
    pub fn minimize<const N: usize, T: Send>(
        self,
        start: [f64; N],
        rng: &mut StdRng,
        stop: impl Fn() -> bool,
        trial: impl Fn([f64; N]) -> (f64, T) + Sync,
    ) -> T {
        let mut points = vec![start];
        points.extend((0..self.random).map(|_| std::array::from_fn(|_| rng.random::<f64>())));
        let (mut scores, mut outcomes): (Vec<f64>, Vec<T>) =
            points.par_iter().map(|&point| trial(point)).unzip();
        let mut best =
            (0..scores.len()).min_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
        let mut outcome = outcomes.swap_remove(best);
        drop(outcomes);
        for _ in (0..self.guided).take_while(|_| !stop()) {
            let point = most_promising(&points, &scores, best, rng);
            let (score, result) = trial(point);
            if score < scores[best] {
                (best, outcome) = (scores.len(), result);
            }
            points.push(point);
            scores.push(score);
        }
        outcome
    }
}

fn most_promising<const N: usize>(
    points: &[[f64; N]],
    scores: &[f64],
    best: usize,
    rng: &mut StdRng,
) -> [f64; N] {
    let values = standardize(scores);
    let process = Process::fit(points, &values);
    let candidates = (0..CANDIDATES).map(|index| {
        let point = points[best].map(|centre| {
            if index % 2 == 0 {
                rng.random()
            } else {
                (centre + rng.random_range(-NEAR..NEAR)).clamp(0.0, 1.0)
            }
        });
        (process.expected_improvement(&point, values[best]), point)
    });
    candidates.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are candidates").1
}

/// To mean 0 and variance 1. An infinite score counts as the worst finite one.
fn standardize(scores: &[f64]) -> DVector<f64> {
    let worst =
        scores.iter().copied().filter(|score| score.is_finite()).reduce(f64::max).unwrap_or(0.0);
    let values = DVector::from_fn(scores.len(), |i, _| scores[i].min(worst));
    let centred = values.add_scalar(-values.mean());
    &centred / centred.variance().sqrt().max(f64::MIN_POSITIVE)
}

/// The value that lies at `unit`, from 0 to 1, on a logarithmic scale.
pub(crate) fn log_scale(unit: f64, [low, high]: [f64; 2]) -> f64 {
    low * (high / low).powf(unit)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    /// The mean best score over twenty seeds, on a bowl beside a forbidden zone.
    fn mean_best(search: Search) -> f64 {
        let bowl = |[x, y, z]: [f64; 3]| {
            let score = if x < 0.2 {
                f64::INFINITY
            } else {
                (x - 0.7).powi(2) + 2.0 * (y - 0.2).powi(2) + (z - 0.8).powi(2)
            };
            (score, score)
        };
        (0..20)
            .map(|seed| search.minimize([0.5; 3], &mut StdRng::seed_from_u64(seed), || false, bowl))
            .sum::<f64>()
            / 20.0
    }

    #[test]
    fn guided_trials_beat_as_many_random_ones() {
        let (guided, random) = (
            mean_best(Search { random: 4, guided: 15 }),
            mean_best(Search { random: 19, guided: 0 }),
        );
        assert!(guided < 0.2 * random, "{guided} against {random}");
    }

    #[test]
    fn no_search_gives_the_start() {
        assert!((mean_best(Search::NONE) - 0.31).abs() < 1e-9);
    }

    #[test]
    fn scores_that_are_all_infinite_do_no_harm() {
        let search = Search { random: 2, guided: 3 };
        let point = search.minimize(
            [0.25],
            &mut StdRng::seed_from_u64(0),
            || false,
            |point| (f64::INFINITY, point),
        );
        assert_eq!(point, [0.25]);
    }
}
