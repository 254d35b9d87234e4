//! Finds dark lines up to about a pixel wide, and takes them out of the picture.
//!
//! No pixel has such a line's own colour, so merging by colour would cut it into dashes of many
//! tints.

mod follow;
mod ink;

use kurbo::Point;

use crate::bitmap::{Bitmap, color_of};
use crate::job::Job;
use crate::scene::Color;
use follow::Step;
use ink::Ink;

/// A line starts at a pixel with at least this much ink, of 255.
const FAINTEST: u8 = 16;
/// The fewest steps in a line. Shorter ones are mostly the tips of wider shapes.
const SHORTEST: usize = 20;
/// The standard deviation of a line's ink may be this share of its mean.
const UNEVEN: f64 = 0.25;
/// A line with more ink than this, in px of black, has pixels of its own colour.
const WIDEST: f64 = 1.15;
/// The sum of the squared shares in which a line's ink falls on the pixels across it: 0.67 for the
/// finest line, 0.55 at a width of 1 px, and 0.39 at 2 px. Under this, a line is pale and not thin.
const NARROW: f32 = 0.52;
/// How much more a line's course weighs than its pixels say: magnified, it is far darker than they
/// are.
const MAGNIFIED: f32 = 1.5;
/// It must pay for this many nodes, since parts of it could have been shapes.
const LEAST_WORTH: f64 = 8.0;

pub(crate) struct Hairline {
    /// About 1 px apart.
    pub points: Vec<Point>,
    pub width: f64,
    pub color: Color,
    /// The squared error for each px of it that strays by 1 px.
    pub contrast: f32,
}

/// The lines, and the picture without them; none if there is no line.
pub(crate) fn find(job: &Job) -> Option<(Vec<Hairline>, Bitmap)> {
    let (ink, width) = (Ink::new(job.bitmap), job.bitmap.width);
    let mut seeds: Vec<_> =
        (0..ink.shares.len()).filter(|&index| ink.shares[index] >= FAINTEST).collect();
    seeds.sort_by_key(|&index| std::cmp::Reverse(ink.shares[index]));
    let (mut taken, mut lines, mut wiped) = (vec![false; ink.shares.len()], Vec::new(), Vec::new());
    for seed in seeds.into_iter().take_while(|_| !job.control.should_stop()) {
        let centre = Point::new((seed % width) as f64 + 0.5, (seed / width) as f64 + 0.5);
        let Some((first, direction)) = (!taken[seed]).then(|| ink.start(centre)).flatten() else {
            continue;
        };
        let mut steps = ink.follow(first, -direction, &mut taken);
        steps.reverse();
        steps.push(first);
        steps.extend(ink.follow(first, direction, &mut taken));
        around(&ink, &steps, 0.9).into_iter().for_each(|index| taken[index] = true);
        if let Some(line) = line(job, &ink, &steps) {
            lines.push(line);
            wiped.extend(around(&ink, &steps, 1.5));
        }
    }
    (!lines.is_empty()).then(|| {
        let mut rest = job.bitmap.clone();
        wiped.into_iter().for_each(|index| rest.pixels[index] = ink.ground.pixels[index]);
        (lines, rest)
    })
}

/// The pixels whose centres lie within `reach` px of the line through the steps.
fn around(ink: &Ink, steps: &[Step], reach: f64) -> Vec<usize> {
    let points = steps.windows(2).flat_map(|pair| {
        let count = pair[0].point.distance(pair[1].point).round().max(1.0);
        (0..count as u32)
            .map(move |step| pair[0].point.lerp(pair[1].point, f64::from(step) / count))
    });
    let near = points.chain(steps.last().map(|step| step.point)).flat_map(|point| {
        let centres = (0..9).map(move |cell| {
            point.floor() + (f64::from(cell % 3) - 0.5, f64::from(cell / 3) - 0.5)
        });
        centres.filter(move |centre| centre.distance_squared(point) < reach * reach)
    });
    let mut indices: Vec<_> = near.filter_map(|centre| ink.index(centre)).collect();
    indices.sort_unstable();
    indices.dedup();
    indices
}

/// The line through the steps, if it is long, even and thin enough.
fn line(job: &Job, ink: &Ink, steps: &[Step]) -> Option<Hairline> {
    let count = steps.len() as f64;
    let mean = steps.iter().map(|step| step.ink).sum::<f64>() / count;
    let variance = steps.iter().map(|step| (step.ink - mean).powi(2)).sum::<f64>() / count;
    if steps.len() < SHORTEST || variance > (UNEVEN * mean).powi(2) || mean > WIDEST {
        return None;
    }
    let (mut grounds, mut changes, mut total, mut error) =
        (Color::zeros(), Color::zeros(), 0.0, 0.0);
    for index in around(ink, steps, 1.5) {
        let [ground, seen] = [&ink.ground, job.bitmap].map(|bitmap| color_of(bitmap.pixels[index]));
        let change = seen - ground;
        (grounds, total) = (grounds + ground * change.norm(), total + change.norm());
        (changes, error) = (changes + change, error + change.norm_squared());
    }
    // Width and colour trade against each other. The line is taken to be as thin as it can be:
    // opaque, or else with one channel at zero.
    let length: f64 = steps.windows(2).map(|pair| pair[0].point.distance(pair[1].point)).sum();
    let (ground, change) = (grounds / total, changes / length as f32);
    let least = (0..3)
        .map(|channel| -change[channel] / ground[channel].max(0.1))
        .fold(change.w / (1.0 - ground.w).max(0.1), f32::max);
    let mut color = ground + change / least;
    color.w = 1.0;
    let is_narrow = error * length as f32 > NARROW * total * total;
    (is_narrow && f64::from(error) > LEAST_WORTH * f64::from(job.prices.node) && least > 0.0).then(
        || Hairline {
            points: steps.iter().map(|step| step.point).collect(),
            width: least.into(),
            color,
            contrast: MAGNIFIED * 2.0 * error / length as f32,
        },
    )
}
