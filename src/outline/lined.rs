//! Edges that run under a hairline.
//!
//! The rasterizer blends two shapes in one pixel as if they lay there independently. An edge and
//! its outline do not, so the pixels pull that edge to and fro with the grid.

use std::collections::HashSet;

use kurbo::ParamCurve;

use super::samples::Sample;
use crate::bitmap::pixel_at;
use crate::scene::{Shape, rough_length};

/// The share of its say that a sample keeps in a hairline's pixel.
const SAY: f32 = 0.15;
/// Probes for each px of a line.
const PROBES: f64 = 2.0;

/// The pixels that hairlines run through or beside.
pub(super) struct Lined(HashSet<(i32, i32)>);

impl Lined {
    pub fn new(lines: &[Shape]) -> Self {
        let points = lines.iter().flat_map(|line| &line.contours).flat_map(|contour| {
            contour.cubics().take(contour.nodes()).flat_map(|cubic| {
                let steps = (PROBES * rough_length(&cubic)).ceil();
                (0..steps as u32).map(move |step| cubic.eval(f64::from(step) / steps))
            })
        });
        let corners = [(-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)];
        Self(points.flat_map(|point| corners.map(|corner| pixel_at(point + corner))).collect())
    }

    pub fn discount(&self, samples: &mut [Sample]) {
        for sample in samples.iter_mut().filter(|sample| self.0.contains(&pixel_at(sample.point))) {
            sample.contrast = sample.contrast.map(|contrast| SAY * contrast);
        }
    }
}
