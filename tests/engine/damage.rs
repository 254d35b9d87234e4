//! Blur, noise and JPEG leave neither halos nor specks, and the drawing comes back sharp.

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{FilterType, blur, resize};
use image::{DynamicImage, RgbaImage};
use ivboc::Options;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::pictures::{BLUE, RED, WHITE, from_fn};
use crate::render::render;
use crate::trial::{Trial, check_each, color, difference};

const DRAWING: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128">
  <rect width="128" height="128" fill="#fff"/>
  <circle cx="44.3" cy="46.6" r="32" fill="#e63c28"/>
  <path d="M56 116 88 40 120 108Z" fill="#1e50c8"/>
</svg>"##;
/// A channel of a fill, of 255.
const COLOR_TOLERANCE: u8 = 4;
/// Against the undamaged drawing, magnified, in dB.
const FLOOR: f64 = 37.0;

fn damaged(kind: &str) -> RgbaImage {
    let clean = render(DRAWING, 1);
    match kind {
        "jpeg" => {
            let mut bytes = Vec::new();
            JpegEncoder::new_with_quality(&mut bytes, 60)
                .encode_image(&DynamicImage::from(clean).to_rgb8())
                .unwrap();
            image::load_from_memory(&bytes).unwrap().to_rgba8()
        }
        "enlarged" => {
            resize(&resize(&clean, 64, 64, FilterType::Triangle), 128, 128, FilterType::CatmullRom)
        }
        _ => {
            let (soft, mut rng) = (blur(&clean, 1.0), StdRng::seed_from_u64(0));
            from_fn(128, 128, |x, y| {
                let [r, g, b, _] = soft[(x, y)]
                    .0
                    .map(|channel| channel.saturating_add_signed(rng.random_range(-6..=6)));
                [r, g, b, 255]
            })
        }
    }
}

#[test]
fn a_damaged_picture_gives_the_drawing() {
    check_each(["jpeg", "enlarged", "blurred and noisy"], |kind| {
        let trial = Trial::new(&damaged(kind), &Options::default());
        let shapes = trial.shapes::<3>();
        for wanted in [WHITE, RED, BLUE] {
            assert!(
                shapes.iter().any(|shape| difference(color(shape), wanted) <= COLOR_TOLERANCE),
                "no {wanted:?} in {}",
                trial.svg
            );
        }
        let mut nodes = shapes.map(|shape| shape.nodes());
        nodes.sort_unstable();
        assert_eq!(nodes, [3, 4, 4], "{}", trial.svg);
        trial.assert_matches(DRAWING, FLOOR);
    });
}
