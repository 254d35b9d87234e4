//! Stage 2 of the paper: Adam (Kingma and Ba, 2015) on the newest path's control points.

use kurbo::{Point, Rect, Vec2};
use rayon::prelude::*;

use crate::bitmap::{Bitmap, color_of};
use crate::job::Job;
use crate::raster::{Request, SegmentTerms};
use crate::scene::{Contour, Segment, Shape};

/// The paper's learning rate for points, in px. Its rate for colours is zero.
const LEARNING_RATE: f64 = 2.0;
/// The paper's weight of the Laplacian term. The overlap term has the weight 1.
const SMOOTHNESS: f64 = 0.05;
/// Adam's usual decay rates for the gradient's mean and mean square.
const DECAY: [f64; 2] = [0.9, 0.999];
/// How far points may leave the path's first bounds, in px. Only pixels in that box are drawn.
const ROOM: f64 = 16.0;
/// The paper's least number of segments in a path.
const FEWEST_SEGMENTS: usize = 4;

/// The lowest squared error that each pixel has had so far.
#[derive(Default)]
pub(crate) struct LowestErrors(Vec<f32>);

impl LowestErrors {
    pub fn update(&mut self, target: &Bitmap, drawn: &Bitmap) {
        self.0.resize(target.pixels.len(), f32::INFINITY);
        (&mut self.0, &target.pixels, &drawn.pixels).into_par_iter().for_each(
            |(lowest, &wanted, &shown)| {
                *lowest = lowest.min((color_of(wanted) - color_of(shown)).norm_squared());
            },
        );
    }
}

/// Minimises reconstruction + 0.05·smoothness + overlap for `path`, which lies on top of `below`.
/// Steps this large overshoot, so the best iterate is kept, not the last.
pub(crate) fn adam(
    job: &Job,
    below: &[Shape],
    path: &mut Shape,
    lowest: &LowestErrors,
    steps: usize,
) {
    let room = path.bounds().inflate(ROOM, ROOM);
    let request =
        Request { lowest_errors: Some(&lowest.0), ..Request::over(job.bitmap.window().crop(room)) };
    let mut shapes: Vec<_> =
        below.iter().filter(|shape| shape.bounds().overlaps(room)).cloned().collect();
    let (top, first) = (shapes.len(), shapes.iter().map(Shape::segments).sum::<usize>());
    shapes.push(path.clone());

    let mut loops: Vec<Vec<Point>> = path.contours.iter().map(control_points).collect();
    let mut averages = vec![[[0.0; 2]; 2]; loops.iter().map(Vec::len).sum()];
    let mut best = f64::INFINITY;
    for step in (1..=steps as i32 + 1).take_while(|_| !job.control.should_stop()) {
        shapes[top].contours = loops.iter().map(|points| contour(points)).collect();
        let evaluation = job.backend.evaluate(&shapes, &request);
        let (mut loss, mut gradients, mut terms) =
            (evaluation.loss, Vec::new(), &evaluation.segments[first..]);
        for points in &loops {
            let own = terms.split_off(..points.len() / 3).expect("one entry for each segment");
            let mut gradient = point_gradients(own);
            loss += add_smoothness(points, &mut gradient);
            gradients.extend(gradient);
        }
        if loss < best {
            best = loss;
            path.contours.clone_from(&shapes[top].contours);
        }
        for ((point, gradient), [x, y]) in
            loops.iter_mut().flatten().zip(gradients).zip(&mut averages)
        {
            let back = Vec2::new(descent(x, gradient.x, step), descent(y, gradient.y, step));
            *point = clamp(*point - LEARNING_RATE * back, room);
        }
    }
}

/// The gradient at each control point of a closed loop of cubics.
pub(super) fn point_gradients(segments: &[SegmentTerms]) -> Vec<Vec2> {
    let count = 3 * segments.len();
    let mut gradients = vec![Vec2::ZERO; count];
    for (start, terms) in (0..count).step_by(3).zip(segments) {
        for (offset, &[x, y]) in terms.gradient.as_chunks().0.iter().enumerate() {
            gradients[(start + offset) % count] += Vec2::new(x.into(), y.into());
        }
    }
    gradients
}

/// Every segment as a cubic, the longest halved until there are enough.
fn control_points(contour: &Contour) -> Vec<Point> {
    use kurbo::ParamCurve;
    let mut cubics: Vec<_> = contour.cubics().collect();
    while cubics.len() < FEWEST_SEGMENTS {
        let length = |index: &usize| crate::scene::rough_length(&cubics[*index]);
        let longest = (0..cubics.len()).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(0);
        let halves: [_; 2] = cubics[longest].subdivide().into();
        cubics.splice(longest..=longest, halves);
    }
    cubics.iter().flat_map(|cubic| [cubic.p0, cubic.p1, cubic.p2]).collect()
}

pub(super) fn contour(points: &[Point]) -> Contour {
    let segment = |&[start, first, second]: &[Point; 3]| Segment {
        start,
        handles: Some([first, second]),
        smooth: false,
    };
    Contour::new(points.as_chunks().0.iter().map(segment).collect())
}

/// Returns 0.05·Σ‖pᵢ − (pᵢ₋₁ + pᵢ₊₁)/2‖² and adds its gradient.
fn add_smoothness(points: &[Point], gradient: &mut [Vec2]) -> f64 {
    let mut sum = 0.0;
    for index in 0..points.len() {
        let (before, after) =
            ((index + points.len() - 1) % points.len(), (index + 1) % points.len());
        let bend = points[index] - points[before].midpoint(points[after]);
        sum += SMOOTHNESS * bend.hypot2();
        gradient[index] += 2.0 * SMOOTHNESS * bend;
        gradient[before] -= SMOOTHNESS * bend;
        gradient[after] -= SMOOTHNESS * bend;
    }
    sum
}

/// Updates one coordinate's running averages, and returns how far it steps back at a rate of 1.
pub(super) fn descent([mean, square]: &mut [f64; 2], gradient: f64, step: i32) -> f64 {
    *mean += (1.0 - DECAY[0]) * (gradient - *mean);
    *square += (1.0 - DECAY[1]) * (gradient * gradient - *square);
    let [mean_bias, square_bias] = DECAY.map(|decay| 1.0 - decay.powi(step));
    (*mean / mean_bias) / ((*square / square_bias).sqrt() + 1e-8)
}

pub(super) fn clamp(point: Point, bounds: Rect) -> Point {
    Point::new(point.x.clamp(bounds.x0, bounds.x1), point.y.clamp(bounds.y0, bounds.y1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smoothness_gradient_agrees_with_finite_differences() {
        let points = [(0.0, 0.0), (4.0, 1.0), (7.0, 5.0), (3.0, 9.0), (-2.0, 6.0), (-1.0, 2.0)]
            .map(Point::from);
        let mut gradient = [Vec2::ZERO; 6];
        add_smoothness(&points, &mut gradient);
        for index in 0..6 {
            let loss = |shift: f64| {
                let mut moved = points;
                moved[index] += Vec2::new(shift, 2.0 * shift);
                add_smoothness(&moved, &mut [Vec2::ZERO; 6])
            };
            let slope = (loss(1e-3) - loss(-1e-3)) / 2e-3;
            assert!((slope - gradient[index].dot(Vec2::new(1.0, 2.0))).abs() < 1e-9);
        }
    }
}
