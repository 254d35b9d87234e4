//! Colours as people write them, and palette files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::row::{Refusal, Value};

/// Several times what a maker of threads or inks offers.
const MOST_COLORS: usize = 4096;
/// Bytes. That many colours with long names take less.
const LARGEST_FILE: u64 = 1 << 20;

/// Opaque sRGB colours: at least one, and at most 4096.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette(pub Vec<[u8; 3]>);

/// What becomes of the backdrop: the colour that most of the picture's border has, wherever it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    /// It stays.
    Keep,
    /// It becomes transparent.
    Remove,
    /// It gets this sRGB colour, which also goes under whatever is transparent.
    Color([u8; 3]),
}

impl Value for Palette {
    fn parse(text: &str) -> Result<Self, Refusal> {
        let words = text.split([',', ';', ' ', '\t', '\r', '\n']).filter(|word| !word.is_empty());
        let colors = match Result::<Vec<_>, _>::from_iter(words.map(<[u8; 3]>::parse)) {
            Ok(colors) if !colors.is_empty() => colors,
            _ if text.to_ascii_lowercase().ends_with(".gpl") || Path::new(text).is_file() => {
                read_gpl(text).map_err(Refusal::Because)?
            }
            _ => return Err(Refusal::Malformed),
        };
        match colors.len() {
            1..=MOST_COLORS => Ok(Self(colors)),
            count => {
                Err(Refusal::Because(format!("it has {count} colours, not 1 to {MOST_COLORS}")))
            }
        }
    }

    fn text(&self) -> String {
        Vec::from_iter(self.0.iter().map(Value::text)).join(",")
    }
}

impl Value for Background {
    fn parse(text: &str) -> Result<Self, Refusal> {
        match text {
            "keep" => Ok(Self::Keep),
            "remove" => Ok(Self::Remove),
            _ => Value::parse(text.trim()).map(Self::Color),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Keep => "keep".into(),
            Self::Remove => "remove".into(),
            Self::Color(color) => color.text(),
        }
    }
}

/// `#rrggbb` or `#rgb`. Six digits need no `#`, which a shell takes for the start of a comment.
impl Value for [u8; 3] {
    fn parse(text: &str) -> Result<Self, Refusal> {
        let digits = text.strip_prefix('#').unwrap_or(text).chars().map(|digit| digit.to_digit(16));
        let levels = match Option::<Vec<_>>::from_iter(digits).as_deref() {
            Some(&[r, g, b]) if text.starts_with('#') => [r, g, b].map(|digit| 17 * digit),
            Some(all @ [_, _, _, _, _, _]) => [0, 2, 4].map(|at| 16 * all[at] + all[at + 1]),
            _ => return Err(Refusal::Malformed),
        };
        Ok(levels.map(|level| level as u8))
    }

    fn text(&self) -> String {
        format!("#{:02x}{:02x}{:02x}", self[0], self[1], self[2])
    }
}

/// The palette format of GIMP and Inkscape: a first line, some `Key: value` lines and comments, and
/// then one line for each colour, with three levels and perhaps a name.
fn read_gpl(path: &str) -> Result<Vec<[u8; 3]>, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
    let mut lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
    if !lines.any(|(_, line)| line.eq_ignore_ascii_case("GIMP Palette")) {
        return Err("it is no .gpl file, since it does not start with \"GIMP Palette\"".into());
    }
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(format!("it is larger than {LARGEST_FILE} bytes"));
    }
    let is_setting = |line: &str| line.starts_with(char::is_alphabetic) && line.contains(':');
    let color = |(number, line): (usize, &str)| {
        let levels = line.split_whitespace().take(3).map_while(|word| word.parse().ok());
        Vec::from_iter(levels).try_into().map_err(|_| {
            format!("line {number} must start with three levels from 0 to 255: {line:?}")
        })
    };
    lines
        .filter(|(_, line)| !(line.is_empty() || line.starts_with('#') || is_setting(line)))
        .map(color)
        .collect()
}
