//! Lengths with a unit.

use super::row::{Refusal, Value};

pub(crate) const MM_PER_INCH: f64 = 25.4;
/// As in CSS, SVG and Inkscape.
pub(crate) const PX_PER_INCH: f64 = 96.0;

/// Each physical unit, in mm.
const UNITS: [(&str, f64); 4] =
    [("mm", 1.0), ("cm", 10.0), ("in", MM_PER_INCH), ("pt", MM_PER_INCH / 72.0)];
/// The range of a length, in px or mm. Within it, every size of a page is finite.
const RANGE: std::ops::RangeInclusive<f64> = 0.001..=1e6;

/// A length above zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// In pixels.
    Pixels(f64),
    /// In millimetres on the page.
    Millimeters(f64),
}

/// The width of the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    /// As many pixels as the bitmap has.
    Pixels,
    /// What the file's resolution gives. It is an error if the file states none.
    File,
    /// This much.
    Given(Length),
}

impl Value for Length {
    fn parse(text: &str) -> Result<Self, Refusal> {
        let text = text.trim().to_ascii_lowercase();
        let physical = UNITS.iter().find_map(|&(unit, mm)| Some((text.strip_suffix(unit)?, mm)));
        let (number, factor) = physical.unwrap_or((text.strip_suffix("px").unwrap_or(&text), 1.0));
        let value = number.trim_end().parse::<f64>().ok().map(|value| value * factor);
        let value = value.filter(|value| RANGE.contains(value)).ok_or(Refusal::Malformed)?;
        Ok(if physical.is_some() { Self::Millimeters(value) } else { Self::Pixels(value) })
    }

    fn text(&self) -> String {
        match self {
            Self::Pixels(value) => format!("{value}px"),
            Self::Millimeters(value) => format!("{value}mm"),
        }
    }
}

impl Value for Width {
    fn parse(text: &str) -> Result<Self, Refusal> {
        match text {
            "pixels" => Ok(Self::Pixels),
            "file" => Ok(Self::File),
            _ => Length::parse(text).map(Self::Given),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Pixels => "pixels".into(),
            Self::File => "file".into(),
            Self::Given(length) => length.text(),
        }
    }
}
