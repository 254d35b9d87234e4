//! Refines the pieces that the objects' outlines have made, and holds them to the limit on paths.

use super::division::GROUND;
use super::{Change, Kind, Piece};
use crate::job::Job;
use crate::scene::Shape;
use crate::{outline, refine};

const SWEEPS: usize = 4;
/// What a piece saves counts this many times if it also fills the place under an object.
const GROWN_WORTH: f64 = 4.0;

pub(super) fn settle(job: &Job, pieces: &mut Vec<Piece>, kind: Kind) {
    refine(job, pieces, kind);
    if pieces.len() > job.max_paths {
        while pieces.len() > job.max_paths {
            drop_poorest(job, pieces);
        }
        refine(job, pieces, kind);
    }
}

fn shapes(pieces: &[Piece]) -> Vec<Shape> {
    pieces.iter().map(|piece| piece.shape.clone()).collect()
}

fn refine(job: &Job, pieces: &mut Vec<Piece>, kind: Kind) {
    if kind == Kind::PixelArt || pieces.iter().all(|piece| piece.change == Change::None) {
        return;
    }
    let mut refined = shapes(pieces);
    let evaluation = job.evaluate(&refined);
    refine::gauss_newton(job, &mut refined, evaluation, SWEEPS);
    let mut refined = refined.into_iter();
    pieces.retain_mut(|piece| {
        let mut own = refined.next().expect("there is one for each piece");
        if piece.change == Change::None && kind == Kind::Drawing {
            return true;
        }
        // The few pixels that it has along an object's edge would choose a paint for all of it.
        if piece.change == Change::Grown {
            own.paint = piece.shape.paint;
        }
        outline::uncrossed(own).map(|shape| piece.shape = shape).is_some()
    });
}

/// Half of the pieces that are too many. The lowest of an object stays, even if it has the colour
/// of the ground and so saves nothing: it is needed once the object is moved.
fn drop_poorest(job: &Job, pieces: &mut Vec<Piece>) {
    let terms = job.evaluate(&shapes(pieces)).shapes;
    let is_spare = |&index: &usize| {
        let label = pieces[index].label;
        label == GROUND || index.checked_sub(1).is_some_and(|below| pieces[below].label == label)
    };
    let mut spare = Vec::from_iter((job.fixed()..pieces.len()).filter(is_spare));
    let worth = |index: usize| {
        terms[index].gain * if pieces[index].change == Change::Grown { GROWN_WORTH } else { 1.0 }
    };
    spare.sort_by(|&a, &b| worth(a).total_cmp(&worth(b)));
    spare.truncate((pieces.len() - job.max_paths).div_ceil(2));
    spare.into_iter().for_each(|index| pieces[index].shape.contours.clear());
    pieces.retain(|piece| !piece.shape.contours.is_empty());
}
