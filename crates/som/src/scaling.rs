//! Z-scores.

use serde::{Deserialize, Serialize};

/// The mean and standard deviation of each feature.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scaling {
    pub(crate) mean: Vec<f64>,
    pub(crate) std_dev: Vec<f64>,
}

impl Scaling {
    /// A feature that is constant but for rounding is only centred.
    pub(crate) fn of(rows: &[f64], features: usize) -> Self {
        let (mean, std_dev) = (0..features)
            .map(|feature| {
                let values = column(rows, features, feature);
                let (mean, std_dev) = (regress::mean(&values), regress::std_dev(&values));
                (
                    mean,
                    if std_dev > 1e-10 * mean.abs() {
                        std_dev
                    } else {
                        1.0
                    },
                )
            })
            .unzip();
        Self { mean, std_dev }
    }

    pub(crate) fn apply(&self, row: &[f64]) -> impl Iterator<Item = f64> {
        let scales = self.mean.iter().zip(&self.std_dev);
        row.iter()
            .zip(scales)
            .map(|(value, (mean, std_dev))| (value - mean) / std_dev)
    }

    pub(crate) fn undo(&self, row: &[f32]) -> impl Iterator<Item = f64> {
        let scales = self.mean.iter().zip(&self.std_dev);
        row.iter()
            .zip(scales)
            .map(|(&score, (mean, std_dev))| mean + f64::from(score) * std_dev)
    }
}

/// One feature of every row.
pub(crate) fn column(rows: &[f64], features: usize, feature: usize) -> Vec<f64> {
    rows.iter()
        .skip(feature)
        .step_by(features)
        .copied()
        .collect()
}
