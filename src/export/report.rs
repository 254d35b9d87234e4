//! A page that shows a result beside its picture.

use base64::prelude::{BASE64_STANDARD, Engine};
use kurbo::BezPath;

use super::path_data::path_data;
use super::png;
use crate::scene::{Contour, Shape};
use crate::{Bitmap, Scene};

const PAGE: &str = include_str!("report.html");

impl Scene {
    /// One self-contained HTML page: the picture that was traced, this drawing, its outlines and
    /// nodes, its error, and a slider that builds it up. The browser draws and measures it.
    pub fn to_report(&self, picture: &Bitmap) -> String {
        let outlines = String::from_iter(self.shapes().map(|shape| self.outline(shape)));
        let values = [
            ("{nodes}", self.shapes().map(Shape::nodes).sum::<usize>().to_string()),
            ("{view}", format!("0 0 {} {}", self.width, self.height)),
            ("{picture}", BASE64_STANDARD.encode(png::encode(picture.width, &picture.pixels))),
            ("{outlines}", outlines),
            ("{drawing}", BASE64_STANDARD.encode(self.to_svg())),
        ];
        values.iter().fold(PAGE.into(), |page, (key, value)| page.replace(key, value))
    }

    /// A line of no length is drawn as its cap, which makes a dot of the same size at any zoom.
    fn outline(&self, shape: &Shape) -> String {
        let dots = |smooth: bool| {
            let nodes = shape.contours.iter().flat_map(|Contour { segments, .. }| segments);
            let mut dots = BezPath::new();
            for node in nodes.filter(|node| node.smooth == smooth) {
                dots.move_to(node.start);
                dots.line_to(node.start);
            }
            dots
        };
        let parts = [("line", shape.path()), ("smooth", dots(true)), ("cusp", dots(false))];
        let paths = parts.map(|(class, path)| {
            format!(r#"<path class="{class}" d="{}"/>"#, path_data(&path, self.decimals, false))
        });
        format!("<g>{}</g>", paths.concat())
    }
}
