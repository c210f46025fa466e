//! Fitting the priors to a sample of mixed sources, by expectation and maximisation.

use std::sync::Arc;

use rayon::prelude::*;
use sed::{Band, Range};
use simd::{LANES, Lanes};

use super::dust::DUST_CELLS;
use super::family::{AXES, Family};
use super::population::{HOSTS, Population};
use super::response::{HOST, NUCLEUS, UNKNOWNS};
use super::solve::Solver;
use super::{Decomposed, Decomposer};
use crate::{Observation, Status};

const ROUNDS: usize = 4;
/// Larger samples are thinned to about this; more would change nothing.
const MAX_SOURCES: usize = 8000;
/// What the priors were before counts as this many sources.
const INERTIA: f64 = 30.0;
/// A sample narrows no prior below this share of its width in all rounds together, since the sources
/// that it is applied to reach further than the sample does.
const NARROWEST: f64 = 0.7;

/// The posterior's weight, and its weighted mean and mean square, of each unknown of one family.
#[derive(Debug, Clone, Copy, Default)]
struct Moments {
    weight: f64,
    sums: [[f64; 2]; 1 + AXES],
}

/// What the sources say of the priors.
#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    shares: [[f64; LANES]; HOSTS],
    /// The hosts', then the nucleus's.
    families: [Moments; HOSTS + 1],
}

impl Tally {
    fn add(&mut self, solver: &Solver) {
        let (_, weights) = solver.weights(LANES);
        let total: f32 = weights.iter().flat_map(|host| host.0).sum();
        for (host, solution) in solver.solutions.iter().enumerate() {
            let variances: [Lanes; UNKNOWNS] = std::array::from_fn(|i| {
                let mut unit = std::array::from_fn(|j| Lanes::all(f32::from(i == j)));
                solution.factor.quadratic_form(&mut unit)
            });
            for lane in 0..LANES {
                let weight = f64::from(weights[host].0[lane] / total);
                self.shares[host][lane] += weight;
                let nucleus = (lane < DUST_CELLS).then_some((HOSTS, NUCLEUS));
                for (family, first) in nucleus.into_iter().chain([(host, HOST)]) {
                    let moments = &mut self.families[family];
                    moments.weight += weight;
                    for (i, [sum, squares]) in moments.sums.iter_mut().enumerate() {
                        let mean = f64::from(solution.unknowns[first + i].0[lane]);
                        *sum += weight * mean;
                        *squares +=
                            weight * (mean * mean + f64::from(variances[first + i].0[lane]));
                    }
                }
            }
        }
    }

    fn merge(mut self, other: Self) -> Self {
        let shares = self
            .shares
            .as_flattened_mut()
            .iter_mut()
            .zip(other.shares.as_flattened());
        shares.for_each(|(sum, more)| *sum += more);
        for (moments, other) in self.families.iter_mut().zip(other.families) {
            moments.weight += other.weight;
            let sums = moments
                .sums
                .as_flattened_mut()
                .iter_mut()
                .zip(other.sums.as_flattened());
            sums.for_each(|(sum, more)| *sum += more);
        }
        self
    }
}

impl Family {
    /// Moves and scales the level and the first `axes` axes to the sample's.
    fn follow(&mut self, moments: &Moments, axes: usize) {
        let weight = moments.weight + INERTIA;
        let [level, shape @ ..] = moments.sums.map(|[sum, squares]| {
            let mean = sum / weight;
            let width = ((squares + INERTIA) / weight - mean * mean).sqrt();
            (
                mean as f32,
                width.clamp(NARROWEST.powf(1.0 / ROUNDS as f64), 1.25) as f32,
            )
        });
        self.level = [
            self.level[0] + level.0 * self.level[1],
            self.level[1] * level.1,
        ];
        for cell in self.cells.iter_mut().chain([&mut self.mass]) {
            for (axis, (shift, scale)) in cell.axes.iter_mut().zip(shape).take(axes) {
                cell.mean += shift * *axis;
                *axis *= scale;
            }
        }
    }
}

fn thinned<'o>(observations: &[&'o Observation]) -> Vec<&'o Observation> {
    let step = observations.len().div_ceil(MAX_SOURCES).max(1);
    observations.iter().step_by(step).copied().collect()
}

impl Population {
    /// These priors, moved towards a sample: the shares of the hypotheses, the luminosities, and the
    /// hosts' shapes. The nuclei keep their shapes, since nothing but quasars can calibrate them.
    /// The observations' photometry followed the order of `bands`.
    pub fn refitted(&self, bands: &[Band], observations: &[&Observation]) -> Self {
        let sample = thinned(observations);
        let mut population = self.clone();
        for _ in 0..ROUNDS {
            let tallies = population.each(bands, &sample, |answer, solver| {
                let mut tally = Tally::default();
                let flags = answer.estimate.flags;
                if !flags.contains(Status::PoorFit) && !flags.contains(Status::BadValue) {
                    tally.add(solver);
                }
                tally
            });
            let tally = tallies.into_iter().fold(Tally::default(), Tally::merge);

            let total: f64 = tally.shares.as_flattened().iter().sum();
            let shares = population
                .shares
                .as_flattened_mut()
                .iter_mut()
                .zip(self.shares.as_flattened());
            for ((share, &before), seen) in shares.zip(tally.shares.as_flattened()) {
                // No hypothesis becomes impossible because one sample lacks it.
                let fitted = (seen + INERTIA * f64::from(before)) / (total + INERTIA);
                *share = 0.9 * fitted as f32 + 0.1 * before;
            }
            population.nucleus.follow(&tally.families[HOSTS], 0);
            for (host, moments) in population.hosts.iter_mut().zip(&tally.families) {
                host.follow(moments, AXES);
            }
        }

        population
    }

    /// ln of the probability of each observation's bands, but for a constant that the priors do not change.
    pub fn ln_evidences(&self, bands: &[Band], observations: &[&Observation]) -> Vec<f64> {
        self.each(bands, observations, |_, solver| {
            let ((host, lane), weights) = solver.weights(LANES);
            let total: f32 = weights.iter().flat_map(|host| host.0).sum();
            f64::from(solver.solutions[host].ln_weight.0[lane] + total.ln())
        })
    }

    /// The share of some observations whose light is mainly an unobscured nucleus's.
    pub fn quasar_share(&self, bands: &[Band], observations: &[&Observation]) -> f64 {
        let is_quasar = |answer: Decomposed, _: &Solver| {
            f64::from(answer.parts.ebv.value < 0.1 && answer.parts.fraction.value > 0.4)
        };
        regress::mean(&self.each(bands, &thinned(observations), is_quasar))
    }

    fn each<T: Send>(
        &self,
        bands: &[Band],
        observations: &[&Observation],
        read: impl Fn(Decomposed, &Solver) -> T + Sync,
    ) -> Vec<T> {
        let decomposer = Decomposer::new(Arc::new(self.clone()), bands, Range::default());
        let one = |solver: &mut Solver, source: &&Observation| {
            decomposer.solve(source, None, solver);
            read(decomposer.answer(source, solver), solver)
        };
        observations
            .par_iter()
            .map_init(Solver::default, one)
            .collect()
    }
}
