//! From a likelihood and a prior to the numbers in a table.

use status::Flags;

use super::likelihood::Likelihood;
use crate::{
    Class, Estimate, Limit, Status,
    grid::{self, CELLS},
    prior::normalised,
};

/// A column is ruled out at 90 % when its likelihood is below this share of the best: e^(-2.706/2).
const RULED_OUT: f64 = 0.2585;

/// Measurements that move less of the probability than this leave the answer to the prior.
const LEAST_MOVED: f64 = 0.2;

/// The likelihood of each cell as a share of the best.
pub(super) fn relative(likelihood: &Likelihood) -> [f64; CELLS] {
    (likelihood.ln - likelihood.ln.largest())
        .exp()
        .0
        .map(f64::from)
}

pub(super) fn probability(likelihood: &[f64; CELLS], prior: &[f64; CELLS]) -> [f64; CELLS] {
    normalised(std::array::from_fn(|cell| likelihood[cell] * prior[cell]))
}

/// The median, interval and class probabilities of a distribution over the cells.
pub(super) fn describe(probability: &[f64; CELLS]) -> Estimate {
    Estimate {
        log_nh_lo: grid::quantile(probability, 0.05),
        log_nh_hi: grid::quantile(probability, 0.95),
        class_probabilities: Class::shares(probability),
        ..Estimate::point(grid::quantile(probability, 0.5), Status::Ok)
    }
}

pub(super) fn estimate(
    fit: &Likelihood,
    data: usize,
    prior: &[f64; CELLS],
    prior_thick_odds: f64,
    mut flags: Flags<Status>,
) -> Estimate {
    // Real sources, with their heavy tails, pass this about once in a thousand.
    let poor_fit = 16.0 + 4.0 * data as f32;
    if fit.misfit.is_nan() || fit.misfit > 8.0 * poor_fit {
        return Estimate::missing(flags.with(Status::Inconsistent));
    }
    let likelihood = relative(fit);
    if likelihood.iter().all(|&share| share > RULED_OUT) {
        flags.raise_if(fit.misfit > poor_fit, Status::Inconsistent);
        return Estimate::missing(flags.with(Status::Unconstrained));
    }
    let probability = probability(&likelihood, prior);
    let estimate = describe(&probability);
    let open_below = likelihood[0] > RULED_OUT || estimate.log_nh_lo == grid::FLOOR;
    let open_above = likelihood[CELLS - 1] > RULED_OUT || estimate.log_nh_hi == grid::CEILING;
    let moved = 0.5
        * probability
            .iter()
            .zip(prior)
            .map(|(after, before)| (after - before).abs())
            .sum::<f64>();
    // An end of the grid is no limit to quote.
    let (has_floor, has_ceiling) = (
        estimate.log_nh_lo > grid::FLOOR,
        estimate.log_nh_hi < grid::CEILING,
    );
    let limit = if open_below && has_ceiling && (!open_above || estimate.log_nh < 23.0) {
        Limit::Upper
    } else if open_above && has_floor && (!open_below || estimate.log_nh >= 23.0) {
        Limit::Lower
    } else {
        Limit::None
    };
    flags.raise_if(fit.misfit > poor_fit, Status::PoorFit);
    flags.raise_if(moved < LEAST_MOVED, Status::PriorDominated);
    flags.raise_if(
        has_two_solutions(&likelihood, &probability),
        Status::TwoSolutions,
    );
    let compton_thick_bayes_factor = thick_odds(estimate.class_probabilities) / prior_thick_odds;
    Estimate {
        limit,
        compton_thick_bayes_factor,
        flags,
        ..estimate
    }
}

pub(super) fn thick_odds([a, b, c, thick]: [f64; 4]) -> f64 {
    thick / (a + b + c)
}

/// Whether a dip in the likelihood parts two ranges, each with a fair share of the probability.
fn has_two_solutions(likelihood: &[f64; CELLS], probability: &[f64; CELLS]) -> bool {
    const DIP: f64 = 0.5;
    const FAIR_SHARE: f64 = 0.15;
    let (mut below, mut best_below) = (0.0, 0.0);
    (0..CELLS).any(|cell| {
        let in_a_dip = below > FAIR_SHARE
            && 1.0 - below - probability[cell] > FAIR_SHARE
            && likelihood[cell] < DIP * best_below
            && likelihood[cell..]
                .iter()
                .any(|&above| likelihood[cell] < DIP * above);
        below += probability[cell];
        best_below = likelihood[cell].max(best_below);
        in_a_dip
    })
}
