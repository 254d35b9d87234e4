//! Walks along a ridge of ink.

use std::f64::consts::PI;
use std::sync::OnceLock;

use kurbo::{Point, Vec2};

use super::ink::{Ink, Probes, brightness, in_line};
use crate::bitmap::squared_distance;

/// Ink is summed at these distances across the line, in px. The last only fills a vector.
const ACROSS: [f32; 8] = [-1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5, 0.0];
/// A line may start in so many directions, whose ink is summed at these distances.
const DIRECTIONS: usize = 12;
const ALONG: [f64; 4] = [-2.5, -1.25, 1.25, 2.5];
/// A line goes on while its ink stays within this factor of its mean.
const EVEN: f64 = 1.9;
/// Where less than this share of it shows, its middle is not looked for.
const GLIMPSE: f64 = 0.1;
/// It may be lost for this many steps, as at a crossing.
const MOST_LOST: usize = 4;
/// The direction is taken over this many steps.
const CHORD: usize = 3;
/// The ground under a line may be this much darker than on both sides, in levels over three
/// channels. More is what is left of a wider line.
const REMNANT: u32 = 60;
/// Two sides within this squared distance, in levels, are one ground: it may have a gradient.
const ALIKE: i32 = 3 * 16 * 16;

/// A line that comes back within a step of its start after this many is closed.
const LEAST_LOOP: usize = 8;

/// A point on a line, and the width in px that a black line with its ink would have.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub point: Point,
    pub ink: f64,
}

fn is_loop(steps: &[Step]) -> bool {
    steps.len() > LEAST_LOOP && steps[0].point.distance_squared(steps[steps.len() - 1].point) < 1.0
}

impl Ink {
    /// The middle of the line that passes near a point in about this direction, if it has at
    /// `least` this much ink.
    fn centre(&self, near: Point, direction: Vec2, least: f64) -> Option<Step> {
        let across = direction.turn_90();
        let shares = &self.at(near, &in_line(across, ACROSS))[..ACROSS.len() - 1];
        let total =
            Some(f64::from(shares.iter().sum::<f32>())).filter(|total| 0.5 * total >= least)?;
        let moment: f32 = shares.iter().zip(ACROSS).map(|(share, offset)| share * offset).sum();
        let point = near + across * (f64::from(moment) / total.max(1e-9));
        let ground = |offset: f64| Some(self.ground.pixels[self.index(point + across * offset)?]);
        let grounds = [ground(-2.5), ground(0.0), ground(2.5)];
        let is_on_one_ground = grounds[0]
            .zip(grounds[2])
            .is_some_and(|(left, right)| squared_distance(left, right) < ALIKE);
        let [left, middle, right] = grounds.map(|ground| ground.map(brightness));
        (middle? + REMNANT >= left.min(right).unwrap_or(0)
            && (self.tone.takes_edges() || is_on_one_ground))
            .then_some(Step { point, ink: 0.5 * total })
    }

    /// The direction in which there is most ink around a point, and the step there.
    pub fn start(&self, near: Point) -> Option<(Step, Vec2)> {
        let heading = |index: usize| Vec2::from_angle(index as f64 * PI / DIRECTIONS as f64);
        static STAR: OnceLock<[Probes; DIRECTIONS / 2]> = OnceLock::new();
        let star = STAR.get_or_init(|| {
            std::array::from_fn(|pair| {
                let place = |lane: usize| heading(2 * pair + lane / 4) * ALONG[lane % 4];
                [
                    std::array::from_fn(|lane| place(lane).x as f32),
                    std::array::from_fn(|lane| place(lane).y as f32),
                ]
            })
        });
        let shares = star.each_ref().map(|probes| self.at(near, probes));
        let inks =
            shares.as_flattened().chunks(ALONG.len()).map(|shares| shares.iter().sum::<f32>());
        let direction = heading(inks.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?.0);
        Some((self.centre(self.centre(near, direction, 0.0)?.point, direction, 0.0)?, direction))
    }

    /// The step after `last` of a line with this much `ink`, once it has been `lost` for so many.
    fn next(&self, last: Point, direction: Vec2, lost: usize, ink: f64) -> Option<Step> {
        let rough = self.centre(last + direction * (lost + 1) as f64, direction, GLIMPSE * ink)?;
        self.centre(rough.point, direction, ink / EVEN).filter(|step| step.ink < EVEN * ink + 0.05)
    }

    /// Whether there is a step from `first` either way.
    pub fn goes_on(&self, first: Step, direction: Vec2) -> bool {
        let tries = (0..=MOST_LOST).flat_map(|lost| [(direction, lost), (-direction, lost)]);
        tries
            .into_iter()
            .any(|(direction, lost)| self.next(first.point, direction, lost, first.ink).is_some())
    }

    /// The line through `first`, up to where it ends, closes, or runs into one that is `taken`. Its
    /// pixels are taken in turn.
    pub fn follow(&self, first: Step, direction: Vec2, taken: &mut [bool]) -> Vec<Step> {
        let mut steps = self.walk(first, -direction, taken);
        steps.reverse();
        if !is_loop(&steps) {
            steps.extend(self.walk(first, direction, taken).drain(1..));
        }
        steps
    }

    /// One way from `first`, which comes first.
    fn walk(&self, first: Step, mut direction: Vec2, taken: &mut [bool]) -> Vec<Step> {
        let (mut steps, mut ink, mut lost) = (vec![first], first.ink, 0);
        while lost <= MOST_LOST {
            let last = steps[steps.len() - 1].point;
            // A pixel holds two steps at most, so the walk must end.
            let is_new = |step: &Step| {
                let index = self.index(step.point);
                let own = steps.iter().rev().take_while(|own| self.index(own.point) == index);
                index.is_some_and(|index| !taken[index] || own.count() == 1)
            };
            let Some(step) = self.next(last, direction, lost, ink).filter(is_new) else {
                lost += 1;
                continue;
            };
            steps.push(step);
            self.index(step.point).into_iter().for_each(|index| taken[index] = true);
            if is_loop(&steps) {
                break;
            }
            let chord = step.point - steps[steps.len().saturating_sub(CHORD + 1)].point;
            direction = (chord + direction * 0.5).normalize();
            (ink, lost) = (ink + (step.ink - ink) / steps.len().min(16) as f64, 0);
        }
        steps
    }
}
