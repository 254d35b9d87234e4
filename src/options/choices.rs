//! The options that are one of a few words.

use super::row::{Refusal, Value};

/// Declares an enum whose variants each have a word.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$own:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$own])* $variant,)*
        }

        impl $name {
            pub(super) const WORDS: &[&str] = &[$($word),*];
        }

        impl Value for $name {
            fn parse(text: &str) -> Result<Self, Refusal> {
                match text {
                    $($word => Ok(Self::$variant),)*
                    _ => Err(Refusal::Malformed),
                }
            }

            fn text(&self) -> String {
                Self::WORDS[*self as usize].into()
            }
        }
    };
}

choice! {
    /// An amount of effort and a choice of stages.
    Preset {
        /// Least effort.
        Fast = "fast",
        /// The default.
        Balanced = "balanced",
        /// Searches and refines for longer.
        Best = "best",
        /// The published method, in its published configuration.
        Paper = "paper",
        /// LIVE, the method that the paper compares itself with.
        Live = "live",
    }
}

choice! {
    /// Which shapes become a centre line with a width.
    Strokes {
        /// Ribbons of even width, where that is simpler and as faithful.
        Auto = "auto",
        /// None.
        Never = "never",
        /// Every line, even if its width varies: for plotters and engravers.
        Always = "always",
    }
}

choice! {
    /// What kind of picture is traced.
    Mode {
        /// Pixel art if it looks like that, and otherwise colour.
        Auto = "auto",
        /// A drawing or a photograph, which gets smooth outlines.
        Color = "color",
        /// Dark ink on paper, under any lighting.
        BlackAndWhite = "bw",
        /// Pixel art, which keeps every pixel as a square.
        Pixel = "pixel",
    }
}

choice! {
    /// How shapes lie to each other.
    Layout {
        /// Cut out for DXF and with a trap, and otherwise stacked.
        Auto = "auto",
        /// Whole shapes lie on each other.
        Stacked = "stacked",
        /// No shapes overlap, and neighbours share their border.
        Cutout = "cutout",
    }
}

choice! {
    /// How shapes are put into layers.
    Group {
        /// By their size, from the background to the fine details.
        Layer = "layer",
        /// By their colour.
        Color = "color",
        /// All in one, which an SVG file leaves out.
        None = "none",
    }
}

choice! {
    /// A kind of file.
    Format {
        /// SVG 1.1.
        Svg = "svg",
        /// PDF 1.4, with one page.
        Pdf = "pdf",
        /// Encapsulated PostScript of level 3, which has no opacity.
        Eps = "eps",
        /// AutoCAD 2004 polylines, which have neither gradients nor opacity.
        Dxf = "dxf",
        /// A bitmap of the page at 96 pixels an inch.
        Png = "png",
    }
}

choice! {
    /// What rasterizes the shapes while they are refined.
    Backend {
        /// The GPU if there is one and the job repays its start-up, and otherwise the CPU.
        Auto = "auto",
        /// The CPU.
        Cpu = "cpu",
        /// The first NVIDIA GPU. It is an error if that does not start.
        Cuda = "cuda",
    }
}

impl Preset {
    /// Whether it is a method as its authors describe it, which takes the picture as it is.
    pub(crate) fn is_published(self) -> bool {
        matches!(self, Self::Paper | Self::Live)
    }
}

impl Format {
    /// Its name in the table of options, which is also its files' extension.
    pub fn extension(self) -> &'static str {
        Self::WORDS[self as usize]
    }

    /// The paints that it lacks, in words.
    pub fn lacks(self) -> Option<&'static str> {
        match self {
            Self::Eps => Some("translucency"),
            Self::Dxf => Some("gradients or translucency"),
            Self::Svg | Self::Pdf | Self::Png => None,
        }
    }

    pub(crate) fn has_opacity(self) -> bool {
        self.lacks().is_none()
    }
}
