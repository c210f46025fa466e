//! A multivariate Student distribution, taken apart datum by datum as in a Cholesky factorisation.
//!
//! Limits come last, and each narrows the rest as far as its first two moments say.

use super::{
    evidence::{Datum, Role, Scale},
    population::{Cells, ln},
};
use crate::grid::Lanes;

/// A logistic curve this steep stands in for the Student distribution's integral.
const LOGISTIC_SLOPE: f32 = 1.6;
/// A host that outshines the AGN does so by any amount up to about this.
const HOST_RANGE_DEX: f64 = 2.0;

/// Where row `i` and column `j` lie in a lower triangle that is stored row by row.
#[inline(always)]
pub(super) fn at(i: usize, j: usize) -> usize {
    i * (i + 1) / 2 + j
}

/// The log likelihood and the chi-square of the departures, and the factor that they put on
/// every variance.
#[inline(always)]
pub(super) fn factorise(
    cells: &Cells,
    data: &[Datum],
    values: usize,
    departures: &mut [Lanes],
    covariance: &mut [Lanes],
) -> (Lanes, Lanes, Lanes) {
    let freedom = cells.population.tail_freedom as f32;
    let (mut chi_square, mut ln_variances, mut ln_limits) = (Lanes::ZERO, Lanes::ZERO, Lanes::ZERO);
    let (mut variances, mut factors) = (Lanes::all(1.0), 0);
    for (k, datum) in data.iter().enumerate() {
        let (departure, variance) = (departures[k], covariance[at(k, k)].max(1e-5));
        // Each later departure loses `pull`, and each covariance `narrowing`, times its
        // covariances with this datum.
        let (pull, narrowing) = match datum.role {
            Role::Anchor => {
                subtract_anchor(data, k, departures, covariance);
                continue;
            }
            Role::Value => {
                let precision = variance.recip();
                chi_square += departure * departure * precision;
                variances = variances * variance;
                factors += 1;
                // A product of six variances stays within single precision.
                if factors % 6 == 0 || factors == values {
                    (ln_variances, variances) = (ln_variances + variances.ln(), Lanes::all(1.0));
                }
                (departure * precision, precision)
            }
            Role::Below | Role::Above | Role::Diluted => {
                let sign = if datum.role == Role::Above { -1.0 } else { 1.0 };
                let inflation = (chi_square + freedom) * (freedom + values as f32).recip();
                let steepness = (variance * inflation).sqrt().recip() * (sign * LOGISTIC_SLOPE);
                let x = (departure * steepness).max(-25.0).min(25.0);
                let odds_against = (x * -1.0).floored_exp();
                let chance = (odds_against + 1.0).recip();
                if datum.role == Role::Diluted {
                    // This is the last datum, so there is nothing left to narrow.
                    let as_value = odds_against * chance * steepness * (1.0 - datum.host_chance);
                    ln_limits +=
                        (chance * (as_value + datum.host_chance / ln(HOST_RANGE_DEX))).ln();
                    continue;
                }
                let missed = if datum.may_be_missed {
                    cells.population.missed_share as f32
                } else {
                    0.0
                };
                let in_all = chance * (1.0 - missed) + missed;
                ln_limits += in_all.ln();
                let trust = chance * (1.0 - missed) / in_all;
                let push = odds_against * chance * steepness * inflation * trust;
                (push * -1.0, push * steepness * chance)
            }
        };
        for i in k + 1..departures.len() {
            let (above, row) = covariance.split_at_mut(at(i, 0));
            departures[i] -= row[k] * pull;
            let link = row[k] * narrowing;
            row[i] -= link * row[k];
            for j in k + 1..i {
                row[j] -= link * above[at(j, k)];
            }
        }
    }
    let ln_values = (ln_variances
        + (chi_square * freedom.recip() + 1.0).ln() * (freedom + values as f32))
        * -0.5;
    // A Student distribution has a larger variance than its scale.
    let inflation = (chi_square + freedom)
        * (freedom + values as f32 - 2.0 * f32::from(cells.is_for_census)).recip();
    (
        ln_values + ln_limits,
        chi_square - ln_limits * 2.0,
        inflation,
    )
}

/// Integrates over a free scale, by taking every datum on it relative to datum `k`.
#[inline(always)]
fn subtract_anchor(data: &[Datum], k: usize, departures: &mut [Lanes], covariance: &mut [Lanes]) {
    let on_scale = |i: usize| {
        if data.get(i).map_or(Scale::Flux, |datum| datum.scale) == data[k].scale {
            1.0
        } else {
            0.0
        }
    };
    let (departure, variance) = (departures[k], covariance[at(k, k)]);
    for i in k + 1..departures.len() {
        departures[i] -= departure * on_scale(i);
        let link = covariance[at(i, k)] - variance * on_scale(i);
        for j in k + 1..=i {
            let loss = covariance[at(j, k)] * on_scale(i) + link * on_scale(j);
            covariance[at(i, j)] -= loss;
        }
    }
}
