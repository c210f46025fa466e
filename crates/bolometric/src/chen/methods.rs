//! The three methods, applied to sources that the posterior has already checked.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use regress::Spread;
use sed::{Range, Sed};

use super::cells::RangeChange;
use super::features::FEATURE_LOG_AA;
use super::published::CORRECTIONS_FROM_1UM;
use super::{BolometricCorrection, FEATURES, Features, MapReader, Pattern, Regression, Relations};
use super::{FULL_COVERAGE_BLUE_AA, features, with_usual_host};
use crate::estimate::LOG_MONOCHROMATIC_AA;
use crate::{Estimate, MONOCHROMATIC_AA, Model, Observation, Settings, Status};

/// Training rows from which the share of L_bol in another range is taken.
const ROWS_FOR_A_SHARE: usize = 2000;

/// Where on the map a source fell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SomCell {
    /// The cell's column, from 0.
    pub x: usize,
    /// The cell's row, from 0.
    pub y: usize,
    /// The SED was multiplied by this to reach the cell; 1 within the map's trusted luminosities.
    pub scale_factor: f64,
}

/// What the methods need for one run. Each part is made on first use.
#[derive(Debug)]
pub(crate) struct Methods {
    model: Arc<Model>,
    settings: Settings,
    reader: OnceLock<MapReader>,
    corrections: OnceLock<Vec<Relation>>,
    regressions: OnceLock<Vec<Relation>>,
}

/// A correction or regression for the run's range.
#[derive(Debug)]
struct Relation {
    formula: Regression,
    error_dex: f64,
}

/// A source on its way to the map.
#[derive(Clone)]
pub(crate) struct MapQuery {
    estimate: Estimate,
    features: Features,
}

impl MapQuery {
    /// `checked` is the posterior's estimate, which gives the flags and all that is not L_bol.
    pub(crate) fn new(observation: &Observation, checked: Estimate) -> Self {
        if !checked.flags.has_value() {
            return Self {
                estimate: checked,
                features: [f64::NAN; FEATURES],
            };
        }
        let (mut estimate, sed) = (
            with_interpolated(observation, checked),
            usual_sed(observation, &checked),
        );
        let mut features = observed_features(observation, &sed);
        if let (None, Some(point)) = (Pattern::of(&features), sed.points().first()) {
            // All bands lie between two features, or beyond the last: the nearest stands in.
            let distance = |&i: &usize| (FEATURE_LOG_AA[i] - point.log_wavelength_aa).abs();
            let nearest = (0..FEATURES - 1).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            features[nearest.unwrap_or_default()] = point.log_luminosity;
            estimate.flags.raise(Status::LimitedCoverage);
        }
        Self { estimate, features }
    }
}

/// The features of an observation's SED.
pub(crate) fn observed_features(observation: &Observation, sed: &Sed) -> Features {
    features(
        sed,
        observation.log_l2kev,
        observation.log_coverage_aa().0 <= FULL_COVERAGE_BLUE_AA.log10(),
    )
}

impl Methods {
    pub(crate) fn new(model: Arc<Model>, settings: &Settings) -> Self {
        Self {
            model,
            settings: settings.clone(),
            reader: OnceLock::new(),
            corrections: OnceLock::new(),
            regressions: OnceLock::new(),
        }
    }

    pub(crate) fn reader(&self) -> &MapReader {
        self.reader.get().unwrap_or_else(|| {
            // Preparing is parallel work, which would deadlock inside the cell's lock.
            let reader = MapReader::new(self.model.map(), self.settings.range);
            self.reader.get_or_init(|| reader)
        })
    }

    /// The `som` method.
    pub(crate) fn by_map(&self, queries: Vec<MapQuery>) -> Vec<Estimate> {
        let features: Vec<Features> = queries.iter().map(|query| query.features).collect();
        let readings = self.reader().read(&features, !self.settings.no_rescale);
        let lattice = self.model.map().som().lattice();
        let estimates =
            queries
                .into_par_iter()
                .zip(readings)
                .map(|(MapQuery { estimate, .. }, reading)| {
                    let mut flags = estimate.flags;
                    let Some(reading) = reading.filter(|reading| reading.log_lbol.is_finite())
                    else {
                        flags.raise_if(flags.has_value(), Status::NoAgnLight);
                        return Estimate::missing(flags);
                    };
                    let (x, y) = lattice.position(reading.cell);
                    let som_cell = Some(SomCell {
                        x,
                        y,
                        scale_factor: sed::exp10(reading.log_scale),
                    });
                    let mut error_dex = reading.error_dex;
                    // The map's edge cells hold everything beyond them.
                    if reading.at_edge {
                        flags.raise(Status::OutsideTraining);
                        error_dex = error_dex.hypot(reading.log_lbol - estimate.log_lbol);
                    }
                    Estimate {
                        som_cell,
                        flags,
                        ..estimate
                    }
                    .with_luminosity(reading.log_lbol, error_dex)
                });
        estimates.collect()
    }

    /// The `bc` method.
    pub(crate) fn by_correction(&self, observation: &Observation, checked: Estimate) -> Estimate {
        let sed = match self.settings.correction.is_another_papers() {
            true => observation.sed(),
            false => usual_sed(observation, &checked),
        };
        apply(
            self.corrections.get_or_init(|| self.prepare_corrections()),
            &sed,
            with_interpolated(observation, checked),
        )
    }

    /// The `regression` method.
    pub(crate) fn by_regression(&self, observation: &Observation, checked: Estimate) -> Estimate {
        let regressions = self.regressions.get_or_init(|| {
            let share = self.log_share_of_range();
            self.relations(self.settings.printed_regressions)
                .regressions
                .iter()
                .map(|formula| Relation::new(formula.clone(), share))
                .collect()
        });
        apply(
            regressions,
            &usual_sed(observation, &checked),
            with_interpolated(observation, checked),
        )
    }

    /// The paper's relations if they are `printed` and the model has them, and otherwise its own.
    fn relations(&self, printed: bool) -> &Relations {
        let published = self.model.published_relations().filter(|_| printed);
        published.unwrap_or(self.model.relations())
    }

    fn prepare_corrections(&self) -> Vec<Relation> {
        let printed =
            !self.settings.refitted_corrections && self.model.published_relations().is_some();
        let (choice, range, relations) = (
            self.settings.correction,
            self.settings.range,
            self.relations(printed),
        );
        let share = self
            .log_share_of_range()
            .filter(|_| !choice.is_another_papers());
        let from_1um = (range.log_red_aa() - 4.0).abs() < 1e-3
            && (range.log_blue_aa() - Range::default().log_blue_aa()).abs() < 1e-3;
        let in_table_1 = from_1um && share.is_some() && printed;
        let relation = |correction: BolometricCorrection| match CORRECTIONS_FROM_1UM
            .iter()
            .find(|row| in_table_1 && row[0] == correction.wavelength_aa)
        {
            Some(&[wavelength_aa, factor, spread]) => Relation::new(
                BolometricCorrection {
                    wavelength_aa,
                    factor,
                    spread,
                    sigma_f: spread / factor,
                }
                .as_regression(),
                None,
            ),
            None => Relation::new(correction.as_regression(), share),
        };
        choice
            .among(&relations.corrections)
            .into_iter()
            .map(relation)
            .collect()
    }

    /// How much of the training rows' L_bol lies in the run's range; None for the widest.
    fn log_share_of_range(&self) -> Option<Spread> {
        let change = RangeChange::to(self.settings.range)?;
        let rows = self.model.map().rows();
        let step = rows.len().div_ceil(ROWS_FOR_A_SHARE);
        Some(Spread::of(
            &rows
                .step_by(step)
                .map(|row| change.log_share(&row))
                .collect::<Vec<_>>(),
        ))
    }
}

impl Relation {
    fn new(mut formula: Regression, log_share: Option<Spread>) -> Self {
        formula.intercept += log_share.map_or(0.0, |share| share.median);
        let error_dex = formula
            .error_dex()
            .hypot(log_share.map_or(0.0, |share| share.sigma()));
        Self { formula, error_dex }
    }
}

/// Applies the tightest relation that the SED covers. If it covers none, the tightest is applied to predicted
/// luminosities, and the source is flagged.
fn apply(relations: &[Relation], sed: &Sed, mut estimate: Estimate) -> Estimate {
    let tightest = |log_luminosities: [f64; 5]| {
        let at = |wavelength| {
            MONOCHROMATIC_AA
                .iter()
                .position(|&other| other == wavelength)
                .map_or(f64::NAN, |i| log_luminosities[i])
        };
        let answers = relations
            .iter()
            .map(|relation| (relation.formula.predict(at), relation));
        answers
            .filter(|(log_lbol, _)| log_lbol.is_finite())
            .min_by(|a, b| a.1.formula.sigma_f.total_cmp(&b.1.formula.sigma_f))
    };
    let covered = tightest(monochromatic(sed));
    let Some((log_lbol, relation)) = covered.or_else(|| tightest(estimate.log_monochromatic))
    else {
        return Estimate::missing(estimate.flags.with(Status::TooFewBands));
    };
    let mut error_dex = relation.error_dex;
    if covered.is_none() {
        estimate.flags.raise(Status::LimitedCoverage);
        error_dex = error_dex.hypot(estimate.error());
    }
    estimate.relation_inputs =
        MONOCHROMATIC_AA.map(|at| relation.formula.wavelengths_aa.contains(&at));
    estimate.with_luminosity(log_lbol, error_dex)
}

fn monochromatic(sed: &Sed) -> [f64; 5] {
    sed.at_each(LOG_MONOCHROMATIC_AA)
}

/// The estimate with the paper's monochromatic luminosities, straight lines between bands, where there are bands.
fn with_interpolated(observation: &Observation, mut estimate: Estimate) -> Estimate {
    for (predicted, observed) in estimate
        .log_monochromatic
        .iter_mut()
        .zip(monochromatic(&observation.sed()))
    {
        if observed.is_finite() {
            *predicted = observed;
        }
    }
    estimate
}

fn usual_sed(observation: &Observation, checked: &Estimate) -> Sed {
    let [.., log_l5100, _] = checked.log_monochromatic;
    with_usual_host(observation.sed(), observation.host_fraction, log_l5100)
}
