//! Bitmaps.

use std::io::Cursor;

use image::{ImageFormat, RgbaImage};
use resvg::{tiny_skia, usvg};

use crate::bitmap::straight;
use crate::scene::Scene;

/// The page as resvg draws it.
pub(super) fn png(scene: &Scene) -> Vec<u8> {
    let tree =
        usvg::Tree::from_data(scene.to_svg().as_bytes(), &Default::default(), &Default::default());
    let (tree, [width, height]) = (tree.expect("the document is well formed"), scene.page.pixels());
    let mut pixmap =
        tiny_skia::Pixmap::new(width as u32, height as u32).expect("the page was checked");
    let (across, down) = (width as f32 / tree.size().width(), height as f32 / tree.size().height());
    resvg::render(&tree, tiny_skia::Transform::from_scale(across, down), &mut pixmap.as_mut());
    encode(width, pixmap.data().as_chunks().0)
}

/// Takes premultiplied pixels.
pub(super) fn encode(width: usize, pixels: &[[u8; 4]]) -> Vec<u8> {
    let levels = pixels.iter().flat_map(|&pixel| straight(pixel)).collect();
    let image = RgbaImage::from_raw(width as u32, (pixels.len() / width) as u32, levels);
    let mut bytes = Cursor::new(Vec::new());
    image
        .expect("the rows are whole")
        .write_to(&mut bytes, ImageFormat::Png)
        .expect("a Vec takes any bytes");
    bytes.into_inner()
}
