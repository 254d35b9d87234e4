//! The SVG document.

use xmltree::{Element, EmitterConfig, XMLNode};

use super::element;
use super::geometry::geometry;
use super::paint::Gradients;
use crate::scene::Scene;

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
        let mut gradients = Gradients::default();
        for layer in &self.layers {
            let mut group =
                element("g", [("inkscape:groupmode", "layer"), ("inkscape:label", &layer.name)]);
            for shape in &layer.shapes {
                let mut element = geometry(shape, self.decimals, self.elements);
                gradients.paint(&mut element, shape);
                group.children.push(XMLNode::Element(element));
            }
            root.children.push(XMLNode::Element(group));
        }
        if !gradients.elements.is_empty() {
            let defs = Element { children: gradients.elements, ..Element::new("defs") };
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
