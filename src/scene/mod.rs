//! Layers, shapes and paints: the data that flows through the stages.

mod arc;
mod contour;
mod layers;
mod moments;
mod page;
mod paint;
mod pattern;
mod pieces;
mod plane;
mod primitive;
mod ramp;
mod stroke;

use kurbo::{Affine, BezPath, CubicBez, Rect, TranslateScale};

use crate::Format;

pub(crate) use arc::Arc;
pub(crate) use contour::{Contour, Segment, control_box, flat_steps, rough_length};
pub(crate) use moments::{Moments, OPAQUE};
pub(crate) use page::Page;
pub(crate) use paint::{Color, MOST_STOPS, brightness, share_of};
pub use paint::{Paint, Rgba, Stop, Stops};
pub(crate) use pattern::{Cell, Pattern};
pub(crate) use plane::{bounds_of, meeting, squared_gap, turn, winding, with_next};
pub(crate) use primitive::{Form, Parameters, Primitive};
pub(crate) use ramp::Ramp;
pub use stroke::{Cap, Join, Stroke};
pub(crate) use stroke::{MITER_LIMIT, Source};

/// A vector drawing, in the pixel coordinates of the bitmap that it was traced from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// The bitmap's width in pixels.
    pub width: usize,
    /// The bitmap's height in pixels.
    pub height: usize,
    /// From the bottom to the top. None is empty. They spell out what SVG writes as a pattern.
    pub layers: Vec<Layer>,
    /// The same drawing with markers for these patterns, which is what an SVG document holds.
    pub(crate) patterned: Option<(Vec<Layer>, Vec<Pattern>)>,
    /// The decimals of a coordinate that matter at the precision of this drawing.
    pub(crate) decimals: u32,
    /// Whether a shape that is one primitive is written as that element, and an arc as an arc.
    pub(crate) elements: bool,
    /// Whether its layers are written as groups.
    pub(crate) is_grouped: bool,
    /// Whether it is pixel art, whose squares would show seams if they were anti-aliased.
    pub(crate) is_crisp: bool,
    pub(crate) page: Page,
    pub(crate) format: Format,
}

/// A named group of shapes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// A name for people.
    pub name: String,
    /// From the bottom to the top.
    pub shapes: Vec<Shape>,
}

/// Closed outlines that are filled by the non-zero rule, or lines that are stroked.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// Outer contours run clockwise on screen, holes the other way.
    pub(crate) contours: Vec<Contour>,
    /// The paint of the stroke if there is one, and otherwise of the fill.
    pub paint: Paint,
    /// The pen, if the shape is stroked.
    pub stroke: Option<Stroke>,
}

impl Scene {
    /// The width and the height of the page in mm. A page in pixels has 96 of them an inch.
    pub fn millimeters(&self) -> kurbo::Size {
        self.page.millimeters()
    }

    /// How many layers, paths and nodes its file has. Those of a pattern's tile count once.
    pub fn counts(&self) -> [usize; 3] {
        let (layers, patterns) = self.written();
        let shapes =
            layers.iter().map(|layer| &layer.shapes).chain(patterns.iter().map(|own| &own.shapes));
        [layers.len(), shapes.clone().flatten().count(), shapes.flatten().map(Shape::nodes).sum()]
    }

    pub(crate) fn written(&self) -> (&[Layer], &[Pattern]) {
        self.patterned.as_ref().map_or((&self.layers, &[]), |(layers, patterns)| (layers, patterns))
    }

    /// Every shape, from the bottom to the top.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.layers.iter().flat_map(|layer| &layer.shapes)
    }
}

impl Shape {
    pub(crate) fn filled(contours: Vec<Contour>, paint: Paint) -> Self {
        Self { contours, paint, stroke: None }
    }

    /// The paints of its stroke and its fill.
    pub(crate) fn paints(&self) -> impl Iterator<Item = Paint> + use<> {
        self.stroke.and_then(|stroke| stroke.fill).into_iter().chain([self.paint])
    }

    /// Changes the paints of its stroke and its fill.
    pub(crate) fn repaint(&mut self, change: impl Fn(Paint) -> Paint) {
        let fill = self.stroke.iter_mut().flat_map(|stroke| &mut stroke.fill);
        fill.chain([&mut self.paint]).for_each(|paint| *paint = change(*paint));
    }

    /// A copy in which each colour is changed.
    pub(crate) fn tinted(&self, change: impl Fn(Rgba) -> Rgba) -> Self {
        let mut shape = self.clone();
        shape.repaint(|paint| paint.tinted(&change));
        shape
    }

    /// A copy that is enlarged about the origin, in plain segments.
    pub(crate) fn scaled(&self, factor: f64) -> Self {
        self.placed(TranslateScale::scale(factor))
    }

    /// A copy elsewhere, in plain segments.
    pub(crate) fn placed(&self, map: TranslateScale) -> Self {
        let scaled = |contour: &Contour| Contour {
            is_open: contour.is_open,
            ..contour.transformed(Affine::from(map))
        };
        let stroke = self.stroke.map(|stroke| Stroke { width: map.scale * stroke.width, ..stroke });
        let mut shape = Self {
            contours: self.contours.iter().map(scaled).collect(),
            paint: self.paint,
            stroke,
        };
        shape.repaint(|paint| paint.placed(map));
        shape
    }

    /// What fills the shape, if anything does.
    pub fn fill(&self) -> Option<Paint> {
        self.stroke.map_or(Some(self.paint), |stroke| stroke.fill)
    }

    /// Subpaths of lines and cubics. Only those of a stroke may be open.
    pub fn path(&self) -> BezPath {
        self.contours.iter().flat_map(Contour::elements).collect()
    }

    /// How many lines and cubics the path has.
    pub fn nodes(&self) -> usize {
        self.contours.iter().map(Contour::nodes).sum()
    }

    /// How many segments it has, with the undrawn one of each open line.
    pub(crate) fn segments(&self) -> usize {
        self.contours.iter().map(|contour| contour.segments.len()).sum()
    }

    /// Every segment, contour after contour.
    pub(crate) fn cubics(&self) -> impl Iterator<Item = CubicBez> {
        self.contours.iter().flat_map(Contour::cubics)
    }

    /// Each contour with its part of a list that has one entry for each segment.
    pub(crate) fn contours_with<'a, T>(
        &mut self,
        mut list: &'a [T],
    ) -> impl Iterator<Item = (&mut Contour, &'a [T])> {
        self.contours.iter_mut().map(move |contour| {
            let part = list.split_off(..contour.segments.len());
            (contour, part.expect("one entry for each segment"))
        })
    }

    /// A box that holds the shape: that of its control points.
    pub(crate) fn bounds(&self) -> Rect {
        let boxes = self.cubics().map(|cubic| control_box(&cubic));
        let margin = self.stroke.map_or(0.0, |stroke| 0.5 * stroke.width);
        boxes.reduce(|a, b| a.union(b)).unwrap_or_default().inflate(margin, margin)
    }
}
