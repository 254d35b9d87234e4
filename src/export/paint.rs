//! Fills, strokes and gradients.

use xmltree::{Element, XMLNode};

use super::path_data::rounded;
use super::{element, set};
use crate::scene::{Cap, Join, Paint, Pattern, Rgba, Shape};

/// Three decimals tell all 256 levels apart.
const FRACTION: u32 = 3;

/// The paints of a document. Shapes with the same gradient share one.
pub(super) struct Paints<'a> {
    patterns: &'a [Pattern],
    pub gradients: Vec<XMLNode>,
    /// The number of each that several shapes may have.
    shared: Vec<(Paint, usize)>,
}

impl<'a> Paints<'a> {
    pub fn new(patterns: &'a [Pattern]) -> Self {
        Self { patterns, gradients: Vec::new(), shared: Vec::new() }
    }

    pub fn is_flat(&self, shape: &Shape) -> bool {
        shape
            .paints()
            .all(|paint| matches!(paint, Paint::Solid(_)) && self.pattern(paint).is_none())
    }

    fn pattern(&self, paint: Paint) -> Option<usize> {
        self.patterns.iter().position(|pattern| pattern.is_meant_by(paint))
    }

    /// Gives `element` the shape's fill and stroke.
    pub fn paint(&mut self, element: &mut Element, shape: &Shape) {
        match shape.fill() {
            Some(paint) => self.set(element, "fill", paint),
            None => set(element, "fill", "none"),
        }
        let Some(stroke) = shape.stroke else { return };
        self.set(element, "stroke", shape.paint);
        set(element, "stroke-width", rounded(stroke.width, 2));
        if stroke.cap == Cap::Round {
            set(element, "stroke-linecap", "round");
        }
        if stroke.join == Join::Round {
            set(element, "stroke-linejoin", "round");
        }
    }

    fn set(&mut self, element: &mut Element, key: &str, paint: Paint) {
        if let Some(number) = self.pattern(paint) {
            return set(element, key, format!("url(#p{number})"));
        }
        if let Paint::Solid(color) = paint {
            return set_color(element, key, &format!("{key}-opacity"), color);
        }
        let known = self.shared.iter().find(|(known, _)| *known == paint);
        let number = known.map_or(self.gradients.len(), |&(_, number)| number);
        if number == self.gradients.len() {
            self.gradients.push(XMLNode::Element(gradient(paint, number)));
            self.shared.extend(paint.stops().fitted.then_some((paint, number)));
        }
        set(element, key, format!("url(#g{number})"));
    }
}

fn gradient(paint: Paint, number: usize) -> Element {
    let (name, values, transform) = match paint {
        Paint::Solid(_) => unreachable!("a solid paint is no gradient"),
        Paint::Linear { start, end, .. } => (
            "linearGradient",
            vec![("x1", start.x), ("y1", start.y), ("x2", end.x), ("y2", end.y)],
            None,
        ),
        Paint::Radial { centre, radii, .. } if radii.x == radii.y => {
            ("radialGradient", vec![("cx", centre.x), ("cy", centre.y), ("r", radii.x)], None)
        }
        Paint::Radial { centre, radii, angle, .. } => {
            let [x, y, angle, squeeze] =
                [(centre.x, 1), (centre.y, 1), (angle.to_degrees(), 2), (radii.y / radii.x, 4)]
                    .map(|(value, decimals)| rounded(value, decimals));
            let transform = format!("translate({x} {y})rotate({angle})scale(1 {squeeze})");
            ("radialGradient", vec![("cx", 0.0), ("cy", 0.0), ("r", radii.x)], Some(transform))
        }
    };
    let attributes = [("id", format!("g{number}"))]
        .into_iter()
        .chain(values.into_iter().map(|(key, value)| (key, rounded(value, 1))))
        .chain(transform.map(|transform| ("gradientTransform", transform)));
    let mut gradient = element(name, attributes);
    set(&mut gradient, "gradientUnits", "userSpaceOnUse");
    for stop in paint.stops().iter() {
        let mut node = element("stop", [("offset", rounded(stop.offset.into(), FRACTION))]);
        set_color(&mut node, "stop-color", "stop-opacity", stop.color);
        gradient.children.push(XMLNode::Element(node));
    }
    gradient
}

fn set_color(element: &mut Element, color_key: &str, opacity_key: &str, color: Rgba) {
    let [r, g, b, a] = color.levels();
    let hex = if [r, g, b].iter().all(|channel| channel % 17 == 0) {
        format!("#{:x}{:x}{:x}", r / 17, g / 17, b / 17)
    } else {
        color.hex()
    };
    set(element, color_key, hex);
    if a < u8::MAX {
        set(element, opacity_key, rounded(color.0[3].into(), FRACTION));
    }
}
