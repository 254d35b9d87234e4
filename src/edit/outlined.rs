//! Makes a fill with a stroke of a shape that has an even outline.

use kurbo::{Point, Rect};
use rayon::prelude::*;

use super::strokes::{move_strokes, slack};
use crate::Strokes;
use crate::control::checkpoint;
use crate::job::Job;
use crate::outline::{Ribbon, ribbon_width};
use crate::scene::{Contour, Shape, bounds_of, squared_gap};

/// How far down the stack a stroke looks for its fill.
const DEEPEST: usize = 64;
/// An outline is at most this share of the smaller side of what it surrounds.
const THICKEST: f64 = 0.15;
/// And it is at least this wide, in px: less is the error of two edges that coincide.
const THINNEST: f64 = 0.3;
/// How far chords may lie from their curves, in px.
const FLATNESS: f64 = 0.05;
/// Gauss-Newton steps that a stroke gets before it is judged.
const STEPS: usize = 2;

/// A shape on a slightly larger one, and the stroke that may take the larger one's place.
struct Pair {
    lower: usize,
    upper: usize,
    stroke: Shape,
}

/// The one closed contour of a shape, as a polygon, and its bounds.
fn sole_outline(shape: &Shape) -> Option<(Vec<Point>, Rect)> {
    let [only @ Contour { is_open: false, .. }] = &shape.contours[..] else { return None };
    let polygon = only.polygon(FLATNESS);
    let bounds = bounds_of(&polygon);
    Some((polygon, bounds))
}

/// By how much `outer` lies outside `inner` on each side: the least and the most.
fn margins(outer: Rect, inner: Rect) -> [f64; 2] {
    let margins =
        [inner.x0 - outer.x0, inner.y0 - outer.y0, outer.x1 - inner.x1, outer.y1 - inner.y1];
    [f64::min, f64::max].map(|pick| margins.into_iter().fold(margins[0], pick))
}

/// Where only an even rim of a shape shows around another, draws that rim as a stroke on top.
pub(crate) fn stroke_rims(job: &Job, shapes: &mut Vec<Shape>) {
    let is_plain = |shape: &Shape| shape.stroke.is_none() && shape.paint.is_opaque();
    let bounds: Vec<_> = shapes
        .par_iter()
        .map(|shape| Some(sole_outline(shape).filter(|_| is_plain(shape))?.1))
        .collect();
    let mut by_left: Vec<_> =
        (job.fixed()..shapes.len()).filter_map(|index| Some((bounds[index]?, index))).collect();
    by_left.sort_by(|a, b| a.0.x0.total_cmp(&b.0.x0));
    let pair = |upper: usize| {
        checkpoint();
        let inner = bounds[upper]?;
        let thickest = THICKEST * inner.size().min_side();
        let widest = |least: f64| 2.0 * least + THINNEST;
        let surrounds = |&&(outer, lower): &&(Rect, usize)| {
            let [least, most] = margins(outer, inner);
            lower < upper && least > THINNEST && least < thickest && most < widest(least)
        };
        let [first, last] = [widest(thickest), 0.0]
            .map(|margin| by_left.partition_point(|(outer, _)| outer.x0 < inner.x0 - margin));
        let lower = by_left[first..last].iter().filter(surrounds).map(|&(_, lower)| lower).max()?;
        let contours = &[&shapes[lower].contours[0], &shapes[upper].contours[0].reversed()];
        let width = ribbon_width(contours, |width| slack(Strokes::Auto, width))?;
        let ribbon = Ribbon {
            contours,
            width,
            slack: slack(Strokes::Auto, width),
            paint: shapes[lower].paint,
        };
        let mut stroke =
            ribbon.stroke(job, |_| false).filter(|stroke| sole_outline(stroke).is_some())?;
        if stroke.contours[0].area() < 0.0 {
            stroke.contours[0] = stroke.contours[0].reversed();
        }
        Some(Pair { lower, upper, stroke })
    };
    let mut pairs: Vec<_> = (0..shapes.len()).into_par_iter().filter_map(pair).collect();
    let mut is_used = vec![false; shapes.len()];
    pairs.retain(|pair| {
        let is_free = !is_used[pair.lower] && !is_used[pair.upper];
        [pair.lower, pair.upper].iter().for_each(|&shape| is_used[shape] |= is_free);
        is_free
    });
    if pairs.is_empty() || job.control.should_stop() {
        return;
    }
    for _ in 0..STEPS {
        let (mut trial, places) = with_strokes(shapes, &pairs);
        let evaluation = job.evaluate(&trial);
        move_strokes(job, &mut trial, &places, &evaluation);
        pairs
            .iter_mut()
            .zip(places)
            .for_each(|(pair, place)| pair.stroke.clone_from(&trial[place]));
    }
    let [before, after] =
        [&*shapes, &with_strokes(shapes, &pairs).0].map(|shapes| job.backend.render(shapes).image);
    pairs.retain(|Pair { lower, upper, stroke }| {
        let saving = job.prices.shape(&shapes[*lower]) + job.prices.shape(&shapes[*upper])
            - job.prices.shape(stroke);
        let bounds = shapes[*lower].bounds().inflate(1.0, 1.0);
        job.bitmap.error(&after, bounds) < job.bitmap.error(&before, bounds) + saving
    });
    *shapes = with_strokes(shapes, &pairs).0;
}

/// The drawing with each pair as a fill and a stroke along one line, and the places of the strokes.
fn with_strokes(shapes: &[Shape], pairs: &[Pair]) -> (Vec<Shape>, Vec<usize>) {
    let (mut drawing, mut places) = (Vec::new(), Vec::new());
    let mut pair_of = vec![None; shapes.len()];
    pairs.iter().for_each(|pair| [pair_of[pair.lower], pair_of[pair.upper]] = [Some(pair); 2]);
    for (index, shape) in shapes.iter().enumerate() {
        match pair_of[index] {
            None => drawing.push(shape.clone()),
            Some(Pair { upper, stroke, .. }) if *upper == index => {
                drawing
                    .extend([Shape::filled(stroke.contours.clone(), shape.paint), stroke.clone()]);
                places.push(drawing.len() - 1);
            }
            Some(_) => {}
        }
    }
    (drawing, places)
}

/// Makes one shape of a closed stroke and the fill whose outline it hides. Back ends do not draw a
/// stroke's own fill, so this comes after all refinement.
pub(crate) fn fill_strokes(job: &Job, shapes: &mut Vec<Shape>) {
    for upper in job.fixed()..shapes.len() {
        checkpoint();
        let Some(stroke) = shapes[upper].stroke.filter(|_| shapes[upper].paint.is_opaque()) else {
            continue;
        };
        let Some((line, bounds)) = sole_outline(&shapes[upper]) else { continue };
        let reach = 0.5 * stroke.width + 0.15;
        let is_under = |point: &Point| squared_gap(&line, *point) < reach * reach;
        let area = shapes[upper].contours[0].area().abs();
        for lower in (job.fixed()..upper).rev().take(DEEPEST) {
            let shape = &shapes[lower];
            if shape.contours.is_empty() || !shape.bounds().overlaps(bounds.inflate(reach, reach)) {
                continue;
            }
            let points: Vec<_> =
                shape.contours.iter().flat_map(|contour| contour.polygon(0.2 * FLATNESS)).collect();
            let is_fill = shape.stroke.is_none()
                && shape.contours.len() == 1
                && shape.contours[0].area() > 0.5 * area;
            if is_fill && points.iter().all(is_under) {
                let stroke = Some(crate::Stroke { fill: Some(shape.paint), ..stroke });
                shapes[lower] = Shape {
                    contours: std::mem::take(&mut shapes[upper].contours),
                    paint: shapes[upper].paint,
                    stroke,
                };
                break;
            }
            // The stroke sinks to its fill, which it cannot do past a shape that it may cover.
            if points.iter().any(is_under) || margins(bounds, shape.bounds())[0] < 0.0 {
                break;
            }
        }
    }
    shapes.retain(|shape| !shape.contours.is_empty());
}
