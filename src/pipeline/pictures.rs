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

/// The exact drawing of a picture that is pixel art.
pub(super) fn pixel_art(options: &Options, bitmap: &Bitmap) -> Result<Option<Drawing>, Error> {
    let may_guess = options.preset != Preset::Paper && options.strokes != Strokes::Always;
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
    Ok(Some(Drawing { shapes, background, inks: Inks::default(), decimals: 0, objective: 0.0 }))
}

/// The picture as ink on paper, on its backdrop and in its inks, as far as the options ask.
pub(super) fn restyled<'a>(run: &Run, mut picture: Cow<'a, Bitmap>) -> (Cow<'a, Bitmap>, Inks) {
    let (options, mut inks) = (run.options, Inks::default());
    if options.mode == Mode::BlackAndWhite {
        picture = Cow::Owned(prepare::ink_on_paper(&picture));
        let paper =
            if let Background::Color(color) = options.background { color } else { [u8::MAX; 3] };
        inks = Inks::new(&[[0; 3], paper]);
    }
    if options.background != Background::Keep && picture.is_opaque() {
        picture = Cow::Owned(with_draft(run, &picture, |job, draft, _| {
            prepare::without_backdrop(job, draft)
        }));
    }
    if let Background::Color(color) = options.background {
        picture = Cow::Owned(prepare::on_color(&picture, Rgba::opaque(color).premultiplied()));
    }
    if options.colors.is_none() && options.palette.is_none() {
        return (picture, inks);
    }
    let recolor = |job: &Job, draft: &[Shape], evaluation: &Evaluation| {
        prepare::recolored(job, draft, evaluation, options)
    };
    let (inks, recolored) = with_draft(run, &picture, recolor);
    (recolored.map_or(picture, Cow::Owned), inks)
}

/// Hands `work` a quick drawing with good edges and exact colours.
fn with_draft<T>(
    run: &Run,
    picture: &Bitmap,
    work: impl Fn(&Job, &[Shape], &Evaluation) -> T,
) -> T {
    // A draft is not what was asked for, so it is never kept.
    let options = Options { max_paths: None, time_limit: None, ..run.options.clone() };
    let effort = Effort { deblurs: run.effort.deblurs.min(1), ..Effort::of(Preset::Balanced) };
    begin(
        &Run::new(&options, effort, run.backends, run.control),
        picture,
        &Inks::default(),
        |job, mut shapes, _| {
            let evaluation = job.evaluate(&shapes);
            edit::share_colors(job, &mut shapes, &evaluation);
            work(job, &shapes, &evaluation)
        },
    )
}
