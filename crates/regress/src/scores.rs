//! How well predictions match the truth.

use serde::{Deserialize, Serialize};

use crate::summary::{Spread, finite_pairs, mean, median, std_dev};

/// Makes the median absolute deviation of a normal distribution equal its standard deviation.
const MAD_TO_SIGMA: f64 = 1.482_602_218_505_602;

/// Summaries of the residual, predicted minus true.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// Pairs in which both values are finite.
    pub count: usize,
    /// Mean residual.
    pub bias: f64,
    /// Median residual.
    pub median: f64,
    /// Root of the mean squared residual.
    pub rmse: f64,
    /// 1.4826 times the median absolute deviation of the residuals from their median.
    pub sigma_nmad: f64,
    /// Share of residuals that are, in size, at least twice their standard deviation.
    pub outlier_fraction: f64,
    /// For base-10 logarithms: the median fractional residual, f = 10^residual - 1.
    pub median_f: f64,
    /// For base-10 logarithms: half the distance from the 16th to the 84th percentile of f.
    pub sigma_f: f64,
}

impl Scores {
    /// Scores predictions.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn of(truth: &[f64], predicted: &[f64]) -> Self {
        let (truth, predicted) = finite_pairs(truth, predicted);
        let residuals: Vec<f64> = predicted.iter().zip(&truth).map(|(p, t)| p - t).collect();
        let mapped = |f: &dyn Fn(f64) -> f64| residuals.iter().map(|&r| f(r)).collect::<Vec<_>>();
        let centre = median(&residuals);
        let limit = 2.0 * std_dev(&residuals);
        let fractional = Spread::of(&mapped(&|r| 10f64.powf(r) - 1.0));
        Self {
            count: residuals.len(),
            bias: mean(&residuals),
            median: centre,
            rmse: mean(&mapped(&|r| r * r)).sqrt(),
            sigma_nmad: MAD_TO_SIGMA * median(&mapped(&|r| (r - centre).abs())),
            outlier_fraction: mean(&mapped(&|r| f64::from(r != 0.0 && r.abs() >= limit))),
            median_f: fractional.median,
            sigma_f: fractional.sigma(),
        }
    }
}
