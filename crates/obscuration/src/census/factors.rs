//! The posterior of the factors by which a sample departs from the prior.
//!
//! A source's probability is the sum of its posteriors times the factors, over the same sum of its
//! priors. In a survey of known area, all sources share one prior.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use regress::Precision;

use super::groups::{CLASS, GROUPS};
use crate::Error;

/// The scatter of ln of a factor before the data: its own, what those of one class share, and
/// what those of one bin share.
const GROUP_SCATTER: f64 = 0.7;
const CLASS_SCATTER: f64 = 1.0;
const BIN_SCATTER: f64 = 1.5;
const MOST_STEPS: usize = 60;
pub(super) const DRAWS: usize = 800;
/// Up to this many sources the posterior is sampled by Metropolis's rule. Of more it is as good as normal.
const MOST_SAMPLED: usize = 5000;
const STEPS_PER_DRAW: usize = 5;
/// The share of a draw's variance that is new in each step.
const RENEWED: f64 = 0.35;
/// The change of the detected sources' shares from draw to draw is judged on this many of them.
const MOST_RECOUNTED: usize = 4000;

/// For each source, one number for each factor.
#[derive(Debug, Clone)]
pub(super) struct Rows {
    width: usize,
    values: Vec<f32>,
}

impl Rows {
    pub(super) fn new(width: usize) -> Self {
        Self {
            width,
            values: Vec::new(),
        }
    }

    /// The floor keeps every logarithm finite, and every product clear of slow subnormal numbers.
    #[inline(always)]
    pub(super) fn extend(&mut self, values: impl IntoIterator<Item = f32>) {
        self.values
            .extend(values.into_iter().map(|value| value.max(1e-12)));
    }

    /// The same with all bins of luminosity summed.
    pub(super) fn folded(&self) -> Self {
        let sum = |row: &[f32], group: usize| row[group..].iter().step_by(GROUPS).sum::<f32>();
        let sums = self
            .rows()
            .flat_map(|row| (0..GROUPS).map(move |group| sum(row, group)));
        Self {
            width: GROUPS,
            values: sums.collect(),
        }
    }

    fn len(&self) -> usize {
        self.values.len() / self.width
    }

    fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    /// The mean over the rows of ln of their sum under these factors.
    pub(super) fn mean_ln(&self, factors: &[f64]) -> f64 {
        let factors = single(factors);
        // One logarithm serves several rows.
        let ln = |rows: &[f32]| {
            rows.chunks_exact(self.width)
                .map(|row| f64::from(dot(row, &factors)))
                .product::<f64>()
                .ln()
        };
        self.values.chunks(8 * self.width).map(ln).sum::<f64>() / self.len().max(1) as f64
    }

    /// Shares out the `weight` of every `stride`th row in proportion to its numbers times the factors.
    pub(super) fn shared_out(
        &self,
        factors: &[f64],
        stride: usize,
        weight: impl Fn(usize) -> f32,
    ) -> Vec<f64> {
        let (mut sums, narrow) = (vec![0.0; self.width], single(factors));
        for (index, row) in self.rows().enumerate().step_by(stride) {
            let scale = weight(index) / dot(row, &narrow);
            sums.iter_mut()
                .zip(row)
                .for_each(|(sum, value)| *sum += f64::from(value * scale));
        }
        sums.iter()
            .zip(factors)
            .map(|(sum, factor)| sum * factor)
            .collect()
    }

    /// The number of rows that each draw expects for each factor, scaled so that the `best` factors
    /// expect the numbers `found`.
    pub(super) fn expected(
        &self,
        best: &[f64],
        found: &[f64],
        draws: impl Iterator<Item = Vec<f64>>,
    ) -> Vec<Vec<f64>> {
        let stride = self.len().div_ceil(MOST_RECOUNTED).max(1);
        let some = self.shared_out(best, stride, |_| stride as f32);
        // The one added source leaves a class that was not found its upper limit.
        let recount = |draw: Vec<f64>| {
            let counts = self
                .shared_out(&draw, stride, |_| stride as f32)
                .into_iter()
                .enumerate();
            counts
                .map(|(at, count)| count * (found[at] + 1.0) / (some[at] + 1.0))
                .collect()
        };
        draws.map(recount).collect()
    }
}

fn single(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}

#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; GROUPS];
    for (a, b) in a
        .as_chunks::<GROUPS>()
        .0
        .iter()
        .zip(b.as_chunks::<GROUPS>().0)
    {
        for group in 0..GROUPS {
            sums[group] += a[group] * b[group];
        }
    }
    sums.iter().sum()
}

/// Sources that share their factors. A point is ln of each factor, less its `centre`.
pub(super) struct Sample<'a> {
    posteriors: &'a Rows,
    /// One row for each source, or one for all.
    priors: &'a Rows,
    centre: &'a [f64],
    /// The prior's precision among the factors of one bin of luminosity, column by column.
    precision: [Vec<f64>; GROUPS],
}

/// Half of v' M v, for the matrix with these entries.
fn half_square(vector: &[f64], entry: impl Fn(usize, usize) -> f64) -> f64 {
    let row = |i: usize| {
        (0..i).map(|j| entry(i, j) * vector[j]).sum::<f64>() + 0.5 * entry(i, i) * vector[i]
    };
    vector
        .iter()
        .enumerate()
        .map(|(i, value)| value * row(i))
        .sum()
}

impl<'a> Sample<'a> {
    pub(super) fn new(
        posteriors: &'a Rows,
        priors: &'a Rows,
        centre: &'a [f64],
    ) -> Result<Self, Error> {
        let covariance = |at: usize| {
            let (i, j) = (at / GROUPS, at % GROUPS);
            BIN_SCATTER.powi(2)
                + CLASS_SCATTER.powi(2) * f64::from(CLASS[i] == CLASS[j])
                + GROUP_SCATTER.powi(2) * f64::from(i == j)
        };
        let inverse = Precision::new(
            &(0..GROUPS * GROUPS).map(covariance).collect::<Vec<_>>(),
            GROUPS,
        )?;
        let column =
            |j: usize| inverse.solve(&std::array::from_fn::<_, GROUPS, _>(|i| f64::from(i == j)));
        Ok(Self {
            posteriors,
            priors,
            centre,
            precision: std::array::from_fn(column),
        })
    }

    /// The prior's precision between two of a point's numbers.
    fn prior_precision(&self, i: usize, j: usize) -> f64 {
        f64::from(i / GROUPS == j / GROUPS) * self.precision[i % GROUPS][j % GROUPS]
    }

    fn factors(&self, point: &[f64]) -> Vec<f64> {
        point
            .iter()
            .zip(self.centre)
            .map(|(x, centre)| (x + centre).clamp(-30.0, 30.0).exp())
            .collect()
    }

    fn ln_posterior(&self, point: &[f64]) -> f64 {
        let factors = self.factors(point);
        self.posteriors.len() as f64
            * (self.posteriors.mean_ln(&factors) - self.priors.mean_ln(&factors))
            - half_square(point, |i, j| self.prior_precision(i, j))
    }

    /// The gradient, and the lower triangle of the curvature as the sources' own gradients give it.
    fn slopes(&self, point: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let (size, factors) = (point.len(), single(&self.factors(point)));
        let (mut gradient, mut curvature, mut own) =
            (vec![0.0; size], vec![0.0; size * size], vec![0.0; size]);
        for (posterior, prior) in self.posteriors.rows().zip(self.priors.rows().cycle()) {
            let [after, before] = [posterior, prior].map(|row| dot(row, &factors).recip());
            for i in 0..size {
                own[i] = f64::from(factors[i] * (posterior[i] * after - prior[i] * before));
                gradient[i] += own[i];
                if own[i].abs() > 1e-5 {
                    let row = curvature[i * size..].iter_mut().zip(&own[..=i]);
                    row.for_each(|(sum, other)| *sum += own[i] * other);
                }
            }
        }
        for i in 0..size {
            // A factor that expects sources and finds none has a curvature that no gradient shows.
            curvature[i * size + i] += (-gradient[i]).max(0.0);
            for (j, x) in point.iter().enumerate() {
                gradient[i] -= self.prior_precision(i, j) * x;
                curvature[i * size + j] += self.prior_precision(i, j);
            }
        }
        (gradient, curvature)
    }

    /// The likeliest point, by Newton's method, and the curvature there.
    fn peak(&self) -> Result<(Vec<f64>, Vec<f64>), Error> {
        let mut point = vec![0.0; self.centre.len()];
        let mut height = self.ln_posterior(&point);
        for _ in 0..MOST_STEPS {
            let (gradient, curvature) = self.slopes(&point);
            let step = Precision::new(&curvature, point.len())?.solve(&gradient);
            let longest = step
                .iter()
                .fold(1.0, |longest: f64, x| longest.max(x.abs()));
            let tried = [1.0, 0.3, 0.1, 0.01].into_iter().map(|length| {
                let next: Vec<f64> = point
                    .iter()
                    .zip(&step)
                    .map(|(x, dx)| x + dx * length / longest)
                    .collect();
                (self.ln_posterior(&next), next)
            });
            match tried.into_iter().find(|trial| trial.0 > height + 1e-3) {
                Some(better) => (height, point) = better,
                None => return Ok((point, curvature)),
            }
        }
        let (_, curvature) = self.slopes(&point);
        Ok((point, curvature))
    }

    /// The likeliest factors, and draws of them.
    ///
    /// Each step keeps the normal distribution at the peak unchanged, so it is refused only as far
    /// as the posterior departs from that.
    pub(super) fn draws(&self, seed: u64) -> Result<(Vec<f64>, Vec<Vec<f64>>), Error> {
        let (peak, curvature) = self.peak()?;
        let (size, rng) = (peak.len(), &mut ChaCha8Rng::seed_from_u64(seed));
        let normal = Precision::new(&curvature, size)?;
        let point = |offset: &[f64]| {
            peak.iter()
                .zip(offset)
                .map(|(a, b)| a + b)
                .collect::<Vec<_>>()
        };
        let excess = |offset: &[f64]| match self.posteriors.len() > MOST_SAMPLED {
            true => 0.0,
            false => {
                self.ln_posterior(&point(offset))
                    + half_square(offset, |i, j| curvature[i * size + j])
            }
        };
        let mut offset = vec![0.0; size];
        let mut height = excess(&offset);
        let mut draw = || {
            for _ in 0..STEPS_PER_DRAW {
                let normals: Vec<f64> = (0..size).map(|_| rng.sample(StandardNormal)).collect();
                let renewed =
                    |(old, new): (&f64, f64)| (1.0 - RENEWED).sqrt() * old + RENEWED.sqrt() * new;
                let next: Vec<f64> = offset
                    .iter()
                    .zip(normal.colour(&normals))
                    .map(renewed)
                    .collect();
                let next_height = excess(&next);
                if next_height - height > rng.random::<f64>().ln() {
                    (offset, height) = (next, next_height);
                }
            }
            self.factors(&point(&offset))
        };
        let draws = (0..DRAWS).map(|_| draw()).collect();
        Ok((self.factors(&peak), draws))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn certain_classes_give_the_binomial_interval() {
        let (mut posteriors, mut priors) = (Rows::new(GROUPS), Rows::new(GROUPS));
        for (class, count) in [250, 150, 200, 100, 150, 100, 50].into_iter().enumerate() {
            (0..count).for_each(|_| {
                posteriors.extend((0..GROUPS).map(|other| f32::from(other == class)))
            });
        }
        priors.extend([1.0; GROUPS]);
        let sample = Sample::new(&posteriors, &priors, &[0.0; GROUPS]).unwrap();
        let shares: Vec<f64> = sample
            .draws(0)
            .unwrap()
            .1
            .iter()
            .map(|draw| draw[5] / draw.iter().sum::<f64>())
            .collect();
        let (mean, sigma) = (regress::mean(&shares), regress::std_dev(&shares));
        assert!((mean - 0.1).abs() < 0.003, "{mean}");
        assert!(
            (sigma / (0.1f64 * 0.9 / 1000.0).sqrt() - 1.0).abs() < 0.15,
            "{sigma}"
        );
    }
}
