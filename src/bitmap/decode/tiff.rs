//! TIFF files, of which `image` reads only some layouts, and no inks or premultiplied colours.

use std::io::{Cursor, SeekFrom};

use image::metadata::Orientation;
use tiff::decoder::{Decoder, DecodingResult, Limits, ifd::Value};
use tiff::tags::{ByteOrder, PhotometricInterpretation as Model, Tag};
use tiff::{TiffError, TiffResult};

use super::{Fault, Source, inks, resolution};
use crate::bitmap::profile::ToSrgb;
use crate::bitmap::{Bitmap, premultiplied, zeroed};

/// The values of `ExtraSamples` for an alpha that the colours are multiplied by, and for none.
const ASSOCIATED: u16 = 1;
const UNSPECIFIED: u16 = 0;

pub(super) fn is_big_tiff(header: &[u8]) -> bool {
    header.starts_with(b"II+\0") || header.starts_with(b"MM\0+")
}

pub(super) fn read(source: &mut dyn Source) -> Result<(Bitmap, Orientation), Fault> {
    let mut decoder = Decoder::new(&mut *source)?;
    let (width, height) = decoder.dimensions()?;
    let (width, height) = (width as usize, height as usize);
    Bitmap::check_size(width, height)?;
    let model = Model::from_u16(decoder.get_tag_unsigned(Tag::PhotometricInterpretation)?);
    let channels = decoder.find_tag_unsigned(Tag::SamplesPerPixel)?.unwrap_or(1);
    let extra = decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?.unwrap_or_default();
    let bits =
        decoder.find_tag_unsigned_vec(Tag::BitsPerSample)?.map_or(1, |all: Vec<usize>| all[0]);
    let colors = match model {
        Some(Model::WhiteIsZero | Model::BlackIsZero | Model::RGBPalette) => 1,
        Some(Model::RGB | Model::YCbCr) => 3,
        Some(Model::CMYK) => 4,
        _ => return Err(Fault::Unsupported("its colours are neither grey, RGB nor CMYK".into())),
    };
    if !(colors..=colors + 1).contains(&channels) {
        return Err(Fault::Unsupported("its channels are in an unusual layout".into()));
    }
    let has_alpha = channels > colors && extra.first() != Some(&UNSPECIFIED);
    let profile = decoder.get_tag_u8_vec(Tag::IccProfile).ok();
    let orientation = decoder.find_tag_unsigned(Tag::Orientation)?.and_then(Orientation::from_exif);
    let pixel_size = pixel_size(&mut decoder);

    let palette = decoder.find_tag_unsigned_vec::<u16>(Tag::ColorMap)?.unwrap_or_default();
    let samples = match model {
        Some(Model::RGBPalette) if bits > 8 || palette.len() != 3 << bits => {
            return Err(Fault::Unsupported("its palette has an unusual size".into()));
        }
        Some(Model::RGBPalette) => {
            Samples::read(Decoder::new(Cursor::new(as_grey(decoder)?))?, bits)?
        }
        _ => Samples::read(decoder, bits)?,
    };
    let to_srgb = profile.as_deref().and_then(ToSrgb::new);
    let mut pixels = zeroed(width * height);
    let mut unpacked = vec![0; width * channels];
    for (y, row) in pixels.chunks_mut(width).enumerate() {
        let levels = samples.row(y, channels, &mut unpacked).chunks_exact(channels);
        for (pixel, own) in row.iter_mut().zip(levels.clone()) {
            *pixel = match *own {
                [a, b, c, d, ..] if colors == 4 => [a, b, c, d],
                [a, b, c, ..] => [a, b, c, u8::MAX],
                _ => [own[0], own[0], own[0], u8::MAX],
            };
        }
        match model {
            Some(Model::RGBPalette) => row.iter_mut().for_each(|pixel| {
                let index = usize::from(pixel[0]) >> (8 - bits);
                *pixel = [0, 1, 2, 2].map(|plane| (palette[(plane << bits) + index] >> 8) as u8);
            }),
            Some(Model::YCbCr) => row.iter_mut().for_each(|pixel| *pixel = from_ycbcr(*pixel)),
            Some(Model::CMYK) => inks::to_rgb(row, to_srgb.as_ref()),
            _ => {}
        }
        if !has_alpha {
            row.iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
            continue;
        }
        for (pixel, own) in row.iter_mut().zip(levels) {
            pixel[3] = own[colors];
            *pixel = match extra.first() {
                Some(&ASSOCIATED) => pixel.map(|level| level.min(pixel[3])),
                _ => premultiplied(*pixel),
            };
        }
    }
    let bitmap = Bitmap { profile, pixel_size, ..Bitmap::new(width, height, pixels) };
    Ok((bitmap, orientation.unwrap_or(Orientation::NoTransforms)))
}

fn pixel_size(decoder: &mut Decoder<impl Source>) -> Option<[f64; 2]> {
    let unit = decoder.find_tag_unsigned(Tag::ResolutionUnit).ok()?.unwrap_or(resolution::INCH);
    let mut count = |tag| match decoder.get_tag(tag).ok()? {
        Value::Rational(above, below) => Some(f64::from(above) / f64::from(below)),
        _ => None,
    };
    resolution::from_tags(unit, [count(Tag::XResolution)?, count(Tag::YResolution)?])
}

/// The file with its indices called grey levels, since the decoder refuses a palette.
fn as_grey(mut decoder: Decoder<impl Source>) -> TiffResult<Vec<u8>> {
    let first = decoder.ifd_pointer().map_or(0, |pointer| pointer.0 as usize);
    let is_little = decoder.byte_order() == ByteOrder::LittleEndian;
    let short = |value: u16| if is_little { value.to_le_bytes() } else { value.to_be_bytes() };
    let mut bytes = Vec::new();
    decoder.inner().seek(SeekFrom::Start(0))?;
    decoder.inner().read_to_end(&mut bytes)?;
    // The bytes before the directory's entries, those of an entry, and those before its value.
    let (count, entry, value) = if is_big_tiff(&bytes) { (8, 20, 12) } else { (2, 12, 8) };
    let tag = short(Tag::PhotometricInterpretation.to_u16());
    let mut entries = bytes[first + count..].chunks_exact_mut(entry);
    if let Some(entry) = entries.find(|entry| entry.starts_with(&tag)) {
        entry[value..][..2].copy_from_slice(&short(Model::BlackIsZero.to_u16()));
    }
    Ok(bytes)
}

/// As in JPEG (ITU-R BT.601, full range).
fn from_ycbcr([y, cb, cr, _]: [u8; 4]) -> [u8; 4] {
    let (y, cb, cr) = (f32::from(y), f32::from(cb) - 128.0, f32::from(cr) - 128.0);
    [y + 1.402 * cr, y - 0.3441 * cb - 0.7141 * cr, y + 1.772 * cb, 0.0].map(|v| (v + 0.5) as u8)
}

/// The decoder's buffer, with the bits from one row, pixel and channel to the next.
struct Samples {
    buffer: DecodingResult,
    bits: usize,
    strides: [usize; 3],
}

impl Samples {
    fn read(mut decoder: Decoder<impl Source>, bits: usize) -> Result<Self, Fault> {
        let ((width, height), mut limits) = (decoder.dimensions()?, Limits::default());
        let channels = usize::from(decoder.colortype()?.num_samples());
        // One strip may hold the whole picture.
        let bytes =
            width as usize * height as usize * channels * bits.div_ceil(8).min(size_of::<f32>());
        limits.decoding_buffer_size += bytes;
        limits.intermediate_buffer_size += bytes;
        let (mut decoder, mut buffer) =
            (decoder.with_limits(limits), DecodingResult::U8(Vec::new()));
        let layout = decoder.read_image_to_buffer(&mut buffer)?;
        let is_known = match buffer {
            DecodingResult::U8(_) => 8usize.is_multiple_of(bits),
            DecodingResult::U16(_) => bits == 16,
            DecodingResult::F32(_) => true,
            _ => false,
        };
        if !is_known || buffer.as_buffer(0).byte_len() < layout.complete_len {
            return Err(Fault::Unsupported(format!("its samples have {bits} bits or a sign")));
        }
        let [row, plane] =
            [layout.row_stride, layout.plane_stride].map(|bytes| 8 * bytes.map_or(0, usize::from));
        let strides =
            if layout.planes > 1 { [row, bits, plane] } else { [row, bits * channels, bits] };
        Ok(Self { buffer, bits, strides })
    }

    /// A row's levels, pixel after pixel. `unpacked` has room for them, unless they are stored so.
    fn row<'a>(&'a self, y: usize, channels: usize, unpacked: &'a mut [u8]) -> &'a [u8] {
        if let (DecodingResult::U8(bytes), [row, pixel, 8]) = (&self.buffer, self.strides)
            && (self.bits, pixel) == (8, 8 * channels)
        {
            return &bytes[y * row / 8..][..unpacked.len()];
        }
        for (x, pixel) in unpacked.chunks_exact_mut(channels).enumerate() {
            pixel
                .iter_mut()
                .enumerate()
                .for_each(|(channel, level)| *level = self.level(x, y, channel));
        }
        unpacked
    }

    #[inline]
    fn level(&self, x: usize, y: usize, channel: usize) -> u8 {
        let at = y * self.strides[0] + x * self.strides[1] + channel * self.strides[2];
        match &self.buffer {
            DecodingResult::U8(bytes) => {
                let most = u8::MAX >> (8 - self.bits);
                (bytes[at / 8] >> (8 - self.bits - at % 8) & most) * (u8::MAX / most)
            }
            DecodingResult::U16(samples) => super::premultiply::from_short(samples[at / 16]),
            DecodingResult::F32(samples) => (samples[at / 32] * 255.0).round() as u8,
            _ => unreachable!("`read` refuses the others"),
        }
    }
}

impl From<TiffError> for Fault {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(cause) => Self::Unsupported(cause.to_string()),
            other => Self::Damaged(other.to_string()),
        }
    }
}
