//! Gaussian mixtures, fitted to and conditioned on incomplete, noisy rows.

mod conditional;
mod factor;
mod fit;
mod measurement;
mod normal;
mod part;
mod solve;
#[cfg(test)]
mod tests;

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

pub use conditional::{Conditional, LeftOut};
pub use factor::{Factor, Number};
pub use fit::MixtureParams;

pub use measurement::Measurement;
pub use normal::Component;
use normal::Normal;

use crate::Error;

/// So many rows are conditioned in about the time of one by [`Conditional::change_all`].
pub const ROWS_AT_ONCE: usize = 8;

/// A weighted sum of normal distributions of `N` features. Made by [`MixtureParams::fit`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Component>", into = "Vec<Component>")]
pub struct Mixture<const N: usize> {
    normals: Vec<Normal<N>>,
}

impl<const N: usize> TryFrom<Vec<Component>> for Mixture<N> {
    type Error = Error;

    /// Checks that the components have `N` features, positive weights and proper covariances.
    fn try_from(components: Vec<Component>) -> Result<Self, Error> {
        match components
            .iter()
            .map(Normal::new)
            .collect::<Option<Vec<_>>>()
        {
            Some(normals) if N > 0 && !normals.is_empty() => Ok(Self { normals }),
            _ => Err(Error::ImproperMixture),
        }
    }
}

impl<const N: usize> From<Mixture<N>> for Vec<Component> {
    fn from(mixture: Mixture<N>) -> Self {
        mixture.components()
    }
}

impl<const N: usize> Mixture<N> {
    /// The normal distributions.
    pub fn components(&self) -> Vec<Component> {
        self.normals.iter().map(Normal::component).collect()
    }

    /// A copy of `rows` with each gap filled by its expected value, given the rest of its row.
    pub fn predict(&self, rows: &[[f64; N]]) -> Result<Vec<[f64; N]>, Error> {
        crate::require_rows(rows.as_flattened(), N)?;
        let filled = |row: &[f64; N]| {
            let mean = *self.condition(&Measurement::of_row(row)).mean();
            std::array::from_fn(|i| if row[i].is_nan() { mean[i] } else { row[i] })
        };
        Ok(rows.iter().map(filled).collect())
    }

    /// One random row.
    pub fn sample(&self, rng: &mut impl Rng) -> [f64; N] {
        let total: f64 = self.normals.iter().map(|normal| normal.weight).sum();
        let mut remaining = total * rng.random::<f64>();
        let chosen = self.normals.iter().find(|normal| {
            remaining -= normal.weight;
            remaining < 0.0
        });
        let normal = chosen.unwrap_or(&self.normals[0]);
        let offset = (normal.covariance_factor)
            .coloured(std::array::from_fn(|_| rng.sample(StandardNormal)));
        std::array::from_fn(|i| normal.mean[i] + offset[i])
    }
}
