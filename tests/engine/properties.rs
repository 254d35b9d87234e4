//! Any picture with any options gives a sound drawing.

use std::collections::BTreeSet;

use ivboc::{Options, Preset};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::pictures::{flat_art, noise, photograph, tiny};
use crate::trial::{Trial, check_each, color};

/// The chance that each option is set.
const SET: f64 = 0.3;

const VALUES: [(&str, &[&str]); 20] = [
    ("preset", &["fast", "best", "paper"]),
    ("detail", &["0", "3.5", "10"]),
    ("max-paths", &["1", "2", "9"]),
    ("strokes", &["never", "always"]),
    ("gradients", &["never"]),
    ("primitives", &["never"]),
    ("mode", &["color", "bw", "pixel"]),
    ("colors", &["1", "2", "5", "256"]),
    ("palette", &["#123", "#000,#fff,#f00"]),
    ("background", &["remove", "#0af"]),
    ("layout", &["cutout"]),
    ("trap", &["0.001", "1.5", "1000mm"]),
    ("min-size", &["0.5", "6", "1000000"]),
    ("group", &["color", "none"]),
    ("format", &["pdf", "eps", "dxf", "png"]),
    ("width", &["0.001", "10mm"]),
    ("scale", &["0.001", "3"]),
    ("time-limit", &["0"]),
    ("threads", &["1", "3"]),
    ("levels", &["1", "3", "8"]),
];

#[test]
fn random_pictures_and_options_give_sound_drawings() {
    check_seeds((0..60).chain([108, 348, 702, 1398, 1476]));
}

#[test]
#[ignore = "slow: see `make fuzz`"]
fn fuzz_pictures_and_options() {
    check_seeds(60..1500);
}

fn check_seeds(seeds: impl IntoIterator<Item = u64>) {
    check_each(seeds, |seed| {
        let (rng, mut options) = (&mut StdRng::seed_from_u64(seed), Options::default());
        let picture = match seed % 6 {
            0 => photograph(seed),
            1 => noise(rng.random_range(1..40), seed),
            2 | 3 => flat_art(seed),
            _ => tiny(seed),
        };
        for (name, values) in VALUES {
            if rng.random_bool(SET) {
                options.set(name, values.choose(rng).unwrap()).unwrap();
            }
        }
        if options.preset == Preset::Paper {
            options.max_paths = options.max_paths.or(Some(4));
        }
        eprintln!("{seed}: {options:?}");
        let trial = Trial::new(&picture, &options);
        trial.assert_sound();
        assert!(!trial.scene.to_file().is_empty());
        assert!(trial.scene.shapes().count() <= options.max_paths.unwrap_or(usize::MAX));
        if let Some(most) = options.colors {
            assert!(BTreeSet::from_iter(trial.scene.shapes().map(color)).len() <= most);
        }
    });
}
