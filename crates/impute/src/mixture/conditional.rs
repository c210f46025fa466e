//! What a mixture says of one row, given measurements of it.

use super::part::Part;
use super::{Measurement, Mixture, ROWS_AT_ONCE, solve};

/// How one measurement compares with what all the others predict for it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LeftOut {
    /// The reading minus the prediction.
    pub residual: f64,
    /// The variance expected of that.
    pub variance: f64,
}

/// The distribution of a row, given its measurements. Made by [`Mixture::condition`].
#[derive(Debug, Clone)]
pub struct Conditional<'a, const N: usize> {
    pub(super) parts: Vec<Part<'a, N>>,
    measurements: Vec<Measurement>,
    mean: [f64; N],
}

impl<const N: usize> Mixture<N> {
    /// The distribution of a row, given any number of measurements of it.
    ///
    /// # Panics
    /// If a measurement is of a feature that the mixture lacks.
    pub fn condition(&self, measurements: &[Measurement]) -> Conditional<'_, N> {
        let mut conditional = self.unconditioned();
        conditional.change(|known| known.extend(measurements));
        conditional
    }

    /// The distribution of a row of which nothing is known yet.
    pub fn unconditioned(&self) -> Conditional<'_, N> {
        let mut conditional = Conditional {
            parts: self.normals.iter().map(Part::unconditioned).collect(),
            measurements: Vec::new(),
            mean: [0.0; N],
        };
        conditional.blend();
        conditional
    }
}

impl<const N: usize> Conditional<'_, N> {
    /// Lets `edit` change the measurements, and conditions on them afresh in the same memory.
    pub fn change(&mut self, edit: impl FnOnce(&mut Vec<Measurement>)) {
        Self::change_all([(self, edit)]);
    }

    /// The same for several rows of one mixture, each with its edit. A row's result does not depend
    /// on the others.
    pub fn change_all<'c>(
        rows: impl IntoIterator<Item = (&'c mut Self, impl FnOnce(&mut Vec<Measurement>))>,
    ) where
        Self: 'c,
    {
        let rows = rows.into_iter();
        let mut edited = Vec::with_capacity(rows.size_hint().1.unwrap_or(0));
        for (row, edit) in rows {
            edit(&mut row.measurements);
            edited.push(row);
        }
        for block in edited.chunks_mut(ROWS_AT_ONCE) {
            for component in 0..block[0].parts.len() {
                let normal = block[0].parts[component].normal;
                let parts = (block.iter_mut())
                    .map(|row| (&mut row.parts[component], &row.measurements[..]));
                solve::condition(normal, &mut parts.collect::<Vec<_>>());
            }
            block.iter_mut().for_each(|row| row.blend());
        }
    }

    fn blend(&mut self) {
        if let [only] = &self.parts[..] {
            self.mean = only.mean;
            return;
        }
        let log_weights = self.log_weights();
        let total = log_sum(&log_weights);
        self.mean = [0.0; N];
        for (part, log_weight) in self.parts.iter_mut().zip(log_weights) {
            part.responsibility = (log_weight - total).exp();
            for (sum, mean) in self.mean.iter_mut().zip(part.mean) {
                *sum += part.responsibility * mean;
            }
        }
    }

    /// What it is conditioned on.
    #[inline]
    pub fn measurements(&self) -> &[Measurement] {
        &self.measurements
    }

    /// The expected value of each feature.
    #[inline]
    pub fn mean(&self) -> &[f64; N] {
        &self.mean
    }

    /// The variance of a weighted sum of the features.
    #[inline]
    pub fn variance_of(&self, weights: &[f64; N]) -> f64 {
        if let [only] = &self.parts[..] {
            return only.variance_of(*weights);
        }
        self.average(|part| {
            let offset: f64 = (0..N)
                .map(|i| weights[i] * (part.mean[i] - self.mean[i]))
                .sum();
            part.variance_of(*weights) + offset * offset
        })
    }

    /// The squared Mahalanobis distance of the measurements, which is about their number for a
    /// typical row.
    #[inline]
    pub fn chi_square(&self) -> f64 {
        self.average(|part| part.chi_square)
    }

    /// ln of the mixture's density at the measurements.
    pub fn log_likelihood(&self) -> f64 {
        log_sum(&self.log_weights())
    }

    /// Minus the slope of [`Self::log_likelihood`] with one measurement's value. Times a variance
    /// that is part of the measurement's own, it is the expected error from that cause.
    #[inline]
    pub fn pull(&self, measurement: usize) -> f64 {
        self.average(|part| part.pull(&self.measurements[measurement]))
    }

    /// Compares each measurement with the others, each component keeping its probability.
    pub fn left_out(&self) -> impl Iterator<Item = LeftOut> {
        let mut precisions = vec![0.0; self.measurements.len()];
        for part in &self.parts {
            for (sum, precision) in precisions
                .iter_mut()
                .zip(part.precisions_from_others(&self.measurements))
            {
                *sum += part.responsibility * precision;
            }
        }
        precisions
            .into_iter()
            .enumerate()
            .map(|(index, precision)| LeftOut {
                residual: self.pull(index) / precision,
                variance: 1.0 / precision,
            })
    }

    fn log_weights(&self) -> Vec<f64> {
        let log_weight = |part: &Part<N>| part.log_weight(&self.measurements);
        self.parts.iter().map(log_weight).collect()
    }

    #[inline]
    fn average(&self, of: impl Fn(&Part<N>) -> f64) -> f64 {
        let weighted = |part: &Part<N>| part.responsibility * of(part);
        self.parts.iter().map(weighted).sum()
    }
}

/// ln of the sum of the exponentials.
fn log_sum(terms: &[f64]) -> f64 {
    let top = terms.iter().copied().fold(f64::MIN, f64::max);
    let sum: f64 = terms.iter().map(|term| (term - top).exp()).sum();
    top + sum.ln()
}
