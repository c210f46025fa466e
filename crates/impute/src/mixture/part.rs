//! One normal distribution, conditioned on one row's measurements.

use std::f64::consts::TAU;

use super::Measurement;
use super::factor::Factor;
use super::normal::Normal;

#[derive(Debug, Clone)]
pub(super) struct Part<'a, const N: usize> {
    pub(super) normal: &'a Normal<N>,
    /// The probability that the row belongs to this component.
    pub(super) responsibility: f64,
    pub(super) mean: [f64; N],
    /// Of the inverse of the covariance.
    pub(super) factor: Factor<f64, N>,
    pub(super) chi_square: f64,
    /// One for each group.
    pub(super) shared: Vec<SharedError>,
}

/// The error that a group has in common, in standard deviations.
#[derive(Debug, Clone, Copy)]
pub(super) struct SharedError {
    pub(super) expected: f64,
    /// What it would be if the features were known.
    pub(super) precision: f64,
}

impl<'a, const N: usize> Part<'a, N> {
    pub(super) fn unconditioned(normal: &'a Normal<N>) -> Self {
        Self {
            normal,
            responsibility: 1.0,
            mean: normal.mean,
            factor: normal.precision_factor.clone(),
            chi_square: 0.0,
            shared: Vec::new(),
        }
    }

    /// ln of the component's weight times its density at the measurements.
    pub(super) fn log_weight(&self, measurements: &[Measurement]) -> f64 {
        let own = measurements.iter().map(|m| TAU / self.normal.weight_of(m));
        let shared = self.shared.iter().map(|shared| shared.precision);
        let narrowing = (0..N).map(|i| self.normal.precision_factor.0[i][i] / self.factor.0[i][i]);
        let log_determinant = log_product(own.chain(shared).chain(narrowing));
        self.normal.weight.ln() - 0.5 * (self.chi_square + log_determinant)
    }

    /// The variance of a weighted sum of the features.
    #[inline]
    pub(super) fn variance_of(&self, mut weights: [f64; N]) -> f64 {
        self.factor.quadratic_form(&mut weights)
    }

    /// The part of a measurement that is left to its own noise, over the variance of that.
    #[inline]
    pub(super) fn pull(&self, m: &Measurement) -> f64 {
        let shared = m.shared_error * self.shared[m.group].expected;
        self.normal.weight_of(m) * (m.value - m.read(&self.mean) - shared)
    }

    /// For each measurement, the precision with which the others predict it.
    pub(super) fn precisions_from_others(&self, all: &[Measurement]) -> impl Iterator<Item = f64> {
        let mut couplings = vec![[0.0; N]; self.shared.len()];
        for m in all {
            m.add_to(
                &mut couplings[m.group],
                m.shared_error * self.normal.weight_of(m),
            );
        }
        all.iter().map(move |m| {
            let share = m.shared_error / self.shared[m.group].precision;
            let mut reading = couplings[m.group];
            reading.iter_mut().for_each(|coupling| *coupling *= -share);
            m.add_to(&mut reading, 1.0);
            let weight = self.normal.weight_of(m);
            weight * (1.0 - weight * (self.variance_of(reading) + share * m.shared_error))
        })
    }
}

/// ln of a product of positive numbers, with few logarithms.
fn log_product(terms: impl Iterator<Item = f64>) -> f64 {
    let (log, product) = terms.fold((0.0, 1.0), |(log, product): (f64, f64), term| {
        match product * term {
            next @ 1e-200..1e200 => (log, next),
            _ => (log + product.ln(), term),
        }
    });
    log + product.ln()
}
