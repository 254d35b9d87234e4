//! Spreads a cut-out shape under its darker neighbours, so that no paper shows where plates slip.

use kurbo::{Affine, ParamCurve, ParamCurveDeriv, Point, Vec2};

use super::borders::Map;
use crate::bitmap::pixel_at;
use crate::job::Job;
use crate::outline::line_through;
use crate::scene::{Contour, rough_length};

/// In px: the distance between the points of a border that are moved.
const STEP: f64 = 0.5;
/// A moved point is dropped if another part of the border is nearer than this share of its way, as
/// happens inside a bend.
const CLEARANCE: f64 = 0.95;

pub(super) struct Trap<'a> {
    job: &'a Job<'a>,
    map: &'a Map<'a>,
    /// Each face's place in the stack.
    places: Vec<usize>,
    /// In px, and how many cells one has along its side.
    width: f64,
    scale: f64,
}

impl<'a> Trap<'a> {
    /// `order` lists the faces from the bottom up.
    pub fn new(job: &'a Job, map: &'a Map, order: &[usize], width: f64, scale: f64) -> Self {
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &face)| places[face] = place);
        Self { job, map, places, width, scale }
    }

    /// The course of a face's border under its neighbour, if that hides it. It keeps to the middle
    /// of a narrow neighbour, and tapers towards the junctions.
    pub fn spread(&self, face: usize, neighbour: u32, line: &Contour) -> Option<Contour> {
        if !self.hides(neighbour, face) {
            return None;
        }
        let mut places = Vec::new();
        for cubic in
            line.cubics().take(line.nodes()).map(|cubic| Affine::scale(self.scale.recip()) * cubic)
        {
            let steps = (rough_length(&cubic) / STEP).ceil().max(1.0);
            for t in (0..steps as usize).map(|step| (step as f64 + 0.5) / steps) {
                let tangent = cubic.deriv().eval(t).to_vec2();
                places
                    .push((cubic.eval(t), -tangent.turn_90() / tangent.hypot().max(f64::EPSILON)));
            }
        }
        let ends = [0, line.segments.len() - 1].map(|node| line.segments[node].start);
        let near_ends = ends.map(|end| Affine::scale(self.scale.recip()) * end);
        let moved = places.iter().enumerate().filter_map(|(index, &(point, outwards))| {
            let taper = near_ends.iter().filter(|_| line.is_open).map(|end| end.distance(point));
            let way = taper.fold(0.5 * self.room(face, point, outwards), f64::min);
            let (moved, reach) =
                (point + outwards * way, ((2.0 * way / STEP) as usize).min(places.len() / 2));
            let near = (index + places.len() - reach..=index + places.len() + reach)
                .map(|at| places[at % places.len()].0);
            near.into_iter().all(|other| other.distance(moved) >= CLEARANCE * way).then_some(moved)
        });
        let (first, last) =
            (line.is_open.then_some(near_ends[0]), line.is_open.then_some(near_ends[1]));
        let points = Vec::from_iter(first.into_iter().chain(moved).chain(last));
        if points.len() < 4 {
            return None;
        }
        let mut spread =
            line_through(self.job, &points, line.is_open)?.transformed(Affine::scale(self.scale));
        if line.is_open {
            let last = spread.segments.len() - 1;
            (spread.is_open, spread.segments[0].start, spread.segments[last].start) =
                (true, ends[0], ends[1]);
        }
        Some(spread)
    }

    fn hides(&self, other: u32, face: usize) -> bool {
        self.places.get(other as usize).is_some_and(|&place| place > self.places[face])
            && self.map.shapes[other as usize].paint.is_opaque()
    }

    /// How far from a point of its border a face stays hidden, up to twice the width.
    fn room(&self, face: usize, point: Point, outwards: Vec2) -> f64 {
        let cell = self.scale.recip();
        let shows = |way: &f64| {
            let (x, y) = pixel_at(Affine::scale(self.scale) * (point + outwards * *way));
            !self.hides(self.map.faces.get(x, y), face)
        };
        let mut ways = (1..)
            .map(|step| f64::from(step) * cell)
            .take_while(|way| *way < 2.0 * self.width + cell);
        ways.find(shows).map_or(2.0 * self.width, |way| way - cell)
    }
}
