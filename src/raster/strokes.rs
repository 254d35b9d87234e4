//! Lets a back end, which knows only fills, draw strokes and give their derivatives.

use std::borrow::Cow;

use kurbo::{CubicBez, ParamCurve, Point};
use nalgebra::{SMatrix, SVector};
use rayon::prelude::*;

use super::{Backend, Evaluation, Rendering, Request, SegmentTerms, Spring, by_shape, coordinates};
use crate::scene::{Shape, Source};

/// Hands a back end the outline of each stroke, and carries its terms back to the centre line and the
/// width. A stroke's own fill is not drawn.
pub(crate) struct Stroking<'a>(pub &'a dyn Backend);

impl Backend for Stroking<'_> {
    fn evaluate(&self, shapes: &[Shape], request: &Request) -> Evaluation {
        let (filled, sources) = outlines(shapes);
        let mut evaluation = self.0.evaluate(&filled, request);
        if sources.is_empty() {
            return evaluation;
        }
        let drawn = by_shape(&filled, &evaluation.segments);
        let all = (shapes, &*filled, &drawn, &sources, &mut evaluation.shapes).into_par_iter();
        let carried = Vec::from_par_iter(all.map(|(shape, filled, terms, sources, own)| {
            Some(carried_back(shape, shape.stroke?.width, filled, terms, sources, &mut own.width))
        }));
        let mut segments = Vec::with_capacity(evaluation.segments.len());
        // For each segment that was drawn: the one that it stands for, and which stretch of that.
        let mut origins = Vec::new();
        for ((drawn, carried), sources) in drawn.into_iter().zip(&carried).zip(&sources) {
            let first = segments.len();
            match carried {
                Some(_) => origins
                    .extend(sources.iter().map(|source| (first + source.segment, Some(&source.t)))),
                None => origins.extend((first..).take(drawn.len()).map(|own| (own, None))),
            }
            segments.extend_from_slice(carried.as_deref().unwrap_or(drawn));
        }
        evaluation.edges.retain_mut(|edge| {
            let (segment, stretch) = origins[edge.segment as usize];
            edge.segment = segment as u32;
            let Some(t) = stretch else { return true };
            // The side that runs backwards faces the other way, and a cap or a join faces none.
            let run = (t.end - t.start) as f32;
            (edge.t, edge.pull) = (t.start as f32 + edge.t * run, edge.pull * run.signum());
            run != 0.0
        });
        Evaluation { segments, ..evaluation }
    }

    fn render(&self, shapes: &[Shape]) -> Rendering {
        self.0.render(&outlines(shapes).0)
    }
}

/// The same picture in fills. If it has strokes, also the sources of each shape's segments.
fn outlines(shapes: &[Shape]) -> (Cow<'_, [Shape]>, Vec<Vec<Source>>) {
    if shapes.iter().all(|shape| shape.stroke.is_none()) {
        return (shapes.into(), Vec::new());
    }
    let outline = |shape: &Shape| {
        let Some(stroke) = shape.stroke else { return (shape.clone(), Vec::new()) };
        let (mut contours, mut sources, mut first) = (Vec::new(), Vec::new(), 0);
        for line in &shape.contours {
            contours.extend(stroke.outline(line, first, &mut sources));
            first += line.segments.len();
        }
        (Shape::filled(contours, shape.paint), sources)
    };
    let (filled, sources): (Vec<_>, _) = shapes.par_iter().map(outline).unzip();
    (filled.into(), sources)
}

/// The terms of a stroke's centre lines from those of its outline. Adds those of its `width` to `spring`.
fn carried_back(
    stroke: &Shape,
    width: f64,
    filled: &Shape,
    terms: &[SegmentTerms],
    sources: &[Source],
    spring: &mut Spring,
) -> Vec<SegmentTerms> {
    let lines = Vec::from_iter(stroke.cubics());
    let mut segments = vec![SegmentTerms::default(); lines.len()];
    for ((terms, side), source) in terms.iter().zip(filled.cubics()).zip(sources) {
        let (block, gradient) =
            (SMatrix::<f32, 8, 8>::from(terms.block), SVector::from(terms.gradient));
        let jacobian = jacobian(source);
        segments[source.segment].add(&SegmentTerms {
            gradient: jacobian.tr_mul(&gradient).into(),
            block: jacobian.tr_mul(&(block * jacobian)).into(),
        });
        let centre = lines[source.segment].subsegment(source.t.clone());
        let widening = ((coordinates(side) - coordinates(centre)) / width).cast::<f32>();
        spring.pull -= 0.5 * gradient.dot(&widening);
        spring.stiffness += 0.5 * widening.dot(&(block * widening));
    }
    segments
}

/// How a side's control points move with those of its centre line. To first order it moves as the
/// stretch beside it does, since turning the pen only slides the side along itself.
fn jacobian(source: &Source) -> SMatrix<f32, 8, 8> {
    let mut jacobian = SMatrix::<f32, 8, 8>::zeros();
    for moved in 0..4 {
        let [p0, p1, p2, p3] =
            std::array::from_fn(|index| Point::new((index == moved).into(), 0.0));
        let along_x = coordinates(CubicBez { p0, p1, p2, p3 }.subsegment(source.t.clone()));
        for row in (0..8).step_by(2) {
            jacobian[(row, 2 * moved)] = along_x[row] as f32;
            jacobian[(row + 1, 2 * moved + 1)] = along_x[row] as f32;
        }
    }
    jacobian
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bitmap::Bitmap;
    use crate::raster::Cpu;
    use crate::scene::{Cap, Color, Contour, Join, Paint, Segment, Stroke};

    /// A cubic and then a line, with every point but the handles of the line given.
    fn line(points: [f64; 10], width: f64) -> [Shape; 1] {
        let [p0, p1, p2, p3, end] =
            std::array::from_fn(|index| Point::new(points[2 * index], points[2 * index + 1]));
        let segments = vec![
            Segment::curve(CubicBez { p0, p1, p2, p3 }),
            Segment::line(p3),
            Segment::line(end),
        ];
        let stroke = Some(Stroke { width, cap: Cap::Round, join: Join::Round, fill: None });
        let contours = vec![Contour { is_open: true, ..Contour::new(segments) }];
        [Shape { contours, paint: Paint::solid(Color::new(0.1, 0.3, 0.8, 1.0)), stroke }]
    }

    #[test]
    fn derivatives_agree_with_finite_differences() {
        const NUDGE: f64 = 0.02;
        let points = [6.3, 40.2, 12.1, 10.7, 30.4, 6.6, 40.8, 20.3, 52.2, 41.9];
        let blank = Bitmap::new(60, 48, vec![[0; 4]; 60 * 48]);
        let target =
            Stroking(&Cpu::new(&blank)).render(&line(points.map(|value| value + 0.25), 4.3)).image;
        let evaluate = |points, width| {
            Stroking(&Cpu::new(&target))
                .evaluate(&line(points, width), &Request::over(target.window()))
        };
        let assert_near = |found: f32, loss: &dyn Fn(f64) -> f64| {
            let slope = (loss(NUDGE) - loss(-NUDGE)) / (2.0 * NUDGE);
            assert!(
                (f64::from(found) - slope).abs() < 0.05 * slope.abs() + 0.1,
                "{found}, not {slope}"
            );
        };
        let terms = evaluate(points, 4.0);
        assert_near(-2.0 * terms.shapes[0].width.pull, &|nudge| evaluate(points, 4.0 + nudge).loss);
        for index in 0..6 {
            assert_near(terms.segments[0].gradient[index], &|nudge| {
                let mut moved = points;
                moved[index] += nudge;
                evaluate(moved, 4.0).loss
            });
        }
    }
}
