//! Measures what Bayesian optimisation buys, against fixed parameters and against random search.

use rayon::prelude::*;

use super::*;
use crate::Preset;
use crate::bayes::Search;

const SEEDS: u64 = 2;

/// The geometric mean of the objective, over the pictures and the seeds.
fn mean_objective(pictures: &[Bitmap], max_paths: Option<usize>, effort: Effort) -> f64 {
    let runs = pictures
        .par_iter()
        .flat_map(|bitmap| (0..SEEDS).into_par_iter().map(move |seed| (bitmap, seed)));
    let logarithms = runs.map(|(bitmap, seed)| {
        let options = Options { seed, max_paths, ..Options::default() };
        let (backends, control) = (Backends::default(), Control::unlimited());
        draw(&Run::new(&options, effort, &backends, &control), bitmap).unwrap().objective.ln()
    });
    (logarithms.sum::<f64>() / (pictures.len() as u64 * SEEDS) as f64).exp()
}

#[test]
#[ignore = "a measurement: needs PICTURES, a folder of bitmaps"]
fn searching_beats_fixed_parameters() {
    let folder = std::env::var_os("PICTURES").expect("PICTURES names a folder");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let pictures: Vec<_> = files.filter_map(|file| Bitmap::open(file).ok()).collect();
    let [balanced, best, paper] = [Preset::Balanced, Preset::Best, Preset::Paper].map(Effort::of);
    let thresholds = |search| Effort { regions: Some(search), ..balanced };
    let layer = |contours| Effort { contours, ..balanced };
    let published = |contours| Effort { contours, adam_steps: 0, ..paper };
    let uses: [(_, _, _, &dyn Fn(Search) -> Effort); _] = [
        ("region thresholds", None, best.regions.unwrap(), &thresholds),
        ("region thresholds, 46 paths", Some(46), best.regions.unwrap(), &thresholds),
        ("contour layer", None, balanced.contours, &layer),
        ("contour layer", None, best.contours, &layer),
        ("published stage 1, 16 paths", Some(16), paper.contours, &published),
    ];
    println!("| Search | Trials | Random | Bayesian |");
    let mut product = 1.0;
    for (name, max_paths, bayesian, effort) in uses {
        let random = Search { random: bayesian.random + bayesian.guided, guided: 0 };
        let [fixed, by_chance, guided] = [Search::NONE, random, bayesian]
            .map(|search| mean_objective(&pictures, max_paths, effort(search)));
        let [by_chance, change] = [by_chance, guided].map(|value| 100.0 * (value / fixed - 1.0));
        println!("| {name} | {} | {by_chance:+.1}% | {change:+.1}% |", random.random + 1);
        product *= guided / fixed;
    }
    assert!(product < 1.0, "the searches raise the objective by the factor {product}");
}
