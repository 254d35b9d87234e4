//! Compares a GPU with the CPU on one small scene, before any result of it is trusted.

use std::sync::Arc;

use kurbo::{CubicBez, Point, Rect};
use nalgebra::DVector;

use super::cuda::{Cuda, Device, Fault};
use super::{Backend, Cpu, Evaluation, Rendering, Request};
use crate::bitmap::Bitmap;
use crate::scene::{Contour, Paint, Rgba, Segment, Shape, Stops};

/// Pixels: a few tiles each way, the last ones in part.
const WIDTH: usize = 45;
const HEIGHT: usize = 29;
/// The largest [`distance`] from the CPU's results. Rounding gives about a hundredth of this.
const AGREEMENT: f64 = 1e-3;

/// The first GPU, if it works and agrees with the CPU.
pub(super) fn checked_device() -> Result<Arc<Device>, Fault> {
    let device = Arc::new(Device::open()?);
    let pixels = (0..WIDTH * HEIGHT).map(|i| [7 * i, 3 * i, i / 5, 255].map(|level| level as u8));
    let target = Bitmap::new(WIDTH, HEIGHT, pixels.collect());
    let (shapes, request) = (scene(target.window().rect()), Request::over(target.window()));
    let (gpu, cpu) = (Cuda::new(device.clone(), &target)?, Cpu::new(&target));
    let all = |evaluation: Evaluation, Rendering { image, owners }| {
        let pixels = numbers(image.pixels.into_flattened());
        results(&evaluation)
            .into_iter()
            .chain([("pixels", pixels), ("owners", numbers(owners.values))])
    };
    let found = all(gpu.evaluate(&shapes, &request)?, gpu.render(&shapes)?);
    let expected = all(cpu.evaluate(&shapes, &request), cpu.render(&shapes));
    for ((name, found), (_, expected)) in found.zip(expected) {
        if !(0.0..=AGREEMENT).contains(&distance(&found, &expected)) {
            return Err(Fault::Disagrees(name));
        }
    }
    Ok(device)
}

/// A background, a translucent drop with a gradient, and an opaque box that leaves the canvas.
fn scene(canvas: Rect) -> [Shape; 3] {
    let colors = [[0.9, 0.8, 0.6, 1.0], [0.1, 0.5, 0.9, 0.4], [0.7, 0.1, 0.2, 1.0]].map(Rgba);
    let drop = CubicBez::new((4.3, 24.6), (-6.2, -12.1), (70.4, 9.7), (21.8, 26.2));
    let stops = Stops::between(colors[1], colors[2]);
    [
        (Contour::rectangle(canvas), Paint::Solid(colors[0])),
        (
            Contour::new(vec![Segment::curve(drop), Segment::line(drop.p3)]),
            Paint::Linear { start: Point::new(5.0, 2.0), end: Point::new(33.0, 24.0), stops },
        ),
        (Contour::rectangle(Rect::new(27.4, 11.7, 52.0, 21.2)), Paint::Solid(colors[2])),
    ]
    .map(|(contour, paint)| Shape::filled(vec![contour], paint))
}

/// Lists of numbers, each with its name.
pub(super) fn results(evaluation: &Evaluation) -> [(&'static str, Vec<f64>); 5] {
    let Evaluation { loss, segments, shapes, .. } = evaluation;
    let colors = shapes.iter().flat_map(|terms| terms.moments.color.map(<[f64; 4]>::from));
    [
        ("losses", vec![*loss]),
        ("gradients", numbers(segments.iter().flat_map(|terms| terms.gradient))),
        ("curvatures", numbers(segments.iter().flat_map(|terms| terms.block).flatten())),
        ("gains", numbers(shapes.iter().map(|terms| terms.gain))),
        ("paints", numbers(colors.flatten())),
    ]
}

/// Between two vectors, as a share of the expected one's length, or of 1 if that is more. The
/// shorter one goes on with zeros.
pub(super) fn distance(found: &[f64], expected: &[f64]) -> f64 {
    let length = found.len().max(expected.len());
    let [found, expected] = [found, expected]
        .map(|list| DVector::from_column_slice(list).resize_vertically(length, 0.0));
    found.metric_distance(&expected) / expected.norm().max(1.0)
}

fn numbers<T: Into<f64>>(values: impl IntoIterator<Item = T>) -> Vec<f64> {
    values.into_iter().map(Into::into).collect()
}
