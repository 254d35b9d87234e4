//! Samples of where a refined outline should be, from what its pixels say of it.
//!
//! Unlike samples from the pixels alone, these know that a corner is sharp, how wide a hairline is,
//! and how much each stretch really shows.

use kurbo::{CubicBez, ParamCurve, ParamCurveDeriv, Point, Rect};

use super::condense::Mark;
use super::samples::{Sample, outwards};
use crate::job::Job;
use crate::raster::Request;
use crate::scene::Shape;
use crate::stack::Cover;

/// The say of a pixel that both sides of a hairline cross.
const SHARED: f32 = 0.001;
/// A covered sample with less contrast than this is hidden.
const FAINT: f32 = 0.02;

/// The furthest that a pixel can tell an outline to move, in px: half its diagonal.
const FARTHEST: f32 = 0.7;

/// Evenly spaced places on every segment of a stack, with the edges' evidence shared among them.
pub(crate) struct Evidence {
    /// For each segment, its first place; then the total. Each segment has both its ends.
    starts: Vec<usize>,
    /// Stiffness and pull at each place.
    sums: Vec<[f32; 2]>,
}

impl Evidence {
    pub fn new(job: &Job, shapes: &[Shape]) -> Self {
        let request = Request { edges: true, ..Request::over(job.bitmap.window()) };
        let mut starts = vec![0];
        for cubic in shapes.iter().flat_map(Shape::cubics) {
            let length = crate::scene::rough_length(&cubic);
            starts.push(starts[starts.len() - 1] + length.round().max(1.0) as usize + 1);
        }
        let mut sums = vec![[0.0; 2]; starts[starts.len() - 1]];
        for edge in job.backend.evaluate(shapes, &request).edges {
            let (start, end) = (starts[edge.segment as usize], starts[edge.segment as usize + 1]);
            let place = edge.t * (end - start - 1) as f32;
            let before = (place as usize).min(end - start - 2);
            let share = place - before as f32;
            for (sum, share) in sums[start + before..].iter_mut().zip([1.0 - share, share]) {
                let share = share * (SHARED + (1.0 - SHARED) * edge.alone);
                *sum = [sum[0] + share * edge.stiffness, sum[1] + share * edge.pull];
            }
        }
        Self { starts, sums }
    }

    /// Where the segment of this number should lie, each with its t, from 0 to 1.
    pub fn marks(&self, segment: usize, cubic: CubicBez) -> Vec<(f64, Mark)> {
        let (sums, speeds) =
            (&self.sums[self.starts[segment]..self.starts[segment + 1]], cubic.deriv());
        let mark = |(step, &sum): (usize, &[f32; 2])| {
            let t = step as f64 / (sums.len() - 1) as f64;
            let normal = outwards(speeds.eval(t).to_vec2());
            (t, Mark { point: cubic.eval(t) + normal * shift(sum), weight: sum[0] })
        };
        sums.iter().enumerate().map(mark).collect()
    }

    /// The samples of the contour whose segments are numbered from `first`. `opacity` is its
    /// paint's.
    pub(super) fn samples(
        &self,
        contour: &crate::scene::Contour,
        first: usize,
        shape: u32,
        cover: &Cover,
        opacity: f32,
    ) -> Vec<Sample> {
        let mut places: Vec<(Point, [f32; 2])> = Vec::new();
        for (index, cubic) in contour.cubics().enumerate() {
            let sums = &self.sums[self.starts[first + index]..self.starts[first + index + 1] - 1];
            let knot = places.len();
            places.extend(
                sums.iter()
                    .enumerate()
                    .map(|(step, &sum)| (cubic.eval(step as f64 / sums.len() as f64), sum)),
            );
            let [stiffness, pull] = self.sums[self.starts[first + contour.previous(index) + 1] - 1];
            places[knot].1 = [sums[0][0] + stiffness, sums[0][1] + pull];
        }
        let count = places.len();
        let inside = Rect::new(0.0, 0.0, cover.owners.width as f64, cover.owners.height as f64)
            .inflate(-0.02, -0.02);
        let sample = |index: usize| {
            let (point, [stiffness, pull]) = places[index];
            let (before, after) =
                (places[(index + count - 1) % count].0, places[(index + 1) % count].0);
            let length =
                0.5 * ((point - before).hypot2().sqrt() + (after - point).hypot2().sqrt()) as f32;
            let normal = outwards(after - before);
            // No pixel lies beyond the canvas's rim, to tell of an outline that runs along it.
            let is_on_rim =
                !inside.contains(point) && !cover.hides_point(shape, point - 0.5 * normal);
            let contrast =
                (stiffness / length.max(0.1)).max(if is_on_rim { opacity * opacity } else { 0.0 });
            let is_covered = |probe: Point| cover.hides_point(shape, probe);
            if contrast < FAINT && (is_covered(point) || is_covered(point + 0.5 * normal)) {
                return Sample { point, contrast: None };
            }
            Sample { point: point + normal * shift([stiffness, pull]), contrast: Some(contrast) }
        };
        (0..count).map(sample).collect()
    }
}

/// How far outwards a place should move, in px.
fn shift([stiffness, pull]: [f32; 2]) -> f64 {
    (pull / (stiffness + 1e-4)).clamp(-FARTHEST, FARTHEST).into()
}
