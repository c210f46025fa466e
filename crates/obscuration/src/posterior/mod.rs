//! A posterior over log N_H from a physical spectrum, for any instruments and redshift.
//!
//! [`Params::fit`] gives a [`Model`]: a [`Population`] of spectra and a prior. The model and a
//! catalogue's observables give a [`Predictor`].

mod cellwise;
mod changes;
mod comparison;
mod design;
mod evidence;
mod factor;
mod fit;
mod likelihood;
mod linear;
mod luminosity;
mod population;
mod readings;
mod space_density;
mod summary;
mod tables;
mod weigh;

use quantities::Cosmology;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use status::Flags;

pub use cellwise::{Cellwise, Counted, Luminosities};
pub use evidence::{Given, Infrared};
pub use fit::{Params, prior_folds};
pub use likelihood::Scratch;
pub(crate) use linear::{MID_INFRARED_DIMMING, MID_INFRARED_SLOPE_SCATTER};
pub use population::Population;
pub(crate) use population::{burial, large_change_dex, thickness};
pub use space_density::published_absorbed_share;
pub(crate) use tables::MAX_REDSHIFT;

use crate::{Catalog, Error, Estimate, Observable, Prior, Source, Status, grid::CELLS};
use design::Design;
use evidence::Evidence;
use likelihood::Likelihood;

use population::Cells;
use weigh::{Weighed, Weigher};

/// A fitted population and prior.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The spectra of AGN.
    pub population: Population,
    /// The share of the training sample in each cell of the [`grid`](crate::grid).
    pub prior: [f64; CELLS],
    /// The prior to use unless another is asked for.
    #[serde(default)]
    pub default_prior: Prior,
}

impl Model {
    /// Prepares for sources with these kinds of measurement.
    pub fn predictor(
        &self,
        observables: &[Observable],
        prior: Prior,
        cosmology: Cosmology,
    ) -> Result<Predictor, Error> {
        self.validate()?;
        Ok(Predictor {
            design: Design::new(observables)?,
            cells: Cells::new(self.population),
            weigher: Weigher::new(prior, &self.prior, &self.population)?,
            cosmology,
        })
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let sums_to_one = (self.prior.iter().sum::<f64>() - 1.0).abs() < 1e-6;
        if !(sums_to_one && self.prior.iter().all(|&share| share > 1e-15)) {
            return Err(Error::DamagedModel("the prior"));
        }
        self.population.validate()
    }
}

/// A model made ready for one catalogue's observables.
#[derive(Debug, Clone)]
pub struct Predictor {
    design: Design,
    cells: Cells,
    weigher: Weigher,
    cosmology: Cosmology,
}

/// One source's posterior, which other measurements can still [revise](Predictor::revise).
#[derive(Debug, Clone)]
pub struct Fit {
    evidence: Evidence,
    likelihood: Likelihood,
    weighed: Weighed,
}

/// One source's posterior over the cells of the [`grid`](crate::grid), for plots.
#[derive(Debug, Clone, PartialEq)]
pub struct Posterior {
    /// The summary that goes into a table. It may withhold a value that the arrays imply.
    pub estimate: Estimate,
    /// The probability of each cell.
    pub probability: [f64; CELLS],
    /// The probability of each cell before the shape of the spectrum is known.
    pub prior: [f64; CELLS],
    /// The likelihood of each cell as a share of the best.
    pub likelihood: [f64; CELLS],
    /// What each measurement that was used adds.
    pub contributions: Vec<Contribution>,
}

/// What one measurement adds to all the others.
#[derive(Debug, Clone, PartialEq)]
pub struct Contribution {
    /// The observable's name.
    pub name: String,
    /// Whether it acted as a limit.
    pub is_limit: bool,
    /// The likelihood with it over that without it, as a share of the best cell's.
    pub likelihood: [f64; CELLS],
}

impl Predictor {
    /// What the observables lack for any source to get a value, if anything.
    pub fn lacks(&self) -> Option<String> {
        let observables = &self.design.observables;
        let has_ratio = self
            .design
            .columns
            .iter()
            .any(|column| column.bands.len() == 2);
        let has_mid_infrared = self.design.wise[2..].iter().any(Option::is_some);
        let levels = observables.iter().filter(|o| o.kev().is_some()).count()
            + usize::from(has_mid_infrared);
        (!has_ratio && levels < 2).then(|| {
            "a hardness ratio, two X-ray fluxes or count rates, or one of them and W3".to_owned()
        })
    }

    /// The cosmology of its luminosities.
    pub fn cosmology(&self) -> Cosmology {
        self.cosmology
    }

    /// The estimate for one source.
    pub fn predict(&self, source: Source<'_>) -> Estimate {
        self.predict_with(source, &mut Scratch::default())
    }

    /// The estimates for a catalogue with this predictor's observables, made in parallel.
    pub fn predict_all(&self, catalog: &Catalog) -> Vec<Estimate> {
        let rows = (0..catalog.len()).into_par_iter().with_min_len(256);
        rows.map_init(Scratch::default, |scratch, row| {
            self.predict_with(catalog.source(row), scratch)
        })
        .collect()
    }

    /// The whole posterior of one source, or the reason why it has none.
    pub fn posterior(&self, source: Source<'_>) -> Result<Posterior, Status> {
        let scratch = &mut Scratch::default();
        let whole = self
            .fit(source, Given::default(), scratch)
            .map_err(Flags::status)?;
        let mut data = whole.evidence.data.clone();
        data.sort_by_key(|datum| datum.observable);
        let contribution = |datum: &evidence::Datum| {
            let mut gain = whole.weighed.likelihood;
            if let Ok(rest) =
                self.fit_without(source, Given::default(), Some(datum.observable), scratch)
            {
                gain = gain / rest.weighed.likelihood;
            }
            Contribution {
                name: self.design.observables[datum.observable].name.clone(),
                is_limit: datum.role > evidence::Role::Value,
                likelihood: summary::relative(gain),
            }
        };
        Ok(Posterior {
            contributions: data.iter().map(contribution).collect(),
            ..self.posterior_of(&whole)
        })
    }

    /// The posterior of a fit, without each measurement's contribution.
    pub fn posterior_of(&self, fit: &Fit) -> Posterior {
        let (likelihood, prior) = (
            summary::relative(fit.weighed.likelihood),
            self.weigher.prior(&fit.weighed),
        );
        Posterior {
            estimate: self.summarise(fit),
            probability: summary::probability(&likelihood, &prior),
            prior,
            likelihood,
            contributions: Vec::new(),
        }
    }

    /// One source's posterior before it is summed up, or the reasons why it has none.
    pub fn fit(
        &self,
        source: Source<'_>,
        given: Given,
        scratch: &mut Scratch,
    ) -> Result<Fit, Flags<Status>> {
        self.fit_without(source, given, None, scratch)
    }

    /// The numbers for a table.
    pub fn summarise(&self, fit: &Fit) -> Estimate {
        summary::estimate(&self.weigher, fit)
    }

    fn predict_with(&self, source: Source<'_>, scratch: &mut Scratch) -> Estimate {
        match &self.fit(source, Given::default(), scratch) {
            Ok(fit) => self.summarise(fit),
            Err(flags) => Estimate::missing(*flags),
        }
    }

    #[inline(always)]
    fn fit_without(
        &self,
        source: Source<'_>,
        given: Given,
        without: Option<usize>,
        scratch: &mut Scratch,
    ) -> Result<Fit, Flags<Status>> {
        let evidence = Evidence::of(&self.design, &self.cosmology, source, given, without)?;
        let likelihood = likelihood::evaluate(&self.design, &self.cells, &evidence, scratch);
        if likelihood.misfit.is_nan()
            || likelihood.misfit > 8.0 * summary::poor_fit(evidence.data.len())
        {
            return Err(evidence.flags.with(Status::Inconsistent));
        }
        let weighed = weigh::weigh(
            &self.weigher,
            &likelihood,
            evidence.distance,
            &scratch.branches,
        );
        Ok(Fit {
            evidence,
            likelihood,
            weighed,
        })
    }
}
