//! The result of a fit, and whether to trust it.

use status::Flags;

use crate::{
    Curve, Fluxes, SpectralModel, Status,
    curve::goodness,
    model::{NH, Role},
    problem::Problem,
    search::Search,
};

/// Hardly any AGN has an intrinsic photon index below this.
pub(crate) const FLATTEST_INDEX: f64 = 1.3;

/// The column in cm⁻² above which gas is called Compton-thick.
pub(crate) const COMPTON_THICK: f64 = 1e24;

/// Only Compton-thick gas gives the iron line a greater equivalent width.
pub(crate) const STRONG_LINE_KEV: f64 = 1.0;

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
    /// Every reason to doubt the fit.
    pub flags: Flags<Status>,
}

impl Fit {
    pub(crate) fn new(mut problem: Problem, mut search: Search) -> Self {
        let region = problem.intervals(&mut search);
        let mut intervals = region.intervals.iter().copied();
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
            fluxes: Fluxes::new(&problem, &region),
            curves,
            flags: Flags::OK,
        };
        fit.flags = fit.judge(
            problem.empty_statistic(),
            search.converged,
            model.mimics_soft_excess(&values),
        );
        fit
    }

    fn judge(&self, empty_statistic: f64, converged: bool, soft_excess: bool) -> Flags<Status> {
        /// Three sigma for the three parameters of an absorbed power law.
        const DETECTED: f64 = 14.16;
        if empty_statistic - self.statistic < DETECTED {
            return Status::NotDetected.into();
        }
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
            .is_some_and(|line| sure_width(line) > STRONG_LINE_KEV);
        let constants = self
            .parameters
            .iter()
            .filter(|it| it.name.starts_with("constant_"))
            .map(|it| it.interval[0]);
        // Few sources vary threefold, but a buried one outshines its scattered light above 20 keV.
        let hard_excess = self.nh().value < 1e23
            && ((self.curves[1..].iter().zip(constants)).any(|(curve, lowest)| {
                lowest > 3.0 && curve.points.iter().any(|point| point.energy_kev[1] > 20.0)
            }));
        let thick = self.nh().value > COMPTON_THICK;
        let doubts = [
            (!converged, Status::NotConverged),
            (self.goodness < 0.01, Status::PoorFit),
            (self.goodness.is_nan(), Status::TooFewCounts),
            (self.nh().at_bound == [true; 2], Status::Unconstrained),
            (
                (flat || strong_line || hard_excess) && !thick,
                Status::ReflectionDominated,
            ),
            (soft_excess, Status::SoftExcess),
            (extreme, Status::ExtremePhotonIndex),
            (thick && !has_torus, Status::NeedsTorusModel),
        ];
        doubts
            .into_iter()
            .filter_map(|(holds, status)| holds.then_some(status))
            .collect()
    }

    /// The gravest doubt, or `Ok`.
    pub fn status(&self) -> Status {
        self.flags.status()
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
    /// reason but the Galactic column or the want of a torus model.
    pub fn is_reliable(&self) -> bool {
        let Estimate {
            value,
            interval: [lo, hi],
            at_bound,
            ..
        } = *self.nh();
        let sound = self.status() <= Status::NeedsTorusModel;
        sound && at_bound == [false; 2] && (hi - value).max(value - lo) < value
    }
}
