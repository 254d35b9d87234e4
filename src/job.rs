//! What every stage of one run needs.

use crate::bitmap::Bitmap;
use crate::objective::Prices;
use crate::raster::Backend;

pub(crate) struct Job<'a> {
    pub bitmap: &'a Bitmap,
    pub backend: &'a dyn Backend,
    pub prices: Prices,
    /// Whether the picture is opaque, so that the lowest shape is a rectangle under all of it.
    pub background: bool,
}

impl Job<'_> {
    /// How many shapes at the bottom of the stack keep their outline.
    pub fn fixed(&self) -> usize {
        self.background.into()
    }
}
