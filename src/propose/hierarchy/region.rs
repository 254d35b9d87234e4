//! A cluster that takes a solid or a linear paint, whichever is cheaper.

use super::graph::Cluster;
use crate::scene::{Moments, Paint};

/// A region with less opacity than this is empty canvas.
const INVISIBLE: f32 = 0.015;

#[derive(Clone, Copy)]
pub(super) struct Region {
    pub moments: Moments,
    /// In pixels. The moments' weight is less, since mixed pixels count for little.
    pub area: f32,
    gradient_price: f32,
    /// The part of Σ colour² that the paint explains, less the paint's price.
    explained: f64,
}

impl Region {
    pub fn new(moments: Moments, area: f32, gradient_price: f32) -> Self {
        let by_mean = moments.color[0].norm_squared() / moments.weight();
        let by_gradient = (moments.gradient_gain() - f64::from(gradient_price)).max(0.0);
        Self { moments, area, gradient_price, explained: by_mean + by_gradient }
    }

    pub fn paint(&self) -> Option<Paint> {
        let visible = self.moments.mean().w > INVISIBLE;
        visible.then(|| self.moments.paint(self.moments.is_opaque(), self.gradient_price.into()))
    }
}

impl Cluster for Region {
    fn merged(&self, other: &Self) -> Self {
        let mut moments = self.moments;
        moments += &other.moments;
        Self::new(moments, self.area + other.area, self.gradient_price)
    }

    fn added_error(&self, other: &Self) -> f32 {
        (self.explained + other.explained - self.merged(other).explained) as f32
    }
}
