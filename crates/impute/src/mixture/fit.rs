//! Fitting by expectation-maximisation, with gaps and noise integrated out (Bovy et al. 2011).

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::normal::Normal;
use super::part::Part;
use super::{Component, Conditional, Measurement, Mixture, ROWS_AT_ONCE};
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
    /// Fits rows in which a gap is NaN.
    pub fn fit<const N: usize>(&self, rows: &[[f64; N]]) -> Result<Mixture<N>, Error> {
        crate::require_rows(rows.as_flattened(), N)?;
        let samples: Vec<_> = rows.iter().map(|row| Measurement::of_row(row)).collect();
        let mut start = Component {
            weight: 1.0,
            mean: Vec::new(),
            covariance: vec![0.0; N * N],
        };
        for feature in 0..N {
            let column: Vec<_> = rows.iter().map(|row| row[feature]).collect();
            let (mean, deviation) = (regress::mean(&column), regress::std_dev(&column));
            if mean.is_nan() {
                return Err(Error::NoDonor { feature });
            }
            start.mean.push(mean);
            // A constant feature still needs some width.
            let least = 1e-6 * mean.abs().max(1e-100);
            start.covariance[feature * (N + 1)] = deviation.max(least).powi(2);
        }
        self.fit_measured(&start, &samples)
    }

    /// Fits the distribution behind noisy measurements, one list for each row. `start` is a broad
    /// first guess, which features that nobody measured will keep.
    pub fn fit_measured<const N: usize>(
        &self,
        start: &Component,
        samples: &[Vec<Measurement>],
    ) -> Result<Mixture<N>, Error> {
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
            ..whole.normals[0].component()
        };
        let split: Vec<_> = seeds.into_iter().map(component).collect();
        self.converge(split.try_into()?, start, samples)
    }

    /// Completed rows that lie far apart, chosen as k-means++ does.
    fn spread_out<const N: usize>(
        &self,
        whole: &Mixture<N>,
        samples: &[Vec<Measurement>],
    ) -> Vec<Vec<f64>> {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let complete = |sample: &Vec<_>| whole.condition(sample).mean().to_vec();
        let rows: Vec<_> = samples.par_iter().map(complete).collect();
        let variances = || (0..N).map(|i| whole.normals[0].covariance[i][i]);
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

    fn converge<const N: usize>(
        &self,
        mut mixture: Mixture<N>,
        start: &Component,
        samples: &[Vec<Measurement>],
    ) -> Result<Mixture<N>, Error> {
        let mut previous = f64::NEG_INFINITY;
        for _ in 0..self.iterations {
            let chunks = samples.par_chunks(CHUNK_ROWS);
            let partial: Vec<_> = chunks.map(|chunk| Sums::of(&mixture, chunk)).collect();
            let sums = partial.iter().fold(Sums::of(&mixture, &[]), Sums::plus);
            let updated: Vec<_> = (mixture.normals.iter().zip(&sums.moments))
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

    fn update<const N: usize>(
        &self,
        old: &Normal<N>,
        sums: &Moments<N>,
        start: &Component,
        rows: usize,
    ) -> Component {
        let (count, first) = (sums.count.max(1e-9), &sums.first);
        let cell = |index: usize| {
            let (i, j) = ((index / N).min(index % N), (index / N).max(index % N));
            let scatter = sums.second[i][j] - first[i] * first[j] / count;
            (scatter + self.shrinkage * start.covariance[index]) / (count + self.shrinkage)
        };
        Component {
            weight: count / rows as f64,
            mean: (0..N).map(|i| old.mean[i] + first[i] / count).collect(),
            covariance: (0..N * N).map(cell).collect(),
        }
    }
}

/// Expected moments about a component's present mean.
struct Moments<const N: usize> {
    count: f64,
    first: [f64; N],
    second: [[f64; N]; N],
}

struct Sums<const N: usize> {
    log_likelihood: f64,
    moments: Vec<Moments<N>>,
}

impl<const N: usize> Sums<N> {
    fn of(mixture: &Mixture<N>, samples: &[Vec<Measurement>]) -> Self {
        let empty = |_| Moments {
            count: 0.0,
            first: [0.0; N],
            second: [[0.0; N]; N],
        };
        let mut sums = Self {
            log_likelihood: 0.0,
            moments: mixture.normals.iter().map(empty).collect(),
        };
        let mut conditionals = vec![mixture.unconditioned(); ROWS_AT_ONCE];
        for block in samples.chunks(ROWS_AT_ONCE) {
            let edits = block
                .iter()
                .map(|sample| |known: &mut Vec<_>| known.clone_from(sample));
            Conditional::change_all(conditionals.iter_mut().zip(edits));
            for conditional in &conditionals[..block.len()] {
                sums.log_likelihood += conditional.log_likelihood();
                for (part, moments) in conditional.parts.iter().zip(&mut sums.moments) {
                    moments.add(part.responsibility, &Moments::of(part));
                }
            }
        }
        sums
    }

    fn plus(mut self, other: &Self) -> Self {
        self.log_likelihood += other.log_likelihood;
        for (ours, theirs) in self.moments.iter_mut().zip(&other.moments) {
            ours.add(1.0, theirs);
        }
        self
    }
}

impl<const N: usize> Moments<N> {
    fn of(part: &Part<N>) -> Self {
        let first: [f64; N] = std::array::from_fn(|i| part.mean[i] - part.normal.mean[i]);
        let mut second = part.factor.inverse();
        for (row, shift) in second.iter_mut().zip(first) {
            add_scaled(row, shift, &first);
        }
        Self {
            count: 1.0,
            first,
            second,
        }
    }

    fn add(&mut self, weight: f64, other: &Self) {
        self.count += weight * other.count;
        add_scaled(&mut self.first, weight, &other.first);
        add_scaled(
            self.second.as_flattened_mut(),
            weight,
            other.second.as_flattened(),
        );
    }
}

fn add_scaled(sum: &mut [f64], scale: f64, values: &[f64]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += scale * value;
    }
}
