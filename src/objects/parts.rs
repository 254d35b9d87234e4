//! Where the connected parts of shapes lie, which go to the objects one by one.

use kurbo::{ParamCurve, Point};

use super::grid::{Grid, Pixel};
use crate::bitmap::{Window, pixel_at};
use crate::raster;
use crate::scene::{Contour, Segment, Shape, rough_length};

/// How much of each pixel a fill covers, of 255.
pub(super) fn coverage(shape: &Shape, window: Window) -> Grid<u8> {
    let pixels = raster::alone(shape, window).map_or_default(|drawn| drawn.image.pixels);
    Grid { window, values: pixels.iter().map(|pixel| pixel[3]).collect() }
}

/// About a pixel's length of a line.
#[derive(Clone, Copy)]
pub(super) struct Step {
    segment: usize,
    t: [f64; 2],
    pub pixel: Pixel,
}

pub(super) fn steps(line: &Contour) -> Vec<Step> {
    let of_segment = |segment: usize| {
        let cubic = line.cubic(segment);
        let count = rough_length(&cubic) as usize + 1;
        (0..count).map(move |step| {
            let t = [step, step + 1].map(|step| step as f64 / count as f64);
            Step { segment, t, pixel: pixel_at(cubic.eval(t[0].midpoint(t[1]))) }
        })
    };
    (0..line.nodes()).flat_map(of_segment).collect()
}

/// The stretches of a line that are left without the runs of at least `shortest` steps that
/// `is_foreign` takes. None if there is no such run.
pub(super) fn stretches(
    line: &Contour,
    shortest: usize,
    is_foreign: impl Fn(Pixel) -> bool,
) -> Option<Vec<Contour>> {
    let steps = steps(line);
    let mut kept = vec![Vec::new()];
    for run in steps.chunk_by(|a, b| is_foreign(a.pixel) == is_foreign(b.pixel)) {
        match kept.last_mut().filter(|_| run.len() < shortest || !is_foreign(run[0].pixel)) {
            Some(stretch) => stretch.extend(run),
            None => kept.push(Vec::new()),
        }
    }
    let open_line = |steps: &Vec<Step>| {
        let (mut segments, mut end) = (Vec::new(), Point::ZERO);
        for run in steps.chunk_by(|a, b| a.segment == b.segment) {
            let whole = line.segments[run[0].segment];
            let cubic = line.cubic(run[0].segment).subsegment(run[0].t[0]..run[run.len() - 1].t[1]);
            let handles = whole.handles.map(|_| [cubic.p1, cubic.p2]);
            segments.push(Segment {
                start: cubic.p0,
                handles,
                smooth: whole.smooth && !segments.is_empty(),
            });
            end = cubic.p3;
        }
        segments.push(Segment::line(end));
        Contour { is_open: true, ..Contour::new(segments) }
    };
    (kept.len() > 1).then(|| kept.iter().filter(|steps| !steps.is_empty()).map(open_line).collect())
}
