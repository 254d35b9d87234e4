//! Groups a stack of shapes into named layers, without changing its order.

use super::{Layer, Shape};

/// A shape belongs to the first layer whose share of the canvas its bounds reach.
const LAYERS: [(&str, f64); 4] = [
    ("Main shapes", 1.0 / 16.0),
    ("Parts", 1.0 / 256.0),
    ("Details", 1.0 / 4096.0),
    ("Fine details", 0.0),
];
const BACKGROUND: &str = "Background";

impl Layer {
    /// `sizes` has each layer's name and its number of shapes.
    pub(crate) fn named(shapes: Vec<Shape>, sizes: Vec<(String, usize)>) -> Vec<Self> {
        let mut shapes = shapes.into_iter();
        let layer = |(name, count)| Self { name, shapes: shapes.by_ref().take(count).collect() };
        sizes.into_iter().filter(|&(_, count)| count > 0).map(layer).collect()
    }

    /// `has_background` says that the first shape is the rectangle under an opaque picture.
    pub(crate) fn group(shapes: Vec<Shape>, canvas_area: f64, has_background: bool) -> Vec<Self> {
        let class = |shape: &Shape| {
            let share = shape.bounds().area() / canvas_area;
            LAYERS.iter().take_while(|(_, least)| share < *least).count()
        };
        // The stack is only roughly sorted by size, so each layer takes as many shapes as it would
        // if it were.
        let skip = usize::from(has_background);
        let mut classes: Vec<_> = shapes.iter().skip(skip).map(class).collect();
        classes.sort_unstable();
        let names = std::iter::repeat_n(BACKGROUND, skip)
            .chain(classes.iter().map(|&class| LAYERS[class].0));
        let mut layers: Vec<Self> = Vec::new();
        for (shape, name) in shapes.into_iter().zip(names) {
            match layers.last_mut() {
                Some(layer) if layer.name == name => layer.shapes.push(shape),
                _ => layers.push(Self { name: name.into(), shapes: vec![shape] }),
            }
        }
        layers
    }
}
