//! From files, encoded bytes and raw pixels to a [`Bitmap`].

use std::path::Path;

use super::Bitmap;
use crate::Error;

impl Bitmap {
    /// Reads a picture file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::decode(&std::fs::read(path)?)
    }

    /// Decodes the bytes of a picture file.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let image =
            image::load_from_memory(bytes).map_err(|e| Error::Picture(e.to_string()))?.into_rgba8();
        let (width, height) = (image.width() as usize, image.height() as usize);
        Self::from_rgba(width, height, width * 4, &image)
    }

    /// Copies 8-bit RGBA pixels with straight alpha, whose rows start `stride` bytes apart.
    pub fn from_rgba(
        width: usize,
        height: usize,
        stride: usize,
        bytes: &[u8],
    ) -> Result<Self, Error> {
        let premultiply = |&[r, g, b, a]: &[u8; 4]| {
            let scale = |c: u8| ((u32::from(c) * u32::from(a) + 127) / 255) as u8;
            [scale(r), scale(g), scale(b), a]
        };
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            pixels.extend(bytes[y * stride..][..width * 4].as_chunks().0.iter().map(premultiply));
        }
        Ok(Self { width, height, pixels })
    }
}
