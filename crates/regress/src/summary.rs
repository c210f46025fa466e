//! Location and spread of one sample.

use serde::{Deserialize, Serialize};

pub(crate) fn finite(values: &[f64]) -> impl Iterator<Item = f64> + Clone {
    values.iter().copied().filter(|value| value.is_finite())
}

/// The pairs in which both values are finite.
pub(crate) fn finite_pairs(a: &[f64], b: &[f64]) -> (Vec<f64>, Vec<f64>) {
    assert_eq!(a.len(), b.len(), "paired samples differ in length");
    a.iter()
        .zip(b)
        .filter(|(a, b)| a.is_finite() && b.is_finite())
        .map(|(a, b)| (*a, *b))
        .unzip()
}

/// The arithmetic mean.
pub fn mean(values: &[f64]) -> f64 {
    finite(values).sum::<f64>() / finite(values).count() as f64
}

/// The standard deviation about the mean, dividing by the number of values (NumPy's default).
pub fn std_dev(values: &[f64]) -> f64 {
    let centre = mean(values);
    let squares: f64 = finite(values).map(|value| (value - centre).powi(2)).sum();
    (squares / finite(values).count() as f64).sqrt()
}

/// The median.
pub fn median(values: &[f64]) -> f64 {
    quantile(values, 0.5)
}

/// The quantile at a probability from 0 to 1, interpolating linearly between ranks (NumPy's default).
pub fn quantile(values: &[f64], probability: f64) -> f64 {
    quantiles(values, [probability])[0]
}

/// Several [`quantile`]s at once, each in linear time.
pub fn quantiles<const N: usize>(values: &[f64], probabilities: [f64; N]) -> [f64; N] {
    let mut values: Vec<f64> = finite(values).collect();
    probabilities.map(|probability| {
        if values.is_empty() || !(0.0..=1.0).contains(&probability) {
            return f64::NAN;
        }
        let rank = probability * (values.len() - 1) as f64;
        let (_, &mut below, rest) = values.select_nth_unstable_by(rank as usize, f64::total_cmp);
        let above = rest.iter().copied().reduce(f64::min).unwrap_or(below);
        below + rank.fract() * (above - below)
    })
}

/// The median and the central 68 % of a sample.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// The 16th percentile.
    pub low: f64,
    /// The median.
    pub median: f64,
    /// The 84th percentile.
    pub high: f64,
}

impl Spread {
    /// The percentiles of a sample.
    pub fn of(values: &[f64]) -> Self {
        let [low, median, high] = quantiles(values, [0.16, 0.5, 0.84]);
        Self { low, median, high }
    }

    /// Half the distance from the 16th to the 84th percentile.
    pub fn sigma(&self) -> f64 {
        (self.high - self.low) / 2.0
    }
}
