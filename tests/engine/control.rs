//! Progress, cancellation, the time limit, and options that are out of range.

use std::thread;
use std::time::Duration;

use ivboc::{Cancel, Error, Options, Preset, vectorize, vectorize_with};

use crate::pictures::{CLEAR, flat_art, from_fn, photograph};
use crate::trial::{PRESETS, Trial, bitmap, check_each, check_presets, decibels, options};

/// Paths: enough for the published method to report several layers.
const FEW_PATHS: usize = 6;
/// How much better than an empty document a hurried drawing must be, in dB.
const HURRIED_GAIN: f64 = 0.5;

#[test]
fn progress_rises_to_one_on_the_calling_thread() {
    check_presets([false, true], |preset, is_hurried| {
        let mut options = options(preset);
        options.max_paths = Some(FEW_PATHS);
        options.time_limit = is_hurried.then_some(Duration::ZERO);
        let (caller, mut fractions) = (thread::current().id(), Vec::new());
        vectorize_with(&bitmap(&flat_art(0)), &options, &Cancel::default(), |progress| {
            assert_eq!(thread::current().id(), caller);
            assert!(!progress.stage.is_empty());
            fractions.push(progress.fraction);
        })
        .unwrap();
        assert!(fractions.is_sorted(), "{fractions:?}");
        assert!((0.0..1.0).contains(&fractions[0]), "{fractions:?}");
        assert_eq!(fractions.last(), Some(&1.0));
    });
}

#[test]
fn a_run_that_is_cancelled_beforehand_gives_no_drawing() {
    let cancel = Cancel::default();
    cancel.cancel();
    check_presets([0, 1], |preset, seed| {
        let result = vectorize_with(&bitmap(&flat_art(seed)), &options(preset), &cancel, |_| ());
        assert!(matches!(result, Err(Error::Cancelled)), "{result:?}");
    });
}

#[test]
fn another_thread_can_cancel_at_any_of_the_first_reports() {
    let bitmap = bitmap(&photograph(0));
    check_presets(0..3, |preset, when| {
        let (cancel, mut reports) = (Cancel::default(), 0);
        let result = vectorize_with(&bitmap, &options(preset), &cancel, |_| {
            if reports == when {
                let token = cancel.clone();
                thread::spawn(move || token.cancel()).join().unwrap();
            }
            reports += 1;
        });
        assert!(matches!(result, Err(Error::Cancelled)), "{result:?}");
    });
}

#[test]
fn a_time_limit_of_zero_still_gives_a_drawing() {
    check_presets([0, 1], |preset, seed| {
        let mut options = options(preset);
        options.time_limit = Some(Duration::ZERO);
        let picture = flat_art(seed);
        let trial = Trial::new(&picture, &options);
        trial.assert_sound();
        let empty = from_fn(picture.width(), picture.height(), |_, _| CLEAR);
        trial.assert_fidelity(decibels(&empty, &picture) + HURRIED_GAIN);
        let shapes = trial.scene.layers.iter().filter(|layer| layer.name != "Background");
        assert!(shapes.count() > 0, "nothing but a background");
    });
}

#[test]
fn max_paths_holds_when_time_runs_out() {
    check_each(PRESETS, |preset| {
        let mut options = options(preset);
        (options.time_limit, options.max_paths) = (Some(Duration::ZERO), Some(2));
        let trial = Trial::new(&photograph(0), &options);
        let paths = trial.elements().len();
        assert!((1..=2).contains(&paths), "{paths} paths");
    });
}

#[test]
fn bad_options_that_were_assigned_directly_are_refused() {
    type Spoil = fn(&mut Options);
    let cases: [(&str, Spoil); 7] = [
        ("detail", |options| options.detail = f32::NAN),
        ("detail", |options| options.detail = -0.5),
        ("detail", |options| options.detail = f32::INFINITY),
        ("max-paths", |options| options.max_paths = Some(0)),
        ("threads", |options| options.threads = Some(0)),
        ("threads", |options| options.threads = Some(1025)),
        ("time-limit", |options| options.time_limit = Some(Duration::MAX)),
    ];
    let bitmap = bitmap(&flat_art(0));
    for (name, spoil) in cases {
        let mut options = options(Preset::Fast);
        spoil(&mut options);
        let result = vectorize(&bitmap, &options);
        let is_named = matches!(&result, Err(Error::Option(message)) if message.starts_with(name));
        assert!(is_named, "{options:?} gave {result:?}");
    }
}
