//! Turns a stack into shapes that lie side by side.

use std::collections::HashMap;

use kurbo::{Affine, Point, Rect, Vec2};
use nalgebra::{Matrix2, Vector2};
use rayon::prelude::*;

use super::borders::{Border, Corner, Map, Source, point_of};
use super::faces::Pieces;
use super::trap::Trap;
use crate::control::checkpoint;
use crate::job::Job;
use crate::outline::{uncross_all, uncrossed};
use crate::raster;
use crate::scene::{Contour, Shape};

/// A pixel is divided into cells, up to this many along a side, while there are at most this many.
const FINEST: usize = 4;
const MOST_CELLS: usize = 4_000_000;
/// In px. A thinner piece is where two outlines were meant to coincide.
const THINNEST: f64 = 0.4;
/// In px², and in cells. A smaller piece is a bead that the cells have broken off a sharp tip.
const SMALLEST: f64 = 0.8;
const BEAD: f64 = 3.0;
/// How firmly a junction keeps to its cell's corner, and to the canvas's rim, against 1 for a border.
const CORNER_TIE: f64 = 0.01;
const RIM_TIE: f64 = 1e4;
/// How far it may go from that corner, in cells.
const FARTHEST: f64 = 2.0;
/// In px². A smaller loop is no more than what rounding makes of a sharp tip.
const TWIST: f64 = 0.04;
/// In cells². A contour with less is a line that goes there and back.
const NO_AREA: f64 = 0.01;

/// What shows of each filled shape, from light to dark, and the strokes on top. `min_size` and
/// `trap` are in px. Shapes that are exact have no slivers.
pub(crate) fn cut_out(
    job: &Job,
    shapes: Vec<Shape>,
    min_size: f64,
    trap: Option<f64>,
    is_exact: bool,
) -> Vec<Shape> {
    let scale = (MOST_CELLS / job.bitmap.pixels.len()).isqrt().clamp(1, FINEST);
    let (width, height, scale) =
        (scale * job.bitmap.width, scale * job.bitmap.height, scale as f64);
    let (mut fills, mut strokes) = (Vec::new(), Vec::new());
    for shape in shapes {
        fills.extend(
            shape.fill().map(|paint| Shape::filled(shape.contours.clone(), paint).scaled(scale)),
        );
        let stroke = shape.stroke.map(|stroke| crate::Stroke { fill: None, ..stroke });
        strokes.extend(stroke.map(|_| Shape { stroke, ..shape }));
    }
    let mut pieces = Pieces::new(raster::render(&fills, width, height).owners, &fills);
    if !is_exact {
        pieces.absorb(|length, area| {
            area < (scale * THINNEST * length).max(scale * scale * SMALLEST).max(BEAD)
        });
    }
    // The borders of what is merely too small to cut are true outlines, so its owners are kept.
    let owners = &pieces.owners();
    if min_size > 0.0 {
        pieces.absorb(|length, _| length <= scale * min_size);
    }
    let faces = &pieces.faces();
    let map = Map { shapes: &fills, owners, faces, is_exact };
    let spans = crate::bitmap::spans_by_label(&faces.runs(), fills.len());
    let mut loops = Vec::from_par_iter(spans.par_iter().enumerate().map(|(face, spans)| {
        checkpoint();
        map.loops(face as u32, spans)
    }));
    join(&mut loops, Rect::new(0.0, 0.0, width as f64, height as f64));

    let mut order = Vec::from_iter(0..fills.len());
    order.sort_by(|&a, &b| fills[b].paint.brightness().total_cmp(&fills[a].paint.brightness()));
    let trap = trap.map(|width| Trap::new(job, &map, &order, width, scale));
    let cut = order.par_iter().map(|&face| {
        let contour = |borders: &Vec<Border>| {
            let sides = borders.iter().map(|border| {
                let line = along_face(border);
                trap.as_ref()
                    .and_then(|trap| trap.spread(face, border.neighbour, &line))
                    .unwrap_or(line)
            });
            Contour::new(sides.flat_map(|line| line.segments[..line.nodes()].to_vec()).collect())
        };
        let contours =
            loops[face].iter().map(contour).filter(|contour| contour.area().abs() > NO_AREA);
        Shape::filled(contours.collect(), fills[face].paint).scaled(scale.recip())
    });
    let mut cut = Vec::from_par_iter(cut.filter(|shape| !shape.contours.is_empty()));
    if trap.is_some() {
        uncross_all(&mut cut);
    } else {
        cut.par_iter_mut().for_each(untwist);
    }
    [cut, strokes].concat()
}

/// Two borders may cross just before they meet in a sharp tip. Mending that divides curves that a
/// neighbour shares, so a loop that nobody could see stays.
fn untwist(shape: &mut Shape) {
    let area = |shape: &Shape| shape.contours.iter().map(Contour::area).sum::<f64>();
    if let Some(mended) =
        uncrossed(shape.clone()).filter(|mended| area(mended) - area(shape) > TWIST)
    {
        *shape = mended;
    }
}

/// The border's line with the face on its right.
fn along_face(Border { line, source, .. }: &Border) -> Contour {
    if !matches!(source, Source::Beyond(_)) {
        return line.clone();
    }
    let mut reversed = Contour { is_open: line.is_open, ..line.reversed() };
    // What holds an open line's end has come first.
    reversed.segments.rotate_left(line.is_open.into());
    reversed
}

/// Moves the ends of the borders at each junction to the point nearest to all their tangents.
fn join(loops: &mut [Vec<Vec<Border>>], canvas: Rect) {
    let mut sums: HashMap<Corner, (Matrix2<f64>, Vector2<f64>)> = HashMap::new();
    for Border { line, junctions, source, .. } in loops.iter().flatten().flatten() {
        let (first, last) = (line.cubic(0), line.cubic(line.nodes() - 1));
        let ends = [(first.p0, first.p1 - first.p0), (last.p3, last.p3 - last.p2)];
        for (&corner, (end, tangent)) in junctions.iter().flatten().zip(ends) {
            let normal = tangent.turn_90() / tangent.hypot().max(f64::EPSILON);
            let weight = if matches!(source, Source::Rim(_)) { RIM_TIE } else { 1.0 };
            let column = Vector2::new(normal.x, normal.y);
            let (matrix, pull) = sums.entry(corner).or_default();
            *matrix += column * column.transpose() * weight;
            *pull += column * normal.dot(end - point_of(corner)) * weight;
        }
    }
    let place = |corner: Corner| {
        let (matrix, pull) = sums[&corner];
        let shift =
            (matrix + Matrix2::identity() * CORNER_TIE).try_inverse().unwrap_or_default() * pull;
        let shift = shift.cap_magnitude(FARTHEST);
        let Point { x, y } = point_of(corner) + Vec2::new(shift.x, shift.y);
        Point::new(x.clamp(0.0, canvas.x1), y.clamp(0.0, canvas.y1))
    };
    for Border { line, junctions, .. } in loops.iter_mut().flatten().flatten() {
        let Some([from, to]) = junctions.map(|corners| corners.map(place)) else { continue };
        let last = line.nodes();
        for (node, segment, handle, point) in [(0, 0, 0, from), (last, last - 1, 1, to)] {
            let moved =
                Affine::translate(point - std::mem::replace(&mut line.segments[node].start, point));
            line.segments[segment]
                .handles
                .iter_mut()
                .for_each(|pair| pair[handle] = moved * pair[handle]);
        }
    }
}
