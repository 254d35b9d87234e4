//! The borders of a face from junction to junction, each as the curve that the stack shows there.
//!
//! Cells decide what touches what, which cannot go wrong as intersecting curves can. The geometry is
//! that of the upper shape's outline. Both neighbours derive it from the same cells, in that
//! outline's direction, so they get the same curve.

use kurbo::{ParamCurve, ParamCurveNearest, Point};

use crate::bitmap::{Crack, Labels, NONE, Span};
use crate::scene::{Contour, Segment, Shape, control_box, rough_length};

/// How far the corner of a cell may lie from the outline that it stands for, in cells.
const REACH: f64 = 1.5;
/// A border that ends within this many cells of a node ends at that node.
const AT_NODE: f64 = 1.0;
/// A border of at most this many cracks is a straight line.
const SHORT: usize = 2;
/// A curve is this share of its cracks long: all of them if it is upright, and 1/√2 if diagonal.
const LENGTH: [f64; 2] = [0.65, 1.05];
/// It may differ from that by this many cells, since cells blunt a sharp tip.
const SLACK: f64 = 8.0;

pub(super) type Corner = (i32, i32);

/// In cells.
pub(super) struct Map<'a> {
    pub shapes: &'a [Shape],
    /// The shape that shows in each cell, and the face that it belongs to.
    pub owners: &'a Labels,
    pub faces: &'a Labels,
    /// Whether the cells are the very geometry, as in pixel art.
    pub is_exact: bool,
}

pub(super) struct Border {
    /// Open, from the first junction to the second, unless there are none.
    pub line: Contour,
    pub junctions: Option<[Corner; 2]>,
    pub source: Source,
    pub neighbour: u32,
}

/// What draws a border.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// The side of the canvas that faces this way.
    Rim((i32, i32)),
    /// The outline of a shape on the face's side.
    Own(u32),
    /// The outline of a shape on the other side, which runs against the face's.
    Beyond(u32),
}

impl Map<'_> {
    /// The borders of each loop around a face, in order.
    pub fn loops(&self, face: u32, spans: &[Span]) -> Vec<Vec<Border>> {
        let around = |mut cracks: Vec<Crack>| {
            let goes_on = |a: &Crack, b: &Crack| {
                self.source(a) == self.source(b) && !self.is_junction(b.start())
            };
            let junction = crate::scene::with_next(&cracks).position(|(a, b)| !goes_on(a, b));
            let first = (0..cracks.len()).min_by_key(|&index| cracks[index].start());
            cracks.rotate_left(junction.map(|index| index + 1).or(first).unwrap_or(0));
            cracks.chunk_by(goes_on).map(|chain| self.border(chain, junction.is_none())).collect()
        };
        Crack::loops(spans, |x, y| self.faces.get(x, y) == face).into_iter().map(around).collect()
    }

    fn is_junction(&self, (x, y): Corner) -> bool {
        let around =
            [(x - 1, y - 1), (x, y - 1), (x, y), (x - 1, y)].map(|(x, y)| self.faces.get(x, y));
        crate::scene::with_next(&around).filter(|(a, b)| a != b).count() > 2
    }

    fn source(&self, crack: &Crack) -> Source {
        let (x, y) = crack.pixel(1);
        if x as usize >= self.owners.width || y as usize >= self.owners.height {
            return Source::Rim(crack.out);
        }
        // As among owners, an opaque shape prevails over a translucent one.
        let rank = |owner: u32| {
            (owner != NONE).then(|| (self.shapes[owner as usize].paint.is_opaque(), owner))
        };
        let (own, beyond) = (self.owners.get(crack.x, crack.y), self.owners.get(x, y));
        if rank(own) > rank(beyond) { Source::Own(own) } else { Source::Beyond(beyond) }
    }

    fn border(&self, cracks: &[Crack], is_loop: bool) -> Border {
        let (source, (x, y)) = (self.source(&cracks[0]), cracks[0].pixel(1));
        let mut corners =
            Vec::from_iter(cracks.iter().map(Crack::start).chain([cracks[cracks.len() - 1].end()]));
        if matches!(source, Source::Beyond(_)) {
            corners.reverse();
        }
        let points = Vec::from_iter(corners.iter().map(|&corner| point_of(corner)));
        let outline: &[Contour] = match source {
            Source::Own(shape) | Source::Beyond(shape) => &self.shapes[shape as usize].contours,
            Source::Rim(_) => &[],
        };
        let near = (is_loop && !self.is_exact).then(|| nearest(outline, points[0])).flatten();
        let whole = near.map(|(contour, _)| &outline[contour]);
        let line = match whole.filter(|contour| fits(contour.cubics(), cracks.len())) {
            Some(contour) => contour.clone(),
            None => {
                let mut segments = Vec::new();
                let end = if self.is_exact {
                    staircase(&points, &mut segments)
                } else {
                    follow(outline, &points, &mut segments)
                };
                segments.extend((!is_loop).then_some(Segment::line(end)));
                segments[0].smooth = false;
                Contour { is_open: !is_loop, ..Contour::new(segments) }
            }
        };
        let junctions = (!is_loop).then(|| [corners[0], corners[cracks.len()]]);
        Border { line, junctions, source, neighbour: self.faces.get(x, y) }
    }
}

pub(super) fn point_of((x, y): Corner) -> Point {
    Point::new(x.into(), y.into())
}

/// Adds a line from each turn of `points` to the next, and returns where they end.
fn staircase(points: &[Point], segments: &mut Vec<Segment>) -> Point {
    let turns = points.array_windows().filter(|&&[a, b, c]| b - a != c - b).map(|[_, b, _]| b);
    segments.extend([&points[0]].into_iter().chain(turns).copied().map(Segment::line));
    points[points.len() - 1]
}

/// Adds the parts of `outline` that run along `points`, and returns where they end.
fn follow(outline: &[Contour], points: &[Point], segments: &mut Vec<Segment>) -> Point {
    let last = points.len() - 1;
    if let Some(part) = part_along(outline, points) {
        segments.extend(&part.segments[..part.nodes()]);
        return part.segments[part.nodes()].start;
    }
    if last <= SHORT || outline.is_empty() {
        segments.push(Segment::line(points[0]));
        return points[last];
    }
    follow(outline, &points[..=last / 2], segments);
    follow(outline, &points[last / 2..], segments)
}

/// None if the points leave one contour for another, or cut across it.
fn part_along(outline: &[Contour], points: &[Point]) -> Option<Contour> {
    let last = points.len() - 1;
    let [(index, from), (second, middle), (third, to)] = [
        nearest(outline, points[0])?,
        nearest(outline, points[last / 2])?,
        nearest(outline, points[last])?,
    ];
    let (contour, count) = (&outline[index], outline[index].segments.len());
    let [middle, to] = [middle, to].map(|place| from + (place - from).rem_euclid(count as f64));
    if index != second || index != third || middle > to || to == from {
        return None;
    }
    let mut part = Contour { is_open: true, ..Contour::new(Vec::new()) };
    let mut end = Point::ZERO;
    for whole in from as usize..to.ceil() as usize {
        let range = (from - whole as f64).max(0.0)..(to - whole as f64).min(1.0);
        let (own, cubic) = (
            contour.segments[whole % count],
            contour.cubic(whole % count).subsegment(range.clone()),
        );
        let handles = own.handles.map(|_| [cubic.p1, cubic.p2]);
        part.segments.push(Segment {
            start: cubic.p0,
            handles,
            smooth: own.smooth || range.start > 0.0,
        });
        end = cubic.p3;
    }
    part.segments.push(Segment::line(end));
    fits(part.cubics().take(part.nodes()), last).then_some(part)
}

fn fits(cubics: impl Iterator<Item = kurbo::CubicBez>, cracks: usize) -> bool {
    let [least, most] = LENGTH.map(|share| share * cracks as f64);
    (least - SLACK..=most + SLACK).contains(&cubics.map(|cubic| rough_length(&cubic)).sum())
}

/// The contour near a point, and the place on it: a segment's index plus t.
fn nearest(outline: &[Contour], point: Point) -> Option<(usize, f64)> {
    let cubics = outline.iter().enumerate().flat_map(|(index, contour)| {
        contour.cubics().enumerate().map(move |(segment, cubic)| (index, segment, cubic))
    });
    let (found, index, segment, cubic) = cubics
        .filter(|(.., cubic)| control_box(cubic).inflate(REACH, REACH).contains(point))
        .map(|(index, segment, cubic)| (cubic.nearest(point, 1e-3), index, segment, cubic))
        .min_by(|a, b| a.0.distance_sq.total_cmp(&b.0.distance_sq))
        .filter(|(found, ..)| found.distance_sq < REACH * REACH)?;
    let is_at_node = cubic.eval(found.t).distance(cubic.eval(found.t.round())) < AT_NODE;
    let place = segment as f64 + if is_at_node { found.t.round() } else { found.t };
    Some((index, place % outline[index].segments.len() as f64))
}
