//! From a decoder's samples to premultiplied 8-bit RGBA, within one buffer.

use bytemuck::{Pod, pod_read_unaligned};
use image::error::{ImageFormatHint, UnsupportedError, UnsupportedErrorKind};
use image::{ColorType, ImageDecoder, ImageError, ImageResult};

/// Multiplies straight colour by its alpha, rounding to the nearest level.
#[inline]
pub(super) fn pixel([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let scale = |channel: u8| ((u16::from(channel) * u16::from(a) + 127) / 255) as u8;
    [scale(r), scale(g), scale(b), a]
}

/// Decodes the picture into four bytes a pixel.
pub(super) fn read(decoder: impl ImageDecoder) -> ImageResult<Vec<u8>> {
    // 257 maps 65535 to 255.
    let short = |sample: u16| ((u32::from(sample) + 128) / 257) as u8;
    let float = |sample: f32| (sample * 255.0).round() as u8;
    let grey = |[l]: [u8; 1]| [l, l, l, u8::MAX];
    let grey_alpha = |[l, a]: [u8; 2]| pixel([l, l, l, a]);
    let rgb = |[r, g, b]: [u8; 3]| [r, g, b, u8::MAX];
    match decoder.color_type() {
        ColorType::L8 => convert(decoder, grey),
        ColorType::La8 => convert(decoder, grey_alpha),
        ColorType::Rgb8 => convert(decoder, rgb),
        ColorType::Rgba8 => convert(decoder, pixel),
        ColorType::L16 => convert(decoder, |p: [u16; 1]| grey(p.map(short))),
        ColorType::La16 => convert(decoder, |p: [u16; 2]| grey_alpha(p.map(short))),
        ColorType::Rgb16 => convert(decoder, |p: [u16; 3]| rgb(p.map(short))),
        ColorType::Rgba16 => convert(decoder, |p: [u16; 4]| pixel(p.map(short))),
        ColorType::Rgb32F => convert(decoder, |p: [f32; 3]| rgb(p.map(float))),
        ColorType::Rgba32F => convert(decoder, |p: [f32; 4]| pixel(p.map(float))),
        other => Err(ImageError::Unsupported(UnsupportedError::from_format_and_kind(
            ImageFormatHint::Unknown,
            UnsupportedErrorKind::Color(other.into()),
        ))),
    }
}

fn convert<P: Pod>(
    decoder: impl ImageDecoder,
    to_rgba: impl Fn(P) -> [u8; 4],
) -> ImageResult<Vec<u8>> {
    let size = size_of::<P>();
    let count = decoder.total_bytes() as usize / size;
    let mut bytes = vec![0; count * size.max(4)];
    decoder.read_image(&mut bytes[..count * size])?;
    let step = |index: usize| {
        let rgba = to_rgba(pod_read_unaligned(&bytes[index * size..][..size]));
        bytes[index * 4..][..4].copy_from_slice(&rgba);
    };
    // In this order no pixel is overwritten before it is read.
    if size < 4 {
        (0..count).rev().for_each(step);
    } else {
        (0..count).for_each(step);
    }
    bytes.truncate(count * 4);
    Ok(bytes)
}
