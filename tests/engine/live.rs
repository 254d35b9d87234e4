//! LIVE, the baseline of the paper.

use std::collections::BTreeSet;

use image::RgbaImage;
use ivboc::kurbo::Shape as _;

use crate::pictures::{WHITE, flat_art, from_fn, on_nothing, on_white, tiny};
use crate::render::render;
use crate::trial::{Trial, check_each, color};

fn live(picture: &RgbaImage, paths: usize, settings: &[(&str, &str)]) -> Trial {
    let most = paths.to_string();
    let trial =
        Trial::with(picture, &[&[("preset", "live"), ("max-paths", &most)], settings].concat());
    trial.assert_sound();
    assert!(trial.elements().len() <= paths);
    trial
}

#[test]
fn circles_of_four_cubics_grow_into_the_shapes_the_largest_first() {
    let drawing = on_white(
        r##"<ellipse cx="26" cy="36" rx="22" ry="17" fill="#e63c28"/>
        <path d="M40 6H58V22H40Z" fill="#1e50c8"/>"##,
    );
    let trial = live(&render(&drawing, 1), 3, &[]);
    trial.assert_fidelity(31.0);
    let [page, ellipse, square] = trial.shapes();
    assert_eq!(color(page), WHITE);
    for (shape, centre) in [(ellipse, (26.0, 36.0)), (square, (49.0, 14.0))] {
        assert!(shape.path().bounding_box().center().distance(centre.into()) < 1.0);
        assert_eq!(shape.nodes(), 4);
    }
}

#[test]
fn opacity_is_learnt() {
    let drawing = on_nothing(
        r##"<circle cx="30" cy="30" r="20" fill="#1e50c8" opacity=".5"/>
        <circle cx="30" cy="30" r="2" fill="#1e50c8" opacity=".2"/>"##,
    );
    let trial = live(&render(&drawing, 1), 1, &[]);
    trial.assert_fidelity(36.0);
    assert!(color(trial.shapes::<1>()[0])[3].abs_diff(128) <= 4);
}

#[test]
fn more_paths_draw_better_and_the_same_at_any_thread_count() {
    let trials = [1, 2, 8].map(|paths| live(&flat_art(0), paths, &[("threads", "1")]));
    let fidelities = trials.each_ref().map(Trial::fidelity);
    assert!(fidelities.is_sorted_by(|a, b| a < b), "{fidelities:.1?} dB");
    assert!(live(&flat_art(0), 2, &[("threads", "3")]).scene == trials[1].scene);
}

#[test]
fn it_ends_when_nothing_is_wrong() {
    Trial::with(&from_fn(9, 7, |_, _| WHITE), &[("preset", "live")]).shapes::<1>();
    Trial::with(&from_fn(9, 7, |_, _| [0; 4]), &[("preset", "live")]).shapes::<0>();
}

#[test]
fn odd_pictures_and_other_options_give_sound_drawings() {
    check_each(0..6, |seed| _ = live(&tiny(seed), 3, &[]));
    check_each([("time-limit", "0"), ("layout", "cutout"), ("format", "eps")], |setting| {
        assert!(live(&flat_art(0), 3, &[setting]).elements().len() > 1);
    });
    let inked = live(&flat_art(0), 4, &[("colors", "2")]);
    assert_eq!(BTreeSet::from_iter(inked.scene.shapes().map(color)).len(), 2);
}
