//! The result of a fit, and whether to trust it.

use crate::{
    Curve, Fluxes, SpectralModel,
    curve::goodness,
    model::{NH, Role},
    problem::Problem,
    search::Search,
};

/// Hardly any AGN has an intrinsic photon index below this.
pub(crate) const FLATTEST_INDEX: f64 = 1.3;

/// One parameter's best value and 90 % interval.
#[derive(Debug, Clone, PartialEq)]
pub struct Estimate {
    /// The parameter's name.
    pub name: String,
    /// Its value.
    pub value: f64,
    /// The interval's lower and upper end; NaN if the parameter was held fixed.
    pub interval: [f64; 2],
    /// For each end, whether it is only the bound of the values allowed.
    pub at_bound: [bool; 2],
}

/// Whether a fit is sound, or else the gravest reason to doubt it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// Nothing speaks against it.
    Ok,
    /// The data are as well explained by no source, to three sigma.
    NotDetected,
    /// The descent did not reach a minimum.
    NotConverged,
    /// The right model would leave such residuals less than once in a hundred times.
    BadFit,
    /// There are too few counts to tell whether the model fits.
    TooFewCounts,
    /// The interval of N_H spans all the values allowed.
    NhUnconstrained,
    /// The spectrum is flatter than any AGN's, or its iron line stronger than 1 keV. That is the
    /// mark of reflected light, behind which the true column may be far higher.
    ReflectionDominated,
    /// There is more soft light than scattering explains: a soft excess, hot gas, or an absorber
    /// that covers only part of the source. No model here tells these apart.
    SoftExcess,
    /// The photon index is above 3.5 at 90 % confidence, or has run into a bound.
    ExtremePhotonIndex,
    /// N_H is above 10²⁴ cm⁻², where only a torus model is accurate.
    NeedsTorusModel,
}

impl Status {
    /// The word in a table's status column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::NotDetected => "not_detected",
            Self::NotConverged => "not_converged",
            Self::BadFit => "bad_fit",
            Self::TooFewCounts => "too_few_counts",
            Self::NhUnconstrained => "nh_unconstrained",
            Self::ReflectionDominated => "reflection_dominated",
            Self::SoftExcess => "soft_excess",
            Self::ExtremePhotonIndex => "extreme_photon_index",
            Self::NeedsTorusModel => "needs_torus_model",
        }
    }

    /// What the status means, in a few words.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Ok => "the fit is sound",
            Self::NotDetected => "the source is not detected at three sigma",
            Self::NotConverged => "the fit did not reach a minimum",
            Self::BadFit => "the model does not describe the spectrum",
            Self::TooFewCounts => "too few counts to tell whether the model fits",
            Self::NhUnconstrained => "the spectrum allows any column",
            Self::ReflectionDominated => {
                "a flat spectrum or strong line suggests a Compton-thick source"
            }
            Self::SoftExcess => "more soft light than scattering explains",
            Self::ExtremePhotonIndex => "the photon index is unlike an AGN's",
            Self::NeedsTorusModel => "above 1e24 cm^-2 only a torus model is accurate",
        }
    }
}

/// The best fit of a model to one source's spectra.
#[derive(Debug, Clone, PartialEq)]
pub struct Fit {
    /// The model that was used; never [`SpectralModel::Auto`].
    pub model: SpectralModel,
    /// Its parameters, `nh` in cm⁻² first.
    pub parameters: Vec<Estimate>,
    /// The statistic, summed over the spectra.
    pub statistic: f64,
    /// Fitted bins less fitted parameters, or zero.
    pub degrees_of_freedom: usize,
    /// The chance of a worse fit if the model is right; NaN if there are too few counts to tell.
    pub goodness: f64,
    /// The first spectrum's counts over the fitted channels, less the background.
    pub net_counts: f64,
    /// The model's fluxes.
    pub fluxes: Fluxes,
    /// Each spectrum's data, model and residuals.
    pub curves: Vec<Curve>,
    /// Whether the fit is sound.
    pub status: Status,
}

impl Fit {
    pub(crate) fn new(
        mut problem: Problem,
        mut search: Search,
        redshift: f64,
        nh_gal: f64,
    ) -> Self {
        let mut intervals = problem.intervals(&mut search).into_iter();
        let (datasets, best) = (problem.datasets, &search.best);
        let curve = |index: usize| {
            Curve::new(
                &datasets[index],
                &best.counts[index],
                problem.components(best, index),
            )
        };
        let curves: Vec<_> = (0..datasets.len()).map(curve).collect();
        let model = &problem.model;
        let values = model.values(&best.at);
        let mut parameters = Vec::new();
        for (parameter, &value) in model.parameters.iter().zip(&values) {
            let ends = match parameter.role {
                Role::Absent => continue,
                Role::Fixed => None,
                Role::Free => intervals.next(),
            };
            let end = |ends: [Option<f64>; 2], side: usize| {
                ends[side].map_or(parameter.bounds[side], |at| parameter.value(at))
            };
            parameters.push(Estimate {
                name: parameter.name.clone(),
                value,
                interval: ends.map_or([f64::NAN; 2], |ends| [end(ends, 0), end(ends, 1)]),
                at_bound: ends.map_or([false; 2], |ends| ends.map(|end| end.is_none())),
            });
        }
        let (bins, free) = (
            datasets.iter().map(|data| data.bins.len()).sum::<usize>(),
            model.free().len(),
        );
        let mut fit = Self {
            model: model.kind,
            parameters,
            statistic: best.statistic,
            degrees_of_freedom: bins.saturating_sub(free),
            goodness: goodness(&curves, free),
            net_counts: datasets[0].bins.iter().map(|bin| bin.net()).sum(),
            fluxes: Fluxes::new(model, &values, datasets, redshift, nh_gal),
            curves,
            status: Status::Ok,
        };
        fit.status = fit.judge(
            problem.empty_statistic(),
            search.converged,
            model.mimics_soft_excess(&values),
        );
        fit
    }

    fn judge(&self, empty_statistic: f64, converged: bool, soft_excess: bool) -> Status {
        /// Three sigma for the three parameters of an absorbed power law.
        const DETECTED: f64 = 14.16;
        let has_torus = matches!(self.model, SpectralModel::Torus | SpectralModel::Table);
        let index = self.parameter("photon_index");
        let flat = index.is_some_and(|index| index.interval[1] < FLATTEST_INDEX);
        let extreme = index.is_some_and(|index| {
            let pegged = |side: usize| {
                index.at_bound[side] && (index.value - index.interval[side]).abs() < 1e-6
            };
            index.interval[0] > 3.5 || pegged(0) || pegged(1)
        });
        let sure_width =
            |line: &Estimate| self.fluxes.line_width_kev * line.interval[0] / line.value;
        let strong_line = self
            .parameter("line_norm")
            .is_some_and(|line| sure_width(line) > 1.0);
        let thick = self.nh().value > 1e24;
        let doubts = [
            (
                empty_statistic - self.statistic < DETECTED,
                Status::NotDetected,
            ),
            (!converged, Status::NotConverged),
            (self.goodness < 0.01, Status::BadFit),
            (self.goodness.is_nan(), Status::TooFewCounts),
            (self.nh().at_bound == [true; 2], Status::NhUnconstrained),
            ((flat || strong_line) && !thick, Status::ReflectionDominated),
            (soft_excess, Status::SoftExcess),
            (extreme, Status::ExtremePhotonIndex),
            (thick && !has_torus, Status::NeedsTorusModel),
        ];
        doubts
            .into_iter()
            .find(|(holds, _)| *holds)
            .map_or(Status::Ok, |(_, status)| status)
    }

    /// The parameter of this name, if the model has it.
    pub fn parameter(&self, name: &str) -> Option<&Estimate> {
        self.parameters
            .iter()
            .find(|parameter| parameter.name == name)
    }

    /// The source's own column in cm⁻².
    pub fn nh(&self) -> &Estimate {
        &self.parameters[NH]
    }

    /// The rule by which Silver et al. (2023) accept a column for training: its 90 % errors are
    /// smaller than its value. A limit never passes, nor does a fit that is in doubt for any
    /// reason but the want of a torus model.
    pub fn is_reliable(&self) -> bool {
        let Estimate {
            value,
            interval: [lo, hi],
            at_bound,
            ..
        } = *self.nh();
        let sound = matches!(self.status, Status::Ok | Status::NeedsTorusModel);
        sound && at_bound == [false; 2] && (hi - value).max(value - lo) < value
    }
}
