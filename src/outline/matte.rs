//! Outlines for a matte: a picture of how much a shape covers each pixel, in all four channels.

use kurbo::Point;

use super::samples::{Sample, Sides, along_cracks};
use super::uncross::uncross;
use super::{Pass, fit};
use crate::bitmap::{Bitmap, Crack, Labels, Window, spans_by_label};
use crate::job::Job;
use crate::scene::{Color, Contour, Segment};

/// An outline that does not show is followed as closely as an edge of this contrast.
const HIDDEN: f32 = 0.01;

/// 1 for the pixels that are more than half covered, and 0 for the others.
struct Inside(Labels);

impl Inside {
    fn new(matte: &Bitmap) -> Self {
        let values = matte.pixels.iter().map(|pixel| (pixel[3] >= 128).into()).collect();
        Self(Labels { width: matte.width, height: matte.height, values })
    }

    fn loops(&self) -> Vec<Vec<Crack>> {
        Crack::loops(&spans_by_label(&self.0.runs(), 2)[1], |x, y| self.0.get(x, y) == 1)
    }
}

impl Sides for Inside {
    fn label(&self, x: i32, y: i32) -> u32 {
        self.0.get(x, y)
    }

    fn color(&self, x: i32, y: i32) -> Color {
        Color::repeat((self.label(x, y) == 1).into())
    }

    fn hides(&self, _: i32, _: i32) -> bool {
        false
    }
}

/// The matte lies in `window`. `contrast` tells how much the outline shows at a point.
pub(crate) fn trace_matte(
    job: &Job,
    matte: &Bitmap,
    window: Window,
    contrast: impl Fn(Point) -> f32,
) -> Vec<Contour> {
    let (inside, inner) = (Inside::new(matte), job.bitmap.window().rect().inflate(-0.1, -0.1));
    let placed = |sample: Sample| {
        let point = sample.point + window.rect().origin().to_vec2();
        let contrast = if inner.contains(point) { contrast(point).max(HIDDEN) } else { 1.0 };
        Sample { point, contrast: Some(contrast) }
    };
    let contour = |cracks: &Vec<Crack>| {
        let samples = Vec::from_iter(along_cracks(matte, cracks, &inside).into_iter().map(placed));
        fit(job, &samples, None, Pass::First)
    };
    let mut contours = inside.loops().iter().filter_map(contour).collect();
    uncross(&mut contours);
    contours
}

/// The same along the sides of the pixels.
pub(crate) fn trace_squares(matte: &Bitmap, window: Window) -> Vec<Contour> {
    let corner = |(x, y): (i32, i32)| Point::new((x + window.x0).into(), (y + window.y0).into());
    let contour = |cracks: &Vec<Crack>| {
        Contour::new(Crack::turns(cracks).map(corner).map(Segment::line).collect())
    };
    Inside::new(matte).loops().iter().map(contour).collect()
}
