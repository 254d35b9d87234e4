//! Where an error shows: beside a face's features, a letter or a lone edge, and less in texture.
//!
//! As in structural similarity, an error counts for less where the picture varies anyway. The median
//! tells texture, which varies everywhere, from features, which have calm between them.

use kurbo::{Point, Rect};
use rayon::prelude::*;

use crate::bitmap::{Bitmap, median, squared_distance};
use crate::control::checkpoint;
use crate::raster::{Backend, Evaluation, Rendering, Request};
use crate::scene::Shape;

/// About how many blocks lie along a side, and their least side in px.
const BLOCKS: usize = 24;
const LEAST_SIDE: usize = 8;
/// A squared step between neighbours, in levels, under which a picture is calm: 4 levels a channel.
const CALM: f64 = 48.0;
/// The power of the step by which an error's weight falls.
const MASKING: f64 = 0.2;

/// A weight for each block of a picture. Their geometric mean is 1.
pub(crate) struct Saliency {
    side: usize,
    columns: usize,
    weights: Vec<f64>,
}

impl Saliency {
    pub fn even(bitmap: &Bitmap) -> Self {
        Self { side: bitmap.width.max(bitmap.height), columns: 1, weights: vec![1.0] }
    }

    pub fn of(bitmap: &Bitmap) -> Self {
        let side = (bitmap.pixels.len().isqrt() / BLOCKS).max(LEAST_SIDE);
        let [columns, rows] = [bitmap.width, bitmap.height].map(|length| length.div_ceil(side));
        let logarithm = |index: usize| {
            checkpoint();
            let (left, top) = (index % columns * side, index / columns * side);
            let mut steps = vec![0];
            for y in top.max(1)..(top + side).min(bitmap.height) {
                let (row, above) = (bitmap.row(y), bitmap.row(y - 1));
                let along = left.max(1)..(left + side).min(bitmap.width);
                steps.extend(along.map(|x| {
                    squared_distance(row[x], row[x - 1]).max(squared_distance(row[x], above[x]))
                }));
            }
            -MASKING * (CALM + f64::from(median(&mut steps))).ln()
        };
        let logarithms = Vec::from_par_iter((0..columns * rows).into_par_iter().map(logarithm));
        let mean = logarithms.iter().sum::<f64>() / logarithms.len() as f64;
        Self { side, columns, weights: logarithms.iter().map(|own| (own - mean).exp()).collect() }
    }

    fn at(&self, Point { x, y }: Point) -> f64 {
        let row = (y as usize / self.side).min(self.weights.len() / self.columns - 1);
        self.weights[row * self.columns + (x as usize / self.side).min(self.columns - 1)]
    }

    /// The mean over a shape's nodes.
    pub fn around(&self, shape: &Shape) -> f64 {
        shape.cubics().map(|cubic| self.at(cubic.p0)).sum::<f64>() / shape.segments().max(1) as f64
    }

    /// The weighted squared error of a drawing.
    pub fn error(&self, picture: &Bitmap, drawn: &Bitmap) -> f64 {
        let block = |(index, weight): (usize, &f64)| {
            checkpoint();
            let [x, y] =
                [index % self.columns, index / self.columns].map(|at| (at * self.side) as f64);
            let side = self.side as f64;
            weight * f64::from(picture.error(drawn, Rect::new(x, y, x + side, y + side)))
        };
        self.weights.iter().enumerate().map(block).sum()
    }
}

/// Weighs what each shape and each bit of outline is worth. Where they go stays as it is.
pub(crate) struct Weighed<'a>(pub &'a Saliency, pub &'a dyn Backend);

impl Backend for Weighed<'_> {
    fn evaluate(&self, shapes: &[Shape], request: &Request) -> Evaluation {
        let mut evaluation = self.1.evaluate(shapes, request);
        for (terms, shape) in evaluation.shapes.iter_mut().zip(shapes) {
            terms.gain *= self.0.around(shape);
        }
        if request.edges {
            let sides = shapes.iter().flat_map(Shape::cubics);
            let weights =
                Vec::from_iter(sides.map(|side| self.0.at(side.p0.midpoint(side.p3)) as f32));
            for edge in &mut evaluation.edges {
                let weight = weights[edge.segment as usize];
                (edge.stiffness, edge.pull) = (weight * edge.stiffness, weight * edge.pull);
            }
        }
        evaluation
    }

    fn render(&self, shapes: &[Shape]) -> Rendering {
        self.1.render(shapes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_on_a_calm_ground_weigh_more_than_texture() {
        let bitmap = Bitmap::from_rows(64, 32, |y, row| {
            for (x, pixel) in row.iter_mut().enumerate() {
                let level =
                    if x < 32 { 200 * usize::from(x % 8 != 0) } else { (x * 37 + y * 91) % 120 };
                *pixel = [level as u8, level as u8, level as u8, 255];
            }
        });
        let saliency = Saliency::of(&bitmap);
        let [lines, texture] = [12.0, 52.0].map(|x| saliency.at(Point::new(x, 12.0)));
        assert!(lines > 2.0 * texture, "{lines} and {texture}");
    }
}
