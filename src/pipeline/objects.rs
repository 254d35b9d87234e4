//! The steps that make a layer of each masked object.

use super::run::{Drawing, Run};
use crate::bitmap::Bitmap;
use crate::inks::Inks;
use crate::job::Job;
use crate::objective::Prices;
use crate::objects::{self, Kind};
use crate::scene::{Layer, Shape, Stroke};
use crate::{Background, edit};

/// The drawing of `bitmap` with a layer for each mask that pays.
pub(super) fn with_objects(run: &Run, bitmap: &Bitmap, drawing: Drawing) -> Drawing {
    let options = run.options;
    if options.masks.is_empty() {
        return drawing;
    }
    run.control.report("separating objects", 0.95);
    let shapes = Vec::from_iter(drawing.shapes.iter().flat_map(fill_and_stroke));
    let drawn =
        run.with_job(bitmap, Prices::CLEAN, &drawing.inks, |job| job.backend.render(&shapes).image);
    let converted = options.profile.then(|| bitmap.in_srgb()).flatten();
    let picture = converted.as_ref().unwrap_or(bitmap);
    let prices = run.prices(picture, 1.0);
    // Where the drawing is meant to differ from the picture, new pieces are held to the drawing.
    let is_restyled = options.has_inks() || options.background != Background::Keep;
    let (kind, target) = match drawing.decimals {
        0 => (Kind::PixelArt, &drawn),
        _ if is_restyled => (Kind::Drawing, &drawn),
        _ if prices.is_clean() => (Kind::Drawing, picture),
        _ if picture.deblurred(&drawn).is_some() => (Kind::Drawing, &drawn),
        _ => (Kind::Photograph, picture),
    };
    let layers = run.with_job(target, prices, &drawing.inks, |job| {
        let job = &Job { background: drawing.background, ..*job };
        let mut layers = objects::separate(job, &shapes, &options.masks, kind);
        for (index, layer) in
            layers.iter_mut().enumerate().filter(|_| shapes.len() > drawing.shapes.len())
        {
            edit::fill_strokes(
                &Job { background: job.background && index == 0, ..*job },
                &mut layer.shapes,
            );
        }
        layers
    });
    if layers.is_empty() {
        return drawing;
    }
    let (shapes, layers) = flattened(layers);
    Drawing { shapes, layers, ..drawing }
}

/// Sorts cut-out `faces` into the `layers` that their stack had, and returns the new ones.
pub(super) fn sort_faces(
    run: &Run,
    bitmap: &Bitmap,
    faces: &mut Vec<Shape>,
    layers: &[(String, usize)],
) -> Vec<(String, usize)> {
    let mask = |(name, _): &(String, _)| run.options.masks.iter().find(|mask| mask.name() == name);
    let masks = Vec::from_iter(layers.iter().filter_map(mask));
    if masks.is_empty() {
        return Vec::new();
    }
    let sizes;
    (*faces, sizes) = run.with_job(bitmap, Prices::CLEAN, &Inks::default(), |job| {
        flattened(objects::sort(job, faces, masks))
    });
    sizes
}

/// A back end draws no fill under a stroke.
fn fill_and_stroke(shape: &Shape) -> impl Iterator<Item = Shape> {
    let outer = |contour: &crate::scene::Contour| match shape.stroke {
        Some(_) if contour.area() < 0.0 => contour.reversed(),
        _ => contour.clone(),
    };
    let fill =
        shape.fill().map(|paint| Shape::filled(shape.contours.iter().map(outer).collect(), paint));
    let bare = |stroke| Shape { stroke: Some(Stroke { fill: None, ..stroke }), ..shape.clone() };
    fill.into_iter().chain(shape.stroke.map(bare))
}

/// The shapes of all layers, and the name and the number of shapes of each.
fn flattened(layers: Vec<Layer>) -> (Vec<Shape>, Vec<(String, usize)>) {
    let sizes = layers.iter().map(|layer| (layer.name.clone(), layer.shapes.len())).collect();
    (layers.into_iter().flat_map(|layer| layer.shapes).collect(), sizes)
}
