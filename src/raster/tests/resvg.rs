//! The oracle and the back ends draw what an independent SVG renderer draws.

use resvg::{tiny_skia, usvg};

use super::backends;
use super::cases::{Case, Sides, cases};
use super::oracle::{Color, Sheet, color_of};
use crate::scene::{Paint, Rgba, Shape};

/// Samples along a pixel's side. resvg's own coverage comes in quarter steps.
const OVERSAMPLING: usize = 8;
/// In levels of 255. resvg places an edge to 1/32 px, and rounds after each shape.
const WORST_PIXEL: f64 = 8.0;
/// In levels of 255, over all pixels.
const MEAN_PIXEL: f64 = 1.0;
/// A coverage this near to 0 or 1 is rounding.
const ROUNDING: f64 = 1e-9;

#[test]
fn the_oracle_and_the_back_ends_agree_with_resvg() {
    for case in cases(&[Sides::OnGrid, Sides::Straight, Sides::Curved], 8) {
        let (oracle, expected) = (case.oracle(), draw(&case));
        let sheets = oracle.sheets(&case.shapes);
        let mut images = vec![("oracle".to_owned(), oracle.image(&sheets))];
        for (name, backend) in backends(&case.target) {
            let pixels = backend.render(&case.shapes).image.pixels;
            images.push((name, pixels.into_iter().map(color_of).collect()));
        }
        for (name, image) in images {
            let mut sum = 0.0;
            for (i, expected) in expected.iter().enumerate() {
                let levels = 255.0 * (image[i] - expected).amax();
                let place = (i % case.target.width, i / case.target.width);
                assert!(
                    levels <= WORST_PIXEL || outlines_meet(&sheets, i),
                    "{name}, {case}: {place:?} is {levels} levels off"
                );
                sum += levels;
            }
            let mean = sum / expected.len() as f64;
            assert!(mean <= MEAN_PIXEL, "{name}, {case}: {mean} levels off on average");
        }
    }
}

/// Where two shapes each cover a part of a pixel, coverage does not tell how those parts overlap,
/// and oversampling does.
fn outlines_meet(sheets: &[Sheet], pixel: usize) -> bool {
    let partial = |sheet: &&Sheet| (ROUNDING..1.0 - ROUNDING).contains(&sheet.coverage[pixel]);
    sheets.iter().filter(partial).count() > 1
}

fn draw(case: &Case) -> Vec<Color> {
    let (width, height) = (case.target.width, case.target.height);
    let body: String = case.shapes.iter().enumerate().map(element).collect();
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{body}</svg>"#
    );
    let tree = usvg::Tree::from_data(svg.as_bytes(), &Default::default(), &Default::default());
    let [large_width, large_height] = [width, height].map(|side| side * OVERSAMPLING);
    let mut large = tiny_skia::Pixmap::new(large_width as u32, large_height as u32).unwrap();
    let zoom = tiny_skia::Transform::from_scale(OVERSAMPLING as f32, OVERSAMPLING as f32);
    resvg::render(&tree.unwrap(), zoom, &mut large.as_mut());

    let mut image = vec![Color::zeros(); width * height];
    for (i, &sample) in large.data().as_chunks().0.iter().enumerate() {
        let [x, y] = [i % large_width, i / large_width].map(|place| place / OVERSAMPLING);
        image[y * width + x] += color_of(sample) / OVERSAMPLING.pow(2) as f64;
    }
    image
}

/// Unlike the exporter, this keeps every digit.
fn element((index, shape): (usize, &Shape)) -> String {
    let rgba = |Rgba([r, g, b, a]): Rgba| {
        let [r, g, b] = [r, g, b].map(|channel| (channel * 255.0).round());
        format!("rgba({r},{g},{b},{a})")
    };
    let path = |fill: String| format!(r#"<path d="{}" fill="{fill}"/>"#, shape.path().to_svg());
    let (name, geometry) = match shape.paint {
        Paint::Solid(color) => return path(rgba(color)),
        Paint::Linear { start, end, .. } => (
            "linearGradient",
            format!(r#"x1="{}" y1="{}" x2="{}" y2="{}""#, start.x, start.y, end.x, end.y),
        ),
        Paint::Radial { centre, radii, angle, .. } => {
            let frame = format!(
                "translate({} {}) rotate({}) scale({} {})",
                centre.x,
                centre.y,
                angle.to_degrees(),
                radii.x,
                radii.y
            );
            ("radialGradient", format!(r#"cx="0" cy="0" r="1" gradientTransform="{frame}""#))
        }
    };
    let stop = |stop: &crate::Stop| {
        format!(r#"<stop offset="{}" stop-color="{}"/>"#, stop.offset, rgba(stop.color))
    };
    let stops = String::from_iter(shape.paint.stops().iter().map(stop));
    format!(r#"<{name} id="g{index}" gradientUnits="userSpaceOnUse" {geometry}>{stops}</{name}>"#)
        + &path(format!("url(#g{index})"))
}
