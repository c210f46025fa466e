//! Gaussian mixtures, fitted to and conditioned on incomplete, noisy rows.

mod conditional;
mod factor;
mod fit;
#[cfg(test)]
mod tests;

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

pub use conditional::{Conditional, LeftOut, Measurement};
use factor::Factor;
pub use fit::MixtureParams;

use crate::Error;

/// A weighted sum of multivariate normal distributions. Made by [`MixtureParams::fit`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Component>", into = "Vec<Component>")]
pub struct Mixture {
    components: Vec<Component>,
}

/// One normal distribution of a [`Mixture`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Component {
    /// Its share of the population.
    pub weight: f64,
    /// The mean of each feature.
    pub mean: Vec<f64>,
    /// The covariance of the features, row by row.
    pub covariance: Vec<f64>,
}

impl Component {
    fn factor(&self) -> Factor {
        let n = self.mean.len();
        Factor::new(n, |i, row| {
            row.copy_from_slice(&self.covariance[i * n + i..(i + 1) * n]);
        })
    }

    fn is_sound(&self, features: usize) -> bool {
        let at = |i: usize, j: usize| self.covariance[i * features + j];
        let symmetric = || (0..features).all(|i| (0..i).all(|j| at(i, j) == at(j, i)));
        self.weight.is_normal()
            && self.weight > 0.0
            && self.mean.len() == features
            && self.covariance.len() == features * features
            && self.mean.iter().all(|value| value.is_finite())
            && symmetric()
            && self.factor().is_positive_definite()
    }

    fn sample(&self, factor: &Factor, rng: &mut impl Rng) -> Vec<f64> {
        let mut row = self.mean.clone();
        factor.add_coloured(&mut row, || rng.sample(StandardNormal));
        row
    }
}

impl TryFrom<Vec<Component>> for Mixture {
    type Error = Error;

    /// Checks that the components have one size, positive weights and proper covariances.
    fn try_from(components: Vec<Component>) -> Result<Self, Error> {
        let features = components.first().map_or(0, |first| first.mean.len());
        if features > 0 && components.iter().all(|c| c.is_sound(features)) {
            Ok(Self { components })
        } else {
            Err(Error::ImproperMixture)
        }
    }
}

impl From<Mixture> for Vec<Component> {
    fn from(mixture: Mixture) -> Self {
        mixture.components
    }
}

impl Mixture {
    /// The number of features in a row.
    pub fn features(&self) -> usize {
        self.components[0].mean.len()
    }

    /// The normal distributions.
    pub fn components(&self) -> &[Component] {
        &self.components
    }

    /// A copy of `rows` with each gap filled by its expected value, given the rest of its row.
    pub fn predict(&self, rows: &[f64]) -> Result<Vec<f64>, Error> {
        let measured = Measurement::of_rows(rows, self.features())?;
        let mut filled = rows.to_vec();
        for (row, measurements) in filled.chunks_mut(self.features()).zip(&measured) {
            for (value, mean) in row.iter_mut().zip(self.condition(measurements).mean()) {
                if value.is_nan() {
                    *value = *mean;
                }
            }
        }
        Ok(filled)
    }

    /// Prepares to draw random rows.
    pub fn sampler(&self) -> Sampler {
        let with_factor = |component: &Component| (component.clone(), component.factor());
        Sampler(self.components.iter().map(with_factor).collect())
    }
}

/// Draws rows from a [`Mixture`].
#[derive(Debug, Clone)]
pub struct Sampler(Vec<(Component, Factor)>);

impl Sampler {
    /// One random row.
    pub fn sample(&self, rng: &mut impl Rng) -> Vec<f64> {
        let total: f64 = self.0.iter().map(|(component, _)| component.weight).sum();
        let mut remaining = total * rng.random::<f64>();
        let chosen = self.0.iter().find(|(component, _)| {
            remaining -= component.weight;
            remaining < 0.0
        });
        let (component, factor) = chosen.unwrap_or(&self.0[0]);
        component.sample(factor, rng)
    }
}
