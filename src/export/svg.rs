//! The SVG document.

use xmltree::{Element, EmitterConfig, XMLNode};

use super::path_data::{number, path_data, to_units};
use crate::scene::{Paint, Rgba, Scene, Shape};

const SVG: &str = "http://www.w3.org/2000/svg";
const SODIPODI: &str = "http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd";
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";

impl Scene {
    /// The drawing as an SVG document of the bitmap's size, with a named group for each layer.
    pub fn to_svg(&self) -> String {
        let (width, height) = (self.width.to_string(), self.height.to_string());
        let view_box = format!("0 0 {width} {height}");
        let mut root = element(
            "svg",
            [
                ("xmlns", SVG),
                ("xmlns:inkscape", INKSCAPE),
                ("xmlns:sodipodi", SODIPODI),
                ("width", &width),
                ("height", &height),
                ("viewBox", &view_box),
            ],
        );
        let mut defs = Element::new("defs");
        for layer in &self.layers {
            let mut group =
                element("g", [("inkscape:groupmode", "layer"), ("inkscape:label", &layer.name)]);
            for shape in &layer.shapes {
                group.children.push(XMLNode::Element(path(shape, self.decimals, &mut defs)));
            }
            root.children.push(XMLNode::Element(group));
        }
        if !defs.children.is_empty() {
            root.children.insert(0, XMLNode::Element(defs));
        }
        let config = EmitterConfig::new()
            .write_document_declaration(false)
            .perform_indent(true)
            .indent_string("")
            .pad_self_closing(false);
        let mut bytes = Vec::new();
        root.write_with_config(&mut bytes, config).expect("a Vec takes any bytes");
        String::from_utf8(bytes).expect("the writer emits UTF-8") + "\n"
    }
}

fn element<const N: usize>(name: &str, attributes: [(&str, &str); N]) -> Element {
    let mut element = Element::new(name);
    element.attributes.extend(attributes.map(|(key, value)| (key.to_owned(), value.to_owned())));
    element
}

/// The shape's element. Its gradient, if it has one, goes into `defs`.
fn path(shape: &Shape, decimals: u32, defs: &mut Element) -> Element {
    let mut path = element("path", [("d", &path_data(&shape.path(), decimals))]);
    let types = node_types(shape);
    if types.contains('s') {
        path.attributes.insert("sodipodi:nodetypes".into(), types);
    }
    match shape.paint {
        Paint::Solid(color) => set_color(&mut path, "fill", "fill-opacity", color),
        Paint::Linear { start, end, .. } => {
            let id = format!("g{}", defs.children.len());
            let [x1, y1, x2, y2] =
                [start.x, start.y, end.x, end.y].map(|value| number(to_units(value, 1), 1));
            let mut gradient = element(
                "linearGradient",
                [
                    ("id", &id),
                    ("x1", &x1),
                    ("y1", &y1),
                    ("x2", &x2),
                    ("y2", &y2),
                    ("gradientUnits", "userSpaceOnUse"),
                ],
            );
            for stop in shape.paint.stops() {
                let mut node = element("stop", [("offset", &fraction(stop.offset))]);
                set_color(&mut node, "stop-color", "stop-opacity", stop.color);
                gradient.children.push(XMLNode::Element(node));
            }
            defs.children.push(XMLNode::Element(gradient));
            path.attributes.insert("fill".into(), format!("url(#{id})"));
        }
    }
    path
}

/// Tells Inkscape which nodes are smooth and which are cusps. A contour's first node counts twice.
fn node_types(shape: &Shape) -> String {
    let nodes = shape
        .contours
        .iter()
        .flat_map(|contour| contour.segments.iter().chain(&contour.segments[..1]));
    nodes.map(|node| if node.smooth { 's' } else { 'c' }).collect()
}

fn set_color(element: &mut Element, color_key: &str, opacity_key: &str, Rgba(color): Rgba) {
    let [r, g, b, a] = color.map(|channel| (channel * 255.0).round() as u8);
    let hex = if [r, g, b].iter().all(|channel| channel % 17 == 0) {
        format!("#{:x}{:x}{:x}", r / 17, g / 17, b / 17)
    } else {
        format!("#{r:02x}{g:02x}{b:02x}")
    };
    element.attributes.insert(color_key.into(), hex);
    if a < u8::MAX {
        element.attributes.insert(opacity_key.into(), fraction(color[3]));
    }
}

/// Three decimals tell all 256 levels apart.
fn fraction(value: f32) -> String {
    number(to_units(value.into(), 3), 3)
}
