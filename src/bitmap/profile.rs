//! From the colours of an ICC profile to sRGB.

use std::sync::Arc;

use moxcms::{ColorProfile, DataColorSpace, Layout, Transform8BitExecutor};
use rayon::prelude::*;

use super::{Bitmap, premultiplied, straight};

/// A profile that moves no colour by more levels than this is one of the many forms of sRGB.
const SAME: u8 = 1;
/// The levels of each channel at which that is tried.
const PROBES: [u8; 6] = [0, 16, 64, 128, 192, 255];

pub(super) struct ToSrgb {
    space: DataColorSpace,
    transform: Arc<Transform8BitExecutor>,
}

impl ToSrgb {
    /// A profile that cannot be read is passed over, as viewers do.
    pub fn new(profile: &[u8]) -> Option<Self> {
        let profile = ColorProfile::new_from_slice(profile).ok()?;
        let space = profile.color_space;
        let layout = if space == DataColorSpace::Gray { Layout::GrayAlpha } else { Layout::Rgba };
        let srgb = ColorProfile::new_srgb();
        let transform =
            profile.create_transform_8bit(layout, &srgb, Layout::Rgba, Default::default());
        Some(Self { space, transform: transform.ok()? })
    }

    pub fn is_cmyk(&self) -> bool {
        self.space == DataColorSpace::Cmyk
    }

    /// Takes straight RGBA, or for a CMYK profile the four inks, and leaves straight RGBA.
    pub fn apply(&self, pixels: &mut [[u8; 4]]) {
        let source: Vec<u8> = match self.space {
            DataColorSpace::Gray => pixels.iter().flat_map(|pixel| [pixel[1], pixel[3]]).collect(),
            _ => pixels.as_flattened().into(),
        };
        self.transform.transform(&source, pixels.as_flattened_mut()).expect("the lengths agree");
    }

    fn changes_colors(&self) -> bool {
        let probes = PROBES.map(|r| PROBES.map(|g| PROBES.map(|b| [r, g, b, u8::MAX])));
        let mut before = probes.as_flattened().as_flattened().to_vec();
        before.retain(|[r, g, b, _]| self.space == DataColorSpace::Rgb || (r == g && g == b));
        let mut after = before.clone();
        self.apply(&mut after);
        before.as_flattened().iter().zip(after.as_flattened()).any(|(a, b)| a.abs_diff(*b) > SAME)
    }
}

impl Bitmap {
    /// The picture in sRGB, if its profile makes that another picture.
    pub(crate) fn in_srgb(&self) -> Option<Self> {
        let to_srgb = ToSrgb::new(self.profile.as_ref()?)?;
        // A grey profile on a coloured picture is a leftover.
        let fits = match to_srgb.space {
            DataColorSpace::Gray => self.pixels.par_iter().all(|[r, g, b, _]| r == g && g == b),
            space => space == DataColorSpace::Rgb,
        };
        (fits && to_srgb.changes_colors()).then(|| {
            Self::from_rows(self.width, self.height, |y, row| {
                row.iter_mut().zip(self.row(y)).for_each(|(to, &from)| *to = straight(from));
                to_srgb.apply(row);
                row.iter_mut().for_each(|pixel| *pixel = premultiplied(*pixel));
            })
        })
    }
}
