//! What a mixture says of one row, given measurements of it.

use std::f64::consts::TAU;

use multiversion::multiversion;

use super::factor::{Factor, add_scaled, dot};
use super::{Component, Mixture};
use crate::Error;

/// A noisy reading of one feature, or of a point on the line between a feature and the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measurement {
    /// Index of the feature.
    pub feature: usize,
    /// How far towards the next feature the reading lies, from 0 to 1.
    pub blend: f64,
    /// The reading.
    pub value: f64,
    /// The variance of its own noise.
    pub variance: f64,
    /// Measurements of one group have a further error in common, such as a zero point.
    pub group: usize,
    /// This measurement's part in that error, as a standard deviation.
    pub shared_error: f64,
}

impl Measurement {
    /// A reading without noise.
    pub const fn exact(feature: usize, value: f64) -> Self {
        Self {
            feature,
            blend: 0.0,
            value,
            variance: 0.0,
            group: 0,
            shared_error: 0.0,
        }
    }

    /// What this measurement would read, without noise, on a whole row.
    #[inline]
    pub fn read(&self, row: &[f64]) -> f64 {
        let (here, next) = (row[self.feature], row[self.next(row.len())]);
        here + self.blend * (next - here)
    }

    /// Adds `weight` times this reading to a weighted sum of features.
    #[inline]
    pub fn add_to(&self, weights: &mut [f64], weight: f64) {
        weights[self.feature] += weight * (1.0 - self.blend);
        weights[self.next(weights.len())] += weight * self.blend;
    }

    #[inline]
    fn next(&self, features: usize) -> usize {
        (self.feature + 1).min(features - 1)
    }

    /// The exact measurements in each row of a table with gaps.
    pub(super) fn of_rows(rows: &[f64], features: usize) -> Result<Vec<Vec<Self>>, Error> {
        crate::require_rows(rows, features)?;
        let present = |row: &[f64]| {
            let values = row.iter().enumerate().filter(|(_, value)| !value.is_nan());
            values.map(|(i, value)| Self::exact(i, *value)).collect()
        };
        Ok(rows.chunks(features).map(present).collect())
    }
}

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
pub struct Conditional<'a> {
    pub(super) parts: Vec<Part<'a>>,
    /// Empty when there is one part, whose own mean serves.
    blended_mean: Vec<f64>,
}

/// One component, conditioned.
#[derive(Debug, Clone)]
pub(super) struct Part<'a> {
    pub(super) component: &'a Component,
    /// The probability that the row belongs to this component.
    pub(super) responsibility: f64,
    pub(super) mean: Vec<f64>,
    /// The covariance of each measurement with every feature.
    cross: Vec<f64>,
    /// Of the measurements' covariance S.
    factor: Factor,
    /// S^-1 times the residuals.
    pulls: Vec<f64>,
    chi_square: f64,
}

#[multiversion(targets("x86_64+avx2"))]
fn condition_part<'a>(component: &'a Component, measurements: &[Measurement]) -> Part<'a> {
    Part::new(component, measurements)
}

#[multiversion(targets("x86_64+avx2"))]
fn variance_in_part(part: &Part<'_>, weights: &[f64]) -> f64 {
    part.variance_of(weights)
}

impl<'a> Part<'a> {
    #[inline(always)]
    fn new(component: &'a Component, measurements: &[Measurement]) -> Self {
        let n = component.mean.len();
        let mut cross = Vec::with_capacity(measurements.len() * n);
        for m in measurements {
            let row = |i: usize| &component.covariance[i * n..][..n];
            let pairs = row(m.feature).iter().zip(row(m.next(n)));
            cross.extend(pairs.map(|(here, next)| here + m.blend * (next - here)));
        }
        let factor = Factor::new(measurements.len(), |i, row| {
            let (own, covariances) = (&measurements[i], &cross[i * n..][..n]);
            for (cell, other) in row.iter_mut().zip(&measurements[i..]) {
                // Without a branch, which the changing groups would defeat.
                let shared = own.shared_error * f64::from(own.group == other.group);
                *cell = other.read(covariances) + shared * other.shared_error;
            }
            row[0] += own.variance;
        });
        let residual = |m: &Measurement| m.value - m.read(&component.mean);
        let mut pulls: Vec<_> = measurements.iter().map(residual).collect();
        let chi_square = factor.quadratic_form(&mut pulls);
        factor.finish_solving(&mut pulls);
        let mut mean = component.mean.clone();
        for (pull, covariances) in pulls.iter().zip(cross.chunks_exact(n)) {
            add_scaled(&mut mean, *pull, covariances);
        }
        Self {
            component,
            responsibility: 1.0,
            mean,
            cross,
            factor,
            pulls,
            chi_square,
        }
    }

    /// ln of the component's weight times its density at the measurements.
    fn log_weight(&self) -> f64 {
        let normalisation = self.factor.log_determinant() + self.pulls.len() as f64 * TAU.ln();
        self.component.weight.ln() - 0.5 * (self.chi_square + normalisation)
    }

    #[inline(always)]
    fn variance_of(&self, weights: &[f64]) -> f64 {
        let n = self.mean.len();
        let mut prior = 0.0;
        let mut with_measurements = vec![0.0; self.pulls.len()];
        for (i, weight) in weights.iter().enumerate().filter(|(_, w)| **w != 0.0) {
            prior += weight * dot(&self.component.covariance[i * n..][..n], weights);
            for (sum, covariances) in with_measurements.iter_mut().zip(self.cross.chunks_exact(n)) {
                *sum += weight * covariances[i];
            }
        }
        (prior - self.factor.quadratic_form(&mut with_measurements)).max(0.0)
    }

    /// The covariance of the features, row by row.
    pub(super) fn covariance(&self) -> Vec<f64> {
        let n = self.mean.len();
        let mut covariance = self.component.covariance.clone();
        let mut gains = Vec::new();
        for (i, row) in covariance.chunks_exact_mut(n).enumerate() {
            gains.clear();
            gains.extend(self.cross.iter().skip(i).step_by(n));
            self.factor.quadratic_form(&mut gains);
            self.factor.finish_solving(&mut gains);
            for (gain, covariances) in gains.iter().zip(self.cross.chunks_exact(n)) {
                add_scaled(row, -gain, covariances);
            }
        }
        covariance
    }
}

impl Mixture {
    /// The distribution of a row, given any number of measurements of it. The cost grows as the
    /// cube of that number.
    ///
    /// # Panics
    /// If a measurement is of a feature that the mixture lacks.
    pub fn condition(&self, measurements: &[Measurement]) -> Conditional<'_> {
        let part = |component| condition_part(component, measurements);
        let mut conditional = Conditional {
            parts: self.components.iter().map(part).collect(),
            blended_mean: Vec::new(),
        };
        if conditional.parts.len() > 1 {
            let total = conditional.log_likelihood();
            conditional.blended_mean.resize(self.features(), 0.0);
            for part in &mut conditional.parts {
                part.responsibility = (part.log_weight() - total).exp();
                add_scaled(
                    &mut conditional.blended_mean,
                    part.responsibility,
                    &part.mean,
                );
            }
        }
        conditional
    }
}

impl Conditional<'_> {
    /// The expected value of each feature.
    pub fn mean(&self) -> &[f64] {
        match &self.parts[..] {
            [only] => &only.mean,
            _ => &self.blended_mean,
        }
    }

    /// The variance of a weighted sum of the features.
    pub fn variance_of(&self, weights: &[f64]) -> f64 {
        let centre = dot(self.mean(), weights);
        self.average(|part| {
            variance_in_part(part, weights) + (dot(&part.mean, weights) - centre).powi(2)
        })
    }

    /// The squared Mahalanobis distance of the measurements, which is about their number for a
    /// typical row.
    pub fn chi_square(&self) -> f64 {
        self.average(|part| part.chi_square)
    }

    /// ln of the mixture's density at the measurements.
    pub fn log_likelihood(&self) -> f64 {
        let terms: Vec<_> = self.parts.iter().map(Part::log_weight).collect();
        let top = terms.iter().copied().fold(f64::MIN, f64::max);
        top + terms
            .iter()
            .map(|term| (term - top).exp())
            .sum::<f64>()
            .ln()
    }

    /// Minus the slope of [`Self::log_likelihood`] with one measurement's value. Times a variance
    /// that is part of the measurement's own, it is the expected error from that cause.
    pub fn pull(&self, measurement: usize) -> f64 {
        self.average(|part| part.pulls[measurement])
    }

    /// Compares one measurement with the others, each component keeping its probability.
    pub fn left_out(&self, measurement: usize) -> LeftOut {
        let precision = self.average(|part| {
            let mut unit = vec![0.0; part.pulls.len()];
            unit[measurement] = 1.0;
            part.factor.quadratic_form(&mut unit)
        });
        LeftOut {
            residual: self.pull(measurement) / precision,
            variance: 1.0 / precision,
        }
    }

    fn average(&self, of: impl Fn(&Part) -> f64) -> f64 {
        let weighted = |part: &Part| part.responsibility * of(part);
        self.parts.iter().map(weighted).sum()
    }
}
