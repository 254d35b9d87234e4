//! From a decoder's samples to premultiplied 8-bit RGBA, within one buffer.

use bytemuck::Pod;
use image::error::{ImageFormatHint, UnsupportedError, UnsupportedErrorKind};
use image::{ColorType, ImageDecoder, ImageError, ImageResult};

use crate::bitmap::{premultiplied, zeroed};

/// Pixels that are converted at a time.
const BLOCK: usize = 256;

/// 257 maps 65535 to 255.
pub(super) fn from_short(sample: u16) -> u8 {
    ((u32::from(sample) + 128) / 257) as u8
}

pub(super) fn as_pixels(bytes: Vec<u8>) -> Vec<[u8; 4]> {
    bytemuck::cast_slice_box(bytes.into_boxed_slice()).into_vec()
}

pub(super) fn read(decoder: impl ImageDecoder) -> ImageResult<Vec<[u8; 4]>> {
    let grey = |[l]: [u8; 1]| [l, l, l, u8::MAX];
    let grey_alpha = |[l, a]: [u8; 2]| premultiplied([l, l, l, a]);
    let rgb = |[r, g, b]: [u8; 3]| [r, g, b, u8::MAX];
    match decoder.color_type() {
        ColorType::L8 => convert(decoder, grey),
        ColorType::La8 => convert(decoder, grey_alpha),
        ColorType::Rgb8 => convert(decoder, rgb),
        ColorType::Rgba8 => convert(decoder, premultiplied),
        ColorType::L16 => convert(decoder, |p: [u16; 1]| grey(p.map(from_short))),
        ColorType::La16 => convert(decoder, |p: [u16; 2]| grey_alpha(p.map(from_short))),
        ColorType::Rgb16 => convert(decoder, |p: [u16; 3]| rgb(p.map(from_short))),
        ColorType::Rgba16 => convert(decoder, |p: [u16; 4]| premultiplied(p.map(from_short))),
        other => Err(ImageError::Unsupported(UnsupportedError::from_format_and_kind(
            ImageFormatHint::Unknown,
            UnsupportedErrorKind::Color(other.into()),
        ))),
    }
}

fn convert<P: Pod>(
    decoder: impl ImageDecoder,
    to_rgba: impl Fn(P) -> [u8; 4],
) -> ImageResult<Vec<[u8; 4]>> {
    let size = size_of::<P>();
    let count = decoder.total_bytes() as usize / size;
    let mut bytes = zeroed(count * size.max(4));
    decoder.read_image(&mut bytes[..count * size])?;
    let mut block = [P::zeroed(); BLOCK];
    let step = |first: usize| {
        let (block, end) = (&mut block[..BLOCK.min(count - first)], count.min(first + BLOCK));
        bytemuck::cast_slice_mut(block).copy_from_slice(&bytes[first * size..end * size]);
        let pixels = bytes[first * 4..end * 4].as_chunks_mut().0;
        pixels.iter_mut().zip(block).for_each(|(to, from)| *to = to_rgba(*from));
    };
    // In this order no pixel is overwritten before it is read.
    if size < 4 {
        (0..count).step_by(BLOCK).rev().for_each(step);
    } else {
        (0..count).step_by(BLOCK).for_each(step);
    }
    bytes.truncate(count * 4);
    Ok(as_pixels(bytes))
}
