//! The one objective: squared error + price × description length.

use crate::Options;
use crate::bitmap::Bitmap;
use crate::raster::{Evaluation, SegmentTerms};
use crate::scene::{Contour, Paint, Primitive, Segment, Shape};

/// How far a curve strays, in px², when its control points are rounded to tenths: half of 0.1²/12.
const ROUNDING_VARIANCE: f64 = 0.01 / 24.0;

/// A squared distance that edge pixels and rounding can account for at any size: 1.5 levels a
/// channel.
pub(crate) const ROUNDING: f32 = 3.0 * (1.5 / 255.0) * (1.5 / 255.0);

/// Above this many px a side, a picture is taken as an enlargement, and nodes cost more.
const PLAIN_SIDE: f32 = 500.0;
/// The price of a node in a clean picture, at the default detail.
const NODE: f32 = 0.031;
/// What a unit of noise variance adds to it.
const PER_NOISE: f32 = 15.0;
/// What a unit of softness adds to it.
const PER_SOFTNESS: f32 = 0.2;
/// The factor on it once the blur is undone.
const RESTORED: f32 = 2.8;
/// The further factor on what a sharp corner may cost there: a blur of 1 px spreads a tip over 4π
/// px².
const RESTORED_CORNER: f32 = 12.0;
/// How fast the worth of a soft edge levels off, for each unit of softness and contrast.
const DISTRUST: f32 = 100.0;
/// The width of an anti-aliased edge, in px. Softness can double it.
pub(crate) const SHARP_WIDTH: f32 = 1.5;
/// What a unit of softness adds to that width, in px.
const WIDTH_PER_SOFTNESS: f32 = 5.0;
/// What is added instead in a restored picture, whose first drawing leaves traces along the edges.
const RESTORED_WIDTH: f32 = 1.0;
/// The price of a line, in nodes.
const LINE: f32 = 0.7;
/// The price of a path besides its outline, in nodes.
const PATH: f32 = 2.0;
/// The price of a gradient, in nodes.
const GRADIENT: f32 = 6.0;
/// The price of each stop beyond two, of a centre, and of an ellipse in place of a circle, in
/// nodes.
const STOP: f32 = 1.5;
/// The price of each free parameter of a primitive, in nodes.
const PARAMETER: f32 = 0.4;
/// The price of one more decimal on a node, in nodes.
const DIGIT: f32 = 0.05;

/// What each part of a drawing must save to pay for itself, in squared error summed over the
/// channels and the pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    /// A node that ends a cubic.
    pub node: f32,
    /// The part of that which keeps noise out.
    for_noise: f32,
    /// How blurred the picture's edges are: 0 when sharp, and about 0.04 after JPEG or enlargement.
    softness: f32,
    /// The factor on them that the level of detail gives.
    scale: f32,
    is_restored: bool,
    gradients: bool,
}

impl Prices {
    /// Those of a small, clean drawing at the default detail.
    pub const CLEAN: Self = Self {
        node: NODE,
        for_noise: 0.0,
        softness: 0.0,
        scale: 1.0,
        is_restored: false,
        gradients: true,
    };

    /// `factor` is the preset's.
    pub fn new(bitmap: &Bitmap, options: &Options, factor: f32) -> Self {
        let size = ((bitmap.pixels.len() as f32).sqrt() / PLAIN_SIDE).max(1.0);
        let (noise, softness) = (bitmap.noise(), bitmap.softness().sqrt());
        let scale = (5.0 - options.detail).exp2();
        let for_noise = scale * PER_NOISE * noise;
        let node = scale * factor * (NODE * size + PER_SOFTNESS * softness) + for_noise;
        Self { node, for_noise, softness, scale, is_restored: false, gradients: options.gradients }
    }

    /// About how many times the nodes of the default the level of detail asks for.
    pub fn richness(self) -> f64 {
        f64::from(self.scale).sqrt().recip()
    }

    /// The same without gradients.
    pub fn flat(self) -> Self {
        Self { gradients: false, ..self }
    }

    pub fn scaled(self, factor: f64) -> Self {
        let factor = factor as f32;
        Self { node: factor * self.node, for_noise: factor * self.for_noise, ..self }
    }

    /// Whether the picture is a sharp drawing without grain.
    pub fn is_clean(self) -> bool {
        !self.is_soft() && self.for_noise == 0.0 && !self.is_restored
    }

    /// Whether the picture is a drawing, clean or restored, and so has no shading beyond its paints.
    pub fn is_drawing(self) -> bool {
        self.is_clean() || self.is_restored
    }

    pub fn is_soft(self) -> bool {
        self.softness > 0.0
    }

    /// The prices for a blurred picture that has been restored: its edges are sharp, but its specks
    /// and ripples are as untrue as they were.
    pub fn restored(self, bitmap: &Bitmap) -> Self {
        Self {
            node: RESTORED * (self.node - self.for_noise) + self.for_noise,
            softness: bitmap.softness().sqrt(),
            is_restored: true,
            ..self
        }
    }

    /// What an edge of this contrast is worth following. No sharp outline fits a soft edge, and the
    /// misfit grows with the contrast, so a node there must save more.
    pub fn trusted(self, contrast: f32) -> f32 {
        contrast / (1.0 + DISTRUST * self.softness * contrast)
    }

    /// How many px the mixture of two colours spreads over.
    pub fn edge_width(self) -> f32 {
        SHARP_WIDTH
            + if self.is_restored {
                RESTORED_WIDTH
            } else {
                (WIDTH_PER_SOFTNESS * self.softness).min(1.5)
            }
    }

    /// The squared distance within which another colour serves a shape of `area` px as well as its
    /// own.
    pub fn same_color(self, area: f32) -> f32 {
        ROUNDING + (self.node / area).min(0.01)
    }

    pub fn line(self) -> f32 {
        LINE * self.node
    }

    /// What a sharp corner in place of a blunt one may cost. A restored picture has the corners of
    /// the drawing that restored it, so it overrates them.
    pub fn corner(self) -> f32 {
        self.line() * if self.is_restored { RESTORED_CORNER } else { 1.0 }
    }

    pub fn path(self) -> f32 {
        PATH * self.node
    }

    /// Of a linear gradient with two stops; infinite where gradients are not wanted.
    pub fn gradient(self) -> f32 {
        if self.gradients { GRADIENT * self.node } else { f32::INFINITY }
    }

    pub fn paint(self, paint: &Paint) -> f32 {
        let more = match paint {
            Paint::Solid(_) => return 0.0,
            Paint::Linear { .. } => 0.0,
            Paint::Radial { radii, .. } => {
                if radii.x == radii.y {
                    1.0
                } else {
                    2.0
                }
            }
        };
        self.gradient() + STOP * self.node * (more + (paint.stops().len() - 2) as f32)
    }

    /// A cubic's node brings six numbers, of which about three decide its shape.
    pub fn primitive(self, primitive: &Primitive) -> f32 {
        PARAMETER * self.node * primitive.free().count() as f32
    }

    pub fn contour(self, contour: &Contour) -> f32 {
        let price =
            |segment: &Segment| if segment.handles.is_some() { self.node } else { self.line() };
        contour.primitive.map_or_else(
            || contour.segments.iter().map(price).sum(),
            |primitive| self.primitive(&primitive),
        )
    }

    pub fn drawing(self, shapes: &[Shape]) -> f64 {
        shapes.iter().map(|shape| f64::from(self.shape(shape))).sum()
    }

    /// The decimals that coordinates need: a second one only if it saves more than it costs.
    pub fn decimals(self, evaluation: &Evaluation) -> u32 {
        let stiffness: f64 = evaluation.segments.iter().map(SegmentTerms::stiffness).sum();
        let price = f64::from(DIGIT * self.node) * evaluation.segments.len() as f64;
        if stiffness * ROUNDING_VARIANCE < price { 1 } else { 2 }
    }

    pub fn outline(self, shape: &Shape) -> f32 {
        shape.contours.iter().map(|contour| self.contour(contour)).sum()
    }

    pub fn shape(self, shape: &Shape) -> f32 {
        self.path() + self.outline(shape) + self.paint(&shape.paint)
    }
}
