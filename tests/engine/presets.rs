//! What every preset promises on any picture.

use image::RgbaImage;
use ivboc::{Preset, Shape};

use crate::pictures::{flat_art, from_fn, photograph};
use crate::trial::{PRESETS, Trial, check_each, check_presets, options};

/// Paths. Left alone, the published method goes on to hundreds, each with a search of its own.
const PAPER_PATHS: usize = 16;

#[derive(Clone, Copy, Debug)]
enum Picture {
    FlatArt(u64),
    Photograph(u64),
}

/// One that is opaque, one that is not, and one that is noisy.
const KINDS: [Picture; 3] = [Picture::FlatArt(0), Picture::FlatArt(1), Picture::Photograph(0)];

impl Picture {
    fn pixels(self) -> RgbaImage {
        match self {
            Self::FlatArt(seed) => flat_art(seed),
            Self::Photograph(seed) => photograph(seed),
        }
    }

    /// The least fidelity, in dB. The grain alone holds a photograph to 32.
    fn floor(self, preset: Preset) -> f64 {
        match (self, preset) {
            (Self::FlatArt(_), Preset::Paper) => 25.0,
            (Self::FlatArt(_), Preset::Fast) => 33.0,
            (Self::FlatArt(_), _) => 36.0,
            (Self::Photograph(_), Preset::Paper) => 21.0,
            (Self::Photograph(_), _) => 25.0,
        }
    }

    /// Traces with these options, given as name and value.
    fn trace(self, preset: Preset, settings: &[(&str, usize)]) -> Trial {
        let mut options = options(preset);
        options.max_paths = (preset == Preset::Paper).then_some(PAPER_PATHS);
        for (name, value) in settings {
            options.set(name, &value.to_string()).unwrap();
        }
        Trial::new(&self.pixels(), &options)
    }
}

#[test]
fn random_drawings_are_faithful_and_free_of_crossings() {
    check_presets((0..8).map(Picture::FlatArt), assert_good);
}

#[test]
fn photographs_are_faithful_and_free_of_crossings() {
    check_presets((0..2).map(Picture::Photograph), assert_good);
}

#[test]
#[ignore = "slow: the same on many more pictures"]
fn many_more_pictures_are_faithful_and_free_of_crossings() {
    let pictures = (8..100).map(Picture::FlatArt).chain((2..20).map(Picture::Photograph));
    check_presets(pictures, assert_good);
}

fn assert_good(preset: Preset, picture: Picture) {
    let trial = picture.trace(preset, &[]);
    trial.assert_sound();
    trial.assert_fidelity(picture.floor(preset));
}

#[test]
fn max_paths_holds_and_more_paths_draw_better() {
    check_presets(KINDS, |preset, picture| {
        let fidelities = [1, 2, 7].map(|most| {
            let trial = picture.trace(preset, &[("max-paths", most)]);
            let paths = trial.elements().len();
            assert!((1..=most).contains(&paths), "{paths} paths under a limit of {most}");
            trial.assert_sound();
            trial.fidelity()
        });
        assert!(fidelities.is_sorted_by(|a, b| a < b), "{fidelities:.1?} dB");
    });
}

#[test]
fn best_spends_a_limit_on_paths_better() {
    let waves = from_fn(64, 64, |x, y| {
        let (grain, [x, y]) = (((7 * x + 13 * y + x * y) % 5) as u8, [x, y].map(f64::from));
        let level = |c: f64| {
            128.0 + 100.0 * (x / (5.0 + c) + (y / 9.0).sin()).sin() * (y / (7.0 - c)).cos()
        };
        let [r, g, b] = [0.0, 1.0, 2.0].map(|channel| level(channel) as u8 + grain);
        [r, g, b, 255]
    });
    let [balanced, best] = ["balanced", "best"]
        .map(|preset| Trial::with(&waves, &[("preset", preset), ("max-paths", "12")]));
    best.assert_sound();
    balanced.assert_fidelity(23.5);
    best.assert_fidelity(balanced.fidelity() + 0.5);
    assert_eq!(best.elements().len(), 12);
}

#[test]
fn a_seed_gives_the_same_bytes_at_any_thread_count() {
    check_presets([Picture::FlatArt(1), Picture::Photograph(0)], |preset, picture| {
        let trace = |threads| picture.trace(preset, &[("seed", 7), ("threads", threads)]);
        let first = trace(1);
        for threads in [2, 5] {
            let other = trace(threads);
            assert!(other.svg == first.svg, "{threads} threads differ from one");
            assert!(other.scene == first.scene, "{threads} threads differ before rounding");
        }
    });
}

#[test]
fn the_seed_steers_the_search() {
    let trace = |seed| Picture::Photograph(0).trace(Preset::Paper, &[("seed", seed)]);
    let first = trace(1);
    assert!(first.svg == trace(1).svg, "one seed gives two results");
    assert!(first.svg != trace(2).svg, "two seeds give one result");
}

#[test]
fn higher_detail_gives_more_nodes() {
    check_each(PRESETS, |preset| {
        let nodes = [1, 4, 7].map(|detail| {
            let trial = Picture::Photograph(0).trace(preset, &[("detail", detail)]);
            trial.assert_sound();
            trial.scene.shapes().map(Shape::nodes).sum::<usize>()
        });
        assert!(nodes.is_sorted_by(|a, b| a < b), "{nodes:?} nodes");
    });
}
