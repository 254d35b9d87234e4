//! The rows of the table of options.

use std::time::Duration;

use super::row::{OptionKind, OptionRow, Refusal, Value};
use super::{Backend, Format, Group, Layout, Mode, Preset, Strokes};
use OptionKind::{Choice, Integer, Number, Text};

/// Paths. More than any picture within the size limit has pixels.
const MOST_PATHS: u64 = 1_000_000_000;
/// Seconds, about 11 days. A bound keeps the deadline within the clock's range.
const LONGEST_TIME: f64 = 1_000_000.0;
/// Threads. Above any machine's cores, and below where a typing slip would exhaust the system.
const MOST_THREADS: u64 = 1024;

const LENGTH: OptionKind = Text("a length in px, mm, cm, in or pt");

/// A row for a field that is a [`Value`], an optional one with the word that unsets it, or a `bool`
/// with its words for yes and no.
macro_rules! row {
    ($name:literal $placeholder:literal, $field:ident: $yes:literal | $no:literal, $help:literal) => {
        row!(@ $name, $placeholder, Choice(&[$yes, $no]), None, $help,
            |options| Some(if options.$field { $yes } else { $no }.into()),
            $field = |text| text == Some($yes))
    };
    ($name:literal $placeholder:literal, $field:ident: $kind:expr, $help:literal) => {
        row!(@ $name, $placeholder, $kind, None, $help,
            |options| Some(options.$field.text()),
            $field = |text| Value::parse(text.unwrap_or_default())?)
    };
    ($name:literal $placeholder:literal, $field:ident: $kind:expr, or $unset:literal, $help:literal) => {
        row!(@ $name, $placeholder, $kind, Some($unset), $help,
            |options| options.$field.as_ref().map(Value::text),
            $field = |text| text.map(Value::parse).transpose()?)
    };
    (@ $name:expr, $placeholder:expr, $kind:expr, $unset:expr, $help:expr, $read:expr,
        $field:ident = |$text:ident| $value:expr) => {
        OptionRow {
            name: $name,
            placeholder: $placeholder,
            help: $help,
            kind: $kind,
            unset: $unset,
            read: $read,
            write: |options, $text| {
                options.$field = $value;
                Ok(())
            },
        }
    };
}

pub(super) const TABLE: &[OptionRow] = &[
    row!("preset" "NAME", preset: Choice(Preset::WORDS),
        "How much effort to spend; paper runs the published method, and live its baseline"),
    row!("detail" "LEVEL", detail: Number { min: 0.0, max: 10.0 },
        "Higher keeps more shapes and nodes: each step up halves the price of a node"),
    row!("max-paths" "N", max_paths: Integer { min: 1, max: MOST_PATHS }, or "none",
        "The most paths that the result may have"),
    row!("strokes" "WHEN", strokes: Choice(Strokes::WORDS),
        "Draw lines as a centre line with a width; always also takes uneven ones, for plotters"),
    row!("gradients" "WHEN", gradients: "auto" | "never",
        "Paint with linear and radial gradients; never gives flat colours only"),
    row!("primitives" "WHEN", primitives: "auto" | "never",
        "Write circles, ellipses and rectangles as such; never writes paths only"),
    row!("patterns" "WHEN", patterns: "auto" | "never",
        "Write stripes, checks and dots that repeat as one SVG pattern"),
    row!("levels" "N", levels: Integer { min: 1, max: 8 }, or "none",
        "Layers of growing detail: hiding the upper ones leaves a good simpler picture"),
    row!("mode" "KIND", mode: Choice(Mode::WORDS),
        "The kind of picture; bw is ink on unevenly lit paper, and auto tells pixel art from colour"),
    row!("colors" "N", colors: Integer { min: 1, max: 256 }, or "any",
        "The most colours that the result may have, all flat and opaque"),
    row!("palette" "COLORS", palette: Text("colours as in '#1a2b3c,#ffffff', a .gpl file"), or "any",
        "Use only these colours"),
    row!("background" "WHAT", background: Text("keep, remove, or a colour as in '#1a2b3c'"),
        "Keep the backdrop, make it transparent, or give it another colour"),
    row!("layout" "NAME", layout: Choice(Layout::WORDS),
        "Stack whole shapes, or cut them out side by side; auto cuts out for DXF and with a trap"),
    row!("trap" "LENGTH", trap: LENGTH, or "none",
        "Let each cut-out shape reach this far under its darker neighbours, for print"),
    row!("min-size" "LENGTH", min_size: LENGTH, or "none",
        "Drop the shapes and holes that fit into a square of this side"),
    row!("group" "BY", group: Choice(Group::WORDS),
        "Put the shapes into named layers by their size or by their colour"),
    row!("profile" "WHAT", profile: "convert" | "ignore",
        "Convert from the picture's RGB colour profile to sRGB, or take its values as they are"),
    row!("format" "NAME", format: Choice(Format::WORDS),
        "The kind of file; the command takes it from the output's extension"),
    row!("width" "LENGTH", width: Text("pixels, file, or a length in px, mm, cm, in or pt"),
        "The width of the page; file honours the picture's resolution"),
    row!("scale" "FACTOR", scale: Number { min: 0.001, max: 1000.0 },
        "Enlarge the page, and so a PNG, by this factor"),
    row!("time-limit" "SECONDS", time_limit: Number { min: 0.0, max: LONGEST_TIME }, or "none",
        "After this many seconds, return the best result so far"),
    row!("seed" "N", seed: Integer { min: 0, max: u64::MAX },
        "Seeds the search; the same seed gives the same result"),
    row!("threads" "N", threads: Integer { min: 1, max: MOST_THREADS }, or "auto",
        "Worker threads; auto is one for each core"),
    row!("backend" "NAME", backend: Choice(Backend::WORDS),
        "What refines the shapes; auto takes an NVIDIA GPU for jobs that repay its start-up"),
];

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Value for $number {
            fn parse(text: &str) -> Result<Self, Refusal> {
                text.parse().map_err(|_| Refusal::Malformed)
            }

            fn text(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

numbers!(f32, f64, u64, usize);

/// In seconds.
impl Value for Duration {
    fn parse(text: &str) -> Result<Self, Refusal> {
        Self::try_from_secs_f64(f64::parse(text)?).map_err(|_| Refusal::Malformed)
    }

    fn text(&self) -> String {
        self.as_secs_f64().text()
    }
}
