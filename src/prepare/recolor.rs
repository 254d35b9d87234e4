//! Redraws a picture in a few inks, with its edges where they were.

use crate::Options;
use crate::bitmap::Bitmap;
use crate::inks::Inks;
use crate::job::Job;
use crate::raster::Evaluation;
use crate::scene::Shape;

/// If the inks raise the draft's error by less than this factor, the picture is in them already.
const AS_GOOD: f32 = 1.1;

/// The inks for a flat `draft` of the picture of `job`, and the picture in them if that is another.
///
/// Whole shapes change their colour. Were each pixel to take its nearest ink, edge pixels would form
/// a fringe of a third one, and the edges would snap to the grid.
pub(crate) fn recolored(
    job: &Job,
    draft: &[Shape],
    evaluation: &Evaluation,
    options: &Options,
) -> (Inks, Option<Bitmap>) {
    let areas = evaluation.shapes.iter().map(|terms| terms.moments.weight() as f32);
    let inks =
        Inks::choose(draft.iter().map(|shape| shape.paint.stops()[0].color).zip(areas), options);
    let inked = draft.iter().filter(|shape| Inks::takes(shape.paint.stops()[0].color));
    let inked = Vec::from_iter(inked.map(|shape| shape.tinted(|color| inks.nearest(color))));
    let picture = job.backend.render(&inked).image;
    let error = job.bitmap.error(&picture, job.bitmap.window().rect());
    (inks, (error > AS_GOOD * evaluation.loss as f32).then_some(picture))
}
