//! The element that draws a shape's outline.

use kurbo::Point;
use xmltree::Element;

use super::path_data::{path_data, rounded, snapped};
use super::{element, set};
use crate::scene::{Form, Primitive, Shape};

/// A `circle`, `ellipse` or `rect` where `elements` allows it and the shape is one; otherwise a
/// `path`, with arcs where `elements` allows it. Paint that is not flat would turn with its element.
pub(super) fn geometry(shape: &Shape, decimals: u32, elements: bool, is_flat: bool) -> Element {
    if let [only] = &shape.contours[..]
        && let Some(primitive) = only.primitive
        && elements
        && (is_flat || !primitive.turned || primitive.form == Form::Circle)
    {
        return basic_shape(primitive, decimals);
    }
    let mut path = element("path", [("d", path_data(&shape.path(), decimals, elements))]);
    let types = node_types(shape);
    if types.contains('s') {
        set(&mut path, "sodipodi:nodetypes", types);
    }
    path
}

fn basic_shape(primitive: Primitive, decimals: u32) -> Element {
    let [x, y, mut width, mut height, radius, angle] = primitive.parameters.into();
    if !primitive.turned && angle.sin().abs() > 0.5 {
        (width, height) = (height, width);
    }
    let (name, mut values) = match primitive.form {
        Form::Circle => ("circle", vec![("cx", x), ("cy", y), ("r", width)]),
        Form::Ellipse => ("ellipse", vec![("cx", x), ("cy", y), ("rx", width), ("ry", height)]),
        Form::Rectangle | Form::Rounded | Form::Pill => {
            // Rounding each side where it lies keeps it against its neighbours.
            let snap = |value: f64| snapped(value, decimals);
            let [from, to] =
                [-1.0, 1.0].map(|side| Point::new(snap(x + side * width), snap(y + side * height)));
            (
                "rect",
                vec![
                    ("x", from.x),
                    ("y", from.y),
                    ("width", to.x - from.x),
                    ("height", to.y - from.y),
                ],
            )
        }
    };
    values.extend(matches!(primitive.form, Form::Rounded | Form::Pill).then_some(("rx", radius)));
    let mut shape =
        element(name, values.into_iter().map(|(key, value)| (key, rounded(value, decimals))));
    if primitive.turned && primitive.form != Form::Circle {
        let [angle, x, y] = [(angle.to_degrees(), 3), (x, decimals), (y, decimals)]
            .map(|(value, decimals)| rounded(value, decimals));
        set(&mut shape, "transform", format!("rotate({angle} {x} {y})"));
    }
    shape
}

/// Tells Inkscape which nodes are smooth and which are cusps. A closed contour's first node counts
/// twice.
fn node_types(shape: &Shape) -> String {
    let nodes = shape
        .contours
        .iter()
        .flat_map(|contour| contour.segments.iter().cycle().take(contour.nodes() + 1));
    nodes.map(|node| if node.smooth { 's' } else { 'c' }).collect()
}
