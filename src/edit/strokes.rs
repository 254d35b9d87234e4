//! Turns ribbons into strokes, where that lowers the objective.

use kurbo::{Point, Rect};
use rayon::prelude::*;

use crate::bitmap::Bitmap;
use crate::control::checkpoint;
use crate::job::Job;
use crate::outline::{Ribbon, ribbon_width};
use crate::raster::{Evaluation, Rendering, Request, by_shape};
use crate::scene::{Cap, Contour, Form, Join, Segment, Shape};
use crate::stack::Cover;
use crate::{Strokes, refine};

/// Gauss-Newton steps that a stroke gets before it is judged.
const STEPS: usize = 3;
/// The damping of those steps: low, since a centre line starts close to its place.
const DAMPING: f64 = 0.5;
/// How many times its price an outline weighs against a stroke, which is easier to edit.
const PREFERENCE: f64 = 1.8;
/// A stroke that is forced may lose this share of what its piece saves. With more, that was no
/// line.
const SACRIFICE: f64 = 0.5;
/// A rectangle at least this wide, in px, stays a rectangle.
const BAR: f64 = 2.0;

/// A connected piece of a shape.
struct Piece {
    shape: usize,
    /// Indices into the shape's contours.
    contours: Vec<usize>,
}

impl Piece {
    fn contours<'a>(&self, shapes: &'a [Shape]) -> Vec<&'a Contour> {
        self.contours.iter().map(|&index| &shapes[self.shape].contours[index]).collect()
    }
}

/// A stroke that may take the place of a piece.
struct Candidate {
    piece: Piece,
    stroke: Shape,
    /// Around both.
    bounds: Rect,
    /// By how much the stroke lowers the price, and the whole objective.
    saving: f64,
    profit: f64,
    /// The error that the piece saves.
    gain: f64,
}

pub(crate) fn find_strokes(job: &Job, shapes: &mut Vec<Shape>, mode: Strokes) {
    if job.control.is_cancelled() {
        return;
    }
    let ribbons = ribbons(job, shapes, mode);
    if ribbons.is_empty() {
        return;
    }
    let Rendering { image: before, owners } = job.backend.render(shapes);
    let cover = Cover::of_drawing(shapes, owners);
    let mut candidates: Vec<_> = ribbons
        .into_par_iter()
        .with_max_len(1)
        .filter_map(|piece| candidate(job, shapes, &cover, piece, mode))
        .collect();
    if candidates.is_empty() {
        return;
    }
    judge(job, shapes, &mut candidates);
    let sacrifice = if mode == Strokes::Always { SACRIFICE } else { 0.0 };
    candidates.retain(|candidate| candidate.profit > -sacrifice * candidate.gain);
    if mode == Strokes::Auto {
        drop_those_with_gaps(job, shapes, &before, &mut candidates);
    }
    let mut room = job.max_paths.saturating_sub(shapes.len());
    for own in candidates.chunk_by(|a, b| a.piece.shape == b.piece.shape).rev() {
        let index = own[0].piece.shape;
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

/// By how much a ribbon's width may vary, in px.
pub(super) fn slack(mode: Strokes, width: f64) -> f64 {
    if mode == Strokes::Always { 0.5 + 0.7 * width } else { 0.3 + 0.02 * width }
}

/// The pieces that look like ribbons, each with its width.
fn ribbons(job: &Job, shapes: &[Shape], mode: Strokes) -> Vec<(Piece, f64)> {
    let filled = shapes
        .par_iter()
        .with_max_len(2)
        .enumerate()
        .skip(job.fixed())
        .filter(|(_, shape)| shape.stroke.is_none());
    let ribbons = filled.flat_map_iter(|(index, shape)| {
        shape.pieces().into_iter().filter_map(move |contours| {
            checkpoint();
            let piece = Piece { shape: index, contours };
            let contours = piece.contours(shapes);
            let width = ribbon_width(&contours, |width| slack(mode, width))?;
            let is_bar = contours.len() == 1
                && contours[0].primitive.is_some_and(|primitive| primitive.form == Form::Rectangle);
            (mode == Strokes::Always || !is_bar || width < BAR).then_some((piece, width))
        })
    });
    ribbons.collect()
}

fn candidate(
    job: &Job,
    shapes: &[Shape],
    cover: &Cover,
    (piece, width): (Piece, f64),
    mode: Strokes,
) -> Option<Candidate> {
    checkpoint();
    let fill = shapes[piece.shape].part(&piece.contours);
    let ribbon = Ribbon {
        contours: &piece.contours(shapes),
        width,
        slack: slack(mode, width),
        paint: fill.paint,
    };
    let mut stroke = ribbon.stroke(job, |point| cover.hides_point(piece.shape as u32, point))?;
    if let (Strokes::Always, Some(pen)) = (mode, &mut stroke.stroke) {
        // An uneven line says nothing of its pen, and a round one leaves no spikes.
        (pen.cap, pen.join) = (Cap::Round, Join::Round);
    }
    let [old, new] = [&fill, &stroke].map(|shape| job.prices.shape(shape) - job.prices.path());
    let (saving, bounds) = (
        PREFERENCE * f64::from(old) - f64::from(new),
        fill.bounds().union(stroke.bounds()).inflate(1.0, 1.0),
    );
    (mode == Strokes::Always || new < old).then_some(Candidate {
        piece,
        stroke,
        bounds,
        saving,
        profit: 0.0,
        gain: 0.0,
    })
}

/// What is left of a shape without these pieces of it, if anything is.
fn without(shape: &Shape, pieces: &[Candidate]) -> Option<Shape> {
    let mut is_left = vec![true; shape.contours.len()];
    pieces
        .iter()
        .flat_map(|candidate| &candidate.piece.contours)
        .for_each(|&index| is_left[index] = false);
    let left: Vec<_> = (0..is_left.len()).filter(|&index| is_left[index]).collect();
    (!left.is_empty()).then(|| shape.part(&left))
}

/// The drawing with each candidate as a shape of its own, and the places of those.
fn apart(
    shapes: &[Shape],
    mut candidates: &[Candidate],
    as_shape: impl Fn(&Candidate) -> Shape,
) -> (Vec<Shape>, Vec<usize>) {
    let (mut drawing, mut places) = (Vec::new(), Vec::new());
    for (index, shape) in shapes.iter().enumerate() {
        let own;
        (own, candidates) = candidates
            .split_at(candidates.partition_point(|candidate| candidate.piece.shape == index));
        drawing.extend(without(shape, own));
        places.extend(drawing.len()..drawing.len() + own.len());
        drawing.extend(own.iter().map(&as_shape));
    }
    (drawing, places)
}

/// Refines all strokes in one drawing, and compares what each saves with what its piece saved.
fn judge(job: &Job, shapes: &[Shape], candidates: &mut [Candidate]) {
    let bounds = candidates.iter().map(|candidate| candidate.bounds).reduce(|a, b| a.union(b));
    let request =
        Request::over(job.bitmap.window().crop(bounds.unwrap_or_default().inflate(2.0, 2.0)));
    let (mut trial, places) = apart(shapes, candidates, |Candidate { piece, .. }| {
        shapes[piece.shape].part(&piece.contours)
    });
    let fills = job.backend.evaluate(&trial, &request);
    for (&place, candidate) in places.iter().zip(&*candidates) {
        trial[place].clone_from(&candidate.stroke);
    }
    for step in 0..=STEPS {
        let evaluation = job.backend.evaluate(&trial, &request);
        for (candidate, &place) in candidates.iter_mut().zip(&places) {
            candidate.gain = fills.shapes[place].gain;
            let profit = candidate.saving + evaluation.shapes[place].gain - candidate.gain;
            if step == 0 || profit > candidate.profit {
                (candidate.stroke, candidate.profit) = (trial[place].clone(), profit);
            }
        }
        if step < STEPS {
            move_strokes(job, &mut trial, &places, &evaluation);
        }
    }
}

/// One Gauss-Newton step of the strokes at `places`, which rise, while all else stays.
pub(super) fn move_strokes(
    job: &Job,
    drawing: &mut [Shape],
    places: &[usize],
    evaluation: &Evaluation,
) {
    let terms = by_shape(drawing, &evaluation.segments);
    drawing.par_iter_mut().enumerate().for_each(|(place, stroke)| {
        if places.binary_search(&place).is_ok() {
            refine::move_outline(
                job,
                stroke,
                terms[place],
                evaluation.shapes[place].width,
                DAMPING,
            );
        }
    });
}

/// Where pieces overlap, each may leave a place to the other, so that neither is blamed for the
/// gap.
fn drop_those_with_gaps(
    job: &Job,
    shapes: &[Shape],
    before: &Bitmap,
    candidates: &mut Vec<Candidate>,
) {
    let saving_around = |own: &Candidate| {
        let near = candidates.iter().filter(|other| other.bounds.overlaps(own.bounds));
        near.map(|other| other.saving).sum::<f64>()
    };
    let savings: Vec<_> = candidates.par_iter().map(saving_around).collect();
    if candidates.iter().zip(&savings).all(|(own, &saving)| own.saving == saving) {
        return;
    }
    let after = job
        .backend
        .render(&apart(shapes, candidates, |candidate| candidate.stroke.clone()).0)
        .image;
    let pays = (&*candidates, savings).into_par_iter().map(|(own, saving)| {
        saving
            > f64::from(job.bitmap.error(&after, own.bounds) - job.bitmap.error(before, own.bounds))
    });
    let mut pays = Vec::from_par_iter(pays).into_iter();
    candidates.retain(|_| pays.next() == Some(true));
}

/// Puts the lines into the part that has the same pen, or else into a new one.
fn add_stroke(parts: &mut Vec<Shape>, lines: &Shape) {
    let same_pen =
        |part: &&mut Shape| part.stroke.zip(lines.stroke).is_some_and(|(a, b)| a.is_like(&b));
    match parts.iter_mut().find(same_pen) {
        Some(part) => part.contours.extend_from_slice(&lines.contours),
        None => parts.push(lines.clone()),
    }
}

/// A pill too short to be taken for a ribbon is still a line, if the lines beside it are as wide.
fn take_in_pills(parts: &mut Vec<Shape>) {
    let [fill @ Shape { stroke: None, .. }, strokes @ ..] = &mut parts[..] else { return };
    let alone: Vec<_> =
        fill.pieces().into_iter().filter(|piece| piece.len() == 1).flatten().collect();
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
            part.stroke.is_some_and(|pen| pen.cap == Cap::Round && pen.is_about(2.0 * radius))
        };
        let Some(part) = strokes.iter_mut().find(fits) else { return true };
        let ends = [radius - length, length - radius]
            .map(|x| Segment::line(pill.frame() * Point::new(x, 0.0)));
        part.contours.push(Contour { is_open: true, ..Contour::new(ends.to_vec()) });
        false
    });
    parts.retain(|part| !part.contours.is_empty());
}
