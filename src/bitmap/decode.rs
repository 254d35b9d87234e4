//! From files, encoded bytes and raw pixels to a [`Bitmap`].

mod inks;
mod premultiply;
mod resolution;
mod tiff;
mod truncation;

use std::error::Error as _;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use image::error::UnsupportedErrorKind;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbaImage};

use super::profile::ToSrgb;
use super::{Bitmap, premultiplied};
use crate::Error;

/// A file or a byte slice behind one type, so that each decoder is compiled once.
trait Source: BufRead + Seek {}
impl<T: BufRead + Seek> Source for T {}

impl Bitmap {
    /// The longest side in pixels. Up to here an `f32` coordinate resolves 1/256 px.
    pub const MAX_SIDE: usize = 32_768;
    /// The most pixels, which take about 1 GB. A short file can claim any size.
    pub const MAX_PIXELS: usize = 256_000_000;

    /// Reads a picture file, as [`decode`](Self::decode) reads its bytes.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut file = File::open(path)?;
        if file.metadata()?.is_file() {
            return read(&mut BufReader::new(file));
        }
        // Decoders seek, and a pipe cannot.
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Self::decode(&bytes)
    }

    /// Decodes a PNG, JPEG, GIF, WebP, BMP or TIFF file, and turns it as its EXIF data says.
    ///
    /// The content tells the format. Of an animation or of several pages, the first is read.
    /// A picture beyond [`MAX_SIDE`](Self::MAX_SIDE) or [`MAX_PIXELS`](Self::MAX_PIXELS) is refused
    /// from its header.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        read(&mut Cursor::new(bytes))
    }

    /// Copies 8-bit RGBA pixels with straight alpha, whose rows start `stride` bytes apart.
    ///
    /// The last row needs no padding.
    pub fn from_rgba(
        width: usize,
        height: usize,
        stride: usize,
        bytes: &[u8],
    ) -> Result<Self, Error> {
        Self::check_size(width, height)?;
        let row_bytes = width * 4;
        if stride < row_bytes {
            return Err(Error::Picture(format!(
                "the stride is {stride} bytes, but a row of {width} pixels takes {row_bytes}"
            )));
        }
        let needed = stride.saturating_mul(height - 1).saturating_add(row_bytes);
        if bytes.len() < needed {
            return Err(Error::Picture(format!(
                "the pixels are cut short: {height} rows take {needed} bytes, not {}",
                bytes.len()
            )));
        }
        let mut pixels = Vec::with_capacity(width * height);
        for row in bytes.chunks(stride).take(height) {
            pixels.extend(row[..row_bytes].as_chunks().0.iter().map(|&p| premultiplied(p)));
        }
        Ok(Self::new(width, height, pixels))
    }

    pub(crate) fn check_size(width: usize, height: usize) -> Result<(), Error> {
        if width == 0 || height == 0 {
            return Err(Error::Picture(format!("the picture has no pixels: {width} x {height}")));
        }
        if width.max(height) > Bitmap::MAX_SIDE || width * height > Bitmap::MAX_PIXELS {
            return Err(Error::Picture(format!(
                "the picture is too large: {width} x {height} pixels, \
             and the limits are {} a side and {} megapixels",
                Bitmap::MAX_SIDE,
                Bitmap::MAX_PIXELS / 1_000_000
            )));
        }
        Ok(())
    }
}

fn read(source: &mut dyn Source) -> Result<Bitmap, Error> {
    let length = source.seek(SeekFrom::End(0))?;
    source.rewind()?;
    if length == 0 {
        return Err(Error::Picture("the file is empty".into()));
    }
    let header = source.fill_buf()?;
    let format =
        image::guess_format(header).ok().or(tiff::is_big_tiff(header).then_some(ImageFormat::Tiff));
    let format = format.filter(|format| format.reading_enabled() || *format == ImageFormat::Tiff);
    let format = format.ok_or_else(|| {
        Error::Picture("not a picture in a known format (PNG, JPEG, GIF, WebP, BMP, TIFF)".into())
    })?;
    let name = format!("{format:?}").to_uppercase();
    let cut_short = || Error::Picture(format!("the {name} file is cut short"));
    if truncation::ends_early(format, source, length)? {
        return Err(cut_short());
    }
    source.rewind()?;
    // The JPEG decoder reads the whole file first, so its position tells nothing.
    let reads_as_it_goes = format != ImageFormat::Jpeg;
    match read_pixels(format, source) {
        Ok(stored) => Ok(turned(stored)),
        Err(Fault::Other(error)) => Err(error),
        Err(Fault::Unsupported(cause)) => {
            let cause = cause.trim_end();
            Err(Error::Picture(format!("this kind of {name} file is not supported: {cause}")))
        }
        Err(_) if reads_as_it_goes && source.stream_position()? >= length => Err(cut_short()),
        Err(Fault::Damaged(cause)) => {
            Err(Error::Picture(format!("the {name} file is damaged: {}", cause.trim_end())))
        }
    }
}

/// Why a file of a known format gave no bitmap.
enum Fault {
    Other(Error),
    Unsupported(String),
    Damaged(String),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// In the decoder's own words, without the preamble in which `image` names the format.
impl From<ImageError> for Fault {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Unsupported(unsupported) => Self::Unsupported(match unsupported.kind() {
                UnsupportedErrorKind::GenericFeature(feature) => feature,
                UnsupportedErrorKind::Color(_) => "its channels are in an unusual layout".into(),
                _ => unsupported.to_string(),
            }),
            ImageError::Decoding(decoding) => {
                Self::Damaged(decoding.source().unwrap_or(&decoding).to_string())
            }
            other => Self::Damaged(other.to_string()),
        }
    }
}

fn read_pixels(
    format: ImageFormat,
    source: &mut dyn Source,
) -> Result<(Bitmap, Orientation), Fault> {
    if format == ImageFormat::Tiff {
        return tiff::read(source);
    }
    let stated = resolution::from_header(format, source);
    source.rewind().map_err(Error::Io)?;
    let mut decoder = ImageReader::with_format(&mut *source, format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    let (width, height) = (width as usize, height as usize);
    Bitmap::check_size(width, height)?;
    // The default allowance suits metadata. GIF also keeps a frame of its own.
    let mut limits = Limits::default();
    limits.max_alloc = limits.max_alloc.map(|bytes| bytes + 2 * decoder.total_bytes());
    decoder.set_limits(limits)?;
    let (orientation, profile) = (decoder.orientation()?, decoder.icc_profile().ok().flatten());
    let pixel_size = stated.or_else(|| resolution::from_exif(decoder.exif_metadata().ok()??));

    let mut pixels = premultiply::read(decoder)?;
    let to_srgb = profile.as_deref().filter(|_| format == ImageFormat::Jpeg).and_then(ToSrgb::new);
    if let Some(to_srgb) = to_srgb.filter(ToSrgb::is_cmyk) {
        pixels = inks::read_jpeg(source, &to_srgb)?.unwrap_or(pixels);
    }
    Ok((Bitmap { profile, pixel_size, ..Bitmap::new(width, height, pixels) }, orientation))
}

fn turned((bitmap, orientation): (Bitmap, Orientation)) -> Bitmap {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let bytes = bitmap.pixels.into_flattened();
    let image = RgbaImage::from_raw(bitmap.width as u32, bitmap.height as u32, bytes);
    let mut image = DynamicImage::from(image.expect("four bytes for each pixel"));
    image.apply_orientation(orientation);
    let lies = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
    Bitmap {
        width: image.width() as usize,
        height: image.height() as usize,
        pixels: premultiply::as_pixels(image.into_bytes()),
        profile: bitmap.profile,
        pixel_size: bitmap.pixel_size.map(|[x, y]| if lies { [y, x] } else { [x, y] }),
    }
}
