//! From a likelihood and a prior to the numbers in a table.

use std::sync::LazyLock;

use super::{Fit, weigh::Weigher};
use crate::{
    Class, Estimate, Limit, Luminosity, Status,
    grid::{self, CELLS, Lanes},
    prior::{flat, normalised},
};

/// A column is ruled out at 90 % when its likelihood is below this share of the best: e^(-2.706/2).
const RULED_OUT: f64 = 0.2585;

/// Measurements that move less of a flat prior than this leave the answer to the prior. The prior
/// in use is no yardstick: one that suits the sample moves little under good measurements.
const LEAST_MOVED: f32 = 0.25;
static FLAT: LazyLock<Lanes> = LazyLock::new(|| grid::lanes(|cell| flat()[cell]));

/// The log of the 2-10 keV luminosity, in erg/s, of a galaxy at the limit of what star formation
/// gives.
const STARBURST_LOG_LX: f64 = 42.0;
/// Above 14 keV it is as bright as a nucleus of 1e41 erg/s, whose ln(L / 1e44 erg/s) this is.
const STARBURST_MONITORED: f32 = -3.0 * std::f32::consts::LN_10;

/// Real sources, with their heavy tails, pass this chi-square about once in a thousand.
pub(super) fn poor_fit(data: usize) -> f32 {
    16.0 + 4.0 * data as f32
}

/// The likelihood of each cell as a share of the best.
#[inline(always)]
pub(super) fn relative(likelihood: Lanes) -> [f64; CELLS] {
    grid::doubled(likelihood * likelihood.largest().recip())
}

#[inline(always)]
pub(super) fn probability(likelihood: &[f64; CELLS], prior: &[f64; CELLS]) -> [f64; CELLS] {
    let mut product = *likelihood;
    product
        .iter_mut()
        .zip(prior)
        .for_each(|(share, prior)| *share *= prior);
    normalised(product)
}

/// The median, interval and class probabilities of a distribution over the cells.
#[inline(always)]
pub(super) fn describe(probability: &[f64; CELLS]) -> Estimate {
    Estimate {
        log_nh_lo: grid::quantile(probability, 0.05),
        log_nh_hi: grid::quantile(probability, 0.95),
        class_probabilities: Class::shares(probability),
        ..Estimate::point(grid::quantile(probability, 0.5), Status::Ok)
    }
}

#[simd::vectorised]
pub(super) fn estimate(weigher: &Weigher, fit: &Fit) -> Estimate {
    let Fit {
        evidence,
        likelihood: fit,
        weighed,
    } = fit;
    let mut flags = evidence.flags;
    let is_poor = fit.misfit > poor_fit(evidence.data.len());
    let likelihood = relative(weighed.likelihood);
    let is_open = likelihood.iter().all(|&share| share > RULED_OUT);
    if is_open && !evidence.always_answers {
        flags.raise_if(is_poor, Status::Inconsistent);
        return Estimate::missing(flags.with(Status::Unconstrained));
    }
    let prior = &weigher.prior(weighed);
    let probability = probability(&likelihood, prior);
    let estimate = describe(&probability);
    let open_below = likelihood[0] > RULED_OUT || estimate.log_nh_lo == grid::FLOOR;
    let open_above = likelihood[CELLS - 1] > RULED_OUT || estimate.log_nh_hi == grid::CEILING;
    let after = weighed.likelihood * *FLAT;
    let moved = 0.5 * (after * after.sum().recip() - *FLAT).abs().sum();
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
    flags.raise_if(is_poor, Status::PoorFit);
    // Where the data give only an upper limit, an obscured median is the prior's doing.
    let obscured_by_prior = open_below && estimate.log_nh >= Class::EDGES[0];
    flags.raise_if(
        is_open || moved < LEAST_MOVED || obscured_by_prior,
        Status::PriorDominated,
    );
    flags.raise_if(
        has_two_solutions(&likelihood, &probability),
        Status::TwoSolutions,
    );
    let luminosity = match evidence.distance {
        Some(distance) => weigher.luminosity(weighed, distance),
        None => Luminosity::UNKNOWN,
    };
    let is_hard = fit
        .monitored
        .is_some_and(|it| it.intrinsic.0[0] > STARBURST_MONITORED);
    flags.raise_if(
        luminosity.log_lx_observed < STARBURST_LOG_LX && !is_hard,
        Status::MaybeStarFormation,
    );
    let compton_thick_bayes_factor =
        thick_odds(estimate.class_probabilities) / thick_odds(Class::shares(prior));
    Estimate {
        limit,
        compton_thick_bayes_factor,
        luminosity,
        flags,
        ..estimate
    }
}

fn thick_odds([a, b, c, thick]: [f64; 4]) -> f64 {
    thick / (a + b + c)
}

/// Whether a dip in the likelihood parts two ranges, each with a fair share of the probability.
#[inline(always)]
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
