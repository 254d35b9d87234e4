//! From pixels to lines and cubics.
//!
//! A boundary becomes weighted samples ([`samples`], or [`resample`] once a shape exists), and
//! those become the chain of segments that costs least ([`knots`]). Hidden stretches weigh nothing,
//! so the chain bridges them with the simplest curve that stays hidden ([`bridge`]).

mod bridge;
mod condense;
mod free;
mod knots;
mod lined;
mod matte;
mod primitives;
mod resample;
mod ribbon;
mod samples;
mod segment;
mod splice;
mod stacked;
mod track;
mod uncross;

use kurbo::{Point, Vec2};
use nalgebra::{Matrix2, Vector2};
use rayon::prelude::*;

use crate::bitmap::{Bitmap, Crack, Span};
use crate::control::checkpoint;
use crate::job::Job;
use crate::propose::contours::Patch;
use crate::propose::hairlines::Hairline;
use crate::scene::{Cap, Color, Contour, Join, Paint, Segment, Shape, Stroke};
use crate::stack::Cover;
use bridge::Shelter;
use knots::Link;
use lined::Lined;
use samples::{Sample, Sides};
use track::Track;

use uncross::uncross;

pub(crate) use condense::Mark;
pub(crate) use matte::{trace_matte, trace_squares};
pub(crate) use resample::Evidence;
pub(crate) use ribbon::{Ribbon, ribbon_width};
pub(crate) use samples::outwards;
pub(crate) use stacked::trace;

pub(crate) use free::line_through;

/// A hairline whose ends are this near, in px, is closed.
const CLOSED: f64 = 3.0;
/// A contour must paint this many nodes' worth of error.
const LEAST_WORTH: f32 = 2.0;
/// A chain with more segments than this is no primitive.
const MOST_LINKS: usize = 12;
/// Holds a joint near its sample where the tangents are nearly parallel.
const JOINT_TIE: f64 = 0.03;

/// Where samples come from. Only those of a refined outline are exact enough to tell a round
/// primitive.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    First,
    Refined,
}

/// A patch against the drawing so far, on top of which it goes.
struct PatchSides<'a> {
    drawn: &'a Bitmap,
    spans: Vec<Span>,
    color: Color,
}

impl Sides for PatchSides<'_> {
    fn label(&self, x: i32, y: i32) -> u32 {
        Span::hold(&self.spans, x, y).into()
    }

    fn color(&self, x: i32, y: i32) -> Color {
        let under = self.drawn.color(x, y);
        if self.label(x, y) == 1 { self.color + under * (1.0 - self.color.w) } else { under }
    }

    fn hides(&self, _: i32, _: i32) -> bool {
        false
    }
}

/// A shape for each patch that is to go on top of `drawn`.
pub(crate) fn trace_patches(job: &Job, drawn: &Bitmap, patches: &[Patch]) -> Vec<Shape> {
    let shapes = patches.par_iter().map(|patch| {
        let sides =
            PatchSides { drawn, spans: Crack::enclosed(&patch.boundary), color: patch.color };
        let samples = samples::along_cracks(job.bitmap, &patch.boundary, &sides);
        let mut contours = Vec::from_iter(fit(job, &samples, None, Pass::First));
        uncross(&mut contours);
        Shape::filled(contours, Paint::solid(patch.color))
    });
    shapes.filter(|shape| !shape.contours.is_empty()).collect()
}

/// A stroke for each hairline.
pub(crate) fn trace_lines(job: &Job, lines: &[Hairline]) -> Vec<Shape> {
    let shapes = lines.par_iter().filter_map(|line| {
        let samples = Vec::from_iter(
            line.points
                .iter()
                .map(|&(point, say)| Sample { point, contrast: Some(say * line.contrast) }),
        );
        let is_closed = samples[0].point.distance(samples[samples.len() - 1].point) < CLOSED;
        let contour = if is_closed {
            fit(job, &samples, None, Pass::Refined)?
        } else {
            fit_open(job, &samples)
        };
        let stroke =
            Some(Stroke { width: line.width, cap: Cap::Round, join: Join::Round, fill: None });
        Some(Shape { contours: vec![contour], paint: Paint::solid(line.color), stroke })
    });
    shapes.collect()
}

/// Chooses the knots of refined fills afresh. Any strokes must lie above them all.
pub(crate) fn refit(job: &Job, shapes: &mut Vec<Shape>) {
    let fills = shapes.partition_point(|shape| shape.stroke.is_none());
    let (evidence, (cover, lined)) = rayon::join(
        || Evidence::new(job, shapes),
        || {
            (
                Cover::of_drawing(shapes, job.backend.render(shapes).owners),
                Lined::new(&shapes[fills..]),
            )
        },
    );
    let mut count = 0;
    let mut number = |contour: &Contour| {
        count += contour.segments.len();
        count - contour.segments.len()
    };
    let firsts: Vec<Vec<usize>> =
        shapes.iter().map(|shape| shape.contours.iter().map(&mut number).collect()).collect();
    shapes[..fills]
        .par_iter_mut()
        .zip(firsts)
        .enumerate()
        .skip(job.fixed())
        .with_max_len(1)
        .for_each(|(index, (shape, firsts))| {
            let contours = shape.contours.par_iter().zip(firsts).filter_map(|(contour, first)| {
                let mut samples = evidence.samples(
                    contour,
                    first,
                    index as u32,
                    &cover,
                    shape.paint.stops()[0].color.0[3],
                );
                lined.discount(&mut samples);
                fit(job, &samples, Shelter::new(&cover, index as u32, &samples), Pass::Refined)
            });
            shape.contours = contours.collect();
            uncross(&mut shape.contours);
        });
    shapes.retain(|shape| !shape.contours.is_empty());
}

/// Removes the crossings that refinement has made, and the shapes of which nothing is then left.
pub(crate) fn uncross_all(shapes: &mut Vec<Shape>) {
    let filled = shapes.par_iter_mut().with_max_len(1).filter(|shape| shape.stroke.is_none());
    filled.for_each(|shape| uncross(&mut shape.contours));
    shapes.retain(|shape| !shape.contours.is_empty());
}

/// The same for one shape.
pub(crate) fn uncrossed(shape: Shape) -> Option<Shape> {
    let mut shapes = vec![shape];
    uncross_all(&mut shapes);
    shapes.pop()
}

/// The cheapest contour through a loop of samples, unless the shape is better off without one.
fn fit(job: &Job, samples: &[Sample], shelter: Option<Shelter>, pass: Pass) -> Option<Contour> {
    let prices = job.prices;
    checkpoint();
    if samples.len() < 3 {
        return None;
    }
    let track = Track::new(samples, prices);
    let area: f32 = (0..track.len())
        .map(|i| 0.5 * (track.x[i] * track.y[i + 1] - track.x[i + 1] * track.y[i]))
        .sum();
    let all_hidden = track.hidden_in(0, track.len() - 1) == track.len();
    let is_guarded = || shelter.as_ref().is_some_and(|shelter| shelter.shows_other(samples));
    if (all_hidden && area < 0.0 && !is_guarded())
        || area.abs() * track.contrast < LEAST_WORTH * prices.node
    {
        return None;
    }
    let (links, cost) = knots::chain(&track, shelter.as_ref(), prices);
    if links.len() <= MOST_LINKS
        && let Some(primitive) =
            primitives::cheapest(&track, shelter.as_ref(), area < 0.0, pass, prices, cost)
    {
        return Some(primitive.contour());
    }
    Some(Contour::new(segments(&track, &links)))
}

/// The cheapest open line through at least two samples.
fn fit_open(job: &Job, samples: &[Sample]) -> Contour {
    let track = Track::new(samples, job.prices);
    let links = knots::open_chain(&track, job.prices);
    let mut segments = segments(&track, &links);
    segments[0].start = links[0].1.cubic.p0;
    segments.push(Segment::line(links[links.len() - 1].1.cubic.p3));
    Contour { is_open: true, ..Contour::new(segments) }
}

/// The links, each started where it meets the one before.
fn segments(track: &Track, links: &[Link]) -> Vec<Segment> {
    let pairs = links.iter().zip(links.iter().cycle().skip(links.len() - 1));
    let segments = pairs.map(|((sample, fit), (_, before))| {
        let (a, b) = (before.cubic, fit.cubic);
        let start = joint(track.point(*sample), [(a.p3, a.p3 - a.p2), (b.p0, b.p1 - b.p0)]);
        if fit.is_line { Segment::line(start) } else { Segment { start, ..Segment::curve(b) } }
    });
    segments.collect()
}

/// Where two segments meet, given the end and the direction of each: at the crossing of their
/// tangents if they form a corner, and otherwise between their ends.
fn joint(sample: Point, ends: [(Point, Vec2); 2]) -> Point {
    let mut matrix = Matrix2::identity() * JOINT_TIE;
    let mut pull = Vector2::zeros();
    for (end, tangent) in ends {
        let normal = outwards(tangent);
        let column = Vector2::new(normal.x, normal.y);
        matrix += column * column.transpose();
        pull += column * normal.dot(end - sample);
    }
    let shift = matrix.try_inverse().unwrap_or_default() * pull;
    sample + Vec2::new(shift.x, shift.y)
}
