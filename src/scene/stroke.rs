//! Lines drawn with a pen, and the outlines of what the pen covers.

use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use kurbo::{CubicBez, ParamCurve, ParamCurveDeriv, Point, Vec2};

use super::{Contour, Paint, Segment, turn, with_next};

/// One cubic follows a side of the stroke through at most this angle, in radians.
const WIDEST_TURN: f64 = 0.7;
/// A joint that turns less than this, in radians, needs no join.
const SMOOTH: f64 = 0.01;
/// SVG's default: a miter longer than this many widths is cut off.
pub(crate) const MITER_LIMIT: f64 = 4.0;

/// How the open ends of a stroke look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cap {
    /// Cut off square at the end.
    Butt,
    /// A half circle around the end.
    Round,
}

/// How the corners of a stroke look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Join {
    /// Pointed, unless the point would be more than four widths long.
    Miter,
    /// An arc around the corner.
    Round,
}

/// The pen that draws a shape's lines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// In pixels.
    pub width: f64,
    /// The open ends.
    pub cap: Cap,
    /// The corners.
    pub join: Join,
    /// What fills the inside of the line, under the stroke.
    pub fill: Option<Paint>,
}

/// The stretch of a centre line that a segment of the outline runs beside.
#[derive(Clone)]
pub(crate) struct Source {
    pub segment: usize,
    pub t: Range<f64>,
}

/// An outline in the making, with the source of each of its segments.
struct Outline<'a> {
    stroke: &'a Stroke,
    segments: Vec<Segment>,
    sources: Vec<Source>,
}

impl Stroke {
    /// Whether a pen of this width would do in its place.
    pub(crate) fn is_about(&self, width: f64) -> bool {
        (self.width - width).abs() < 0.05 + 0.01 * width
    }

    /// Whether the two can draw the lines of one path.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.is_about(other.width)
            && (self.cap, self.join, self.fill, other.fill) == (other.cap, other.join, None, None)
    }

    /// Contours that wind at least once around what the pen covers, and nowhere else. Unlike
    /// kurbo's, they say where each segment comes from, which refinement needs: that is added to
    /// `sources`, with the line's segments numbered from `first`.
    pub(crate) fn outline(
        &self,
        line: &Contour,
        first: usize,
        sources: &mut Vec<Source>,
    ) -> Vec<Contour> {
        let forwards: Vec<_> = (0..line.nodes()).map(|segment| (segment, 0.0..1.0)).collect();
        let backwards: Vec<_> =
            (0..line.nodes()).rev().map(|segment| (segment, 1.0..0.0)).collect();
        let loops = if line.is_open {
            vec![[forwards, backwards].concat()]
        } else {
            vec![forwards, backwards]
        };
        let around = |walk: Vec<(usize, Range<f64>)>| {
            let mut outline = Outline { stroke: self, segments: Vec::new(), sources: Vec::new() };
            for ((segment, t), (next, next_t)) in with_next(&walk) {
                let cubic = line.cubic(*segment).subsegment(t.clone());
                outline.side(cubic, line.segments[*segment].handles.is_none(), first + segment, t);
                let onwards = direction(&line.cubic(*next).subsegment(next_t.clone()), 0.0);
                let is_end = segment == next && t != next_t;
                outline.join(cubic.p3, [direction(&cubic, 1.0), onwards], is_end);
                let corner = Source { segment: first + segment, t: t.end..t.end };
                outline.sources.resize(outline.segments.len(), corner);
            }
            sources.extend(outline.sources);
            Contour::new(outline.segments)
        };
        loops.into_iter().map(around).collect()
    }
}

impl Outline<'_> {
    /// On the left of the direction of travel, which keeps the stroke on the right.
    fn beside(&self, point: Point, direction: Vec2) -> Point {
        point - direction.turn_90() * (0.5 * self.stroke.width)
    }

    fn side(&mut self, cubic: CubicBez, is_line: bool, segment: usize, t: &Range<f64>) {
        let [start, middle, end] = [0.0, 0.5, 1.0].map(|t| direction(&cubic, t));
        let bend = turn(start, middle).abs() + turn(middle, end).abs();
        let parts = (bend / WIDEST_TURN) as usize + 1;
        for part in 0..parts {
            let place = |third: f64| (part as f64 + third / 3.0) / parts as f64;
            let [a, b, c, d] = [0.0, 1.0, 2.0, 3.0].map(|third| {
                self.beside(cubic.eval(place(third)), direction(&cubic, place(third))).to_vec2()
            });
            // The handles of the cubic through four evenly spaced points.
            let handle = |a: Vec2, b: Vec2, c: Vec2, d: Vec2| {
                ((18.0 * b - 5.0 * a - 9.0 * c + 2.0 * d) / 6.0).to_point()
            };
            let handles = (!is_line).then(|| [handle(a, b, c, d), handle(d, c, b, a)]);
            self.segments.push(Segment { start: a.to_point(), handles, smooth: false });
            let [from, to] = [0.0, 3.0].map(|third| t.start + (t.end - t.start) * place(third));
            self.sources.push(Source { segment, t: from..to });
        }
    }

    /// Leads from one side to the next around a corner, or around an end.
    fn join(&mut self, corner: Point, [before, after]: [Vec2; 2], is_end: bool) {
        let angle = if is_end { PI } else { turn(before, after) };
        let is_round =
            if is_end { self.stroke.cap == Cap::Round } else { self.stroke.join == Join::Round };
        let start = self.beside(corner, before);
        if angle.abs() < SMOOTH {
            return;
        }
        if angle > 0.0 && is_round {
            let parts = (angle / FRAC_PI_2).ceil();
            let reach = 2.0 / 3.0 * self.stroke.width * (angle / parts / 4.0).tan();
            for part in 0..parts as u32 {
                let [from, to] = [part, part + 1]
                    .map(|part| Vec2::from_angle(before.atan2() + angle * f64::from(part) / parts));
                let (start, end) = (self.beside(corner, from), self.beside(corner, to));
                self.segments.push(Segment::curve(CubicBez::new(
                    start,
                    start + from * reach,
                    end - to * reach,
                    end,
                )));
            }
            return;
        }
        self.segments.push(Segment::line(start));
        if angle < 0.0 {
            self.segments.push(Segment::line(corner));
        } else if (0.5 * angle).cos() * MITER_LIMIT > 1.0 {
            self.segments.push(Segment::line(
                start + before * (0.5 * self.stroke.width * (0.5 * angle).tan()),
            ));
        }
    }
}

/// The unit tangent. Where the cubic stands still, its chord stands in.
fn direction(cubic: &CubicBez, t: f64) -> Vec2 {
    let tangent =
        cubic.deriv().eval(t).to_vec2() + (cubic.p3 - cubic.p0) * 1e-6 + Vec2::new(1e-12, 0.0);
    tangent / tangent.hypot2().sqrt()
}
