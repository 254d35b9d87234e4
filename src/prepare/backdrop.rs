//! Takes a picture off its backdrop.

use crate::bitmap::{Bitmap, pixel_at};
use crate::job::Job;
use crate::scene::{Color, Contour, Rgba, Shape};

/// The squared distance within which any shape has the backdrop's colour: 3 levels a channel.
const ALIKE: f32 = 4e-4;
/// What each unit of the noise's variance adds to that.
const PER_NOISE: f32 = 4.0;
/// Under this squared contrast to the backdrop, a pixel says little of its opacity.
const FAINT: f32 = 0.01;

/// The opaque picture of `job` with transparency wherever the colour of the lowest shape of its
/// `draft` shows. Edge pixels lose their share of that colour, so no halo is left.
pub(crate) fn without_backdrop(job: &Job, draft: &[Shape]) -> Bitmap {
    let backdrop = draft[0].paint.ramp();
    let reach = ALIKE + PER_NOISE * job.bitmap.noise();
    let is_backdrop = |shape: &Shape| {
        let (own, bounds) = (shape.paint.ramp(), shape.bounds());
        let reach = reach
            + job
                .prices
                .same_color(shape.contours.iter().map(Contour::area).sum::<f64>().abs() as f32);
        let probes = [bounds.origin(), bounds.center(), bounds.origin() + bounds.size().to_vec2()];
        probes
            .map(pixel_at)
            .iter()
            .all(|&(x, y)| (own.at(x, y) - backdrop.at(x, y)).norm_squared() < reach)
    };
    // On black, the rest is its premultiplied colour, and painted white it is its opacity.
    let render = |tint: fn(Rgba) -> Rgba| {
        let tinted = |shape: &Shape| {
            let black = |_| Rgba([0.0, 0.0, 0.0, 1.0]);
            shape.tinted(if is_backdrop(shape) { black } else { tint })
        };
        job.backend.render(&Vec::from_iter(draft.iter().map(tinted))).image
    };
    let (colors, matte) =
        (render(|color| color), render(|Rgba(color)| Rgba([1.0, 1.0, 1.0, color[3]])));
    job.bitmap.map(|seen, x, y| {
        let (alpha, under) = (matte.color(x, y).x, backdrop.at(x, y));
        if alpha == 0.0 || alpha == 1.0 {
            return seen * alpha;
        }
        let drawn = colors.color(x, y).xyz().push(alpha);
        if !job.prices.is_clean() {
            return drawn;
        }
        // The draft tells the two colours, and the picture how they mix.
        let contrast = drawn / alpha - under;
        let missing = (seen - under - contrast * alpha).dot(&contrast);
        let alpha = (alpha + missing / (contrast.norm_squared() + FAINT)).clamp(0.0, 1.0);
        seen - under * (1.0 - alpha)
    })
}

pub(crate) fn on_color(bitmap: &Bitmap, backdrop: Color) -> Bitmap {
    bitmap.map(|color, _, _| color + backdrop * (1.0 - color.w))
}
