//! How large a file says that its pixels are.

use exif::{In, Tag};
use image::ImageFormat;

use super::Source;
use crate::options::MM_PER_INCH;

const MM_PER_CM: f64 = 10.0;
const MM_PER_METER: f64 = 1000.0;

/// A pixel's width and height in mm, from the header of the file at whose start `source` is.
pub(super) fn from_header(format: ImageFormat, source: &mut dyn Source) -> Option<[f64; 2]> {
    let header = source.fill_buf().ok()?;
    match format {
        // The JFIF segment comes first, and has a unit and two densities after its version.
        ImageFormat::Jpeg if header.get(6..11)? == b"JFIF\0" => {
            let &[unit, x1, x0, y1, y0] = header.get(13..)?.first_chunk()?;
            let counts = [[x1, x0], [y1, y0]].map(|bytes| u16::from_be_bytes(bytes).into());
            from_tags(u32::from(unit) + 1, counts)
        }
        // The oldest header, of 12 bytes, has none.
        ImageFormat::Bmp if *header.get(14)? >= 40 => {
            let counts: [i32; 2] = bytemuck::pod_read_unaligned(header.get(38..46)?);
            per(MM_PER_METER, counts.map(|count| i32::from_le(count).into()))
        }
        ImageFormat::Png => {
            let density = png::Decoder::new(source).read_info().ok()?.info().pixel_dims?;
            per(MM_PER_METER, [density.xppu, density.yppu].map(f64::from))
                .filter(|_| density.unit == png::Unit::Meter)
        }
        _ => None,
    }
}

pub(super) fn from_exif(chunk: Vec<u8>) -> Option<[f64; 2]> {
    let exif = exif::Reader::new().read_raw(chunk).ok()?;
    let value = |tag| exif.get_field(tag, In::PRIMARY).map(|field| &field.value);
    let count = |tag| match value(tag)? {
        exif::Value::Rational(list) => Some(list.first()?.to_f64()),
        _ => None,
    };
    let unit = value(Tag::ResolutionUnit).map_or(Some(INCH), |value| value.get_uint(0))?;
    from_tags(unit, [count(Tag::XResolution)?, count(Tag::YResolution)?])
}

/// The default unit of TIFF and EXIF. The next number is the centimetre.
pub(super) const INCH: u32 = 2;

pub(super) fn from_tags(unit: u32, counts: [f64; 2]) -> Option<[f64; 2]> {
    per(*[MM_PER_INCH, MM_PER_CM].get(unit.checked_sub(INCH)? as usize)?, counts)
}

fn per(mm: f64, counts: [f64; 2]) -> Option<[f64; 2]> {
    counts.iter().all(|count| (1.0..1e9).contains(count)).then(|| counts.map(|count| mm / count))
}
