//! One normal distribution of a mixture, as it is stored and as it is used.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use super::Measurement;
use super::factor::Factor;

/// The least variance of a measurement, as a share of its feature's. Below it, rounding would cost
/// more than the noise does.
const LEAST_NOISE: f64 = 1e-9;

/// One normal distribution of a [`Mixture`](super::Mixture).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Component {
    /// Its share of the population.
    pub weight: f64,
    /// The mean of each feature.
    pub mean: Vec<f64>,
    /// The covariance of the features, row by row.
    pub covariance: Vec<f64>,
}

/// A sound [`Component`] of `N` features.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Normal<const N: usize> {
    pub(super) weight: f64,
    pub(super) mean: [f64; N],
    pub(super) covariance: [[f64; N]; N],
    pub(super) covariance_factor: Factor<f64, N>,
    pub(super) precision: [[f64; N]; N],
    pub(super) precision_factor: Factor<f64, N>,
    least_noise: [f64; N],
}

impl<const N: usize> Normal<N> {
    /// None unless the component has `N` features, a positive weight and a proper covariance.
    pub(super) fn new(component: &Component) -> Option<Self> {
        let (weight, mean): (_, [f64; N]) = (component.weight, component.mean[..].try_into().ok()?);
        let cells = Some(&component.covariance).filter(|cells| cells.len() == N * N)?;
        let covariance = from_fn(|i| from_fn(|j| cells[i * N + j]));
        let variances: [f64; N] = from_fn(|i| cells[i * N + i]);
        let covariance_factor = Factor::of(covariance);
        let (pivots, precision) = (covariance_factor.pivots(), covariance_factor.inverse());
        let sound = weight.is_normal()
            && weight > 0.0
            && mean.iter().all(|value| value.is_finite())
            && (0..N).all(|i| (0..i).all(|j| cells[i * N + j] == cells[j * N + i]))
            && (0..N).all(|i| variances[i] > 0.0 && pivots[i] > 1e-12 * variances[i]);
        sound.then(|| Self {
            weight,
            mean,
            covariance,
            covariance_factor,
            precision,
            precision_factor: Factor::of(precision),
            least_noise: variances.map(|variance| LEAST_NOISE * variance),
        })
    }

    pub(super) fn component(&self) -> Component {
        Component {
            weight: self.weight,
            mean: self.mean.to_vec(),
            covariance: self.covariance.concat(),
        }
    }

    /// The inverse of a measurement's own variance.
    #[inline(always)]
    pub(super) fn weight_of(&self, measurement: &Measurement) -> f64 {
        let (own, least) = (measurement.variance, self.least_noise[measurement.feature]);
        1.0 / if own > least { own } else { least }
    }
}
