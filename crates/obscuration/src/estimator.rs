//! One front to all the methods.

use quantities::Cosmology;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Catalog, Error, Estimate, Model, Observable, Prior, Source, Status, formulas, posterior,
    silver::{self, Features, Missing},
};

/// A way to estimate the column.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// A posterior from a physical spectrum.
    #[default]
    Posterior,
    /// The regression of Silver et al. (2023).
    Silver,
    /// The relation of Asmus et al. (2015).
    Asmus,
    /// The relation of Pfeifle et al. (2022).
    Pfeifle,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 4] = [Self::Posterior, Self::Silver, Self::Asmus, Self::Pfeifle];

    /// The name that users type.
    pub fn name(self) -> &'static str {
        ["posterior", "silver", "asmus", "pfeifle"][self as usize]
    }
}

/// Settings that bear on the estimates.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Settings {
    /// The posterior's prior, if not the model's own.
    pub prior: Option<Prior>,
    /// The cosmology behind the posterior's mid-infrared luminosities.
    pub cosmology: Cosmology,
    /// The regression's treatment of gaps, if not the model's own.
    pub missing: Option<Missing>,
}

/// One method made ready for one catalogue's observables.
#[derive(Debug, Clone)]
pub enum Estimator {
    /// See [`Method::Posterior`].
    Posterior(Box<posterior::Predictor>),
    /// See [`Method::Silver`].
    Silver(Box<silver::Predictor>),
    /// A function of the 12 µm and 2-10 keV fluxes.
    Formula(Box<Features>, fn(f64, f64) -> Estimate),
}

impl Estimator {
    /// Prepares a method.
    pub fn new(
        method: Method,
        model: &Model,
        observables: &[Observable],
        settings: &Settings,
    ) -> Result<Self, Error> {
        let absent = || Error::MethodNotInModel(method.name());
        let features = || Features::new(observables).map(Box::new);
        Ok(match method {
            Method::Posterior => {
                let model = model.posterior.as_ref().ok_or_else(absent)?;
                Self::Posterior(Box::new(model.predictor(
                    observables,
                    settings.prior.unwrap_or(model.default_prior),
                    settings.cosmology,
                )?))
            }
            Method::Silver => {
                let model = model.silver.as_ref().ok_or_else(absent)?;
                Self::Silver(Box::new(model.predictor(&*features()?, settings.missing)?))
            }
            Method::Asmus => Self::Formula(features()?, formulas::asmus),
            Method::Pfeifle => Self::Formula(features()?, formulas::pfeifle),
        })
    }

    /// What the catalogue's columns lack for any source to get a value, if anything.
    pub fn lacks(&self) -> Option<String> {
        match self {
            Self::Posterior(predictor) => predictor.lacks(),
            Self::Silver(predictor) => predictor.lacks(),
            Self::Formula(features, _) => (!features.has("log_f12_over_f2_10"))
                .then(|| "W3 and an X-ray flux or count rate near 2-10 keV".to_owned()),
        }
    }

    /// The estimate for one source.
    pub fn estimate(&self, source: Source<'_>) -> Estimate {
        match self {
            Self::Posterior(predictor) => predictor.predict(source),
            Self::Silver(predictor) => predictor.predict(source),
            Self::Formula(features, _) if features.is_impossible(source) => {
                Estimate::missing(Status::BadValue)
            }
            Self::Formula(features, formula) => {
                let derived = features.derive(source);
                formula(derived.f12um_mjy, derived.flux_2_10)
            }
        }
    }

    /// The estimates for a catalogue with these observables, made in parallel.
    pub fn estimate_all(&self, catalog: &Catalog) -> Vec<Estimate> {
        match self {
            Self::Posterior(predictor) => predictor.predict_all(catalog),
            _ => (0..catalog.len())
                .into_par_iter()
                .with_min_len(1024)
                .map(|row| self.estimate(catalog.source(row)))
                .collect(),
        }
    }
}
