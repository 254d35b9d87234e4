//! The settings of a run, and the one table through which every interface reaches them.

mod choices;
mod colors;
mod length;
mod mask;
mod row;
mod table;

use std::time::Duration;

use crate::Error;
pub use choices::{Backend, Format, Group, Layout, Mode, Preset, Strokes};
pub use colors::{Background, Palette};
pub use length::{Length, Width};
pub(crate) use length::{MM_PER_INCH, PX_PER_INCH};
pub use mask::Mask;
pub use row::{OptionKind, OptionRow};
use table::TABLE;

/// The settings of a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// How much effort to spend.
    pub preset: Preset,
    /// The most paths that the result may have.
    pub max_paths: Option<usize>,
    /// From 0 to 10. Each step up halves the price of a node.
    pub detail: f32,
    /// Which shapes become strokes.
    pub strokes: Strokes,
    /// Whether a paint may be a gradient.
    pub gradients: bool,
    /// Whether circles, ellipses and rectangles are written as those SVG elements, and not as
    /// paths.
    pub primitives: bool,
    /// Whether stripes, checks and dots may be written as an SVG pattern.
    pub patterns: bool,
    /// Into how many layers of growing detail the drawing is divided.
    pub levels: Option<usize>,
    /// The objects that each get a layer. They are pictures, and so not in the table.
    pub masks: Vec<Mask>,
    /// What kind of picture it is.
    pub mode: Mode,
    /// The most colours that the result may have.
    pub colors: Option<usize>,
    /// The only colours that the result may have.
    pub palette: Option<Palette>,
    /// What becomes of the backdrop.
    pub background: Background,
    /// Whether shapes lie on or beside each other.
    pub layout: Layout,
    /// How far each cut-out shape reaches under its darker neighbours.
    pub trap: Option<Length>,
    /// Shapes and holes that fit into a square of this side are dropped.
    pub min_size: Option<Length>,
    /// How shapes are put into layers.
    pub group: Group,
    /// Whether colours are converted from the picture's RGB profile. Other profiles always apply.
    pub profile: bool,
    /// What [`Scene::to_file`](crate::Scene::to_file) writes. Paints that it lacks are not used.
    pub format: Format,
    /// The width of the page.
    pub width: Width,
    /// A factor on the size of the page.
    pub scale: f64,
    /// When this has passed, the best result so far is returned.
    pub time_limit: Option<Duration>,
    /// Seeds the Bayesian optimiser.
    pub seed: u64,
    /// Worker threads; `None` is one for each core.
    pub threads: Option<usize>,
    /// What rasterizes the shapes.
    pub backend: Backend,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            preset: Preset::Balanced,
            max_paths: None,
            detail: 5.0,
            strokes: Strokes::Auto,
            gradients: true,
            primitives: true,
            patterns: true,
            levels: None,
            masks: Vec::new(),
            mode: Mode::Auto,
            colors: None,
            palette: None,
            background: Background::Keep,
            layout: Layout::Auto,
            trap: None,
            min_size: None,
            group: Group::Layer,
            profile: true,
            format: Format::Svg,
            width: Width::Pixels,
            scale: 1.0,
            time_limit: None,
            seed: 0,
            threads: None,
            backend: Backend::Auto,
        }
    }
}

impl Options {
    /// Every option that [`set`](Self::set) takes.
    pub const TABLE: &[OptionRow] = TABLE;

    /// Sets an option from its name and its value as text. An error leaves the options unchanged.
    ///
    /// ```
    /// let mut options = ivboc::Options::default();
    /// options.set("max-paths", "46")?;
    /// assert_eq!(options.max_paths, Some(46));
    /// # Ok::<(), ivboc::Error>(())
    /// ```
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let row = TABLE.iter().find(|row| row.name == name).ok_or_else(|| {
            let names: Vec<_> = TABLE.iter().map(|row| row.name).collect();
            Error::Option(format!("unknown option {name:?}; the options are {}", names.join(", ")))
        })?;
        row.set(self, text)
    }

    /// Checks that the options go together, and that fields which were assigned directly are within
    /// the ranges of the table. Every run does this first.
    pub fn validate(&self) -> Result<(), Error> {
        TABLE.iter().try_for_each(|row| row.set(&mut Self::default(), &row.value(self)))?;
        if self.layout == Layout::Stacked && self.trap.is_some() {
            let cause =
                "trap needs the cutout layout: stacked shapes reach under each other already";
            return Err(Error::Option(cause.into()));
        }
        self.validate_masks()
    }

    pub(crate) fn is_cut_out(&self) -> bool {
        let is_implied = self.trap.is_some() || self.format == Format::Dxf;
        self.layout == Layout::Cutout || (self.layout == Layout::Auto && is_implied)
    }

    /// Whether every paint is one of a few opaque colours.
    pub(crate) fn has_inks(&self) -> bool {
        self.colors.is_some() || self.palette.is_some() || self.mode == Mode::BlackAndWhite
    }

    /// Whether a translucent shape may lie over others.
    pub(crate) fn allows_veils(&self) -> bool {
        self.format.has_opacity() && !self.has_inks() && !self.is_cut_out()
    }

    /// The options, less what the others rule out.
    pub(crate) fn consistent(&self) -> Self {
        let is_filled = self.is_cut_out() || self.format == Format::Dxf;
        Self {
            gradients: self.gradients && self.format != Format::Dxf && !self.has_inks(),
            primitives: self.primitives && !self.is_cut_out(),
            patterns: self.patterns && self.masks.is_empty(),
            strokes: match self.strokes {
                Strokes::Auto if is_filled => Strokes::Never,
                strokes => strokes,
            },
            ..self.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_assigned_directly_are_held_to_the_table() {
        let valid = Options::default();
        valid.validate().unwrap();
        for (options, name) in [
            (Options { detail: f32::NAN, ..valid.clone() }, "detail"),
            (Options { detail: 10.5, ..valid.clone() }, "detail"),
            (Options { max_paths: Some(0), ..valid.clone() }, "max-paths"),
            (Options { threads: Some(0), ..valid.clone() }, "threads"),
            (Options { time_limit: Some(Duration::MAX), ..valid.clone() }, "time-limit"),
        ] {
            let message = options.validate().unwrap_err().to_string();
            assert!(message.starts_with(&format!("{name} must be")), "{message}");
        }
    }
}
