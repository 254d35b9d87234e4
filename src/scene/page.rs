//! How large a drawing is shown, printed or cut.

use kurbo::Size;

use crate::options::{MM_PER_INCH, PX_PER_INCH};
use crate::{Bitmap, Error, Format, Length, Options, Width};

const MM_PER_PX: f64 = MM_PER_INCH / PX_PER_INCH;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Page {
    /// In CSS pixels.
    pub size: Size,
    /// Whether it was asked for in a physical unit.
    pub is_physical: bool,
    /// The bitmap's pixels for each mm across.
    density: f64,
}

impl Page {
    pub fn new(bitmap: &Bitmap, options: &Options) -> Result<Self, Error> {
        let Size { width, height } = bitmap.window().rect().size();
        let ([across, down], is_physical) = match options.width {
            Width::Pixels => ([1.0; 2], false),
            Width::Given(Length::Pixels(page)) => ([page / width; 2], false),
            Width::Given(Length::Millimeters(page)) => ([page / MM_PER_PX / width; 2], true),
            Width::File => {
                let cause = "the file states no resolution; set width to a length, such as 120mm";
                let pixel = bitmap.pixel_size.ok_or_else(|| Error::Picture(cause.into()))?;
                (pixel.map(|mm| mm / MM_PER_PX), true)
            }
        };
        let size = Size::new(width * across, height * down) * options.scale;
        let page = Self { size, is_physical, density: width / (size.width * MM_PER_PX) };
        if options.format == Format::Png {
            let [width, height] = page.pixels();
            Bitmap::check_size(width, height).map_err(|cause| {
                Error::Option(format!("scale or width must be less, since {cause}"))
            })?;
        }
        Ok(page)
    }

    pub fn millimeters(&self) -> Size {
        self.size * MM_PER_PX
    }

    /// PostScript's and PDF's unit.
    pub fn points(&self) -> Size {
        self.size * (72.0 / PX_PER_INCH)
    }

    pub fn pixels(&self) -> [usize; 2] {
        [self.size.width, self.size.height].map(|side| side.round().max(1.0) as usize)
    }

    /// A length in the pixels of the bitmap.
    pub fn in_pixels(&self, length: Length) -> f64 {
        match length {
            Length::Pixels(pixels) => pixels,
            Length::Millimeters(mm) => mm * self.density,
        }
    }
}
