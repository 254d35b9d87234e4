//! Draws a picture again with its patterns as such, where that pays.

use std::borrow::Cow;

use super::pictures::Picture;
use super::run::{Drawing, Run};
use super::{begin, complete};
use crate::bitmap::{Bitmap, pixel_at};
use crate::scene::{Pattern, Shape};
use crate::{Format, Group, Options, Strokes, pattern};

/// Patterns must leave at most one in this many nodes, since not every program can edit them.
const SAVING: usize = 2;
/// So a drawing with fewer nodes than this has none.
const FEWEST_NODES: usize = 48;

/// The drawing with markers, and the patterns that they stand for.
pub(super) fn with_patterns(
    run: &Run,
    picture: &Picture,
    plain: &Drawing,
) -> Option<(Vec<Shape>, Vec<Pattern>)> {
    let nodes = |shapes: &[Shape]| shapes.iter().map(Shape::nodes).sum::<usize>();
    let options = run.options;
    let is_wanted = options.patterns
        && options.format == Format::Svg
        && options.allows_veils()
        && options.min_size.is_none()
        && options.group != Group::Color
        && options.strokes != Strokes::Always
        && run.effort.refits > 0
        && plain.layers.is_empty()
        && pattern::may_repeat(&plain.shapes);
    let prices = (is_wanted && nodes(&plain.shapes) >= FEWEST_NODES && !run.control.should_stop())
        .then(|| run.prices(&picture.bitmap, picture.price))?;
    let flat = Options { gradients: false, strokes: Strokes::Never, ..options.clone() };
    let (parts, for_tiles) =
        (&run.for_parts(), &Run::new(&flat, run.effort, run.backends, run.control));
    let draw = |run: &Run, bitmap: &Bitmap| {
        let picture = Picture {
            bitmap: Cow::Borrowed(bitmap),
            inks: picture.inks.clone(),
            price: picture.price,
        };
        begin(run, &picture, |job, shapes, rng| complete(run, job, shapes, rng))
    };
    let found = run.with_job(&picture.bitmap, prices, &picture.inks, |job| {
        pattern::find(job, &plain.shapes, |crop| draw(for_tiles, crop).shapes)
    })?;
    let sides = plain.shapes.iter().flat_map(Shape::cubics).map(|side| pixel_at(side.p0));
    let replaced = sides.filter(|&(x, y)| found.picture.color(x, y) != picture.bitmap.color(x, y));
    // Of the nodes on a pattern's rim, about half lie outside it.
    if 2 * SAVING * replaced.count() < nodes(&plain.shapes) {
        return None;
    }
    let drawing = draw(parts, &found.picture);
    let tiles = Vec::from_iter(found.patterns.iter().flat_map(|pattern| pattern.shapes.clone()));
    let objective =
        drawing.loss + found.error + prices.drawing(&drawing.shapes) + prices.drawing(&tiles);
    let pays = objective < plain.loss + prices.drawing(&plain.shapes)
        && SAVING * (nodes(&drawing.shapes) + nodes(&tiles)) <= nodes(&plain.shapes)
        && drawing.shapes.len() + tiles.len() <= options.max_paths.unwrap_or(usize::MAX);
    (pays && !found.has_leaked(&drawing.shapes)).then_some((drawing.shapes, found.patterns))
}
