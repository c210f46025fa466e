//! A model set against data: the statistic, and its derivatives, at any point.

use crate::{
    Dataset,
    model::{Evaluator, HOT_GAS_NORM, LINE_NORM, Model, NORM, Role, SCATTERED, Scale, TABLE_SCALE},
};

/// A point in the coordinates of all of a model's parameters, and how well it fits.
#[derive(Debug, Clone)]
pub(crate) struct Trial {
    pub(crate) at: Vec<f64>,
    pub(crate) statistic: f64,
    /// For each spectrum, photons in each energy bin and counts in each fitted bin.
    photons: Vec<Vec<f64>>,
    pub(crate) counts: Vec<Vec<f64>>,
}

/// The statistic near a point, to second order in some of the coordinates.
#[derive(Debug, Clone)]
pub(crate) struct Quadratic {
    pub(crate) gradient: Vec<f64>,
    /// The expected second derivatives, row by row.
    pub(crate) curvature: Vec<Vec<f64>>,
}

pub(crate) struct Problem<'a> {
    pub(crate) model: Model<'a>,
    pub(crate) datasets: &'a [Dataset],
    pub(crate) redshift: f64,
    pub(crate) nh_gal: f64,
    /// The rise in the statistic that ends an interval, once one is sought.
    pub(crate) rise: f64,
    evaluators: Vec<Evaluator<'a>>,
}

impl<'a> Problem<'a> {
    pub(crate) fn new(
        model: Model<'a>,
        datasets: &'a [Dataset],
        redshift: f64,
        nh_gal: f64,
    ) -> Self {
        let evaluator =
            |data: &'a Dataset| Evaluator::new(&model, &data.folding.energies, redshift, nh_gal);
        let mut problem = Self {
            evaluators: datasets.iter().map(evaluator).collect(),
            model,
            datasets,
            redshift,
            nh_gal,
            rise: f64::NAN,
        };

        // Only the data can tell how bright a source, its line or its gas might be.
        let start = problem.model.start();
        let norm = problem.model.parameters[NORM].start * problem.brightness(start);
        let parameters = &mut problem.model.parameters;
        if parameters[NORM].role == Role::Free {
            parameters[NORM].start = norm;
            parameters[NORM].bounds = [1e-6 * norm, 1e9 * norm];
        }
        parameters[LINE_NORM].scale = Scale::Linear(0.1 * norm);
        parameters[HOT_GAS_NORM].scale = Scale::Linear(norm);
        problem
    }

    fn photons(&mut self, spectrum: usize, at: &[f64]) -> Vec<f64> {
        let values = self.model.values(at);
        let constant = self.model.constant(spectrum, &values);
        self.evaluators[spectrum].photons(&self.model, &values, constant)
    }

    pub(crate) fn trial(&mut self, at: Vec<f64>) -> Trial {
        let photons: Vec<_> = (0..self.datasets.len())
            .map(|index| self.photons(index, &at))
            .collect();
        let counts: Vec<_> = self
            .datasets
            .iter()
            .zip(&photons)
            .map(|(data, n)| data.folding.fold(n))
            .collect();
        let statistic: f64 = self
            .datasets
            .iter()
            .zip(&counts)
            .map(|(data, n)| data.deviance(n))
            .sum();
        Trial {
            at,
            statistic: if statistic.is_nan() {
                f64::INFINITY
            } else {
                statistic
            },
            photons,
            counts,
        }
    }

    /// The factor by which the model at a point falls short of the first spectrum's net counts.
    fn brightness(&mut self, at: Vec<f64>) -> f64 {
        let bins = &self.datasets[0].bins;
        let net: f64 = bins.iter().map(|bin| bin.net()).sum();
        let noise = bins.iter().map(|bin| bin.variance).sum::<f64>().sqrt();
        let predicted: f64 = self.datasets[0]
            .folding
            .fold(&self.photons(0, &at))
            .iter()
            .sum();
        Some(net.max(0.1 * noise) / predicted)
            .filter(|factor| (1e-40..1e40).contains(factor))
            .unwrap_or(1.0)
    }

    /// The point with its norm, if that is free, set to give the observed counts.
    pub(crate) fn normalised(&mut self, mut at: Vec<f64>) -> Vec<f64> {
        if self.model.parameters[NORM].role == Role::Free {
            let [lo, hi] = self.model.parameters[NORM].coordinate_bounds();
            at[NORM] = (at[NORM] + self.brightness(at.clone()).ln()).clamp(lo, hi);
        }
        at
    }

    /// One spectrum's counts from each additive part of the model, found by turning it off.
    pub(crate) fn components(
        &mut self,
        point: &Trial,
        spectrum: usize,
    ) -> Vec<(&'static str, Vec<f64>)> {
        let mut values = self.model.values(&point.at);
        let constant = self.model.constant(spectrum, &values);
        let (mut components, mut left) = (Vec::new(), point.counts[spectrum].clone());
        let reprocessed = if self.model.has_built_in_torus() {
            "torus"
        } else {
            "tables"
        };
        for (name, index) in [
            ("line", LINE_NORM),
            ("hot gas", HOT_GAS_NORM),
            ("scattered", SCATTERED),
            (reprocessed, TABLE_SCALE),
        ] {
            let role = self.model.parameters[index].role;
            if role == Role::Free || (role == Role::Fixed && values[index] > 0.0) {
                values[index] = 0.0;
                let photons = self.evaluators[spectrum].photons(&self.model, &values, constant);
                let without = self.datasets[spectrum].folding.fold(&photons);
                components.push((
                    name,
                    left.iter()
                        .zip(&without)
                        .map(|(all, rest)| (all - rest).max(0.0))
                        .collect(),
                ));
                left = without;
            }
        }
        if !components.is_empty() {
            components.insert(0, ("transmitted", left));
        }
        components
    }

    /// The statistic with no source at all.
    pub(crate) fn empty_statistic(&self) -> f64 {
        self.datasets
            .iter()
            .map(|data| data.deviance(&vec![0.0; data.bins.len()]))
            .sum()
    }

    /// Differences are taken between photons, in double precision, and only then folded.
    pub(crate) fn quadratic(&mut self, point: &Trial, varied: &[usize]) -> Quadratic {
        let is_dark = |index: usize| self.model.parameters[index].value(point.at[index]) == 0.0;
        let scales_with_norm = is_dark(LINE_NORM) && is_dark(HOT_GAS_NORM);
        let mut gradient = vec![0.0; varied.len()];
        let mut curvature = vec![gradient.clone(); varied.len()];
        for (spectrum, data) in self.datasets.iter().enumerate() {
            let derivative = |&index: &usize| {
                // The norm's coordinate is its logarithm.
                if index == NORM && scales_with_norm {
                    return point.counts[spectrum].clone();
                }
                let mut at = point.at.clone();
                let step = self.model.parameters[index].small_step(at[index]);
                at[index] += step;
                let mut change = self.photons(spectrum, &at);
                let per_step = step.recip();
                change
                    .iter_mut()
                    .zip(&point.photons[spectrum])
                    .for_each(|(n, base)| *n = (*n - base) * per_step);
                data.folding.fold(&change)
            };
            let derivatives: Vec<Vec<f64>> = varied.iter().map(derivative).collect();
            let bins = data.bins.iter().zip(&point.counts[spectrum]);
            let (slopes, weights): (Vec<f64>, Vec<f64>) = bins
                .map(|(bin, &counts)| bin.slope_and_curvature(data.statistic, counts))
                .unzip();
            for (row, first) in derivatives.iter().enumerate() {
                gradient[row] += first
                    .iter()
                    .zip(&slopes)
                    .map(|(a, slope)| a * slope)
                    .sum::<f64>();
                for (column, second) in derivatives[..=row].iter().enumerate() {
                    let terms = first.iter().zip(second).zip(&weights);
                    curvature[row][column] +=
                        terms.map(|((a, b), weight)| a * b * weight).sum::<f64>();
                    curvature[column][row] = curvature[row][column];
                }
            }
        }
        Quadratic {
            gradient,
            curvature,
        }
    }
}
