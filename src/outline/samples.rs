//! Points along a boundary, each with its say in the fit.

use kurbo::{Point, Vec2};

use crate::bitmap::{Bitmap, Crack, pixel_at};
use crate::scene::{Color, share_of};

/// How far a shape reaches under what hides it, in px: past every anti-aliased pixel.
const UNDERLAP: f64 = 1.6;

/// Two samples lie on a hard pixel edge if they are within this of their cracks, in px² for both.
const HARD: f64 = 0.05;
/// How much a colour that is no mixture of the two sides counts against their contrast.
const DISTRUST: f32 = 10.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub point: Point,
    /// The squared error for each px of outline that strays by 1 px; none where it is hidden.
    pub contrast: Option<f32>,
}

/// What lies on the two sides of a boundary.
pub(super) trait Sides {
    /// Equal for pixels of one region.
    fn label(&self, x: i32, y: i32) -> u32;

    /// The colour of the region that this pixel belongs to.
    fn color(&self, x: i32, y: i32) -> Color;

    /// Whether the shape can continue under this pixel unseen.
    fn hides(&self, x: i32, y: i32) -> bool;
}

/// The unit normal that points away from the inside, for a direction of travel.
pub(crate) fn outwards(tangent: Vec2) -> Vec2 {
    Vec2::new(tangent.y, -tangent.x) / tangent.hypot2().sqrt().max(1e-9)
}

/// Places the boundary within its pixels, and moves hidden stretches under what hides them.
pub(super) fn along_cracks(bitmap: &Bitmap, cracks: &[Crack], sides: &impl Sides) -> Vec<Sample> {
    let count = cracks.len();
    let reach = if count < 12 { 1 } else { 2 };
    let mut samples = Vec::with_capacity(count);
    for (index, crack) in cracks.iter().enumerate() {
        let [before, after] =
            [count - reach, reach].map(|step| cracks[(index + step) % count].middle());
        let normal = outwards(after - before);
        // The riser of a shallow staircase runs across the edge, and says nothing of its place.
        if normal.dot(crack.normal()) < 0.5 {
            continue;
        }
        let (x, y) = crack.pixel(1);
        if sides.hides(x, y) {
            samples.push(under(crack.middle(), normal, sides));
        } else {
            let sample = across(bitmap, crack, sides);
            samples.push(sample);
            samples.extend(square_corner(bitmap, cracks, index, sample, sides));
        }
    }
    samples
}

/// The corner after a crack, if two straight runs meet there. Samples lie in the middles of cracks,
/// so they alone would cut it off.
fn square_corner(
    bitmap: &Bitmap,
    cracks: &[Crack],
    index: usize,
    sample: Sample,
    sides: &impl Sides,
) -> Option<Sample> {
    let at = |offset: usize| &cracks[(index + cracks.len() - 1 + offset) % cracks.len()];
    let (own, next) = (at(1), at(2));
    if own.out == next.out {
        return None;
    }
    // A run of one crack is a step of a slope, unless it is the end of a line.
    let is_run = |outer: &Crack, crack: &Crack, other: &Crack| {
        outer.out == crack.out || outer.normal() == -other.normal()
    };
    let (x, y) = next.pixel(1);
    if !is_run(at(0), own, next) || !is_run(at(3), next, own) || sides.hides(x, y) {
        return None;
    }
    let other = across(bitmap, next, sides).point;
    let is_hard =
        sample.point.distance_squared(own.middle()) + other.distance_squared(next.middle()) < HARD;
    let point = if own.out.0 == 0 {
        Point::new(other.x, sample.point.y)
    } else {
        Point::new(sample.point.x, other.y)
    };
    is_hard.then_some(Sample { point, ..sample })
}

/// A point under the cover: on its middle line if it is narrow.
fn under(rim: Point, normal: Vec2, sides: &impl Sides) -> Sample {
    const STEP: f64 = 0.4;
    let hidden = |steps: &i32| {
        let (x, y) = pixel_at(rim + normal * (STEP * (f64::from(*steps) + 0.5)));
        sides.hides(x, y)
    };
    let width = STEP * (0..(2.0 * UNDERLAP / STEP) as i32).take_while(hidden).count() as f64;
    Sample { point: rim + normal * (0.5 * width), contrast: None }
}

/// Inverts the anti-aliasing: across an edge, the shares of the inner colour add up to its place.
fn across(bitmap: &Bitmap, crack: &Crack, sides: &impl Sides) -> Sample {
    let pixel = |steps| {
        let (x, y) = crack.pixel(steps);
        bitmap.color(x, y)
    };
    let label = |steps| {
        let (x, y) = crack.pixel(steps);
        sides.label(x, y)
    };
    let (x, y) = crack.pixel(1);
    let inner = sides.color(crack.x, crack.y);
    if x as usize >= bitmap.width || y as usize >= bitmap.height {
        let share = (pixel(0).w / inner.w.max(f32::EPSILON)).min(1.0);
        let point = crack.middle() + crack.normal() * f64::from(share - 1.0);
        return Sample { point, contrast: Some(inner.w * inner.w) };
    }
    let outer = sides.color(x, y);
    let share = |steps| share_of(pixel(steps), outer, inner);
    let (mut lack, mut spill) = (1.0 - share(0), share(1));
    // A pixel between two edges divides its mixture between them: towards the side that is clean.
    let divide = |near: f32, far: f32| (far + 0.02) / (near + far + 0.04);
    let (thin_inside, thin_outside) = (label(-1) != label(0), label(2) != label(1));
    (lack, spill) = (
        if thin_inside {
            lack * divide(spill, if label(-1) == label(1) { share(-1) } else { spill })
        } else {
            lack
        },
        if thin_outside {
            spill * divide(lack, if label(2) == label(0) { 1.0 - share(2) } else { lack })
        } else {
            spill
        },
    );
    if !thin_inside && !thin_outside && label(-2) == label(0) && label(3) == label(1) {
        // A blurred edge reaches further.
        lack += (1.0 - share(-1)).min(lack);
        spill += share(2).min(spill);
    }
    let contrast = (inner - outer).norm_squared();
    let unexplained: f32 = [0, 1]
        .map(|steps| (outer + (inner - outer) * share(steps) - pixel(steps)).norm_squared())
        .iter()
        .sum();
    let trust = contrast / (contrast + DISTRUST * unexplained + f32::EPSILON);
    Sample {
        point: crack.middle() + crack.normal() * f64::from(spill - lack),
        contrast: Some(contrast * trust),
    }
}
