//! The stages, in order.

use crate::scene::{Contour, Layer, Paint, Rgba, Scene, Shape};
use crate::{Bitmap, Cancel, Error, Options, Progress};

/// Traces a bitmap.
pub fn vectorize(bitmap: &Bitmap, options: &Options) -> Result<Scene, Error> {
    vectorize_with(bitmap, options, &Cancel::default(), |_| ())
}

/// Traces a bitmap, reports progress on the calling thread, and stops when `cancel` says so.
pub fn vectorize_with(
    bitmap: &Bitmap,
    _options: &Options,
    cancel: &Cancel,
    mut progress: impl FnMut(Progress),
) -> Result<Scene, Error> {
    progress(Progress { stage: "tracing", fraction: 0.0 });
    if cancel.is_cancelled() {
        return Err(Error::Cancelled);
    }
    // The simplest exact tracer: a rectangle for each run of equal pixels.
    let mut shapes = Vec::new();
    for y in 0..bitmap.height {
        let mut x = 0;
        for run in bitmap.row(y).chunk_by(|a, b| a == b) {
            let [r, g, b, a] = run[0].map(f32::from);
            let rect = kurbo::Rect::new(x as f64, y as f64, (x + run.len()) as f64, y as f64 + 1.0);
            if a > 0.0 {
                shapes.push(Shape {
                    contours: vec![Contour::rectangle(rect)],
                    paint: Paint::Solid(Rgba([r / a, g / a, b / a, a / 255.0])),
                });
            }
            x += run.len();
        }
    }
    progress(Progress { stage: "done", fraction: 1.0 });
    let layers =
        (!shapes.is_empty()).then(|| Layer { name: "Shapes".into(), shapes }).into_iter().collect();
    Ok(Scene { width: bitmap.width, height: bitmap.height, layers, decimals: 2 })
}
