//! A plain rasterizer in `f64` that shares no code or method with the back ends: it clips each
//! outline to each pixel, and takes the area of what is left.

use kurbo::{CubicBez, ParamCurve, Point};
use nalgebra::Vector4;

use crate::bitmap::Bitmap;
use crate::raster::Request;
use crate::scene::{Paint, Rgba, Shape};

/// Chords for each cubic. Those of the cases stay within 0.001 px of their curves.
const CHORDS: usize = 128;

/// Premultiplied RGBA from 0 to 1.
pub type Color = Vector4<f64>;

/// Closed chains of cubics. A straight line bridges any gap, so each control point can move alone.
pub type Outline = Vec<Vec<CubicBez>>;

/// One shape on its own: for each pixel in reading order, its coverage and its paint.
#[derive(Clone)]
pub struct Sheet {
    pub coverage: Vec<f64>,
    pub paint: Vec<Color>,
}

/// Draws pictures of the target's size.
pub struct Oracle<'a> {
    pub target: &'a Bitmap,
}

impl Oracle<'_> {
    pub fn sheets(&self, shapes: &[Shape]) -> Vec<Sheet> {
        let Bitmap { width, height, .. } = *self.target;
        let centre = |i: usize| Point::new((i % width) as f64 + 0.5, (i / width) as f64 + 0.5);
        let sheet = |shape: &Shape| Sheet {
            coverage: self.coverage(&outline_of(shape)),
            paint: (0..width * height).map(|i| paint_at(&shape.paint, centre(i))).collect(),
        };
        shapes.iter().map(sheet).collect()
    }

    /// The area of each pixel that lies inside an outline that does not cross itself.
    pub fn coverage(&self, outline: &Outline) -> Vec<f64> {
        let mut areas = vec![0.0; self.target.pixels.len()];
        for polygon in outline.iter().map(|cubics| flatten(cubics)) {
            for (y, row) in areas.chunks_mut(self.target.width).enumerate() {
                let strip = slice(&polygon, y as f64, |point| point.y);
                for (x, sum) in row.iter_mut().enumerate() {
                    *sum += area(&slice(&strip, x as f64, |point| point.x));
                }
            }
        }
        areas
    }

    /// The sheets, laid over each other from the first up.
    pub fn image(&self, sheets: &[Sheet]) -> Vec<Color> {
        let mut image = vec![Color::zeros(); self.target.pixels.len()];
        for sheet in sheets {
            for (i, pixel) in image.iter_mut().enumerate() {
                let source = sheet.paint[i] * sheet.coverage[i];
                *pixel = source + *pixel * (1.0 - source.w);
            }
        }
        image
    }

    pub fn loss(&self, image: &[Color], request: &Request) -> f64 {
        let mut loss = 0.0;
        for y in request.window.y0..request.window.y1 {
            for x in request.window.x0..request.window.x1 {
                let i = y as usize * self.target.width + x as usize;
                let error = (image[i] - color_of(self.target.pixels[i])).norm_squared();
                loss += error;
                if let Some(lowest) = request.lowest_errors {
                    loss += (error - f64::from(lowest[i])).max(0.0);
                }
            }
        }
        loss
    }
}

pub fn outline_of(shape: &Shape) -> Outline {
    shape.contours.iter().map(|contour| contour.cubics().collect()).collect()
}

pub fn color_of(pixel: [u8; 4]) -> Color {
    Color::from(pixel.map(f64::from)) / 255.0
}

/// As in SVG, a gradient interpolates straight colours and keeps them beyond its ends.
fn paint_at(paint: &Paint, point: Point) -> Color {
    let straight = |Rgba(channels): Rgba| Color::from(channels.map(f64::from));
    let offset = match *paint {
        Paint::Solid(_) => 0.0,
        Paint::Linear { start, end, .. } => {
            (point - start).dot(end - start) / (end - start).hypot2()
        }
        Paint::Radial { centre, radii, angle, .. } => {
            let own = kurbo::Affine::rotate(-angle) * (point - centre).to_point();
            (own.x / radii.x).hypot(own.y / radii.y)
        }
    };
    let stops = paint.stops();
    let passed = stops.iter().filter(|stop| f64::from(stop.offset) <= offset).count();
    let [from, to] = [passed.max(1) - 1, passed.min(stops.len() - 1)].map(|index| stops[index]);
    let share = (offset - f64::from(from.offset)) / f64::from(to.offset - from.offset).max(1e-9);
    let color = straight(from.color).lerp(&straight(to.color), share.clamp(0.0, 1.0));
    Color::new(color.x, color.y, color.z, 1.0) * color.w
}

fn flatten(cubics: &[CubicBez]) -> Vec<Point> {
    let places = || (0..=CHORDS).map(|step| step as f64 / CHORDS as f64);
    cubics.iter().flat_map(|cubic| places().map(|t| cubic.eval(t))).collect()
}

/// The part of a polygon where `coordinate` lies between `low` and `low + 1`.
fn slice(polygon: &[Point], low: f64, coordinate: impl Fn(Point) -> f64) -> Vec<Point> {
    let above = clip(polygon, |point| coordinate(point) - low);
    clip(&above, |point| low + 1.0 - coordinate(point))
}

/// The part of a polygon where the linear function `depth` is not negative (Sutherland-Hodgman).
fn clip(polygon: &[Point], depth: impl Fn(Point) -> f64) -> Vec<Point> {
    let mut kept = Vec::new();
    for (a, b) in sides(polygon) {
        if depth(a) >= 0.0 {
            kept.push(a);
        }
        if (depth(a) >= 0.0) != (depth(b) >= 0.0) {
            kept.push(a.lerp(b, depth(a) / (depth(a) - depth(b))));
        }
    }
    kept
}

/// Positive if the polygon runs clockwise on screen.
fn area(polygon: &[Point]) -> f64 {
    sides(polygon).map(|(a, b)| 0.5 * (a - polygon[0]).cross(b - polygon[0])).sum()
}

fn sides(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}
