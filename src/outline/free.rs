//! Lines through points that no picture holds in place.

use kurbo::Point;

use super::samples::Sample;
use super::{Pass, fit, fit_open};
use crate::job::Job;
use crate::scene::Contour;

/// They are followed as closely as an edge of a quarter of full contrast: to about a tenth of a pixel.
const CONTRAST: f32 = 0.2;

/// None if a closed one would enclose next to nothing.
pub(crate) fn line_through(job: &Job, points: &[Point], is_open: bool) -> Option<Contour> {
    let samples =
        Vec::from_iter(points.iter().map(|&point| Sample { point, contrast: Some(CONTRAST) }));
    if is_open { Some(fit_open(job, &samples)) } else { fit(job, &samples, None, Pass::Refined) }
}
