//! Drops the specks that only anti-aliasing made.
//!
//! Where a gap or a tip gets thinner than a pixel, a small shape in the mixed colour matches the
//! pixels well. Magnified it is a blot, and the shapes beside it can draw that place themselves.

use crate::bitmap::Window;
use crate::job::Job;
use crate::scene::{Color, Contour, Paint, Shape, rough_length, share_of};

/// The longest side of a speck's bounds, in px.
const LONGEST: f64 = 6.0;
/// Its greatest area over half its perimeter, in px: a row of six pixels has 0.86.
const THICKEST: f64 = 1.1;
/// The colours that it mixes lie within this many px.
const REACH: f64 = 2.0;
/// The least share of each.
const LEAST_SHARE: f32 = 0.12;
/// Their least squared distance, and the share of that which the mixture may leave unexplained.
const CONTRAST: f32 = 0.05;
const UNEXPLAINED: f32 = 0.01;

/// Drops them from the shapes at `first` and above. Only in a clean picture is a mixture suspect.
pub(crate) fn drop_blends(job: &Job, shapes: &mut Vec<Shape>, first: usize) {
    if !job.prices.is_clean() {
        return;
    }
    let page = shapes.first().filter(|_| job.background).map(|page| page.paint);
    for shape in shapes.iter_mut().skip(first).filter(|shape| shape.stroke.is_none()) {
        if let (Paint::Solid(color), [only]) = (shape.paint, &shape.contours[..])
            && is_speck(shape, only)
            && is_blend(job, color.premultiplied(), shape, page)
        {
            shape.contours.clear();
        }
    }
    shapes.retain(|shape| !shape.contours.is_empty());
}

fn is_speck(shape: &Shape, contour: &Contour) -> bool {
    let perimeter = || contour.cubics().map(|cubic| rough_length(&cubic)).sum::<f64>();
    shape.bounds().size().max_side() < LONGEST && 2.0 * contour.area() < THICKEST * perimeter()
}

/// Beyond the canvas's rim, the `page` is taken to go on.
fn is_blend(job: &Job, own: Color, shape: &Shape, page: Option<Paint>) -> bool {
    let (canvas, near) = (job.bitmap.window(), shape.bounds().inflate(REACH, REACH));
    let Window { x0, y0, x1, y1 } = canvas.crop(near);
    let beyond = (!canvas.rect().contains_rect(near))
        .then(|| page.map_or(Color::zeros(), |page| page.ramp().at(x0, y0)));
    let pixels = (y0..y1).flat_map(|y| (x0..x1).map(move |x| job.bitmap.color(x, y)));
    let mut around = pixels.chain(beyond);
    let distance = |color: &Color| (color - own).norm_squared();
    let Some(from) = around.clone().max_by(|a, b| distance(a).total_cmp(&distance(b))) else {
        return false;
    };
    around.any(|to| {
        let (share, contrast) = (share_of(own, from, to), (to - from).norm_squared());
        contrast > CONTRAST
            && share.min(1.0 - share) > LEAST_SHARE
            && distance(&from.lerp(&to, share)) < UNEXPLAINED * contrast
    })
}
