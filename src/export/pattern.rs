//! SVG's patterns.

use kurbo::Affine;
use xmltree::{Element, XMLNode};

use super::path_data::rounded;
use super::{element, set};
use crate::scene::Pattern;

/// An error in a side adds up over all the tiles.
const DECIMALS: u32 = 5;

/// The element with this number, around those of the pattern's shapes.
pub(super) fn pattern(pattern: &Pattern, number: usize, shapes: Vec<XMLNode>) -> Element {
    let [width, height] = pattern.cell.sides.map(|side| side.hypot());
    let to_picture =
        pattern.cell.frame() * Affine::scale_non_uniform(width.recip(), height.recip());
    let to_tile = to_picture.inverse().pre_translate(pattern.corner.to_vec2());
    let mut tile = element(
        "pattern",
        [
            ("id", format!("p{number}")),
            ("width", rounded(width, DECIMALS)),
            ("height", rounded(height, DECIMALS)),
            ("patternTransform", matrix(to_picture)),
        ],
    );
    set(&mut tile, "patternUnits", "userSpaceOnUse");
    let content = Element { children: shapes, ..element("g", [("transform", matrix(to_tile))]) };
    Element { children: vec![XMLNode::Element(content)], ..tile }
}

fn matrix(map: Affine) -> String {
    format!("matrix({})", map.as_coeffs().map(|value| rounded(value, DECIMALS)).join(" "))
}
