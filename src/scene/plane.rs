//! Directions, lines and closed polygons.

use kurbo::{Line, ParamCurveNearest, Point, Rect, Vec2};

/// The angle from one direction to another, in radians: positive is clockwise on screen.
pub(crate) fn turn(from: Vec2, to: Vec2) -> f64 {
    from.cross(to).atan2(from.dot(to))
}

/// How far along each of two lines they meet, in lengths of its direction. `gap` leads from a point
/// of the first to a point of the second. Parallel lines give no finite answer.
pub(crate) fn meeting(gap: Vec2, first: Vec2, second: Vec2) -> [f64; 2] {
    [second, first].map(|other| gap.cross(other) / first.cross(second))
}

/// Each item of a loop with the one that follows it, such as the two ends of a polygon's sides.
pub(crate) fn with_next<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> + Clone {
    items.iter().zip(items.iter().cycle().skip(1))
}

/// How often the closed polygon winds clockwise around `point`.
pub(crate) fn winding(polygon: &[Point], point: Point) -> i32 {
    with_next(polygon)
        .filter(|(a, b)| (a.y <= point.y) != (b.y <= point.y))
        .filter(|(a, b)| a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x) > point.x)
        .map(|(a, b)| if b.y > a.y { 1 } else { -1 })
        .sum()
}

/// The squared distance from a point to a closed polygon.
pub(crate) fn squared_gap(polygon: &[Point], point: Point) -> f64 {
    with_next(polygon)
        .map(|(&from, &to)| Line::new(from, to).nearest(point, 0.0).distance_sq)
        .fold(f64::INFINITY, f64::min)
}

/// The box around at least one point.
pub(crate) fn bounds_of(points: &[Point]) -> Rect {
    points
        .iter()
        .fold(Rect::from_points(points[0], points[0]), |bounds, &point| bounds.union_pt(point))
}
