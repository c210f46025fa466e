//! Fitting the population to sources of known column.

use quantities::Cosmology;
use rayon::prelude::*;
use regress::{Folds, LinearParams};

use super::{
    Model, Population,
    design::Design,
    evidence::{Evidence, Given},
    likelihood::{Scratch, evaluate},
    population::{BELIEFS, Cells, PARAMETERS},
    weigh::{Weigher, weigh},
};
use crate::{
    Catalog, Error, Estimate, Label, Prior,
    grid::{self, CELLS, Lanes},
    prior,
};

const FEWEST_ROWS: usize = 20;
/// More rows than this do not improve some forty parameters; the prior still uses all.
const MOST_ROWS: usize = 4000;
const MOST_STEPS: usize = 30;
/// A step that gains less log likelihood than this ends the fit. That of a large sample ends
/// sooner, but still far within its own noise, which is half the number of parameters.
const TOLERANCE: f64 = 0.05;
const LARGE_TOLERANCE: f64 = 2.0;
/// A large sample is first fitted on every 16th row and every 4th, if that leaves this many.
const FEWEST_IN_STAGE: usize = 200;

/// Settings of a fit.
///
/// The fit maximises, summed over sources, ln p(data | label) + ln p(label | data), with the
/// beliefs of [`Population::default`] as a Gaussian prior. The first term keeps the spectra
/// physical, so that they carry over to other instruments; the second keeps the probabilities honest.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Params {
    /// The cosmology behind the mid-infrared luminosities.
    pub cosmology: Cosmology,
    /// The prior that the fitted model is to use unless another is asked for.
    pub default_prior: Prior,
    /// log of each source's intrinsic 2-10 keV luminosity in erg/s, as far as it is known. These
    /// add ln p(luminosity | data, label) to the sum.
    pub log_lx: Vec<f64>,
}

/// A labelled source.
struct Example {
    row: usize,
    evidence: Evidence,
    label: Label,
    log_lx: Option<f64>,
}

type Point = [f64; PARAMETERS];

impl Params {
    /// Fits a model to the sources that have a label and usable measurements.
    ///
    /// # Panics
    /// If there is not one label for each source.
    pub fn fit(&self, catalog: &Catalog, labels: &[Label]) -> Result<Model, Error> {
        let (design, examples) = self.examples(catalog, labels)?;
        fit(
            &design,
            &examples.iter().collect::<Vec<_>>(),
            self.default_prior,
        )
    }

    /// For each fold, the model fitted to the sources outside it.
    pub fn fit_folds(
        &self,
        catalog: &Catalog,
        labels: &[Label],
        folds: &Folds,
    ) -> Result<Vec<Model>, Error> {
        let (design, examples) = self.examples(catalog, labels)?;
        let splits: Vec<_> = folds.splits().collect();
        let fit_outside = |split: &regress::Split| {
            let outside = examples
                .iter()
                .filter(|example| split.train.binary_search(&example.row).is_ok());
            fit(&design, &outside.collect::<Vec<_>>(), self.default_prior)
        };
        splits
            .par_iter()
            .map(fit_outside)
            .collect::<Vec<_>>()
            .into_iter()
            .collect()
    }

    /// Each source's estimate from the model of [`fit_folds`](Self::fit_folds) that never saw it.
    /// The catalogue may hold fewer observables than the models were fitted with.
    pub fn predict_folds(
        &self,
        models: &[Model],
        catalog: &Catalog,
        folds: &Folds,
    ) -> Result<Vec<Estimate>, Error> {
        let mut estimates =
            vec![Estimate::missing(crate::Status::TooFewMeasurements); catalog.len()];
        for (model, split) in models.iter().zip(folds.splits()) {
            let predictor =
                model.predictor(catalog.observables(), model.default_prior, self.cosmology)?;
            let scratch = &mut Scratch::default();
            for row in split.test {
                estimates[row] = predictor.predict_with(catalog.source(row), scratch);
            }
        }
        Ok(estimates)
    }

    fn examples(
        &self,
        catalog: &Catalog,
        labels: &[Label],
    ) -> Result<(Design, Vec<Example>), Error> {
        assert_eq!(catalog.len(), labels.len());
        Label::check(labels)?;
        let design = Design::new(catalog.observables())?;
        let example = |(row, &label): (usize, &Label)| {
            let evidence = Evidence::of(
                &design,
                &self.cosmology,
                catalog.source(row),
                Given::default(),
                None,
            )
            .ok()?;
            let counts = |log_lx: &f64| log_lx.is_finite() && evidence.distance.is_some();
            Some(Example {
                log_lx: self.log_lx.get(row).copied().filter(counts),
                row,
                evidence,
                label,
            })
        };
        let labelled = labels
            .iter()
            .enumerate()
            .filter(|(_, label)| !label.log_nh.is_nan());
        let examples = labelled.filter_map(example).collect();
        Ok((design, examples))
    }
}

/// What each fold's prior alone says of its sources: the baseline that a posterior has to beat.
pub fn prior_folds(models: &[Model], folds: &Folds) -> Result<Vec<Estimate>, Error> {
    let mut priors = models
        .iter()
        .map(|model| super::summary::describe(&model.prior));
    folds.predict(|split| {
        Ok(priors
            .next()
            .into_iter()
            .cycle()
            .take(split.test.len())
            .collect())
    })
}

fn fit(design: &Design, examples: &[&Example], default_prior: Prior) -> Result<Model, Error> {
    if examples.len() < FEWEST_ROWS {
        return Err(Error::TooFewRows {
            rows: examples.len(),
            needed: FEWEST_ROWS,
        });
    }
    let prior = prior::of_labels(examples.iter().map(|example| example.label));
    let first = examples.len().div_ceil(MOST_ROWS);
    let strides = [16, 4, 1].map(|factor| factor * first).into_iter();
    let strides: Vec<_> = strides
        .filter(|&stride| stride == first || examples.len() / stride >= FEWEST_IN_STAGE)
        .collect();
    let tolerance = if strides.len() > 1 {
        LARGE_TOLERANCE
    } else {
        TOLERANCE
    };
    let as_lanes = |cells: [f64; CELLS]| grid::lanes(|cell| cells[cell]);
    let mut point = [0.0; PARAMETERS];
    for stride in strides {
        let examples: Vec<_> = examples.iter().copied().step_by(stride).collect();
        let targets = examples
            .iter()
            .map(|example| as_lanes(example.label.shares(&prior)))
            .collect();
        let objective = Objective {
            design,
            examples,
            targets,
            prior,
            default_prior,
        };
        point = objective.maximise(point, tolerance)?;
    }
    Ok(Model {
        population: population_at(&point),
        prior,
        default_prior,
    })
}

/// A point counts each parameter in standard deviations from its belief.
fn population_at(point: &Point) -> Population {
    Population::from_array(std::array::from_fn(|index| {
        let belief = BELIEFS[index];
        (belief.mean + belief.sigma * point[index]).clamp(belief.bounds[0], belief.bounds[1])
    }))
}

struct Objective<'a> {
    design: &'a Design,
    examples: Vec<&'a Example>,
    /// Each label as weights on the cells.
    targets: Vec<Lanes>,
    prior: [f64; CELLS],
    default_prior: Prior,
}

impl Objective<'_> {
    /// Each source's share of the objective.
    fn by_source(&self, point: &Point) -> Result<Vec<f64>, Error> {
        let cells = Cells::new(population_at(point));
        let weigher = Weigher::new(self.default_prior, &self.prior, &cells.population)?;
        let freedom = cells.population.tail_freedom;
        let constant = |values: usize| {
            let half = 0.5 * values as f64;
            libm::lgamma(0.5 * freedom + half) - libm::lgamma(0.5 * freedom) - half * freedom.ln()
        };
        let constants: Vec<f64> = (0..=self.design.columns.len()).map(constant).collect();
        let scratch = &mut Scratch::default();
        let score = |(example, &label): (&&Example, &Lanes)| {
            let fit = evaluate(self.design, &cells, &example.evidence, scratch);
            let weighed = weigh(&weigher, &fit, example.evidence.distance, &scratch.branches);
            let ln_mean = |weights: Lanes| f64::from((weighed.likelihood * weights).sum()).ln();
            let ln_data_given_label =
                ln_mean(label) + f64::from(fit.ln_scale) + constants[fit.values];
            let allowed = example.label.cells();
            let allowed = grid::lanes(|cell| f64::from(allowed.contains(&cell)));
            let ln_luminosity = (example.log_lx).map_or(0.0, |log_lx| {
                weigher.ln_density_of(log_lx, &weighed, allowed)
            });
            ln_data_given_label + ln_mean(weighed.prior() * allowed) - ln_mean(weighed.prior())
                + ln_luminosity
        };
        Ok(self.examples.iter().zip(&self.targets).map(score).collect())
    }

    /// The method of Berndt, Hall, Hall and Hausman: the sources' gradients, regressed on ones,
    /// give a Newton step. The beliefs enter as one more row for each parameter.
    fn maximise(&self, mut point: Point, tolerance: f64) -> Result<Point, Error> {
        const NUDGE: f64 = 0.02;
        let total = |point: &Point, scores: &[f64]| {
            scores.iter().sum::<f64>() - 0.5 * point.iter().map(|x| x * x).sum::<f64>()
        };
        let rows = self.examples.len();
        // Parameters that change no score, such as those of an absent instrument.
        let mut is_idle = [false; PARAMETERS];
        let mut scores = self.by_source(&point)?;
        for _ in 0..MOST_STEPS {
            let nudged = |index: usize| {
                let mut point = point;
                point[index] += NUDGE;
                if is_idle[index] {
                    Ok(scores.clone())
                } else {
                    self.by_source(&point)
                }
            };
            let nudged = (0..PARAMETERS).into_par_iter().map(nudged);
            let nudged = nudged.collect::<Result<Vec<_>, _>>()?;
            let mut x = vec![0.0; (rows + PARAMETERS) * PARAMETERS];
            for (index, nudged) in nudged.iter().enumerate() {
                is_idle[index] = *nudged == scores;
                for row in 0..rows {
                    x[row * PARAMETERS + index] = (nudged[row] - scores[row]) / NUDGE;
                }
                x[(rows + index) * PARAMETERS + index] = 1.0;
            }
            let y: Vec<f64> = std::iter::repeat_n(1.0, rows)
                .chain(point.map(|x| -x))
                .collect();
            let step = LinearParams {
                intercept: false,
                ..LinearParams::default()
            }
            .fit(&x, PARAMETERS, &y)?
            .coefficients;

            let before = total(&point, &scores);
            let trial = |length: f64| {
                let next = std::array::from_fn(|index| {
                    let belief = BELIEFS[index];
                    let [lo, hi] = belief
                        .bounds
                        .map(|bound| (bound - belief.mean) / belief.sigma);
                    (point[index] + length * step[index]).clamp(lo, hi - NUDGE)
                });
                let scores = self.by_source(&next).ok()?;
                Some((total(&next, &scores), next, scores))
            };
            let trials = [4.0, 2.0, 1.0, 0.3, 0.05].into_iter().filter_map(trial);
            let Some((after, next, next_scores)) = trials
                .filter(|trial| trial.0 > before)
                .max_by(|a, b| a.0.total_cmp(&b.0))
            else {
                break;
            };
            (point, scores) = (next, next_scores);
            if after - before < tolerance {
                break;
            }
        }
        Ok(point)
    }
}
