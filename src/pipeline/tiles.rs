//! A large photograph from coarse to fine: its structure from a small copy, and then what that
//! lacks, tile by tile.
//!
//! A tile sees beyond its borders and keeps whole shapes, so no outline follows a border.

use std::borrow::Cow;

use kurbo::{Rect, TranslateScale};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rayon::prelude::*;

use super::levels::in_levels;
use super::pictures::Picture;
use super::proposals::{TRIAL_SWEEPS, regions_at};
use super::run::{Drawing, Run};
use super::{begin, budget, complete_over};
use crate::bitmap::{Bitmap, Window};
use crate::job::Job;
use crate::propose::hierarchy::{Hierarchy, Thresholds};
use crate::scene::{Contour, Shape, rough_length};
use crate::{Strokes, edit, outline, refine};

/// A picture of more pixels than this is large. Its small copy has at most that many.
const LARGE: usize = 6_000_000;
const SMALL: f64 = 1e6;
/// In a drawing or a page, one colour has at least this share of the pixels.
const PAPER: f64 = 0.35;
/// In px: the side of a tile, and how far beyond it a tile sees.
const SIDE: usize = 768;
const MARGIN: f64 = 64.0;
/// So many tiles are in memory at a time, for each thread.
const TILES_PER_THREAD: usize = 2;
/// In px. A shape that is thinner on average may end where the view does: the next tile continues it.
const THIN: f64 = 6.0;
/// Sweeps that settle the enlarged structure.
const SWEEPS: usize = 2;

/// None unless the picture is a large photograph.
pub(super) fn coarse_to_fine(run: &Run, picture: &Picture) -> Option<Drawing> {
    let Picture { bitmap, inks, price } = picture;
    let is_wanted = bitmap.pixels.len() > LARGE && run.effort.regions.is_some();
    let prices = is_wanted.then(|| run.prices(bitmap, *price))?;
    if prices.is_clean() || run.options.strokes == Strokes::Always || !bitmap.is_opaque() {
        return None;
    }
    let factor = (bitmap.pixels.len() as f64 / SMALL).sqrt().ceil() as usize;
    let small = Some(bitmap.shrunk(factor, factor)).filter(|small| commonest(small) < PAPER)?;
    let (small, parts) = (
        Picture { bitmap: Cow::Owned(small), inks: inks.clone(), price: *price },
        &run.for_parts(),
    );
    let mut drawing = begin(parts, &small, |job, shapes, rng| {
        in_levels(parts, &Job { strokes: Strokes::Never, ..*job }, shapes, rng)
    });
    let shapes = &mut drawing.shapes;
    shapes.iter_mut().for_each(|shape| *shape = shape.scaled(factor as f64));
    run.with_job(bitmap, prices, inks, |job| {
        let job = &Job { strokes: Strokes::Never, ..*job };
        shapes[0] = job.canvas(shapes[0].paint);
        run.keep(job, shapes);
        refine::gauss_newton(job, shapes, job.evaluate(shapes), SWEEPS);
        let details =
            if budget::is_full(job, shapes) { Vec::new() } else { details(parts, job, shapes) };
        drawing.layers.last_mut().into_iter().for_each(|(_, size)| *size += details.len());
        shapes.extend(details);
    });
    // A shape that this would leave empty stays, so that the layers keep their sizes.
    shapes.par_iter_mut().for_each(|shape| {
        if let Some(sound) = outline::uncrossed(shape.clone()) {
            *shape = sound;
        }
    });
    Some(drawing)
}

/// The share of the pixels that have about the commonest colour.
fn commonest(bitmap: &Bitmap) -> f64 {
    let mut counts = [[[0; 16]; 16]; 16];
    for pixel in &bitmap.pixels {
        let [r, g, b, _] = pixel.map(|level| usize::from(level / 16));
        counts[r][g][b] += 1;
    }
    let most = counts.as_flattened().as_flattened().iter().fold(0, |a, &b| b.max(a));
    f64::from(most) / bitmap.pixels.len() as f64
}

fn details(run: &Run, job: &Job, base: &[Shape]) -> Vec<Shape> {
    let [columns, rows] = [job.bitmap.width, job.bitmap.height].map(|side| {
        let count = side.div_ceil(SIDE);
        Vec::from_iter(
            (0..count).map(|index| [index, index + 1].map(|at| (at * side / count) as f64)),
        )
    });
    let tiles = rows
        .iter()
        .flat_map(|&[y0, y1]| columns.iter().map(move |&[x0, x1]| Rect { x0, y0, x1, y1 }));
    let mut shapes = Vec::new();
    for some in Vec::from_iter(tiles).chunks(TILES_PER_THREAD * rayon::current_num_threads()) {
        shapes
            .par_extend(some.par_iter().flat_map_iter(|&tile| tile_details(run, job, base, tile)));
    }
    let room = job.max_paths.saturating_sub(base.len());
    if shapes.len() > room {
        let backend = &crate::raster::Over { base, backend: job.backend };
        let job = &Job { backend, background: false, max_paths: room, ..*job };
        let mut evaluation = job.evaluate(&shapes);
        edit::prune(job, &mut shapes, &mut evaluation);
    }
    shapes
}

fn tile_details(run: &Run, whole: &Job, base: &[Shape], tile: Rect) -> Vec<Shape> {
    let canvas = whole.bitmap.window();
    let view: Window = canvas.crop(tile.inflate(MARGIN, MARGIN));
    let outwards = TranslateScale::translate(view.rect().origin().to_vec2());
    let near = base.iter().filter(|shape| shape.bounds().overlaps(view.rect()));
    let base = Vec::from_iter(near.map(|shape| shape.placed(outwards.inverse())));
    // What lies within 2 px of the view's border may have been cut there, unless the canvas ends too.
    let is_whole =
        |bounds: Rect| view.rect().contains_rect(bounds.inflate(2.0, 2.0).intersect(canvas.rect()));
    let is_own = |shape: &Shape| {
        let bounds = outwards * shape.bounds();
        if is_whole(bounds) {
            return tile.contains(bounds.center());
        }
        let area: f64 = shape.contours.iter().map(Contour::area).sum();
        let length: f64 = shape.cubics().map(|cubic| rough_length(&cubic)).sum();
        tile.overlaps(bounds) && 2.0 * area < THIN * length
    };
    run.with_job(&whole.bitmap.cropped(view), whole.prices, whole.inks, |job| {
        let job = &Job { max_paths: usize::MAX, strokes: Strokes::Never, ..*job };
        let cut = &Job { background: false, ..*job };
        let mut shapes = regions_at(cut, &Hierarchy::new(cut), Thresholds::START);
        shapes.retain(is_own);
        let rng = &mut StdRng::seed_from_u64(run.options.seed);
        let details = complete_over(run, job, &base, shapes, TRIAL_SWEEPS, rng).shapes;
        let is_inside = |shape: &&Shape| tile.overlaps(outwards * shape.bounds());
        details.iter().filter(is_inside).map(|shape| shape.placed(outwards)).collect()
    })
}
