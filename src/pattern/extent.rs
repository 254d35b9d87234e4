//! Finds where a picture shows a pattern, and paints that flat.

use std::collections::VecDeque;

use kurbo::Point;

use crate::bitmap::{Bitmap, pixel_at, pixel_of};
use crate::control::checkpoint_at;
use crate::scene::{Color, share_of};

/// A pixel differs from the pattern by more than this squared distance, and that share of the
/// pattern's own steps there.
const DIFFERS: f32 = 0.002;
const ON_EDGE: f32 = 0.06;
/// The least squared distance at which the pattern can be told from what lies beside it.
const CONTRAST: f32 = 0.02;
/// How far from a pixel that differs, in px, another may be a mixture with it.
const RIM: f32 = 2.0;

/// The picture with `marker` in place of the `pattern` that it shows around `seed`, and the squared
/// error of that pattern.
pub(super) fn marked(
    picture: &Bitmap,
    pattern: &Bitmap,
    seed: Point,
    marker: Color,
) -> (Bitmap, f64) {
    let grid = Grid { width: picture.width, count: picture.pixels.len() };
    let color = |of: &Bitmap, index: usize| crate::bitmap::color_of(of.pixels[index]);
    let differs = grid.map(|index| {
        let own = color(pattern, index);
        let steps = grid.beside(index).map(|other| (color(pattern, other) - own).norm_squared());
        (color(picture, index) - own).norm_squared() > DIFFERS + ON_EDGE * steps.fold(0.0, f32::max)
    });
    // The pixels of a rim are mixtures, so the colour beyond it is taken from further out.
    let is_solid =
        grid.map(|index| differs[index] && grid.beside(index).all(|other| differs[other]));
    let solid = grid.nearest(&is_solid);
    let is_beyond = grid.map(|index| {
        is_solid[index] || (differs[index] && grid.distance(index, solid[index]) > RIM)
    });
    let beyond = grid.nearest(&is_beyond);
    let ground = |index: usize| beyond[index].map(|other| color(picture, other as usize));
    let is_telling = |index: usize| {
        ground(index)
            .is_none_or(|ground| (ground - color(pattern, index)).norm_squared() > CONTRAST)
    };
    let shows = grid.nearest(&grid.map(|index| !differs[index] && is_telling(index)));
    let share = grid.map(|index| {
        let [inwards, outwards] =
            [&shows, &beyond].map(|nearest| grid.distance(index, nearest[index]));
        match ground(index).filter(|_| is_telling(index) && outwards <= 2.0 * RIM) {
            _ if is_beyond[index] && inwards > RIM => 0.0,
            Some(ground) if differs[index] || outwards <= RIM => {
                share_of(color(picture, index), ground, color(pattern, index))
            }
            // Where both look alike, the border runs halfway between what is known.
            _ if inwards > 0.0 => (0.5 + 0.5 * (outwards - inwards)).clamp(0.0, 1.0),
            _ => 1.0,
        }
    });
    let (x, y) = pixel_at(seed);
    let is_reached = grid.flood(y as usize * grid.width + x as usize, |index| share[index] > 0.5);
    let (mut marked, mut error) = (picture.copied(), 0.0);
    for index in (0..grid.count).filter(|&index| is_reached[index]) {
        let (own, expected) = (color(picture, index), color(pattern, index));
        let under = ground(index).unwrap_or(own);
        error += f64::from((under.lerp(&expected, share[index]) - own).norm_squared());
        marked.pixels[index] = pixel_of(under.lerp(&marker, share[index]));
    }
    (marked, error)
}

struct Grid {
    width: usize,
    count: usize,
}

impl Grid {
    fn map<T>(&self, value: impl Fn(usize) -> T) -> Vec<T> {
        (0..self.count).inspect(|&index| checkpoint_at(index)).map(value).collect()
    }

    fn beside(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let (x, count) = (index % self.width, self.count);
        let [left, right] = [(x > 0).then(|| index - 1), (x + 1 < self.width).then_some(index + 1)];
        let sides = [left, right, index.checked_sub(self.width), Some(index + self.width)];
        sides.into_iter().flatten().filter(move |&other| other < count)
    }

    fn distance(&self, index: usize, other: Option<u32>) -> f32 {
        other.map_or(self.count as f32, |other| {
            let [a, b] = [index, other as usize].map(|at| [at % self.width, at / self.width]);
            ((a[0].abs_diff(b[0]).pow(2) + a[1].abs_diff(b[1]).pow(2)) as f32).sqrt()
        })
    }

    /// For each pixel, the nearest of the chosen ones.
    fn nearest(&self, is_chosen: &[bool]) -> Vec<Option<u32>> {
        let mut nearest = self.map(|index| is_chosen[index].then_some(index as u32));
        let mut open = VecDeque::from_iter((0..self.count).filter(|&index| is_chosen[index]));
        while let Some(index) = open.pop_front() {
            checkpoint_at(index);
            for other in self.beside(index) {
                if self.distance(other, nearest[index]) < self.distance(other, nearest[other]) {
                    nearest[other] = nearest[index];
                    open.push_back(other);
                }
            }
        }
        nearest
    }

    /// The pixels that hang together with `seed` inside, and those beside them.
    fn flood(&self, seed: usize, is_inside: impl Fn(usize) -> bool) -> Vec<bool> {
        let (mut is_reached, mut open) = (vec![false; self.count], vec![seed]);
        while let Some(index) = open.pop() {
            checkpoint_at(index);
            if !std::mem::replace(&mut is_reached[index], true) && is_inside(index) {
                open.extend(self.beside(index));
            }
        }
        is_reached
    }
}
