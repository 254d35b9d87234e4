//! Makes a guess at a lattice exact, by comparing the picture with itself ever further away.

use kurbo::{Point, Vec2};
use nalgebra::{Matrix2, Vector2};

use super::blobs::Guess;
use crate::bitmap::Bitmap;
use crate::control::checkpoint;
use crate::scene::{Cell, Color};

/// Gauss-Newton steps at each distance.
const STEPS: usize = 3;
/// About how many pixels are compared along a side of the square around an anchor.
const PROBES: f64 = 32.0;
/// Two squares match if their difference is under this share of the variance in one.
const UNMATCHED: f32 = 0.15;
/// The share of the stiffness that holds a direction which nothing tells, as along stripes.
const DAMPING: f64 = 0.02;
/// In px. A side is taken as upright, or as a whole number of pixels, within this.
const SNAP: f64 = 0.01;
/// A rectangle may be made of up to this many steps along each side of another cell.
const MOST_STEPS: i32 = 2;

/// The cell around the first anchor at which the picture repeats both ways. None if it does not.
pub(super) fn cell(picture: &Bitmap, guess: &Guess) -> Option<Cell> {
    let reach = guess.sides[0].hypot().max(guess.sides[1].hypot());
    let [a, b] = guess.sides.map(|side| refined(picture, &guess.anchors, reach, side));
    let (mut a, mut b) = (a?, b?);
    if guess.is_striped {
        a = b.turn_90() * (b.cross(a) / b.hypot2());
        b = b.normalize() * a.hypot();
    }
    let sides = squared([a, b]).unwrap_or([a, b]);
    let repeats = |&anchor: &Point| {
        let mut offsets = sides.into_iter().flat_map(|side| [side, -side]);
        offsets.all(|offset| comparison(picture, anchor, 0.5 * reach, offset).is_some())
    };
    let anchor = guess.anchors.iter().copied().find(repeats)?;
    Some(Cell { origin: (anchor - 0.5 * (sides[0] + sides[1])).round(), sides })
}

fn refined(picture: &Bitmap, anchors: &[Point], reach: f64, side: Vec2) -> Option<Vec2> {
    let mut best = None;
    for times in (0..).map(|doublings| f64::from(1 << doublings)) {
        let mut offset = best.unwrap_or(side) * times;
        for _ in 0..STEPS {
            checkpoint();
            let places = anchors.iter().flat_map(|&anchor| [anchor, anchor - offset]);
            let terms = places.filter_map(|place| comparison(picture, place, 0.5 * reach, offset));
            let terms = Vec::from_iter(terms);
            if terms.len() < 3 {
                return best;
            }
            let (matrix, pull) = terms.into_iter().reduce(|a, b| (a.0 + b.0, a.1 + b.1))?;
            let step =
                (matrix + Matrix2::identity() * DAMPING * matrix.trace()).try_inverse()? * pull;
            offset += Vec2::new(step.x, step.y);
        }
        best = Some(offset / times);
    }
    best
}

/// The normal equations for `offset`, from the square around a place. None unless it about matches.
fn comparison(
    picture: &Bitmap,
    place: Point,
    reach: f64,
    offset: Vec2,
) -> Option<(Matrix2<f64>, Vector2<f64>)> {
    let reach = reach + 1.0;
    let square = kurbo::Rect::from_center_size(place, (2.0 * reach, 2.0 * reach));
    picture.window().rect().contains_rect(square.union(square + offset)).then_some(())?;
    let (window, step) = (picture.window().crop(square), (2.0 * reach / PROBES) as usize | 1);
    let (mut matrix, mut pull) = (Matrix2::zeros(), Vector2::zeros());
    let (mut count, mut sum, mut squares, mut difference) = (0.0, Color::zeros(), 0.0, 0.0);
    for y in (window.y0..window.y1).step_by(step) {
        for x in (window.x0..window.x1).step_by(step) {
            let there = Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5) + offset;
            let own = picture.color(x, y);
            let rest = own - picture.between(there);
            let slopes = [(1, 0), (0, 1)].map(|(dx, dy)| {
                (picture.color(x + dx, y + dy) - picture.color(x - dx, y - dy)) * 0.5
            });
            // A difference over 2 px flattens a sharp edge, and steps would overshoot by that much.
            matrix += Matrix2::from_fn(|i, j| 1.5 * f64::from(slopes[i].dot(&slopes[j])));
            pull += Vector2::from_fn(|i, _| slopes[i].dot(&rest).into());
            (count, sum, squares) = (count + 1.0, sum + own, squares + own.norm_squared());
            difference += rest.norm_squared();
        }
    }
    (difference < UNMATCHED * (squares - sum.norm_squared() / count)).then_some((matrix, pull))
}

/// Sides at right angles: if it can be, along the axes and whole pixels long, which renderers draw
/// best.
fn squared([a, b]: [Vec2; 2]) -> Option<[Vec2; 2]> {
    let snapped =
        |value: f64| if (value - value.round()).abs() < SNAP { value.round() } else { value };
    let steps = || (-MOST_STEPS..=MOST_STEPS).map(f64::from);
    let offsets = steps().flat_map(|i| steps().map(move |j| a * i + b * j));
    let offsets = Vec::from_iter(offsets.map(|Vec2 { x, y }| Vec2::new(snapped(x), snapped(y))));
    let pairs = offsets.iter().flat_map(|&a| offsets.iter().map(move |&b| [a, b]));
    let is_square = |[a, b]: &[Vec2; 2]| {
        a.x >= a.y.abs()
            && a.cross(*b) > 1.0
            && a.dot(*b).abs() < 2.0 * SNAP * (a.hypot() + b.hypot())
    };
    let least = a.cross(b).abs();
    let is_large = |a: &Vec2, b: &Vec2| a.cross(*b) > (f64::from(MOST_STEPS) + 0.5) * least;
    pairs.filter(is_square).min_by_key(|[a, b]| {
        let is_whole = [a, b].iter().all(|side| snapped(side.hypot()).fract() == 0.0);
        (a.y != 0.0, !is_whole || is_large(a, b), a.cross(*b) as u64)
    })
}
