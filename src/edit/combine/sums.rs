//! Sums over pixels, which tell what any paint over a drawing would save there.

use std::ops::AddAssign;

use crate::bitmap::{Bitmap, Span};
use crate::job::Job;
use crate::objective::ROUNDING;
use crate::scene::{Color, Moments, Paint};

#[derive(Clone, Copy, Default)]
pub(super) struct Sums {
    pub wanted: Moments,
    pub drawn: Moments,
    /// Σ wanted·drawn and drawn².
    products: [f64; 2],
}

impl Sums {
    pub fn of(run: Span, wanted: &Bitmap, drawn: &Bitmap) -> Self {
        let (mut place, mut products, mut colors) = ([0.0; 3], [0.0; 2], [[Color::zeros(); 2]; 2]);
        for x in run.x0..run.x1 {
            let (u, pair) = ((x - run.x0) as f32, [wanted, drawn].map(|of| of.color(x, run.y)));
            place = [place[0] + 1.0, place[1] + u, place[2] + u * u];
            for ((sums, product), color) in colors.iter_mut().zip(&mut products).zip(pair) {
                *sums = [sums[0] + color, sums[1] + color * u];
                *product += f64::from(color.dot(&pair[1]));
            }
        }
        let [wanted, drawn] = colors.map(|sums| Moments::of_row(run.x0, run.y, place, sums));
        Self { wanted, drawn, products }
    }

    /// The squared error that a premultiplied colour over the drawing saves.
    pub fn gain(&self, color: Color) -> f64 {
        let (color, [both, drawn]) = (color.cast::<f64>(), self.products);
        let through = 1.0 - color.w;
        let rest = self.wanted.color[0] - self.drawn.color[0] * through;
        (1.0 - through * through) * drawn - 2.0 * color.w * both + 2.0 * color.dot(&rest)
            - self.wanted.weight() * color.norm_squared()
    }

    /// The factor on the drawing's variations that comes nearest to the picture's, if it has any.
    pub fn contrast(&self) -> Option<f64> {
        let ([both, drawn], count) = (self.products, self.wanted.weight());
        let variance = drawn - self.drawn.color[0].norm_squared() / count;
        (variance > f64::from(ROUNDING) * count)
            .then(|| (both - self.wanted.color[0].dot(&self.drawn.color[0]) / count) / variance)
    }

    /// The best paint of this opacity, and what it saves beyond its price. None if the picture is
    /// translucent here.
    pub fn best(&self, job: &Job, opacity: f64) -> Option<(f64, Paint)> {
        let rest =
            |index: usize| self.wanted.color[index] - self.drawn.color[index] * (1.0 - opacity);
        let rest = Moments { color: std::array::from_fn(rest), ..self.wanted };
        let price = f64::from(job.prices.gradient());
        self.wanted.is_opaque().then(|| {
            let paint = |price: f64| job.inks.paint(rest.paint(opacity == 1.0, price));
            let solid = self.gain(paint(f64::INFINITY).stops()[0].color.premultiplied());
            (solid + (rest.gradient_gain() - price).max(0.0), paint(price))
        })
    }
}

impl AddAssign<&Self> for Sums {
    fn add_assign(&mut self, other: &Self) {
        self.wanted += &other.wanted;
        self.drawn += &other.drawn;
        self.products.iter_mut().zip(other.products).for_each(|(sum, more)| *sum += more);
    }
}
