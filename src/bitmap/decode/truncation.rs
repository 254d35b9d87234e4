//! Finds files that are cut short, in the formats whose decoders would make up the rest.

use std::io::{self, ErrorKind};

use image::ImageFormat;

use super::Source;

/// Whether the file of `length` bytes ends before its structure does. `source` is at its start.
pub(super) fn ends_early(
    format: ImageFormat,
    source: &mut dyn Source,
    length: u64,
) -> io::Result<bool> {
    let early = match format {
        ImageFormat::Jpeg => seek_jpeg_end(source).map(|()| false),
        ImageFormat::WebP => riff_length(source).map(|declared| length < declared),
        _ => Ok(false),
    };
    match early {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(true),
        other => other,
    }
}

/// Walks the markers (ITU-T T.81, annex B) up to the end of the image.
///
/// The file's last bytes do not tell: cameras append data, and a thumbnail has an end of its own.
fn seek_jpeg_end(source: &mut dyn Source) -> io::Result<()> {
    const MARKER: u8 = 0xff;
    const END_OF_IMAGE: u8 = 0xd9;
    loop {
        source.skip_until(MARKER)?;
        let mut code = MARKER;
        while code == MARKER {
            [code] = next_bytes(source)?;
        }
        match code {
            END_OF_IMAGE => return Ok(()),
            // A stuffed zero, TEM, the restart markers and the start of the image have no length.
            0x00 | 0x01 | 0xd0..=0xd8 => {}
            _ => {
                let length_with_itself = u16::from_be_bytes(next_bytes(source)?);
                source.seek_relative(length_with_itself.saturating_sub(2).into())?;
            }
        }
    }
}

/// The length of the whole file, as its RIFF header declares it.
fn riff_length(source: &mut dyn Source) -> io::Result<u64> {
    let header: [u8; 8] = next_bytes(source)?;
    let [_, _, _, _, rest @ ..] = header;
    Ok(header.len() as u64 + u64::from(u32::from_le_bytes(rest)))
}

fn next_bytes<const N: usize>(source: &mut dyn Source) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    source.read_exact(&mut bytes)?;
    Ok(bytes)
}
