//! Levels of detail, and large photographs from coarse to fine.

use image::RgbaImage;

use crate::pictures::{flat_art, from_fn};
use crate::render::render;
use crate::trial::{Trial, check_each, decibels};

/// Shading and sharp edges at many scales, with grain.
fn landscape(width: u32, height: u32) -> RgbaImage {
    from_fn(width, height, |x, y| {
        let (grain, [x, y]) = (((7 * x + 13 * y + x * y) % 5) as u8, [x, y].map(f64::from));
        let [large, middle, small] = [47.0, 17.0, 7.0].map(|size: f64| {
            let across = (x / size + 2.0 * (y / (1.3 * size)).sin()).sin();
            (4.0 * across * (y / size + (x / (1.7 * size)).cos()).cos()).tanh()
        });
        let level = |hue: f64| 128.0 + 55.0 * large + 30.0 * hue * middle + 15.0 * small;
        let [r, g, b] = [1.0, 0.6, -0.3].map(|hue| level(hue) as u8 + grain);
        [r, g, b, 255]
    })
}

/// The document without the layers from this one up.
fn under(trial: &Trial, layer: usize) -> String {
    let end = trial.svg.match_indices("<g ").nth(layer);
    end.map_or_else(|| trial.svg.clone(), |(end, _)| format!("{}</svg>", &trial.svg[..end]))
}

#[test]
fn each_level_of_a_photograph_is_within_a_decibel_of_a_run_for_its_paths() {
    let picture = landscape(240, 160);
    let trial = Trial::with(&picture, &[("levels", "3"), ("max-paths", "200")]);
    trial.assert_sound();
    let names = Vec::from_iter(trial.scene.layers.iter().map(|layer| layer.name.as_str()));
    assert_eq!(names, ["Level 1", "Level 2", "Level 3"]);
    let (mut paths, mut before) = (0, 0.0);
    for (index, layer) in trial.scene.layers.iter().enumerate() {
        paths += layer.shapes.len();
        let own = decibels(&render(under(&trial, index + 1), 1), &picture);
        let alone = Trial::with(&picture, &[("max-paths", &paths.to_string())]).fidelity();
        assert!(own > alone - 1.0 && own > before + 1.0, "{paths}: {own:.1} dB, {alone:.1} alone");
        before = own;
    }
    assert!(paths <= 200);
}

#[test]
fn the_levels_of_a_drawing_hold_its_own_shapes() {
    check_each(0..4, |seed| {
        let picture = flat_art(seed);
        let (plain, trial) =
            (Trial::with(&picture, &[]), Trial::with(&picture, &[("levels", "2")]));
        assert_eq!(trial.scene.layers.len(), 2);
        assert_eq!(trial.elements().len(), plain.elements().len());
        assert!(decibels(&render(&trial.svg, 1), &render(&plain.svg, 1)) > 60.0);
        assert!(decibels(&render(under(&trial, 1), 1), &picture) < trial.fidelity());
    });
}

#[test]
fn a_large_photograph_shows_no_borders_of_tiles() {
    // Four tiles across, of 750 px each.
    let picture = landscape(3000, 2016);
    let trial = Trial::with(&picture, &[("preset", "fast"), ("format", "png")]);
    let drawn = image::load_from_memory(&trial.scene.to_file()).unwrap().to_rgba8();
    assert!(decibels(&drawn, &picture) > 26.0, "{:.1} dB", decibels(&drawn, &picture));
    let column = |x: u32| (0..drawn.height()).map(move |y| (x, y));
    let step = |x: u32| {
        let steps = column(x).map(|(x, y)| drawn[(x, y)][0].abs_diff(drawn[(x - 1, y)][0]));
        steps.map(f64::from).sum::<f64>()
    };
    // A tile ends at each of these, and sees 64 px further.
    for x in [750, 1500, 2250].into_iter().flat_map(|border| [border - 64, border, border + 64]) {
        let beside = (3..9).flat_map(|away| [step(x - away), step(x + away)]).sum::<f64>() / 12.0;
        assert!(step(x) < 1.25 * beside, "column {x}: {} against {beside:.0}", step(x));
    }
}
