//! Finds lines up to about a pixel wide, and takes them out of the picture.
//!
//! No pixel has such a line's own colour, so merging by colour would cut it into dashes of many
//! tints.

mod edge;
mod follow;
mod ink;

use std::collections::HashSet;

use kurbo::Point;
use rayon::prelude::*;

use crate::bitmap::{Bitmap, Span, color_of, pixel_at};
use crate::control::checkpoint;
use crate::job::Job;
use crate::scene::Color;
use follow::Step;
use ink::{Ink, Tone, in_line};

/// A line starts at a pixel with at least this much ink, of 255.
const FAINTEST: u8 = 16;
/// So many such pixels are tried at a time.
const BATCH: usize = 128;
/// The fewest steps in a line. Shorter ones are mostly the tips of wider shapes.
const SHORTEST: usize = 20;
/// The same if it runs into other ink at both ends, which has this share of its own.
const SHORTEST_LINK: usize = 8;
const TOUCHING: f64 = 0.4;
/// The standard deviation of a line's ink may be this share of its mean.
const UNEVEN: f64 = 0.25;
/// A line with more ink than this, in px of black, has pixels of its own colour.
const WIDEST: f64 = 1.15;
/// So has one that is wider than this, in px, in the colour that it gets.
const BROADEST: f32 = 1.4;
/// The sum of the squared shares in which a line's ink falls on the pixels across it: 0.67 for the
/// finest line, 0.55 at a width of 1 px, and 0.39 at 2 px. Under this, a line is pale and not thin.
const NARROW: f32 = 0.52;
/// The say of a line's points against that of its pixels: less, since they ripple with the grid.
const TRUST: f32 = 0.5;
/// A point this near to the centre of a pixel, in px, has all its ink in that pixel.
const CENTRED: f64 = 0.04;
/// It must pay for this many nodes, since parts of it could have been shapes.
const LEAST_WORTH: f64 = 8.0;
/// A light line may have this share of its pixels in common with dark ones.
const SHARED: f32 = 0.4;

pub(crate) struct Hairline {
    /// About 1 px apart, each with its say, up to 1.
    pub points: Vec<(Point, f32)>,
    pub width: f64,
    pub color: Color,
    /// The squared error for each px of it that strays by 1 px.
    pub contrast: f32,
    /// The places of its pixels, and how they look without it.
    wiped: Vec<(usize, [u8; 4])>,
}

/// The lines, and the picture without them; none if there is no line.
pub(crate) fn find(job: &Job) -> Option<(Vec<Hairline>, Bitmap)> {
    let (dark, mut light) = rayon::join(|| lines(job, Tone::Dark), || lines(job, Tone::Light));
    // The gap between two dark lines looks like a light one.
    let wiped =
        HashSet::<_>::from_iter(dark.iter().flat_map(|line| &line.wiped).map(|wiped| wiped.0));
    light.retain(|line| {
        let shared = line.wiped.iter().filter(|(index, _)| wiped.contains(index)).count();
        shared as f32 <= SHARED * line.wiped.len() as f32
    });
    if dark.is_empty() && light.is_empty() {
        return None;
    }
    let mut rest = job.bitmap.copied();
    for &(index, ground) in light.iter().chain(&dark).flat_map(|line| &line.wiped) {
        rest.pixels[index] = ground;
    }
    Some((dark.into_iter().chain(light).collect(), rest))
}

fn lines(job: &Job, tone: Tone) -> Vec<Hairline> {
    let (ink, width) = (Ink::new(job.bitmap, tone), job.bitmap.width);
    let rows = ink.shares.par_chunks(width).enumerate().inspect(|_| checkpoint());
    let mut seeds = Vec::from_par_iter(rows.flat_map_iter(|(y, row)| {
        let inked = Span::runs(row, 0, y as i32).filter(|&(_, share)| share >= FAINTEST);
        inked.flat_map(|(span, _)| span.indices(width))
    }));
    seeds.par_sort_by_key(|&index| std::cmp::Reverse(ink.shares[index]));
    let (mut taken, mut lines) = (vec![false; ink.shares.len()], Vec::new());
    for batch in seeds.chunks(BATCH).take_while(|_| !job.control.should_stop()) {
        // Most seeds lead nowhere, which can be told without knowing what the others take.
        let starts = batch.par_iter().filter(|&&seed| !taken[seed]).filter_map(|&seed| {
            let centre = Point::new((seed % width) as f64 + 0.5, (seed / width) as f64 + 0.5);
            let (first, direction) = ink.start(centre)?;
            Some((seed, first, ink.goes_on(first, direction).then_some(direction)))
        });
        for (seed, first, direction) in Vec::from_par_iter(starts) {
            if !taken[seed] {
                let steps = direction
                    .map_or(vec![first], |direction| ink.follow(first, direction, &mut taken));
                around(&ink, &steps, 0.9).for_each(|index| taken[index] = true);
                lines.extend(line(job, &ink, &steps));
            }
        }
    }
    lines
}

/// The pixels whose centres lie within `reach` px of the line through the steps, some several times.
fn around(ink: &Ink, steps: &[Step], reach: f64) -> impl Iterator<Item = usize> {
    let points = steps.windows(2).flat_map(|pair| {
        let count = pair[0].point.distance(pair[1].point).round().max(1.0);
        (0..count as u32)
            .map(move |step| pair[0].point.lerp(pair[1].point, f64::from(step) / count))
    });
    let near = points.chain(steps.last().map(|step| step.point)).flat_map(move |point| {
        let (x, y) = pixel_at(point);
        let centres = (0..9).map(move |cell| {
            Point::new(f64::from(x + cell % 3) - 0.5, f64::from(y + cell / 3) - 0.5)
        });
        centres.filter(move |centre| centre.distance_squared(point) < reach * reach)
    });
    near.filter_map(|centre| ink.index(centre))
}

/// Whether the steps are long, even and thin enough for a line.
fn is_line(ink: &Ink, steps: &[Step]) -> bool {
    if steps.len() < SHORTEST_LINK {
        return false;
    }
    let (count, last) = (steps.len() as f64, steps.len() - 1);
    let mean = steps.iter().map(|step| step.ink).sum::<f64>() / count;
    let variance = steps.iter().map(|step| (step.ink - mean).powi(2)).sum::<f64>() / count;
    let runs_into_ink = |ends: [usize; 2]| {
        let [end, before] = ends.map(|index| steps[index].point);
        let probes = in_line((end - before).normalize(), [1.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
        let [near, far, ..] = ink.at(end, &probes);
        f64::from(near.min(far)) > TOUCHING * mean
    };
    (steps.len() >= SHORTEST || [[0, 2], [last, last - 2]].into_iter().all(runs_into_ink))
        && variance <= (UNEVEN * mean).powi(2)
        && mean <= WIDEST
}

/// The line through the steps, if that is what they are, and it pays.
fn line(job: &Job, ink: &Ink, steps: &[Step]) -> Option<Hairline> {
    if !is_line(ink, steps) {
        return None;
    }
    let (mut grounds, mut changes) = (Color::zeros(), Color::zeros());
    let (mut shares, mut total, mut error) = (0.0, 0.0, 0.0);
    let mut indices = Vec::from_iter(around(ink, steps, 1.5));
    indices.sort_unstable();
    indices.dedup();
    for &index in &indices {
        let [ground, seen] =
            [ink.ground.pixels[index], ink.tone.turned(job.bitmap.pixels[index])].map(color_of);
        let change = seen - ground;
        let share = f32::from(ink.shares[index]);
        (grounds, shares, total) =
            (grounds + ground * share, shares + share, total + change.norm());
        (changes, error) = (changes + change, error + change.norm_squared());
    }
    // Width and colour trade against each other. The line is taken to be as thin as it can be:
    // opaque, or else with one channel at zero.
    let length: f64 = steps.windows(2).map(|pair| pair[0].point.distance(pair[1].point)).sum();
    let (ground, change) = (grounds / shares, changes / length as f32);
    let least = (0..3)
        .map(|channel| -change[channel] / ground[channel].max(0.1))
        .fold(change.w / (1.0 - ground.w).max(0.1), f32::max);
    let dark = (ground + change / least).xyz();
    let color = if ink.tone == Tone::Dark { dark } else { dark.map(|level| 1.0 - level) }.push(1.0);
    let is_narrow = error * length as f32 > NARROW * total * total && least < BROADEST;
    (is_narrow && f64::from(error) > LEAST_WORTH * f64::from(job.prices.node) && least > 0.0).then(
        || Hairline {
            points: (0..steps.len()).map(|index| placed(steps, index, least.into())).collect(),
            width: least.into(),
            color,
            contrast: TRUST * 2.0 * error / length as f32,
            wiped: indices
                .into_iter()
                .map(|index| (index, ink.tone.turned(ink.ground.pixels[index])))
                .collect(),
        },
    )
}

/// Where the line passes a step, and how sure that is. The middle of the ink is drawn to the centres
/// of pixels: a line that lies in one row could be anywhere in it, and one that lies in two is
/// within half its width of their border.
fn placed(steps: &[Step], index: usize, width: f64) -> (Point, f32) {
    let run = steps[(index + 2).min(steps.len() - 1)].point - steps[index.saturating_sub(2)].point;
    let (along, aside) = (run.x.abs().max(run.y.abs()), run.x.abs().min(run.y.abs()));
    let spread = (width + aside / along).min(1.0);
    let mut point = steps[index].point;
    let across = if run.x.abs() > run.y.abs() { &mut point.y } else { &mut point.x };
    let from_border = *across - across.round();
    if from_border.abs() > 0.5 - CENTRED {
        return (point, spread.powi(3) as f32);
    }
    *across -= (1.0 - spread) * from_border;
    (point, 1.0)
}
