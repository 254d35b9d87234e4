//! The optimiser of LIVE: Ma et al., "Towards Layer-wise Image Vectorization", CVPR 2022. Adam moves
//! the points and colours of all paths at once, on an error that is weighted towards outlines.

use std::array::from_fn;
use std::f64::consts::TAU;

use kurbo::{ParamCurve, Point, Vec2};

use super::adam::{clamp, contour, descent, point_gradients};
use crate::bitmap::{Bitmap, Window, pixel_at};
use crate::control::checkpoint;
use crate::job::Job;
use crate::raster::{Backend, Request, ShapeTerms};
use crate::scene::{Paint, Rgba, Shape, rough_length};

/// A path is four cubics, and starts as a circle with this radius in px.
const SEGMENTS: usize = 4;
const POINTS: usize = 3 * SEGMENTS;
const RADIUS: f64 = 5.0;
/// The learning rates of points, in px, and of colours.
const POINT_RATE: f64 = 1.0;
const COLOR_RATE: f64 = 0.01;
/// Over each round that a path lives through, its rates fall evenly to this share.
const DECAY: f64 = 0.4;
/// The weight of the self-crossing term, against the mean error of a pixel.
const XING: f64 = 0.01;
/// A pixel's weight falls to zero at this many px from an outline.
const REACH: i32 = 10;
/// The gradient of opacity is a quotient by it, so a path never vanishes altogether.
const FAINTEST: f64 = 0.01;

pub(crate) struct Live {
    /// What lies under the paths.
    ground: Vec<Shape>,
    paths: Vec<Path>,
    /// Each pixel's weight after the last round, of 255.
    weights: Vec<u8>,
}

struct Path {
    points: [Point; POINTS],
    /// With straight alpha.
    color: [f64; 4],
    /// Adam's running averages.
    point_averages: [[[f64; 2]; 2]; POINTS],
    color_averages: [[f64; 2]; 4],
    /// The steps that it has taken.
    age: i32,
}

impl Live {
    pub fn new(job: &Job, ground: Vec<Shape>) -> Self {
        Self { ground, paths: Vec::new(), weights: vec![0; job.bitmap.pixels.len()] }
    }

    pub fn shapes(&self, job: &Job) -> Vec<Shape> {
        let shape = |path: &Path| {
            let paint = Paint::Solid(Rgba(path.color.map(|channel| channel as f32)));
            Shape::filled(vec![contour(&path.points)], job.inks.paint(paint))
        };
        self.ground.iter().cloned().chain(self.paths.iter().map(shape)).collect()
    }

    /// One round: puts a circle on each of the `seeds`, and optimises all paths.
    pub fn add(&mut self, job: &Job, seeds: &[(i32, i32)], steps: usize) {
        let old = self.paths.len();
        self.paths.extend(seeds.iter().map(|&(x, y)| Path::circle(job.bitmap, x, y)));
        let kept = self.weights.clone();
        let xing = XING * job.bitmap.pixels.len() as f64 / (SEGMENTS * seeds.len()) as f64;
        for _ in (0..steps).take_while(|_| !job.control.should_stop()) {
            let shapes = self.shapes(job);
            self.weights = nearness(&shapes[self.ground.len() + old..], job.bitmap.window());
            (self.weights.iter_mut().zip(&kept))
                .for_each(|(new, old)| *new = new.saturating_add(*old));

            // The weighted error has the gradient of the plain one against `wanted`.
            let drawn = job.backend.render(&shapes).image;
            let wanted = drawn.map(|color, x, y| {
                let weight = self.weights[y as usize * drawn.width + x as usize];
                color.lerp(&job.bitmap.color(x, y), f32::from(weight) / 255.0)
            });
            let [weighted, at_rest] = [&wanted, &drawn].map(|target| {
                job.backends.of(target).evaluate(&shapes, &Request::over(target.window()))
            });
            let first = self.ground.iter().map(Shape::segments).sum::<usize>();
            let outlines = weighted.segments[first..].chunks(SEGMENTS);
            let paints = weighted.shapes.iter().zip(&at_rest.shapes).skip(self.ground.len());
            for (index, (path, (segments, (weighted, at_rest)))) in
                self.paths.iter_mut().zip(outlines.zip(paints)).enumerate()
            {
                let mut gradients = point_gradients(segments);
                if index >= old {
                    add_xing(&path.points, xing, &mut gradients);
                }
                let color = color_gradient(path.color[3], weighted, at_rest);
                path.step(job, &gradients, color, steps);
            }
        }
    }
}

impl Path {
    /// In the colour of the pixel at its centre.
    fn circle(picture: &Bitmap, x: i32, y: i32) -> Self {
        let centre = Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
        let Rgba([r, g, b, a]) = Rgba::from_premultiplied(picture.color(x, y));
        Self {
            points: from_fn(|at| {
                centre + RADIUS * Vec2::from_angle(TAU * at as f64 / POINTS as f64)
            }),
            color: [r.into(), g.into(), b.into(), FAINTEST.max(a.into())],
            point_averages: Default::default(),
            color_averages: Default::default(),
            age: 0,
        }
    }

    /// A round has `steps` of these.
    fn step(&mut self, job: &Job, gradients: &[Vec2], color_gradient: [f64; 4], steps: usize) {
        let rounds = f64::from(self.age) / steps as f64;
        let rate = DECAY.powf(rounds.floor()) * (1.0 - (1.0 - DECAY) * rounds.fract());
        self.age += 1;
        // Beyond the canvas no pixel calls a point back.
        let canvas = job.bitmap.window().rect();
        let room = canvas.inflate(RADIUS + canvas.width(), RADIUS + canvas.height());
        for ((point, gradient), [x, y]) in
            self.points.iter_mut().zip(gradients).zip(&mut self.point_averages)
        {
            let back =
                Vec2::new(descent(x, gradient.x, self.age), descent(y, gradient.y, self.age));
            *point = clamp(*point - POINT_RATE * rate * back, room);
        }
        for channel in 0..if job.veils { 4 } else { 3 } {
            let back =
                descent(&mut self.color_averages[channel], color_gradient[channel], self.age);
            let least = if channel == 3 { FAINTEST } else { 0.0 };
            self.color[channel] =
                (self.color[channel] - COLOR_RATE * rate * back).clamp(least, 1.0);
        }
    }
}

/// Of the error against a target, by a solid paint's straight channels. `at_rest` are the shape's
/// terms against the drawing itself.
///
/// With the residual r and the change d that the shape makes, a gain is Σ d² − 2·d·r and the
/// moments hold Σ shown·(paint − r). So the differences leave the terms in r, and d ∝ opacity.
fn color_gradient(opacity: f64, terms: &ShapeTerms, at_rest: &ShapeTerms) -> [f64; 4] {
    let by_color = (at_rest.moments.color[0] - terms.moments.color[0]) * 2.0 * opacity;
    [by_color.x, by_color.y, by_color.z, (at_rest.gain - terms.gain) / opacity]
}

/// For each pixel, 255 on an outline of the `shapes`, falling evenly to 0 at [`REACH`].
fn nearness(shapes: &[Shape], canvas: Window) -> Vec<u8> {
    const SIDE: usize = 2 * REACH as usize + 1;
    let cone: [[u8; SIDE]; SIDE] = from_fn(|row| {
        from_fn(|column| {
            let distance = (row as f32 - REACH as f32).hypot(column as f32 - REACH as f32);
            (255.0 * (1.0 - distance / REACH as f32)) as u8
        })
    });
    let mut weights = vec![0; canvas.area()];
    for cubic in shapes.iter().flat_map(Shape::cubics) {
        checkpoint();
        let steps = rough_length(&cubic) as usize + 1;
        for (x, y) in (0..steps).map(|step| pixel_at(cubic.eval(step as f64 / steps as f64))) {
            let (left, right) = ((x - REACH).max(0), (x + REACH + 1).min(canvas.x1));
            let rows = cone.iter().zip(y - REACH..);
            for (cone, y) in rows.filter(|(_, y)| left < right && (0..canvas.y1).contains(y)) {
                let row =
                    &mut weights[y as usize * canvas.width()..][left as usize..right as usize];
                (row.iter_mut().zip(&cone[(left - x + REACH) as usize..]))
                    .for_each(|(weight, &own)| *weight = own.max(*weight));
            }
        }
    }
    weights
}

/// Returns `weight` times the self-crossing term, and adds its gradient. A cubic whose control
/// polygon turns by more than 180° pays the sine of the excess.
fn add_xing(points: &[Point; POINTS], weight: f64, gradients: &mut [Vec2]) -> f64 {
    let mut sum = 0.0;
    for start in (0..POINTS).step_by(3) {
        let at: [usize; 4] = from_fn(|offset| (start + offset) % POINTS);
        let [first, middle, last] = from_fn(|side| points[at[side + 1]] - points[at[side]]);
        let lengths = first.hypot() * last.hypot();
        let (sine, factor) = (first.cross(last) / lengths, -weight.copysign(first.cross(middle)));
        if factor * sine > 0.0 {
            sum += factor * sine;
            let by_first = -last.turn_90() / lengths - first * sine / first.hypot2();
            let by_last = first.turn_90() / lengths - last * sine / last.hypot2();
            for (index, gradient) in at.into_iter().zip([-by_first, by_first, -by_last, by_last]) {
                gradients[index] += factor * gradient;
            }
        }
    }
    sum
}

#[cfg(test)]
mod tests {
    use kurbo::Rect;

    use super::*;
    use crate::raster::Cpu;
    use crate::scene::Contour;

    fn rectangle(rect: Rect, color: [f32; 4]) -> Shape {
        Shape::filled(vec![Contour::rectangle(rect)], Paint::Solid(Rgba(color)))
    }

    #[test]
    fn only_a_crossed_cubic_pays_and_its_gradient_agrees_with_finite_differences() {
        let mut points = Path::circle(&Bitmap::new(1, 1, vec![[0; 4]]), 0, 0).points;
        let loss = |points| add_xing(&points, 2.0, &mut [Vec2::ZERO; POINTS]);
        assert_eq!(loss(points), 0.0);
        (points[1], points[2]) = (Point::new(3.0, 9.0), Point::new(9.0, 8.0));
        let mut gradients = [Vec2::ZERO; POINTS];
        assert!(add_xing(&points, 2.0, &mut gradients) > 0.5);
        for (index, gradient) in gradients.into_iter().enumerate() {
            let moved = |shift: f64| {
                let mut moved = points;
                moved[index] += Vec2::new(shift, 2.0 * shift);
                loss(moved)
            };
            let slope = (moved(1e-5) - moved(-1e-5)) / 2e-5;
            assert!((slope - gradient.dot(Vec2::new(1.0, 2.0))).abs() < 1e-6, "point {index}");
        }
    }

    #[test]
    fn the_colour_gradient_agrees_with_finite_differences() {
        let target = Bitmap::new(20, 20, vec![[200, 90, 30, 255]; 400]);
        let stack = |color| {
            [
                rectangle(Rect::new(0.0, 0.0, 9.0, 20.0), [0.1, 0.9, 0.5, 1.0]),
                rectangle(Rect::new(2.5, 3.3, 15.2, 16.0), color),
                rectangle(Rect::new(6.0, 8.0, 18.0, 19.0), [0.3, 0.2, 0.9, 0.5]),
            ]
        };
        let evaluate = |target, color| {
            Cpu::new(target).evaluate(&stack(color), &Request::over(target.window()))
        };
        let color = [0.4, 0.6, 0.7, 0.6];
        let drawn = Cpu::new(&target).render(&stack(color)).image;
        let [terms, at_rest] = [&target, &drawn].map(|target| evaluate(target, color).shapes[1]);
        for (channel, gradient) in color_gradient(0.6, &terms, &at_rest).into_iter().enumerate() {
            let loss = |shift: f32| {
                let mut moved = color;
                moved[channel] += shift;
                evaluate(&target, moved).loss
            };
            let slope = (loss(0.05) - loss(-0.05)) / 0.1;
            assert!((slope - gradient).abs() < 0.03 * slope.abs(), "{gradient}, not {slope}");
        }
    }

    #[test]
    fn weights_fall_with_the_distance_from_an_outline() {
        let shape = rectangle(Rect::new(15.5, -20.0, 90.0, 60.0), [1.0; 4]);
        let weights = nearness(&[shape], Window { x0: 0, y0: 0, x1: 30, y1: 3 });
        assert_eq!([0, 5, 10, 15, 20, 25].map(|x| weights[30 + x]), [0, 0, 127, 255, 127, 0]);
    }
}
