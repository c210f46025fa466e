//! The choice between models: the simplest that the data allow, and a torus for thick gas.

use crate::{
    Error, Fit, SpectralModel, Status,
    fit::{COMPTON_THICK, FLATTEST_INDEX, STRONG_LINE_KEV},
    fluxes::equivalent_width_kev,
    minimise::Tolerance,
    model::{HOT_GAS_NORM, LINE_NORM, NH, PHOTON_INDEX, Role, SCATTERED, TORUS_NH},
    problem::Problem,
    search::Search,
};

/// The fall in the statistic at which two more parameters are wanted with 99 % confidence.
const DEMANDED: f64 = 9.21;
/// The same with 90 %.
const LIKELY: f64 = 4.61;
/// A source seen through this column (cm⁻²) nearly always shows scattered light, and leaving it
/// out biases N_H low. So there it is enough for the complex model to fall by `SUGGESTED`.
const OBSCURED: f64 = 1e22;
const SUGGESTED: f64 = 2.706;
/// Above this column, Compton losses and the gas's own light matter, and only the torus has them.
const DEEP: f64 = 1e23;

/// A model with its best fit.
struct Candidate<'a> {
    problem: Problem<'a>,
    search: Search,
}

impl<'a> Candidate<'a> {
    fn new(mut problem: Problem<'a>, lead: Option<Vec<f64>>) -> Self {
        let search = problem.search(lead);
        Self { problem, search }
    }

    fn values(&self) -> Vec<f64> {
        self.problem.model.values(&self.search.best.at)
    }

    fn nh(&self) -> f64 {
        self.values()[NH]
    }

    fn is_flat(&self) -> bool {
        self.values()[PHOTON_INDEX] < FLATTEST_INDEX
    }

    /// A thicker column than this shapes only the hard end of a spectrum.
    fn mimics_soft_excess(&self) -> bool {
        self.nh() < 0.5 * COMPTON_THICK && self.problem.model.mimics_soft_excess(&self.values())
    }

    /// Whether its column, or the strength of its line, calls for Compton-thick gas.
    fn is_thick(&self) -> bool {
        self.nh() > COMPTON_THICK
            || equivalent_width_kev(&self.problem.model, &self.values()) > STRONG_LINE_KEV
    }

    fn gain_over(&self, other: &Self) -> f64 {
        other.search.best.statistic - self.search.best.statistic
    }

    /// Hot gas is sought in obscured sources; in others, gas and a soft excess look alike.
    fn with_hot_gas_if_obscured(self) -> Self {
        if self.nh() < OBSCURED {
            self
        } else {
            self.with_any_hot_gas()
        }
    }

    /// Fits hot gas too, if the soft light demands it.
    fn with_any_hot_gas(mut self) -> Self {
        if !self.problem.model.may_add_hot_gas() {
            return self;
        }
        let best = &self.search.best;
        self.problem.model.parameters[HOT_GAS_NORM].role = Role::Free;
        let tolerance = Tolerance {
            gain: 0.05,
            of_no_interest_above: best.statistic - DEMANDED,
        };
        let free = self.problem.model.free();
        let (with_gas, _) = self.problem.minimise(best.at.clone(), &free, tolerance);
        if best.statistic - with_gas.statistic > DEMANDED {
            return Self::new(self.problem, Some(with_gas.at));
        }
        self.problem.model.parameters[HOT_GAS_NORM].role = Role::Fixed;
        self
    }

    fn finish(self) -> Fit {
        Fit::new(self.problem, self.search)
    }
}

/// The fit of [`SpectralModel::Auto`], given a way to set each model against the data.
pub(crate) fn choose<'a>(
    problem: impl Fn(SpectralModel) -> Result<Problem<'a>, Error>,
) -> Result<Fit, Error> {
    let simple = Candidate::new(problem(SpectralModel::Simple)?, None);
    let mut lead = simple.search.best.at.clone();
    (lead[SCATTERED], lead[LINE_NORM]) = (0.0, 0.0);
    let complex = Candidate::new(problem(SpectralModel::Complex)?, Some(lead));
    let (obscured, gain) = (simple.nh() >= OBSCURED, complex.gain_over(&simple));
    let needed = if obscured { SUGGESTED } else { DEMANDED };
    let looks_bare = !obscured && !simple.is_flat();
    let soft_excess = looks_bare && gain > needed && complex.mimics_soft_excess();
    let [barest, richest] = [&simple, &complex].map(|it| it.search.best.statistic);
    let plain = if gain > needed && !soft_excess {
        complex.with_hot_gas_if_obscured()
    } else {
        simple
    };

    // A buried source's light can pass for a bare power law, or for a flat one.
    if !obscured || plain.is_flat() || plain.nh() > DEEP {
        let torus = Candidate::new(problem(SpectralModel::Torus)?, None).with_hot_gas_if_obscured();
        let (statistic, gain) = (torus.search.best.statistic, torus.gain_over(&plain));
        let viable = plain.is_thick()
            || (gain > -DEMANDED
                && !torus.mimics_soft_excess()
                && !(soft_excess && statistic > richest));
        if viable && obscured && plain.nh() > DEEP {
            return Ok(torus.finish());
        }
        if viable && (plain.nh() > DEEP || (torus.nh() > DEEP && barest - statistic > LIKELY)) {
            let open = in_plain_view(
                problem(SpectralModel::Torus)?,
                if obscured { DEEP } else { OBSCURED },
            );
            let evidence = torus.gain_over(&open);
            if evidence > LIKELY {
                let mut fit = torus.finish();
                fit.flags.raise_if(
                    evidence < DEMANDED && fit.flags.has_value(),
                    Status::TwoSolutions,
                );
                return Ok(fit);
            } else if plain.nh() > DEEP {
                return Ok(open.finish());
            }
        }
    }
    let mut fit = plain.finish();
    let detected = fit.status() != Status::NotDetected;
    fit.flags
        .raise_if(soft_excess && detected, Status::SoftExcess);
    Ok(fit)
}

/// A nucleus behind little gas, beside a thick torus. The line and hump of any Seyfert 1 look like
/// those of a buried source over its scattered light, so it is this fit that one has to beat.
fn in_plain_view(mut problem: Problem, most_nh: f64) -> Candidate {
    let parameters = &mut problem.model.parameters;
    if parameters[NH].role == Role::Free {
        parameters[NH].narrow([0.0, most_nh]);
    }
    if parameters[TORUS_NH].start.is_infinite() {
        parameters[TORUS_NH].start = 3.0 * COMPTON_THICK;
    }
    Candidate::new(problem, None).with_any_hot_gas()
}
