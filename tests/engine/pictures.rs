//! Drawings and seeded pictures. All pixels are premultiplied.

use std::f64::consts::TAU;

use image::{Rgba, RgbaImage};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::render::render;

pub const CLEAR: [u8; 4] = [0; 4];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const RED: [u8; 4] = [0xe6, 0x3c, 0x28, 255];
pub const BLUE: [u8; 4] = [0x1e, 0x50, 0xc8, 255];

/// The side of a drawing, in px.
pub const SIDE: u32 = 64;
/// How far the noise of a photograph moves a channel, of 255.
const GRAIN: i8 = 12;

/// A square SVG document with nothing behind `body`.
pub fn on_nothing(body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{SIDE}" height="{SIDE}">{body}</svg>"#
    )
}

pub fn on_white(body: &str) -> String {
    on_nothing(&format!(r#"<rect width="100%" height="100%" fill="white"/>{body}"#))
}

pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y)))
}

/// Overlapping flat shapes: on white for an even seed, and on nothing for an odd one.
pub fn flat_art(seed: u64) -> RgbaImage {
    let rng = &mut StdRng::seed_from_u64(seed);
    let body: String = (0..8).map(|_| random_shape(rng)).collect();
    render(if seed.is_multiple_of(2) { on_white(&body) } else { on_nothing(&body) }, 1)
}

fn random_shape(rng: &mut StdRng) -> String {
    let [x, y] = [(); 2].map(|()| rng.random_range(4.0..f64::from(SIDE) - 4.0));
    let [a, b] = [(); 2].map(|()| rng.random_range(4.0..18.0_f64));
    let shape = match rng.random_range(0..4) {
        0 => format!(r#"ellipse rx="{a}" ry="{b}""#),
        1 => format!(r#"rect width="{}" height="{b}""#, 2.0 * a),
        2 => format!(r#"path d="M-{a} 0Q0 {} {a} 0Q0 {b} -{a} 0""#, 3.0 * b),
        _ => {
            let corner = |index| {
                let radius = if index % 2 == 0 { a + 4.0 } else { a / 2.0 };
                let (sin, cos) = (f64::from(index) * TAU / 10.0).sin_cos();
                format!("{} {} ", radius * cos, radius * sin)
            };
            format!(r#"polygon points="{}""#, String::from_iter((0..10).map(corner)))
        }
    };
    let (fill, angle) = (rng.random_range(0..1 << 24), rng.random_range(0..360));
    format!(r##"<{shape} fill="#{fill:06x}" transform="translate({x} {y}) rotate({angle})"/>"##)
}

/// Soft edges, uneven light and grain.
pub fn photograph(seed: u64) -> RgbaImage {
    let rng = &mut StdRng::seed_from_u64(seed);
    let body: String = (0..16).map(|_| random_shape(rng)).collect();
    let soft = image::imageops::blur(&render(on_white(&body), 1), 1.2);
    from_fn(SIDE, SIDE, |x, y| {
        let light = 0.75 + 0.2 * (f64::from(x) / 17.0).sin() * (f64::from(y) / 11.0).cos();
        let [r, g, b, _] = soft[(x, y)].0.map(|channel| {
            let lit = (f64::from(channel) * light) as u8;
            lit.saturating_add_signed(rng.random_range(-GRAIN..=GRAIN))
        });
        [r, g, b, 255]
    })
}

/// Opaque pixels that have nothing to do with each other.
pub fn noise(side: u32, seed: u64) -> RgbaImage {
    let rng = &mut StdRng::seed_from_u64(seed);
    from_fn(side, side, |_, _| [rng.random(), rng.random(), rng.random(), 255])
}

/// Blocks of two to four colours, 1 to 24 px a side. An odd seed brings transparency.
pub fn tiny(seed: u64) -> RgbaImage {
    let rng = &mut StdRng::seed_from_u64(seed);
    let [width, height] = [(); 2].map(|()| rng.random_range(1..=24_u32));
    let alphas: &[u8] = if seed.is_multiple_of(2) { &[255] } else { &[0, 1, 128, 255] };
    let palette = Vec::from_iter((0..rng.random_range(2..=4)).map(|_| {
        let alpha = alphas[rng.random_range(0..alphas.len())];
        let [r, g, b] = [(); 3].map(|()| rng.random_range(0..=alpha));
        [r, g, b, alpha]
    }));
    let block = rng.random_range(1..=6);
    let blocks = from_fn(width, height, |_, _| palette[rng.random_range(0..palette.len())]);
    from_fn(width, height, |x, y| blocks[(x / block, y / block)].0)
}
