//! Gaussian-process regression with a Matérn 5/2 kernel (Rasmussen and Williams, 2006, chapter 2).

use nalgebra::{DMatrix, DVector};

/// The length scales that are tried, as shares of the unit cube's side.
const SCALES: [f64; 3] = [0.2, 0.45, 1.0];
/// The variance of an observation, as a share of the signal's: the functions are rough.
const NOISE: f64 = 0.01;

pub(super) struct Process<'a, const N: usize> {
    points: &'a [[f64; N]],
    scale: f64,
    /// The inverse of the covariance of the observations.
    precision: DMatrix<f64>,
    weights: DVector<f64>,
    log_likelihood: f64,
}

fn covariance<const N: usize>(a: &[f64; N], b: &[f64; N], scale: f64) -> f64 {
    let r = (5.0 * a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>()).sqrt() / scale;
    (1.0 + r + r * r / 3.0) * (-r).exp()
}

impl<'a, const N: usize> Process<'a, N> {
    /// The most likely process for `values` of mean 0 and variance 1.
    pub fn fit(points: &'a [[f64; N]], values: &DVector<f64>) -> Self {
        let at_scale = |scale| {
            let entry =
                |i, j| covariance(&points[i], &points[j], scale) + if i == j { NOISE } else { 0.0 };
            let factors = DMatrix::from_fn(points.len(), points.len(), entry)
                .cholesky()
                .expect("noise makes it positive definite");
            let weights = factors.solve(values);
            let log_likelihood = -0.5 * (values.dot(&weights) + factors.ln_determinant());
            Self { points, scale, precision: factors.inverse(), weights, log_likelihood }
        };
        let processes = SCALES.into_iter().map(at_scale);
        processes
            .max_by(|a, b| a.log_likelihood.total_cmp(&b.log_likelihood))
            .expect("there are scales")
    }

    /// The mean and the standard deviation of the value at `point`.
    pub fn predict(&self, point: &[f64; N]) -> (f64, f64) {
        let links = DVector::from_fn(self.points.len(), |i, _| {
            covariance(&self.points[i], point, self.scale)
        });
        let known: f64 = self
            .precision
            .column_iter()
            .zip(&links)
            .map(|(column, link)| link * column.dot(&links))
            .sum();
        (links.dot(&self.weights), (1.0 - known).max(1e-12).sqrt())
    }

    /// By how much the value at `point` is expected to fall under `best`.
    pub fn expected_improvement(&self, point: &[f64; N], best: f64) -> f64 {
        let (mean, deviation) = self.predict(point);
        let z = (best - mean) / deviation;
        let below = 0.5 * libm::erfc(-z / std::f64::consts::SQRT_2);
        let density = (-0.5 * z * z).exp() / std::f64::consts::TAU.sqrt();
        deviation * (z * below + density)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_interpolates_and_is_unsure_far_from_its_data() {
        let points = [[0.0], [0.1], [0.2], [0.3], [0.4]];
        let wave = |x: f64| (6.0 * x).cos();
        let process = Process::fit(&points, &DVector::from_fn(5, |i, _| wave(points[i][0])));
        let ((mean, near), (_, far)) = (process.predict(&[0.25]), process.predict(&[1.0]));
        assert!((mean - wave(0.25)).abs() < 0.05, "{mean}");
        assert!(near < 0.15 && far > 0.5, "{near} {far}");
    }
}
