//! Measures outlines, with none of the engine's own geometry.

use ivboc::kurbo::{self, Affine, BezPath, Ellipse, PathEl, Point, Rect, Shape};
use xmltree::Element;

/// How far chords may lie from their curves, in px.
const FLATNESS: f64 = 0.002;
/// The distance between scan lines, in px. None falls on a rounded coordinate.
const PITCH: f64 = 1.0 / 32.0;

/// A numeric attribute, or zero if it is missing.
pub fn number(element: &Element, name: &str) -> f64 {
    element.attributes.get(name).map_or(0.0, |text| text.parse().unwrap())
}

/// What a `path`, `circle`, `ellipse` or `rect` draws.
pub fn outline_of(element: &Element) -> BezPath {
    let [x, y, width, height, cx, cy, r, rx, ry] =
        ["x", "y", "width", "height", "cx", "cy", "r", "rx", "ry"]
            .map(|name| number(element, name));
    let rect = Rect::new(x, y, x + width, y + height);
    let mut path = match element.name.as_str() {
        "path" => return BezPath::from_svg(&element.attributes["d"]).unwrap(),
        "rect" => rect.to_rounded_rect(rx).to_path(FLATNESS),
        _ => Ellipse::new((cx, cy), (r + rx, r + ry), 0.0).to_path(FLATNESS),
    };
    if path.elements().last() != Some(&PathEl::ClosePath) {
        path.close_path();
    }
    if let Some(text) = element.attributes.get("transform") {
        let numbers = text.strip_prefix("rotate(").unwrap().trim_end_matches(')').split(' ');
        let [angle, x, y] = Vec::from_iter(numbers.map(|number| number.parse::<f64>().unwrap()))
            .try_into()
            .unwrap();
        path.apply_affine(Affine::rotate_about(angle.to_radians(), (x, y)));
    }
    path
}

/// The closed subpaths.
pub fn contours(path: &BezPath) -> Vec<BezPath> {
    let parts = path.elements().split_inclusive(|element| *element == PathEl::ClosePath);
    parts.map(|part| part.iter().copied().collect()).collect()
}

/// Each contour as a polygon.
pub fn polygons(path: &BezPath) -> Vec<Vec<Point>> {
    let polygon = |contour: &BezPath| {
        let mut points = Vec::new();
        kurbo::flatten(contour, FLATNESS, |element| points.extend(element.end_point()));
        points
    };
    contours(path).iter().map(polygon).collect()
}

/// The area, in px², around which the path winds neither once clockwise nor not at all.
///
/// Three different winding numbers meet at a crossing, so every crossing adds to this area, while
/// outlines that only touch add nothing.
pub fn miswound_area(path: &BezPath) -> f64 {
    let mut hits = Vec::new();
    for polygon in polygons(path) {
        for (a, b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [from, to] = [a.y, b.y].map(|y| (y / PITCH - 0.5).ceil() as i64);
            for line in from.min(to)..from.max(to) {
                let share = ((line as f64 + 0.5) * PITCH - a.y) / (b.y - a.y);
                hits.push((line, a.lerp(*b, share).x, if to < from { 1 } else { -1 }));
            }
        }
    }
    hits.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let (mut winding, mut area) = (0, 0.0);
    for pair in hits.windows(2) {
        winding += pair[0].2;
        if !(0..=1).contains(&winding) {
            area += (pair[1].1 - pair[0].1) * PITCH;
        }
    }
    area
}

/// The centre and radius of the disc that has the centroid and the area of a lone contour.
pub fn equivalent_disc(path: &BezPath) -> (Point, f64) {
    let [polygon] = &polygons(path)[..] else { panic!("not one contour: {}", path.to_svg()) };
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let sides = sides.map(|(a, b)| (a.to_vec2(), b.to_vec2()));
    let twice_area: f64 = sides.clone().map(|(a, b)| a.cross(b)).sum();
    let moment: kurbo::Vec2 = sides.map(|(a, b)| (a + b) * a.cross(b)).sum();
    ((moment / (3.0 * twice_area)).to_point(), (path.area() / std::f64::consts::PI).sqrt())
}

#[test]
fn miswound_area_finds_crossings_and_nothing_else() {
    for (data, expected) in [
        ("M0 0H4V4H0Z M1 1V3H3V1Z", 0.0),
        ("M0 0H2V2H4V4H2V2H0Z", 0.0),
        ("M0 0L4 4V0L0 4Z", 4.0),
        ("M0 0H4V4H0Z M3 3H5V5H3Z", 1.0),
    ] {
        let area = miswound_area(&BezPath::from_svg(data).unwrap());
        assert!((area - expected).abs() < PITCH, "{data}: {area}");
    }
}
