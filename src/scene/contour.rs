//! Closed chains of lines and cubics.

use std::iter::once;

use kurbo::{Affine, CubicBez, ParamCurve, ParamCurveArea, PathEl, Point, Rect, Vec2};

use super::{Primitive, turn};

/// One side of a contour. It ends where the next one starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub start: Point,
    /// A cubic's two inner control points; a line has none.
    pub handles: Option<[Point; 2]>,
    /// Whether the tangent is continuous at `start`.
    pub smooth: bool,
}

impl Segment {
    pub fn line(start: Point) -> Self {
        Self { start, handles: None, smooth: false }
    }

    pub fn curve(cubic: CubicBez) -> Self {
        Self { start: cubic.p0, handles: Some([cubic.p1, cubic.p2]), smooth: false }
    }

    /// The segment as a cubic; a line runs at even speed.
    pub fn cubic_to(&self, end: Point) -> CubicBez {
        let thirds = || [1.0 / 3.0, 2.0 / 3.0].map(|t| self.start.lerp(end, t));
        let [p1, p2] = self.handles.unwrap_or_else(thirds);
        CubicBez::new(self.start, p1, p2, end)
    }
}

/// A closed outline with its inside on the right of the direction of travel, as seen on screen.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contour {
    pub segments: Vec<Segment>,
    /// What the segments follow from. While it is set, they change only through it.
    pub primitive: Option<Primitive>,
    /// A stroke's line may be open. Its last segment then only holds the end, and is not drawn.
    pub is_open: bool,
}

impl Contour {
    pub fn new(segments: Vec<Segment>) -> Self {
        Self { segments, primitive: None, is_open: false }
    }

    pub fn rectangle(Rect { x0, y0, x1, y1 }: Rect) -> Self {
        let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)];
        Self::new(corners.map(|corner| Segment::line(corner.into())).to_vec())
    }

    /// How many segments are drawn.
    pub fn nodes(&self) -> usize {
        self.segments.len() - usize::from(self.is_open)
    }

    pub fn next(&self, index: usize) -> usize {
        if index + 1 == self.segments.len() { 0 } else { index + 1 }
    }

    pub fn previous(&self, index: usize) -> usize {
        index.checked_sub(1).unwrap_or(self.segments.len() - 1)
    }

    pub fn cubic(&self, index: usize) -> CubicBez {
        self.segments[index].cubic_to(self.segments[self.next(index)].start)
    }

    pub fn cubics(&self) -> impl Iterator<Item = CubicBez> {
        (0..self.segments.len()).map(|index| self.cubic(index))
    }

    /// Points whose chords stay within `tolerance` px.
    pub fn polygon(&self, tolerance: f64) -> Vec<Point> {
        let flatten = |cubic: CubicBez| {
            let steps = flat_steps(&cubic, tolerance);
            (0..steps).map(move |step| cubic.eval(step as f64 / steps as f64))
        };
        self.cubics().flat_map(flatten).collect()
    }

    /// The same closed contour elsewhere, as plain segments.
    pub fn transformed(&self, map: Affine) -> Self {
        let segment = |&Segment { start, handles, smooth }: &Segment| Segment {
            start: map * start,
            handles: handles.map(|pair| pair.map(|handle| map * handle)),
            smooth,
        };
        Self::new(self.segments.iter().map(segment).collect())
    }

    /// The same closed contour, run the other way.
    pub fn reversed(&self) -> Self {
        if let Some(primitive) = self.primitive {
            return Primitive { is_hole: !primitive.is_hole, ..primitive }.contour();
        }
        let segment = |index: usize| Segment {
            handles: self.segments[index].handles.map(|[first, second]| [second, first]),
            ..self.segments[self.next(index)]
        };
        Self::new((0..self.segments.len()).rev().map(segment).collect())
    }

    /// Whether two drawn segments meet in a node.
    pub fn is_joint(&self, node: usize) -> bool {
        !self.is_open || (1..self.nodes()).contains(&node)
    }

    /// The angle by which the contour turns in a node, in radians: positive is clockwise on screen.
    pub fn turn_at(&self, node: usize) -> f64 {
        let (before, after) = (self.cubic(self.previous(node)), self.cubic(node));
        turn(before.p3 - before.p2, after.p1 - after.p0)
    }

    /// Gives a line the handles with which it can bend.
    pub fn free(&mut self, index: usize) {
        let cubic = self.cubic(index);
        self.segments[index].handles = Some([cubic.p1, cubic.p2]);
    }

    /// Makes two segments of one, with a smooth joint at `t`.
    pub fn split(&mut self, index: usize, t: f64) {
        let (whole, cubic) = (self.segments[index], self.cubic(index));
        let parts = [(0.0..t, whole.smooth), (t..1.0, true)].map(|(range, smooth)| {
            let CubicBez { p0, p1, p2, .. } = cubic.subsegment(range);
            Segment { start: p0, handles: whole.handles.map(|_| [p1, p2]), smooth }
        });
        self.segments.splice(index..=index, parts);
    }

    /// The enclosed area in px², negative for a hole.
    pub fn area(&self) -> f64 {
        self.cubics().map(|cubic| cubic.signed_area()).sum()
    }

    /// Turns the handles at each smooth joint onto one line. A straight side does not turn.
    pub fn align_handles(&mut self) {
        for index in 0..self.segments.len() {
            let (previous, Segment { start, handles, smooth }) =
                (self.previous(index), self.segments[index]);
            if !smooth {
                continue;
            }
            let (before, after) = (start - self.cubic(previous).p2, self.cubic(index).p1 - start);
            let tangent = match (self.segments[previous].handles, handles) {
                (None, _) => before,
                (_, None) => after,
                _ => before + after,
            };
            let along = |side: Vec2| tangent * (side.hypot2() / tangent.hypot2().max(1e-12)).sqrt();
            if let Some([_, handle]) = &mut self.segments[previous].handles {
                *handle = start - along(before);
            }
            if let Some([handle, _]) = &mut self.segments[index].handles {
                *handle = start + along(after);
            }
        }
    }

    /// A closing line is left to the `ClosePath`.
    pub fn elements(&self) -> impl Iterator<Item = PathEl> {
        let sides = self.segments.iter().enumerate().filter_map(|(index, segment)| {
            let next = self.next(index);
            let end = self.segments[next].start;
            match segment.handles {
                Some([p1, p2]) => Some(PathEl::CurveTo(p1, p2, end)),
                None => (next != 0).then_some(PathEl::LineTo(end)),
            }
        });
        let close = (!self.is_open).then_some(PathEl::ClosePath);
        once(PathEl::MoveTo(self.segments[0].start)).chain(sides).chain(close)
    }
}

pub(crate) fn control_box(cubic: &CubicBez) -> Rect {
    Rect::from_points(cubic.p0, cubic.p1).union_pt(cubic.p2).union_pt(cubic.p3)
}

/// How many even steps of t keep the chords within `tolerance` px of the cubic (Wang's bound).
#[inline(always)]
pub(crate) fn flat_steps(cubic: &CubicBez, tolerance: f64) -> usize {
    let bend = |a: Point, b: Point, c: Point| ((a - b) + (c - b)).hypot2();
    let most = bend(cubic.p0, cubic.p1, cubic.p2).max(bend(cubic.p1, cubic.p2, cubic.p3)).sqrt();
    (0.75 * most / tolerance).sqrt() as usize + 1
}

/// The mean of a cubic's chord and its control polygon: within a few percent of its arc length.
pub(crate) fn rough_length(cubic: &CubicBez) -> f64 {
    let sides =
        [cubic.p1 - cubic.p0, cubic.p2 - cubic.p1, cubic.p3 - cubic.p2, cubic.p3 - cubic.p0];
    0.5 * sides.iter().map(|side| side.hypot2().sqrt()).sum::<f64>()
}
