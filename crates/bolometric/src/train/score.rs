//! Predictions for sources that a fit has not seen.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use regress::{Scores, Spread};
use sed::Range;

use super::label::Example;
use super::{Labels, TrainingSource};
use crate::chen::{PatternError, error_holding_68};
use crate::integral::Integral;
use crate::{
    Estimator, FEATURES, Features, MapReader, Method, Model, Observation, Pattern, Settings,
    TABLE_4_PATTERNS,
};

/// The fewest residuals that an error is measured on.
pub(super) const MIN_RESIDUALS: usize = 10;
/// With this many residuals from sources that have all of a pattern's features, those that have only some are left out.
const ENOUGH_RESIDUALS: usize = 30;
/// Held-out sources of one split that every pattern is tried on.
const MAX_PROBES: usize = 2000;
/// Rest wavelengths to which the bands are cut when the posterior is scored against integrals. Given every band it
/// would merely repeat the integral.
const POSTERIOR_WINDOW_AA: [f64; 2] = [1700.0, 10_000.0];

/// One method's predictions for held-out sources.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct HeldOut {
    /// The method, and the coverage that it was given.
    pub name: String,
    /// Indices into the training sample.
    pub sources: Vec<usize>,
    /// Their labels, made with the prior of the same split; NaN for a source without one.
    pub truth: Vec<f64>,
    /// The predicted log L_bol; NaN where there is none.
    pub predicted: Vec<f64>,
    /// The stated one-sigma errors; NaN where they are measured on these very predictions.
    pub error_dex: Vec<f64>,
}

impl HeldOut {
    /// Scores against the labels.
    pub fn scores(&self) -> Scores {
        Scores::of(&self.truth, &self.predicted)
    }

    /// The share of labels within the stated error, which should be near 0.68.
    pub fn coverage(&self) -> f64 {
        let pulls = (0..self.truth.len())
            .map(|i| (self.predicted[i] - self.truth[i]).abs() - self.error_dex[i]);
        regress::mean(
            &pulls
                .filter(|excess| excess.is_finite())
                .map(|excess| f64::from(excess <= 0.0))
                .collect::<Vec<_>>(),
        )
    }
}

/// Gathers predictions over the splits.
pub(super) struct Scorer {
    labels: Labels,
    results: Vec<HeldOut>,
    /// Each residual, and whether its source has the whole pattern.
    residuals: BTreeMap<Pattern, Vec<(f64, bool)>>,
    truth: Vec<f64>,
}

/// A held-out source.
struct Probe<'a> {
    index: usize,
    observation: &'a Observation,
    example: Example,
}

impl Scorer {
    pub(super) fn new(labels: Labels) -> Self {
        Self {
            labels,
            results: Vec::new(),
            residuals: BTreeMap::new(),
            truth: Vec::new(),
        }
    }

    /// Tries a model on the `test` sources.
    pub(super) fn add(&mut self, model: Arc<Model>, sources: &[TrainingSource], test: &[usize]) {
        let integral = Integral::new(Range::default());
        let probe = |&index: &usize| {
            let observation = &sources[index].observation;
            let example = Example::new(&sources[index], self.labels, model.prior(), &integral);
            Probe {
                index,
                observation,

                example,
            }
        };
        let probes: Vec<Probe> = test.par_iter().map(probe).collect();
        let estimator = Estimator::new(
            model,
            &[],
            &Settings {
                refitted_corrections: true,
                ..Settings::default()
            },
        );
        self.add_map(estimator.map_reader(), &probes);
        self.add_pattern_residuals(estimator.map_reader(), &probes);

        let answers = |observations: Vec<Option<Observation>>, method| {
            let estimates = estimator.estimate_observed(&observations, method);
            (estimates
                .iter()
                .map(|estimate| (estimate.log_lbol, estimate.error())))
            .collect()
        };
        for method in [Method::Bc, Method::Regression] {
            let whole = probes.iter().map(|probe| Some(probe.observation.clone()));
            self.record(method.name(), &probes, answers(whole.collect(), method));
        }
        let [blue, red] = POSTERIOR_WINDOW_AA;
        let limited = probes
            .iter()
            .map(|probe| within(probe.observation, blue, red));
        self.record(
            &format!("posterior, bands within {blue}-{red} A"),
            &probes,
            answers(limited.collect(), Method::Posterior),
        );
    }

    fn add_map(&mut self, reader: &MapReader, probes: &[Probe]) {
        let features = |of: &dyn Fn(&Probe) -> Features| probes.iter().map(of).collect::<Vec<_>>();
        let read = |features: &[Features]| {
            let readings = reader.read(features, true).into_iter();
            readings
                .map(|reading| {
                    reading.map_or((f64::NAN, f64::NAN), |reading| {
                        (reading.log_lbol, reading.error_dex)
                    })
                })
                .collect()
        };
        self.record(
            "som",
            probes,
            read(&features(&|probe| probe.example.features)),
        );
        let all = features(&|probe| match probe.example.is_covered {
            true => probe.example.row.features,
            false => [f64::NAN; FEATURES],
        });
        self.record("som, all 11 features", probes, read(&all));
        for (name, pattern) in TABLE_4_PATTERNS {
            let limited = features(&|probe| pattern.keep(&probe.example.features));
            self.record(&format!("som, {name}"), probes, read(&limited));
            let plain = reader
                .read_without_imputation(&limited)
                .into_iter()
                .map(|log_lbol| (log_lbol, f64::NAN));
            self.record(
                &format!("som, {name}, not imputed"),
                probes,
                plain.collect(),
            );
        }
    }

    fn add_pattern_residuals(&mut self, reader: &MapReader, probes: &[Probe]) {
        let labelled: Vec<&Probe> = probes
            .iter()
            .filter(|probe| probe.example.row.log_lbol.is_finite())
            .collect();
        let probes: Vec<&Probe> = labelled
            .iter()
            .copied()
            .step_by(labelled.len().div_ceil(MAX_PROBES).max(1))
            .collect();
        self.truth
            .extend(probes.iter().map(|probe| probe.example.row.log_lbol));
        let patterns: Vec<Pattern> = Pattern::all().collect();
        let residuals = patterns.par_iter().map(|&pattern| {
            let limited = |probe: &&Probe| {
                // Short of the peak, a source has X-rays only if they were measured.
                let xrays = pattern.xrays
                    && (pattern.blue == Pattern::FULL.blue
                        || !probe.observation.log_l2kev.is_nan());
                Pattern { xrays, ..pattern }.keep(&probe.example.features)
            };
            let limited: Vec<Features> = probes.iter().map(limited).collect();
            let readings = reader
                .read(&limited, true)
                .into_iter()
                .zip(&limited)
                .zip(&probes);
            let residuals = readings.filter_map(|((reading, features), probe)| {
                Some((
                    reading?.log_lbol - probe.example.row.log_lbol,
                    Pattern::of(features) == Some(pattern),
                ))
            });
            (pattern, residuals.collect::<Vec<_>>())
        });
        for (pattern, residuals) in residuals.collect::<Vec<_>>() {
            self.residuals.entry(pattern).or_default().extend(residuals);
        }
    }

    fn record(&mut self, name: &str, probes: &[Probe], answers: Vec<(f64, f64)>) {
        let at = self
            .results
            .iter()
            .position(|result| result.name == name)
            .unwrap_or_else(|| {
                self.results.push(HeldOut {
                    name: name.to_owned(),
                    ..HeldOut::default()
                });
                self.results.len() - 1
            });
        let result = &mut self.results[at];
        for (probe, (log_lbol, error_dex)) in probes.iter().zip(answers) {
            result.sources.push(probe.index);
            result.truth.push(probe.example.row.log_lbol);
            result.predicted.push(log_lbol);
            result.error_dex.push(error_dex);
        }
    }

    /// The predictions, and the map's error for every pattern. One that no held-out source overlaps gets the spread of
    /// the labels, as if its features said nothing.
    pub(super) fn finish(self) -> (Vec<HeldOut>, Vec<PatternError>) {
        let error = |(pattern, mut residuals): (Pattern, Vec<(f64, bool)>)| {
            if residuals.iter().filter(|(_, whole)| *whole).count() >= ENOUGH_RESIDUALS {
                residuals.retain(|(_, whole)| *whole);
            }
            let error_dex = match residuals.len() >= MIN_RESIDUALS {
                true => error_holding_68(residuals.iter().map(|(residual, _)| *residual)),
                false => Spread::of(&self.truth).sigma(),
            };
            PatternError { pattern, error_dex }
        };
        let errors = self.residuals.into_iter().map(error).collect();
        (
            self.results
                .into_iter()
                .filter(|result| result.scores().count > 0)
                .collect(),
            errors,
        )
    }
}

/// The source as if only its bands between two rest wavelengths had been observed.
fn within(observation: &Observation, blue_aa: f64, red_aa: f64) -> Option<Observation> {
    let mut limited = Observation {
        log_l2kev: f64::NAN,
        limits: Vec::new(),
        ..observation.clone()
    };
    limited.detections.retain(|datum| {
        (blue_aa.log10()..=red_aa.log10()).contains(&datum.point.log_wavelength_aa)
    });
    (limited.detections.len() >= 2).then_some(limited)
}
