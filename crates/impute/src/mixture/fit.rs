//! Fitting by expectation-maximisation, with gaps and noise integrated out (Bovy et al. 2011).

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::factor::add_scaled;
use super::{Component, Measurement, Mixture};
use crate::Error;

/// Rows summed by one task. It is fixed so that the sums do not depend on the number of threads.
const CHUNK_ROWS: usize = 128;

/// Settings for fitting a [`Mixture`] by maximum likelihood, with each covariance pulled towards
/// that of a broad starting distribution.
///
/// | option | default | purpose | allowed |
/// |---|---|---|---|
/// | `components` | 3 | normal distributions | 1 to the number of rows |
/// | `iterations` | 200 | most rounds of expectation-maximisation | any |
/// | `tolerance` | 1e-5 | stop when ln(likelihood) per row changes by less | any |
/// | `shrinkage` | 0.01 | weight of the starting covariance, in rows | above 0 |
/// | `seed` | 0 | places the components at the start | any |
#[derive(Debug, Clone, PartialEq)]
pub struct MixtureParams {
    /// The number of normal distributions.
    pub components: usize,
    /// The most rounds of expectation-maximisation.
    pub iterations: usize,
    /// The change of ln(likelihood) per row below which fitting stops.
    pub tolerance: f64,
    /// The weight of the starting covariance, in rows.
    pub shrinkage: f64,
    /// Places the components at the start.
    pub seed: u64,
}

impl Default for MixtureParams {
    fn default() -> Self {
        Self {
            components: 3,
            iterations: 200,
            tolerance: 1e-5,
            shrinkage: 0.01,
            seed: 0,
        }
    }
}

impl MixtureParams {
    /// Fits rows of `features` values, in which a gap is NaN.
    pub fn fit(&self, rows: &[f64], features: usize) -> Result<Mixture, Error> {
        let samples = Measurement::of_rows(rows, features)?;
        let mut start = Component {
            weight: 1.0,
            mean: Vec::new(),
            covariance: vec![0.0; features * features],
        };
        for feature in 0..features {
            let column: Vec<_> = rows
                .iter()
                .skip(feature)
                .step_by(features)
                .copied()
                .collect();
            let (mean, deviation) = (regress::mean(&column), regress::std_dev(&column));
            if mean.is_nan() {
                return Err(Error::NoDonor { feature });
            }
            start.mean.push(mean);
            // A constant feature still needs some width.
            let least = 1e-6 * mean.abs().max(1e-100);
            start.covariance[feature * (features + 1)] = deviation.max(least).powi(2);
        }
        self.fit_measured(&start, &samples)
    }

    /// Fits the distribution behind noisy measurements, one list for each row. `start` is a broad
    /// first guess, which features that nobody measured will keep.
    pub fn fit_measured(
        &self,
        start: &Component,
        samples: &[Vec<Measurement>],
    ) -> Result<Mixture, Error> {
        if !(1..=samples.len()).contains(&self.components) {
            let (components, rows) = (self.components, samples.len());
            return Err(Error::Components { components, rows });
        }
        if !(self.shrinkage > 0.0 && self.shrinkage.is_finite()) {
            return Err(Error::Shrinkage(self.shrinkage));
        }
        let first = Component {
            weight: 1.0,
            ..start.clone()
        };
        let whole = self.converge(vec![first].try_into()?, start, samples)?;
        if self.components == 1 {
            return Ok(whole);
        }
        let seeds = self.spread_out(&whole, samples);
        let component = |mean| Component {
            weight: 1.0 / self.components as f64,
            mean,
            covariance: whole.components[0].covariance.clone(),
        };
        let split: Vec<_> = seeds.into_iter().map(component).collect();
        self.converge(split.try_into()?, start, samples)
    }

    /// Completed rows that lie far apart, chosen as k-means++ does.
    fn spread_out(&self, whole: &Mixture, samples: &[Vec<Measurement>]) -> Vec<Vec<f64>> {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let complete = |sample: &Vec<_>| whole.condition(sample).mean().to_vec();
        let rows: Vec<_> = samples.par_iter().map(complete).collect();
        let variances = || (whole.components[0].covariance.iter()).step_by(whole.features() + 1);
        let mut distances = vec![1e100; rows.len()];
        let mut next = || {
            let mut remaining = rng.random::<f64>() * distances.iter().sum::<f64>();
            let index = distances.iter().position(|distance| {
                remaining -= distance;
                remaining <= 0.0
            });
            let chosen = &rows[index.unwrap_or(0)];
            for (distance, row) in distances.iter_mut().zip(&rows) {
                let terms = row.iter().zip(chosen).zip(variances());
                *distance = distance.min(terms.map(|((a, b), v)| (a - b).powi(2) / v).sum());
            }
            chosen.clone()
        };
        (0..self.components).map(|_| next()).collect()
    }

    fn converge(
        &self,
        mut mixture: Mixture,
        start: &Component,
        samples: &[Vec<Measurement>],
    ) -> Result<Mixture, Error> {
        let mut previous = f64::NEG_INFINITY;
        for _ in 0..self.iterations {
            let chunks = samples.par_chunks(CHUNK_ROWS);
            let partial: Vec<_> = chunks.map(|chunk| Sums::of(&mixture, chunk)).collect();
            let sums = partial.iter().fold(Sums::of(&mixture, &[]), Sums::plus);
            let updated: Vec<_> = (mixture.components.iter().zip(&sums.moments))
                .map(|(old, moments)| self.update(old, moments, start, samples.len()))
                .collect();
            mixture = updated.try_into()?;
            let per_row = sums.log_likelihood / samples.len() as f64;
            if (per_row - previous).abs() < self.tolerance {
                break;
            }
            previous = per_row;
        }
        Ok(mixture)
    }

    fn update(&self, old: &Component, sums: &Moments, start: &Component, rows: usize) -> Component {
        let n = old.mean.len();
        let count = sums.count.max(1e-9);
        let cell = |index: usize| {
            let (i, j) = ((index / n).min(index % n), (index / n).max(index % n));
            let scatter = sums.second[i * n + j] - sums.first[i] * sums.first[j] / count;
            (scatter + self.shrinkage * start.covariance[index]) / (count + self.shrinkage)
        };
        let mut mean = old.mean.clone();
        add_scaled(&mut mean, 1.0 / count, &sums.first);
        Component {
            weight: count / rows as f64,
            mean,
            covariance: (0..n * n).map(cell).collect(),
        }
    }
}

/// Expected moments about a component's present mean.
struct Moments {
    count: f64,
    first: Vec<f64>,
    second: Vec<f64>,
}

struct Sums {
    log_likelihood: f64,
    moments: Vec<Moments>,
}

impl Sums {
    fn of(mixture: &Mixture, samples: &[Vec<Measurement>]) -> Self {
        let n = mixture.features();
        let empty = |_| Moments {
            count: 0.0,
            first: vec![0.0; n],
            second: vec![0.0; n * n],
        };
        let mut sums = Self {
            log_likelihood: 0.0,
            moments: mixture.components.iter().map(empty).collect(),
        };
        for sample in samples {
            let conditional = mixture.condition(sample);
            sums.log_likelihood += conditional.log_likelihood();
            for (part, moments) in conditional.parts.iter().zip(&mut sums.moments) {
                let weight = part.responsibility;
                let mut offset = part.mean.clone();
                add_scaled(&mut offset, -1.0, &part.component.mean);
                moments.count += weight;
                add_scaled(&mut moments.first, weight, &offset);
                add_scaled(&mut moments.second, weight, &part.covariance());
                for (row, value) in moments.second.chunks_exact_mut(n).zip(&offset) {
                    add_scaled(row, weight * value, &offset);
                }
            }
        }
        sums
    }

    fn plus(mut self, other: &Self) -> Self {
        self.log_likelihood += other.log_likelihood;
        for (ours, theirs) in self.moments.iter_mut().zip(&other.moments) {
            ours.count += theirs.count;
            add_scaled(&mut ours.first, 1.0, &theirs.first);
            add_scaled(&mut ours.second, 1.0, &theirs.second);
        }
        self
    }
}
