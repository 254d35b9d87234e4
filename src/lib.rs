//! Turns a bitmap into a few whole, layered, editable vector shapes.
//!
//! ```no_run
//! let bitmap = ivboc::Bitmap::open("logo.png")?;
//! let scene = ivboc::vectorize(&bitmap, &ivboc::Options::default())?;
//! std::fs::write("logo.svg", scene.to_svg())?;
//! # Ok::<(), ivboc::Error>(())
//! ```

#![warn(missing_docs)]

mod bayes;
mod bitmap;
mod control;
mod edit;
mod effort;
mod error;
mod export;
mod ffi;
mod inks;
mod job;
mod layout;
mod objective;
mod objects;
mod options;
mod outline;
mod pattern;
mod pipeline;
mod pixel_art;
mod prepare;
mod propose;
mod raster;
mod refine;
mod saliency;
mod scene;
mod sets;
mod stack;

pub use kurbo;

pub use bitmap::Bitmap;
pub use control::{Cancel, Progress};
pub use error::Error;
pub use pipeline::{vectorize, vectorize_with};
pub use raster::devices;
pub use scene::{Cap, Join, Layer, Paint, Rgba, Scene, Shape, Stop, Stops, Stroke};

pub use options::{
    Backend, Background, Format, Group, Layout, Length, Mask, Mode, OptionKind, OptionRow, Options,
    Palette, Preset, Strokes, Width,
};
