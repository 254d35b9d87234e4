//! The connected pieces of a shape.

use kurbo::{ParamCurve, ParamCurveDeriv};

use super::{Contour, Shape, bounds_of, winding};
use crate::control::checkpoint;
use crate::outline::outwards;

/// How far the polygons that tell whose a hole is may lie from their curves, in px.
const FLATNESS: f64 = 0.05;

impl Shape {
    /// Each line of a stroke, or each outer contour of a fill with its holes, as indices. The
    /// smallest comes first.
    pub(crate) fn pieces(&self) -> Vec<Vec<usize>> {
        let areas = Vec::from_iter(self.contours.iter().map(Contour::area));
        let (mut outer, holes): (Vec<_>, Vec<_>) =
            (0..areas.len()).partition(|&index| self.stroke.is_some() || areas[index] > 0.0);
        outer.sort_by(|&a, &b| areas[a].total_cmp(&areas[b]));
        let mut pieces = Vec::from_iter(outer.iter().map(|&index| vec![index]));
        // The largest gets the holes that no other holds.
        let Some((_, smaller)) = outer.split_last().filter(|_| !holes.is_empty()) else {
            return pieces;
        };
        let polygons =
            Vec::from_iter(smaller.iter().map(|&at| self.contours[at].polygon(FLATNESS)));
        let bounds = Vec::from_iter(polygons.iter().map(|polygon| bounds_of(polygon)));
        for hole in holes {
            checkpoint();
            // Just inside the hole, since its outline may touch another.
            let side = self.contours[hole].cubic(0);
            let probe = side.eval(0.5) + FLATNESS * outwards(side.deriv().eval(0.5).to_vec2());
            let holds = |&piece: &usize| {
                areas[smaller[piece]] > -areas[hole]
                    && bounds[piece].contains(probe)
                    && winding(&polygons[piece], probe) != 0
            };
            pieces[(0..smaller.len()).find(holds).unwrap_or(smaller.len())].push(hole);
        }
        pieces
    }

    /// A copy with only these contours.
    pub(crate) fn part(&self, contours: &[usize]) -> Self {
        Self {
            contours: contours.iter().map(|&index| self.contours[index].clone()).collect(),
            ..*self
        }
    }
}
