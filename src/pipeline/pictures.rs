//! The steps from the picture that was given to the one that is traced.

use std::borrow::Cow;

use super::begin;
use super::run::{Drawing, Run};
use crate::bitmap::Bitmap;
use crate::effort::Effort;
use crate::inks::Inks;
use crate::job::Job;
use crate::pixel_art::{Grid, LONGEST_FORCED};
use crate::raster::Evaluation;
use crate::scene::{Rgba, Shape};
use crate::{Background, Error, Mode, Options, Preset, Strokes, edit, prepare};

/// The factor on all prices for ink on paper, whose edges are ragged where the hand was not.
const INK_PRICE: f32 = 3.0;
/// The same for a drawing that was aliased, whose edges are known only to about 0.15 px.
const ALIASED_PRICE: f32 = 12.0;

/// What is traced.
pub(super) struct Picture<'a> {
    pub bitmap: Cow<'a, Bitmap>,
    pub inks: Inks,
    /// The factor on all prices.
    pub price: f32,
}

/// The exact drawing of a picture that is pixel art.
pub(super) fn pixel_art(options: &Options, bitmap: &Bitmap) -> Result<Option<Drawing>, Error> {
    let may_guess = !options.preset.is_published() && options.strokes != Strokes::Always;
    let mut grid = match options.mode {
        Mode::Pixel => Grid::new(bitmap, LONGEST_FORCED).ok_or_else(|| {
            Error::Picture(format!("mode pixel takes at most {LONGEST_FORCED} squares a side"))
        })?,
        Mode::Auto if may_guess => match Grid::recognise(bitmap) {
            Some(grid) => grid,
            None => return Ok(None),
        },
        _ => return Ok(None),
    };
    grid.restyle(options);
    let (mut shapes, mut background) = grid.shapes();
    if let Some(most) = options.max_paths.filter(|&most| most < shapes.len()) {
        grid.restyle(&Options {
            colors: Some(most),
            background: Background::Keep,
            ..options.clone()
        });
        (shapes, background) = grid.shapes();
    }
    Ok(Some(Drawing {
        shapes,
        background,
        inks: Inks::default(),
        layers: Vec::new(),
        patterned: None,
        decimals: 0,
        loss: 0.0,
        objective: 0.0,
    }))
}

/// The picture anti-aliased, as ink on paper, on its backdrop and in its inks, as far as it needs
/// and the options ask.
pub(super) fn prepared<'a>(run: &Run, bitmap: Cow<'a, Bitmap>) -> Picture<'a> {
    let (options, mut picture) =
        (run.options, Picture { bitmap, inks: Inks::default(), price: 1.0 });
    if !options.preset.is_published()
        && let Some(smooth) = prepare::anti_aliased(&picture.bitmap)
    {
        (picture.bitmap, picture.price) = (Cow::Owned(smooth), ALIASED_PRICE);
    }
    if options.mode == Mode::BlackAndWhite {
        picture.bitmap = Cow::Owned(prepare::ink_on_paper(&picture.bitmap));
        picture.price = picture.price.max(INK_PRICE);
    }
    if options.background != Background::Keep && picture.bitmap.is_opaque() {
        picture.bitmap = Cow::Owned(with_draft(run, &picture, |job, draft, _| {
            prepare::without_backdrop(job, draft)
        }));
    }
    let mut paper = [u8::MAX; 3];
    if let Background::Color(color) = options.background {
        picture.bitmap =
            Cow::Owned(prepare::on_color(&picture.bitmap, Rgba::opaque(color).premultiplied()));
        paper = color;
    }
    if options.colors.is_some() || options.palette.is_some() {
        let (inks, recolored) = with_draft(run, &picture, |job, draft, evaluation| {
            prepare::recolored(job, draft, evaluation, options)
        });
        picture = Picture { bitmap: recolored.map_or(picture.bitmap, Cow::Owned), inks, ..picture };
    } else if options.mode == Mode::BlackAndWhite {
        picture.inks = Inks::new(&[[0; 3], paper]);
    }
    picture
}

/// Hands `work` a quick drawing with good edges and exact colours.
fn with_draft<T>(
    run: &Run,
    picture: &Picture,
    work: impl Fn(&Job, &[Shape], &Evaluation) -> T,
) -> T {
    // A draft is not what was asked for, so it is never kept.
    let options = Options { max_paths: None, time_limit: None, ..run.options.clone() };
    let effort = Effort { deblurs: run.effort.deblurs.min(1), ..Effort::of(Preset::Balanced) };
    begin(&Run::new(&options, effort, run.backends, run.control), picture, |job, mut shapes, _| {
        let evaluation = job.evaluate(&shapes);
        edit::share_colors(job, &mut shapes, &evaluation);
        work(job, &shapes, &evaluation)
    })
}
