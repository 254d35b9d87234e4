//! Turns ribbons into strokes, where that lowers the objective.

use kurbo::{Point, Rect};
use rayon::prelude::*;

use crate::bitmap::{Labels, pixel_at};
use crate::job::Job;
use crate::outline::{Ribbon, ribbon_width};
use crate::raster::{Request, by_shape};
use crate::scene::{Cap, Contour, Form, Segment, Shape, bounds_of, winding};
use crate::{Strokes, refine};

/// Gauss-Newton steps that a stroke gets before it is judged.
const STEPS: usize = 3;
/// How many times its price an outline weighs against a stroke, which is easier to edit.
const PREFERENCE: f64 = 1.5;
/// A rectangle at least this wide, in px, stays a rectangle.
const BAR: f64 = 2.0;

/// A connected piece of a shape, and the stroke that may take its place.
struct Candidate {
    shape: usize,
    /// Indices into the shape's contours.
    contours: Vec<usize>,
    stroke: Shape,
    /// By how much the stroke lowers the objective.
    profit: f64,
}

pub(crate) fn find_strokes(job: &Job, shapes: &mut Vec<Shape>, mode: Strokes) {
    if job.control.is_cancelled() {
        return;
    }
    let mut candidates = candidates(job, shapes, mode);
    if candidates.is_empty() {
        return;
    }
    judge(job, shapes, &mut candidates);
    candidates.retain(|candidate| mode == Strokes::Always || candidate.profit > 0.0);
    let mut room = job.max_paths.saturating_sub(shapes.len());
    for own in candidates.chunk_by(|a, b| a.shape == b.shape).rev() {
        let index = own[0].shape;
        let mut parts = Vec::from_iter(without(&shapes[index], own));
        own.iter().for_each(|candidate| add_stroke(&mut parts, &candidate.stroke));
        take_in_pills(&mut parts);
        // Each piece was judged as a path of its own.
        let (added, profit) =
            (parts.len() - 1, own.iter().map(|candidate| candidate.profit).sum::<f64>());
        if added <= room
            && (mode == Strokes::Always || profit > added as f64 * f64::from(job.prices.path()))
        {
            room -= added;
            shapes.splice(index..=index, parts);
        }
    }
}

fn candidates(job: &Job, shapes: &[Shape], mode: Strokes) -> Vec<Candidate> {
    let slack =
        |width: f64| if mode == Strokes::Always { 0.5 + 0.7 * width } else { 0.3 + 0.02 * width };
    let select = |shape: usize, piece: &[usize]| {
        Vec::from_iter(piece.iter().map(|&index| &shapes[shape].contours[index]))
    };
    let ribbons: Vec<_> = (job.fixed()..shapes.len()).into_par_iter().filter(|&shape| shapes[shape].stroke.is_none()).flat_map_iter(|shape| {
        pieces(&shapes[shape]).into_iter().filter_map(move |piece| {
            let contours = select(shape, &piece);
            let width = ribbon_width(&contours, slack)?;
            let is_bar = matches!(contours[..], [only] if only.primitive.is_some_and(|primitive| primitive.form == Form::Rectangle));
            (mode == Strokes::Always || !is_bar || width < BAR).then_some((shape, piece, width))
        })
    }).collect();
    if ribbons.is_empty() {
        return Vec::new();
    }
    let owners: Labels = job.backend.render(shapes).owners;
    let candidates = ribbons.into_par_iter().with_max_len(1).filter_map(|(shape, piece, width)| {
        let (paint, contours) = (shapes[shape].paint, select(shape, &piece));
        let is_hidden = |point: Point| {
            let (x, y) = pixel_at(point);
            let owner = owners.get(x, y) as usize;
            owner > shape && shapes.get(owner).is_some_and(|cover| cover.paint.is_opaque())
        };
        let ramp = paint.ramp();
        let contrast = |point: Point| {
            let (x, y) = pixel_at(point);
            let (own, beside) = (ramp.at(x, y), job.bitmap.color(x, y));
            (own - beside * own.w).norm_squared()
        };
        let (stroke, lines) = Ribbon { contours: &contours, width, slack: slack(width) }
            .lines(job, is_hidden, contrast)?;
        let stroke = Shape { contours: lines, paint, stroke: Some(stroke) };
        let is_simpler =
            job.prices.shape(&stroke) < job.prices.shape(&part(&shapes[shape], &piece));
        (mode == Strokes::Always || is_simpler).then_some(Candidate {
            shape,
            contours: piece,
            stroke,
            profit: 0.0,
        })
    });
    candidates.collect()
}

/// Each outer contour with its holes, as indices.
fn pieces(shape: &Shape) -> Vec<Vec<usize>> {
    let areas: Vec<_> = shape.contours.iter().map(Contour::area).collect();
    let (mut outer, holes): (Vec<_>, Vec<_>) =
        (0..areas.len()).partition(|&index| areas[index] > 0.0);
    outer.sort_by(|&a, &b| areas[a].total_cmp(&areas[b]));
    let mut pieces: Vec<_> = outer.iter().map(|&index| vec![index]).collect();
    if !holes.is_empty() {
        let polygons: Vec<_> =
            outer.iter().map(|&index| shape.contours[index].polygon(0.05)).collect();
        let bounds: Vec<_> = polygons.iter().map(|polygon| bounds_of(polygon)).collect();
        for hole in holes {
            let point = shape.contours[hole].segments[0].start;
            let holds = |&piece: &usize| {
                areas[outer[piece]] > -areas[hole]
                    && bounds[piece].contains(point)
                    && winding(&polygons[piece], point) != 0
            };
            if let Some(piece) = (0..outer.len()).find(holds) {
                pieces[piece].push(hole);
            }
        }
    }
    pieces
}

fn part(shape: &Shape, contours: &[usize]) -> Shape {
    Shape {
        contours: contours.iter().map(|&index| shape.contours[index].clone()).collect(),
        ..*shape
    }
}

/// What is left of a shape without these pieces of it, if anything is.
fn without(shape: &Shape, pieces: &[Candidate]) -> Option<Shape> {
    let mut is_left = vec![true; shape.contours.len()];
    pieces.iter().flat_map(|piece| &piece.contours).for_each(|&index| is_left[index] = false);
    let left: Vec<_> = (0..is_left.len()).filter(|&index| is_left[index]).collect();
    (!left.is_empty()).then(|| part(shape, &left))
}

/// Refines all strokes in one drawing, and compares what each saves with what its piece saved.
fn judge(job: &Job, shapes: &[Shape], candidates: &mut [Candidate]) {
    let bounds = candidates.iter().map(|candidate| {
        part(&shapes[candidate.shape], &candidate.contours)
            .bounds()
            .union(candidate.stroke.bounds())
    });
    let request = Request::over(
        job.bitmap
            .window()
            .crop(bounds.reduce(|a: Rect, b| a.union(b)).unwrap_or_default().inflate(3.0, 3.0)),
    );
    let (mut trial, mut places, mut rest) = (Vec::new(), Vec::new(), &*candidates);
    for (index, shape) in shapes.iter().enumerate() {
        let own = rest
            .split_off(..rest.partition_point(|candidate| candidate.shape == index))
            .unwrap_or_default();
        trial.extend(without(shape, own));
        for candidate in own {
            places.push(trial.len());
            trial.push(part(shape, &candidate.contours));
        }
    }
    let worth = |shape: &Shape, gain: f64| gain - f64::from(job.prices.shape(shape));
    let fills = job.backend.evaluate(&trial, &request);
    let before: Vec<_> = places
        .iter()
        .map(|&place| {
            fills.shapes[place].gain
                - PREFERENCE * f64::from(job.prices.shape(&trial[place]) - job.prices.path())
                - f64::from(job.prices.path())
        })
        .collect();
    let mut strokes: Vec<_> = candidates.iter().map(|candidate| candidate.stroke.clone()).collect();
    for step in 0..=STEPS {
        places.iter().zip(&strokes).for_each(|(&place, stroke)| trial[place].clone_from(stroke));
        let evaluation = job.backend.evaluate(&trial, &request);
        let terms = by_shape(&trial, &evaluation.segments);
        (&mut *candidates, &mut strokes, &places, &before).into_par_iter().for_each(
            |(candidate, stroke, &place, before)| {
                let profit = worth(stroke, evaluation.shapes[place].gain) - before;
                if step == 0 || profit > candidate.profit {
                    (candidate.stroke, candidate.profit) = (stroke.clone(), profit);
                }
                refine::move_outline(
                    job,
                    stroke,
                    terms[place],
                    evaluation.shapes[place].width,
                    0.5,
                );
            },
        );
    }
}

fn are_alike(a: f64, b: f64) -> bool {
    (a - b).abs() < 0.05 + 0.02 * a
}

/// Puts the lines into the part that has the same pen, or else into a new one.
fn add_stroke(parts: &mut Vec<Shape>, lines: &Shape) {
    let same_pen = |part: &&mut Shape| {
        part.stroke
            .zip(lines.stroke)
            .is_some_and(|(a, b)| are_alike(a.width, b.width) && (a.cap, a.join) == (b.cap, b.join))
    };
    match parts.iter_mut().find(same_pen) {
        Some(part) => part.contours.extend_from_slice(&lines.contours),
        None => parts.push(lines.clone()),
    }
}

/// A pill too short to be taken for a ribbon is still a line, if the lines beside it are as wide.
fn take_in_pills(parts: &mut Vec<Shape>) {
    let [fill @ Shape { stroke: None, .. }, strokes @ ..] = &mut parts[..] else { return };
    let alone: Vec<_> =
        pieces(fill).into_iter().filter(|piece| piece.len() == 1).flatten().collect();
    let mut indices = 0..;
    fill.contours.retain(|contour| {
        let is_alone = indices.next().is_some_and(|index| alone.contains(&index));
        let Some(pill) =
            contour.primitive.filter(|primitive| is_alone && primitive.form == Form::Pill)
        else {
            return true;
        };
        let [_, _, length, radius, _, _] = pill.parameters.into();
        let fits = |part: &&mut Shape| {
            part.stroke
                .is_some_and(|pen| pen.cap == Cap::Round && are_alike(pen.width, 2.0 * radius))
        };
        let Some(part) = strokes.iter_mut().find(fits) else { return true };
        let ends = [radius - length, length - radius]
            .map(|x| Segment::line(pill.frame() * Point::new(x, 0.0)));
        part.contours.push(Contour { is_open: true, ..Contour::new(ends.to_vec()) });
        false
    });
    parts.retain(|part| !part.contours.is_empty());
}
