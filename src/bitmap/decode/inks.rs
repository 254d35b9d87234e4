//! From cyan, magenta, yellow and black to sRGB.

use zune_core::bytestream::ZCursor;
use zune_core::colorspace::ColorSpace;
use zune_core::options::DecoderOptions;
use zune_jpeg::JpegDecoder;

use super::{Fault, Source};
use crate::bitmap::profile::ToSrgb;
use crate::bitmap::{Bitmap, premultiplied};

/// Without a profile for inks, each takes away its share of one channel, and black of all.
pub(super) fn to_rgb(row: &mut [[u8; 4]], to_srgb: Option<&ToSrgb>) {
    match to_srgb.filter(|to_srgb| to_srgb.is_cmyk()) {
        Some(to_srgb) => to_srgb.apply(row),
        None => row.iter_mut().for_each(|pixel| *pixel = premultiplied(pixel.map(|ink| !ink))),
    }
    row.iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
}

/// The pixels of a JPEG file in inks, which `image` would mix without their profile.
pub(super) fn read_jpeg(
    source: &mut dyn Source,
    to_srgb: &ToSrgb,
) -> Result<Option<Vec<[u8; 4]>>, Fault> {
    let mut bytes = Vec::new();
    source.rewind().and_then(|()| source.read_to_end(&mut bytes)).map_err(crate::Error::Io)?;
    let options = DecoderOptions::default()
        .set_max_width(Bitmap::MAX_SIDE)
        .set_max_height(Bitmap::MAX_SIDE)
        .jpeg_set_out_colorspace(ColorSpace::CMYK);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    let damaged = |error: zune_jpeg::errors::DecodeErrors| Fault::Damaged(error.to_string());
    decoder.decode_headers().map_err(damaged)?;
    let Some(info) = decoder.info().filter(|info| info.components == 4) else { return Ok(None) };
    let mut pixels = vec![[0u8; 4]; usize::from(info.width) * usize::from(info.height)];
    decoder.decode_into(pixels.as_flattened_mut()).map_err(damaged)?;
    for row in pixels.chunks_mut(info.width.into()) {
        // These files hold what each ink leaves.
        row.as_flattened_mut().iter_mut().for_each(|level| *level = !*level);
        to_rgb(row, Some(to_srgb));
    }
    Ok(Some(pixels))
}
