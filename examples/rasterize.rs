//! Renders an SVG as a PNG with exact anti-aliasing. It made `balloon.png` from `balloon.svg`.
//!
//!     cargo run --release --example rasterize IN.svg OUT.png

use std::error::Error;

use image::{Rgba, RgbaImage};
use resvg::{tiny_skia, usvg};

/// Samples along a pixel's side. resvg's own coverage comes in quarter steps.
const OVERSAMPLING: u32 = 8;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, input, output] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: rasterize IN.svg OUT.png".into());
    };
    let tree =
        usvg::Tree::from_data(&std::fs::read(input)?, &Default::default(), &Default::default())?;
    let (width, height) = tree.size().to_int_size().dimensions();
    let mut large = tiny_skia::Pixmap::new(width * OVERSAMPLING, height * OVERSAMPLING)
        .ok_or("the drawing is too large")?;
    let zoom = tiny_skia::Transform::from_scale(OVERSAMPLING as f32, OVERSAMPLING as f32);
    resvg::render(&tree, zoom, &mut large.as_mut());
    RgbaImage::from_fn(width, height, |x, y| average(&large, x, y)).save(output)?;
    Ok(())
}

/// Averages the premultiplied samples of one pixel, and gives the colour with straight alpha.
fn average(large: &tiny_skia::Pixmap, x: u32, y: u32) -> Rgba<u8> {
    let span = |start: u32| start * OVERSAMPLING..(start + 1) * OVERSAMPLING;
    let samples = span(y).flat_map(|y| span(x).filter_map(move |x| large.pixel(x, y)));
    let [r, g, b, a] = samples.fold([0.0f32; 4], |sum, sample| {
        let channels = [sample.red(), sample.green(), sample.blue(), sample.alpha()];
        std::array::from_fn(|i| sum[i] + f32::from(channels[i]))
    });
    let [r, g, b] = [r, g, b].map(|channel| 255.0 * channel / a.max(1.0));
    Rgba([r, g, b, a / OVERSAMPLING.pow(2) as f32].map(|channel| channel.round() as u8))
}
