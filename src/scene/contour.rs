//! Closed chains of lines and cubics.

use std::iter::once;

use kurbo::{CubicBez, ParamCurveArea, PathEl, Point, Rect};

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
}

impl Contour {
    pub fn rectangle(Rect { x0, y0, x1, y1 }: Rect) -> Self {
        let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)];
        Self { segments: corners.map(|corner| Segment::line(corner.into())).to_vec() }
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

    /// The enclosed area in px², negative for a hole.
    pub fn area(&self) -> f64 {
        self.cubics().map(|cubic| cubic.signed_area()).sum()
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
        once(PathEl::MoveTo(self.segments[0].start)).chain(sides).chain(once(PathEl::ClosePath))
    }
}
