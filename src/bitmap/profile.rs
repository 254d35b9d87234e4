//! From the colours of an ICC profile to sRGB.

use std::sync::Arc;

use moxcms::TransferCharacteristics::Srgb;
use moxcms::{ColorProfile, DataColorSpace, Layout, Transform8BitExecutor};
use rayon::prelude::*;

use super::{Bitmap, premultiplied, straight};

/// A profile that moves no colour by more levels than this is one of the many forms of sRGB.
const SAME: u8 = 1;
/// The levels of each channel at which that is tried.
const PROBES: [u8; 6] = [0, 16, 64, 128, 192, 255];
/// The shares of linear red, green and blue in luminance.
const LUMINANCE: [f64; 3] = [0.2126, 0.7152, 0.0722];
/// No press has a black of more luminance than a middle grey.
const LIGHTEST_BLACK: f64 = 0.18;

pub(super) struct ToSrgb {
    space: DataColorSpace,
    transform: Arc<Transform8BitExecutor>,
    /// For inks: what becomes of each level after the transform.
    deepened: Option<[u8; 256]>,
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
        let mut to_srgb = Self { space, transform: transform.ok()?, deepened: None };
        to_srgb.deepened = to_srgb.is_cmyk().then(|| to_srgb.black_point_compensation());
        Some(to_srgb)
    }

    /// Stretches the levels so that all inks together are black, as editors show a print.
    fn black_point_compensation(&self) -> [u8; 256] {
        let linear = |level: u8| Srgb.linearize(f64::from(level) / 255.0);
        let mut darkest = [[u8::MAX; 4]];
        self.apply(&mut darkest);
        let parts = LUMINANCE.iter().zip(darkest[0]).map(|(share, level)| share * linear(level));
        let black = parts.sum::<f64>().min(LIGHTEST_BLACK);
        std::array::from_fn(|level| {
            let stretched = (linear(level as u8) - black).max(0.0) / (1.0 - black);
            (255.0 * Srgb.gamma(stretched)).round() as u8
        })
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
        if let Some(deepened) = &self.deepened {
            pixels
                .as_flattened_mut()
                .iter_mut()
                .for_each(|level| *level = deepened[usize::from(*level)]);
        }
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
