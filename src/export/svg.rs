//! The SVG document.

use xmltree::{Element, EmitterConfig, XMLNode};

use super::geometry::geometry;
use super::paint::Paints;
use super::pattern::pattern;
use super::{element, set};
use crate::scene::{Scene, Shape};

const SVG: &str = "http://www.w3.org/2000/svg";
const SODIPODI: &str = "http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd";
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
/// Pixels whose sides differ by a smaller share are square.
const SQUARE: f64 = 1e-6;

impl Scene {
    /// The drawing as an SVG document in the bitmap's coordinates, with a named group for each layer.
    pub fn to_svg(&self) -> String {
        let (size, unit) =
            if self.page.is_physical { (self.millimeters(), "mm") } else { (self.page.size, "") };
        let [width, height] =
            [size.width, size.height].map(|side| format!("{}{unit}", side as f32));
        let view_box = format!("0 0 {} {}", self.width, self.height);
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
        if (size.aspect_ratio_width() * self.height as f64 / self.width as f64 - 1.0).abs() > SQUARE
        {
            set(&mut root, "preserveAspectRatio", "none");
        }
        let (layers, patterns) = self.written();
        let mut paints = Paints::new(patterns);
        let mut elements = |shapes: &[Shape]| {
            Vec::from_iter(shapes.iter().map(|shape| {
                let mut element =
                    geometry(shape, self.decimals, self.elements, paints.is_flat(shape));
                paints.paint(&mut element, shape);
                if self.is_crisp {
                    set(&mut element, "shape-rendering", "crispEdges");
                }
                XMLNode::Element(element)
            }))
        };
        let tiles = patterns
            .iter()
            .enumerate()
            .map(|(number, own)| pattern(own, number, elements(&own.shapes)));
        let mut definitions = Vec::from_iter(tiles.map(XMLNode::Element));
        for layer in layers {
            let mut group =
                element("g", [("inkscape:groupmode", "layer"), ("inkscape:label", &layer.name)]);
            group.children = elements(&layer.shapes);
            root.children.extend(if self.is_grouped {
                vec![XMLNode::Element(group)]
            } else {
                group.children
            });
        }
        definitions.append(&mut paints.gradients);
        if !definitions.is_empty() {
            let defs = Element { children: definitions, ..Element::new("defs") };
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
