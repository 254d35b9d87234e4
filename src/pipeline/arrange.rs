//! The steps from a stack of shapes to the scene that the options ask for.

use super::run::{Drawing, Run};
use crate::bitmap::Bitmap;
use crate::objective::Prices;
use crate::scene::{Layer, Page, Rgba, Scene};
use crate::{Group, layout};

/// Borders that are shared stay so when they are rounded, but slivers between them need the room.
const CUT_OUT_DECIMALS: u32 = 2;

pub(super) fn arrange(run: &Run, bitmap: &Bitmap, page: Page, drawing: Drawing) -> Scene {
    let (
        Drawing { mut shapes, mut background, inks, mut decimals, mut layers, patterned, .. },
        options,
    ) = (drawing, run.options);
    let is_crisp = decimals == 0;
    for shape in &mut shapes {
        shape.repaint(|paint| inks.paint(paint));
        if !options.format.has_opacity() {
            *shape = shape.tinted(Rgba::on_white);
        }
    }
    let min_size = options.min_size.map_or(0.0, |side| page.in_pixels(side));
    if options.min_size.is_some() {
        let mut kept = Vec::from_iter(shapes.iter_mut().enumerate().map(|(index, shape)| {
            index < background.into() || layout::drop_small(shape, min_size)
        }))
        .into_iter();
        for (_, count) in &mut layers {
            *count = kept.by_ref().take(*count).filter(|&is_kept| is_kept).count();
        }
        shapes.retain(|shape| !shape.contours.is_empty());
    }
    if options.is_cut_out() {
        run.control.report("cutting out", 0.95);
        let trap = options.trap.map(|width| page.in_pixels(width));
        shapes = run.with_job(bitmap, Prices::CLEAN, &inks, |job| {
            layout::cut_out(job, shapes, min_size, trap, is_crisp)
        });
        layers = super::objects::sort_faces(run, bitmap, &mut shapes, &layers);
        (background, decimals) = (false, CUT_OUT_DECIMALS);
    }
    let layers = match options.group {
        _ if shapes.is_empty() => Vec::new(),
        Group::Layer if !layers.is_empty() => Layer::named(shapes, layers),
        Group::Layer if options.is_cut_out() && options.trap.is_none() => {
            shapes.sort_by_cached_key(|shape| {
                (shape.stroke.is_some(), -shape.bounds().area() as i64)
            });
            Layer::group(shapes, bitmap.pixels.len() as f64, background)
        }
        Group::Layer => Layer::group(shapes, bitmap.pixels.len() as f64, background),
        Group::Color => layout::by_color(shapes, options.is_cut_out()),
        Group::None => vec![Layer { name: "Drawing".into(), shapes }],
    };
    let patterned = patterned.map(|(shapes, patterns)| {
        (Layer::group(shapes, bitmap.pixels.len() as f64, background), patterns)
    });
    Scene {
        patterned,
        width: bitmap.width,
        height: bitmap.height,
        layers,
        decimals,
        elements: options.primitives,
        is_grouped: options.group != Group::None,
        is_crisp,
        page,
        format: options.format,
    }
}
