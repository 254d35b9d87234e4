//! Encapsulated PostScript. Its paints are opaque.

use kurbo::{Affine, PathEl, Point};

use super::path_data::rounded;
use super::print::{Mark, Shading};
use crate::scene::{Cap, Join, MITER_LIMIT, Rgba, Scene};

/// Enough for all 256 levels, and for a thousandth of a pixel.
const DECIMALS: u32 = 3;

pub(super) fn eps(scene: &Scene) -> String {
    let size = scene.page.points();
    let [whole, exact] = [size.ceil(), size].map(|size| numbers([size.width, size.height]));
    let (map, canvas) =
        (matrix(scene.onto(size)), numbers([scene.width as f64, scene.height as f64]));
    let marks = String::from_iter(scene.marks().map(|mark| draw(&mark)));
    format!(
        "%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 {whole}\n%%HiResBoundingBox: 0 0 {exact}\n\
         %%Creator: LIVBOC\n%%LanguageLevel: 3\n%%EndComments\n\
         gsave\n{map} concat\n0 0 {canvas} rectclip\n{MITER_LIMIT} setmiterlimit\n\
         {marks}grestore\nshowpage\n%%EOF\n"
    )
}

fn draw(mark: &Mark) -> String {
    let step = |points: &[Point], operator| {
        format!("{} {operator}\n", numbers(points.iter().flat_map(|point| [point.x, point.y])))
    };
    let path = String::from_iter(mark.path.iter().map(|element| match element {
        PathEl::MoveTo(to) => step(&[to], "moveto"),
        PathEl::LineTo(to) => step(&[to], "lineto"),
        PathEl::CurveTo(first, second, to) => step(&[first, second, to], "curveto"),
        PathEl::ClosePath => "closepath\n".into(),
        PathEl::QuadTo(..) => unreachable!("paths are lines and cubics"),
    }));
    match (Shading::of(mark.paint), mark.pen) {
        (Err(color), None) => format!("{path}{} setrgbcolor fill\n", rgb(color)),
        (Err(color), Some(pen)) => format!(
            "{path}{} setrgbcolor {} setlinewidth {} setlinecap {} setlinejoin stroke\n",
            rgb(color),
            numbers([pen.width]),
            u8::from(pen.cap == Cap::Round),
            u8::from(pen.join == Join::Round),
        ),
        (Ok(shading), _) => {
            format!(
                "gsave\n{path}clip {} concat\n{} shfill\ngrestore\n",
                matrix(shading.to_picture),
                dictionary(&shading)
            )
        }
    }
}

fn dictionary(shading: &Shading) -> String {
    let legs = shading.stops.windows(2).map(|pair| {
        let (from, to) = (rgb(pair[0].color), rgb(pair[1].color));
        format!("<< /FunctionType 2 /Domain [0 1] /N 1 /C0 [{from}] /C1 [{to}] >>\n")
    });
    format!(
        "<< /ShadingType {} /ColorSpace /DeviceRGB /Coords [{}] /Extend [true true]\n\
         /Function << /FunctionType 3 /Domain [0 1] /Bounds [{}] /Encode [{}] /Functions [\n{}] >> >>",
        if shading.is_radial { 3 } else { 2 },
        numbers(shading.coordinates().iter().map(|&value| value.into())),
        numbers(shading.bounds().map(f64::from)),
        "0 1 ".repeat(legs.len()),
        String::from_iter(legs),
    )
}

fn numbers(values: impl IntoIterator<Item = f64>) -> String {
    Vec::from_iter(values.into_iter().map(|value| rounded(value, DECIMALS))).join(" ")
}

fn rgb(Rgba([r, g, b, _]): Rgba) -> String {
    numbers([r, g, b].map(f64::from))
}

fn matrix(map: Affine) -> String {
    format!("[{}]", map.as_coeffs().map(|value| (value as f32).to_string()).join(" "))
}
