//! The visible outline of a ribbon, and the stretches of centre line that it tells of.
//!
//! A stroke is what a disc sweeps. So half a width inwards from any point of its outline lies a
//! point of its centre line, even at a crossing, where the other side is missing.

use kurbo::{ParamCurve, ParamCurveDeriv, Point, Vec2};
use rayon::prelude::*;

use super::grid::Grid;
use super::width::FACING;
use crate::scene::{Contour, rough_length};

/// Where the centre moves slower than this share of the outline, the disc turns on the spot.
const PIVOT: f64 = 0.35;
/// A greater turn between neighbours, as a cosine, is a corner.
const CORNER: f64 = 0.9;

/// A branch this near to another line, in px, has joined it. Nearer, their edges would share
/// pixels, whose coverage the rasterizer counts twice.
const MERGED: f64 = 0.4;

/// A thread takes at least this many.
const POSES_IN_TASK: usize = 128;

/// A point with a unit direction of travel.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub point: Point,
    pub direction: Vec2,
}

pub(super) struct Rim {
    /// About 1 px apart, with the curvature at each.
    pub poses: Vec<(Pose, f64)>,
    grid: Grid,
    /// The share of the outline that is visible.
    pub shown: f64,
    pub radius: f64,
    /// By how much, in px, a disc may overhang the outline.
    pub tolerance: f64,
    /// By how much the width may differ where the middle is taken between two sides.
    slack: f64,
}

impl Rim {
    pub fn new(
        contours: &[&Contour],
        width: f64,
        slack: f64,
        is_hidden: &impl Fn(Point) -> bool,
    ) -> Self {
        let (mut poses, mut all) = (Vec::new(), 0.0);
        for cubic in contours.iter().flat_map(|contour| contour.cubics()) {
            let (steps, speeds) = (rough_length(&cubic).ceil(), cubic.deriv());
            all += steps;
            for t in (0..steps as u32).map(|step| (f64::from(step) + 0.5) / steps) {
                let (point, velocity) = (cubic.eval(t), speeds.eval(t).to_vec2());
                let speed = velocity.hypot2().sqrt().max(1e-9);
                let direction = velocity / speed;
                let curvature = direction.cross(speeds.deriv().eval(t).to_vec2()) / (speed * speed);
                if !(is_hidden(point) && is_hidden(point - direction.turn_90() * 0.5)) {
                    poses.push((Pose { point, direction }, curvature));
                }
            }
        }
        let grid = Grid::new(poses.iter().map(|(pose, _)| pose.point), 0.5 * width + 1.0);
        Self {
            shown: poses.len() as f64 / all,
            poses,
            grid,
            radius: 0.5 * width,
            tolerance: (0.25 + 0.06 * width).max(0.5 * slack),
            slack,
        }
    }

    fn nearest(&self, point: Point, counts: impl Fn(&Pose) -> bool) -> Option<Pose> {
        let mut best = (f64::INFINITY, None);
        self.grid.near(point).for_each(|index| {
            let pose = &self.poses[index].0;
            let distance = pose.point.distance_squared(point);
            if distance < best.0 && counts(pose) {
                best = (distance, Some(pose));
            }
        });
        best.1.copied()
    }

    /// How far inside a point lies; infinite if no visible outline is near.
    pub fn depth(&self, point: Point) -> f64 {
        self.nearest(point, |_| true).map_or(f64::INFINITY, |pose| {
            let offset = point - pose.point;
            let (inwards, aside) = (pose.direction.cross(offset), pose.direction.dot(offset).abs());
            if aside < 0.75 { inwards } else { offset.hypot2().sqrt() }
        })
    }

    /// Whether the pen can stand here.
    pub fn admits(&self, centre: Point) -> bool {
        self.depth(centre) > self.radius - self.tolerance
    }

    fn centre(&self, &(Pose { point, direction }, curvature): &(Pose, f64)) -> Option<Pose> {
        if 1.0 - self.radius * curvature < PIVOT {
            return None;
        }
        let inwards = direction.turn_90();
        let opposite = self.nearest(point + inwards * (2.0 * self.radius), |other| {
            other.direction.dot(direction) < FACING
        });
        let is_across = |offset: &Vec2| {
            direction.dot(*offset).abs() < 1.0 + 0.2 * self.slack
                && (inwards.dot(*offset) - 2.0 * self.radius).abs() < self.slack
        };
        let centre = match opposite.map(|other| other.point - point).filter(is_across) {
            Some(offset) => Some(point + inwards * (0.5 * inwards.dot(offset))),
            None => Some(point + inwards * self.radius).filter(|&centre| self.admits(centre)),
        };
        centre.map(|point| Pose { point, direction })
    }

    /// Smooth stretches of centre line. One that both sides tell of is there once.
    pub fn runs(&self) -> Vec<Vec<Pose>> {
        let (mut centres, mut runs) = (Vec::<Pose>::new(), Vec::<std::ops::Range<usize>>::new());
        let poses = self.poses.par_iter().with_min_len(POSES_IN_TASK);
        for centre in Vec::from_par_iter(poses.map(|pose| self.centre(pose))).into_iter().flatten()
        {
            let goes_on = centres.last().is_some_and(|last| {
                let step = centre.point - last.point;
                last.direction.dot(centre.direction) > CORNER
                    && (0.0..3.0).contains(&last.direction.dot(step))
                    && last.direction.cross(step).abs() < self.tolerance + 0.3
            });
            if !goes_on {
                runs.push(centres.len()..centres.len());
            }
            centres.push(centre);
            runs.last_mut().expect("the first centre starts a run").end += 1;
        }
        runs.sort_by_key(|run| std::cmp::Reverse(run.len()));

        let reach = self.tolerance + 0.1 * self.radius + 0.3;
        let grid = Grid::new(centres.iter().map(|centre| centre.point), reach + 1.0);
        let (mut taken, mut kept) = (vec![false; centres.len()], Vec::new());
        for run in runs {
            // How far each centre lies beside one that the other side has told of, if that is near.
            let gap = |own: &Pose| {
                let others =
                    grid.near(own.point).filter(|&index| taken[index]).map(|index| centres[index]);
                let facing = others.filter(|other| other.direction.dot(own.direction) < -0.7);
                let offsets = facing.map(|other| (other.direction, other.point - own.point));
                offsets
                    .filter(|(_, offset)| own.direction.dot(*offset).abs() < 1.2)
                    .map(|(direction, offset)| direction.cross(offset).abs())
                    .fold(f64::INFINITY, f64::min)
            };
            let poses = &centres[run.clone()];
            let (gaps, mut end) =
                (Vec::from_par_iter(poses.par_iter().with_min_len(POSES_IN_TASK).map(gap)), 0);
            for part in gaps.chunk_by(|a, b| (*a < reach) == (*b < reach)) {
                let start = end;
                end += part.len();
                let half = poses[start].point.distance(poses[start + part.len() / 2].point);
                if part[0] >= reach && part.len() > 2 && half > 0.2 * self.radius {
                    let before = merging(gaps[..start].iter().rev(), reach);
                    kept.push(poses[start - before..end + merging(&gaps[end..], reach)].to_vec());
                }
            }
            taken[run].fill(true);
        }
        kept
    }
}

/// For how many of these gaps a branch still closes in on the line that it joins at a tangent. It
/// is none if the line was not met from the side, at about `reach`.
fn merging<'a>(gaps: impl IntoIterator<Item = &'a f64>, reach: f64) -> usize {
    let mut gaps = gaps.into_iter().peekable();
    let from_aside = gaps.peek().is_some_and(|&&first| first > 0.4 * reach);
    let mut last = reach;
    gaps.take_while(|&&gap| from_aside && gap < std::mem::replace(&mut last, gap) && gap > MERGED)
        .count()
}
