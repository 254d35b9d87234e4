//! The pixels of an object, as the caller marks them.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Group, Options};
use crate::bitmap::Span;
use crate::{Bitmap, Error};

/// Marks one object of the picture, which then becomes a layer of this name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    name: String,
    size: (usize, usize),
    /// In reading order.
    pub(crate) spans: Arc<[Span]>,
}

impl Mask {
    /// The layer of whatever is no object. No mask may have this name.
    pub const BACKGROUND: &str = "Background";

    /// The object is what is opaque in `bitmap`, or if all of it is, what is more than half as light
    /// as its lightest pixel. The bitmap must have the size of the picture.
    ///
    /// The name may be any text of one line.
    pub fn new(name: impl Into<String>, bitmap: &Bitmap) -> Result<Self, Error> {
        let name = name.into();
        // XML cannot hold these.
        let is_unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        if name.trim().is_empty() || name.contains(is_unfit) {
            return Err(Error::Option(format!(
                "masks need a line of text as a name, not {name:?}"
            )));
        }
        let has_alpha = bitmap.pixels.iter().any(|pixel| pixel[3] < 128);
        let level = |pixel: &[u8; 4]| -> u16 {
            if has_alpha {
                pixel[3].into()
            } else {
                pixel[..3].iter().copied().map(u16::from).sum()
            }
        };
        let half = bitmap.pixels.iter().map(level).max().unwrap_or(0) / 2;
        let mut spans = Vec::new();
        for (row, y) in bitmap.pixels.chunks(bitmap.width).zip(0..) {
            let inside = Vec::from_iter(row.iter().map(|pixel| level(pixel) > half));
            spans.extend(Span::runs(&inside, 0, y).filter(|run| run.1).map(|run| run.0));
        }
        Ok(Self { name, size: (bitmap.width, bitmap.height), spans: spans.into() })
    }

    /// The name of the object's layer.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl Options {
    /// That the masks go with each other, and with the other options.
    pub(super) fn validate_masks(&self) -> Result<(), Error> {
        let mut names = HashSet::from([Mask::BACKGROUND]);
        let cause = match self.masks.iter().find(|mask| !names.insert(&mask.name)) {
            _ if self.masks.is_empty() => return Ok(()),
            Some(mask) => &format!("each need a name of their own, and {:?} is taken", mask.name),
            None if self.levels.is_some() => "cannot go with levels: both make the layers",
            None if self.group != Group::Layer => "make the layers, so group must be layer",
            None if self.trap.is_some() => "cannot go with a trap, which orders shapes by colour",
            None => return Ok(()),
        };
        Err(Error::Option(format!("masks {cause}")))
    }

    /// That the masks fit a picture.
    pub(crate) fn validate_for(&self, picture: &Bitmap) -> Result<(), Error> {
        let (width, height) = (picture.width, picture.height);
        match self.masks.iter().find(|mask| mask.size != (width, height)) {
            Some(Mask { name, size: (across, down), .. }) => Err(Error::Option(format!(
                "the mask {name:?} has {across} x {down} pixels, and the picture {width} x {height}"
            ))),
            None => self.validate(),
        }
    }
}
