//! The likelihood of a source's evidence in every cell at once.
//!
//! In each cell the logarithms of the data are linear in the unknowns (photon index, scattered
//! share, reflection, soft excess, each epoch's variability), so these are integrated out in closed
//! form. The data then follow one multivariate Student distribution, which is taken apart datum by
//! datum, as in a Cholesky factorisation. Limits come last, and each narrows the rest as far as its
//! first two moments say.

use std::{f64::consts::SQRT_2, sync::LazyLock};

use super::{
    design::Design,
    evidence::{Datum, Evidence, Role},
    linear::{Linear, band, local, mid_infrared, shared},
    population::{Cells, large_change_dex, ln},
    tables::Node,
};
use crate::{
    Kind,
    grid::{self, CELLS, EDGES},
    lanes::Lanes,
    pile_up,
};

/// A logistic curve this steep stands in for the Student distribution's integral.
const LOGISTIC_SLOPE: f32 = 1.6;
/// Of sources with a galaxy's W1 − W2, the share whose W3 is taken to be the host's.
const HOST_SHARE: f32 = 0.5;
/// Such a host outshines the AGN by any amount up to about this.
const HOST_RANGE_DEX: f64 = 2.0;
/// For each cell, the chance that a source of every cell is found there after a large change.
static CHANGES: LazyLock<[Lanes; CELLS]> = LazyLock::new(|| {
    let from_cell: [[f64; CELLS]; CELLS] = std::array::from_fn(|from| {
        let sigma_dex = large_change_dex(grid::centre(from));
        let below = |edge: usize| match edge {
            0 => -1.0,
            CELLS => 1.0,
            _ => libm::erf((EDGES[edge] - grid::typical_log_nh(from)) / (SQRT_2 * sigma_dex)),
        };
        std::array::from_fn(|to| (0.5 * (below(to + 1) - below(to))).max(1e-9))
    });
    std::array::from_fn(|to| Lanes::from_cells(|from| from_cell[from][to]))
});

/// Memory that is reused from source to source.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// The tables that the source needs, and each datum's softer and harder band among them.
    used: Vec<usize>,
    slots: Vec<[Option<usize>; 2]>,
    nodes: Vec<(Node, f32)>,
    bands: Vec<Linear>,
    /// The model of each datum; `mean` is turned into datum minus model.
    terms: Vec<Linear>,
    /// Lower triangle, row by row.
    covariance: Vec<Lanes>,
}

/// The likelihood of one source.
#[derive(Debug, Clone, Copy)]
pub(super) struct Likelihood {
    /// Its logarithm, without the Student distribution's constant.
    pub(super) ln: Lanes,
    /// Chi-square in the best cell, with limits counted as -2 ln P.
    pub(super) misfit: f32,
    /// Values beyond those that only fix a scale.
    pub(super) values: usize,
}

#[simd::vectorised]
pub(super) fn evaluate(
    design: &Design,
    cells: &Cells,
    evidence: &Evidence,
    scratch: &mut Scratch,
) -> Likelihood {
    look_up(design, evidence, scratch);
    let values = evidence
        .data
        .iter()
        .filter(|datum| datum.role == Role::Value)
        .count();
    let mut branches = [Lanes::ZERO; 3];
    let (mut peak, mut misfit) = (Lanes::splat(f32::MIN), Lanes::splat(f32::MAX));
    for (branch, ln_branch) in cells.branches.iter().zip(&mut branches) {
        scratch.bands.clear();
        for (node, by_galactic) in &scratch.nodes {
            scratch.bands.push(band(
                node,
                by_galactic * evidence.galactic_scatter,
                cells,
                branch,
            ));
        }
        compare(design, cells, evidence, scratch);
        let (ln, chi_square) = factorise(cells, &evidence.data, values, scratch);
        *ln_branch = ln + branch.ln_weight;
        peak = peak.max(*ln_branch);
        misfit = misfit.min(chi_square);
    }
    let mut sum = Lanes::ZERO;
    for ln_branch in branches {
        sum += (ln_branch - peak).exp();
    }
    let top = peak.largest();
    let steady = sum * (peak - top).exp();
    let mut changed = Lanes::ZERO;
    for (&weights, likelihood) in CHANGES.iter().zip(steady.0) {
        changed += weights * likelihood;
    }
    let changing = cells.population.changing_share as f32;
    Likelihood {
        ln: (steady * (1.0 - changing) + changed * changing).ln() + top,
        misfit: misfit.smallest(),
        values,
    }
}

#[inline(always)]
fn look_up(design: &Design, evidence: &Evidence, scratch: &mut Scratch) {
    scratch.used.clear();
    scratch.slots.clear();
    scratch.nodes.clear();
    for datum in &evidence.data {
        let mut slots = [None; 2];
        for (slot, &table) in slots
            .iter_mut()
            .rev()
            .zip(design.columns[datum.observable].bands.iter().rev())
        {
            *slot = scratch.used.iter().position(|&used| used == table);
            if slot.is_none() {
                *slot = Some(scratch.used.len());
                scratch.used.push(table);
                scratch.nodes.push(design.tables[table].at(evidence.place));
            }
        }
        scratch.slots.push(slots);
    }
}

/// Fills in each datum's departure from the model, and the covariance of those departures.
#[inline(always)]
fn compare(design: &Design, cells: &Cells, evidence: &Evidence, scratch: &mut Scratch) {
    let population = &cells.population;
    let lost_dex = pile_up::loss_dex(evidence.pile_up);
    scratch.terms.clear();
    scratch.covariance.clear();
    for (i, datum) in evidence.data.iter().enumerate() {
        let column = &design.columns[datum.observable];
        let slots = scratch.slots[i];
        let mut term = match slots[1] {
            Some(band) => scratch.bands[band],
            None => mid_infrared(cells, evidence.ln_blueness),
        };
        if let Some(softer) = slots[0] {
            let softer = &scratch.bands[softer];
            term.mean -= softer.mean;
            term.own += softer.own;
            for unknown in 0..shared::COUNT {
                term.shared[unknown] -= softer.shared[unknown];
            }
            for unknown in 0..local::COUNT {
                term.local[unknown] -= softer.local[unknown];
            }
        }
        if column.is_chandra && evidence.pile_up > 0.0 {
            // The hardening is as uncertain as it is large.
            let hardening = evidence.pile_up
                * (population.pile_up / population.photon_index_variability) as f32;
            let by_index = term.local[local::INDEX_CHANGE];
            term.mean -= by_index * hardening;
            term.local[local::INDEX_CHANGE] = by_index * hardening.hypot(1.0);
        }
        if design.observables[datum.observable].detector().is_none() {
            // A flux without an instrument comes from a spectral fit, whose column is the one sought.
            term.local[local::COLUMN_CHANGE] = Lanes::ZERO;
        }
        let offset = match design.observables[datum.observable].kind {
            Kind::BatPhotonIndex => (population.bat_index_offset * design.index_scale.slope) as f32,
            Kind::Flux { .. } | Kind::Rate { .. } if column.is_bat => ln(population.bat_offset),
            Kind::Flux { .. } | Kind::Rate { .. } if column.is_rosat => ln(population.rosat_offset),
            Kind::Flux { .. } | Kind::Rate { .. } if column.is_chandra => -ln(lost_dex),
            _ => 0.0,
        };
        term.mean = Lanes::splat(datum.ln_value - offset) - term.mean;
        scratch.terms.push(term);

        let is_level = |slots: [Option<usize>; 2]| slots[0].is_none() && slots[1].is_some();
        for (j, other) in scratch.terms.iter().enumerate() {
            let mut sum = if i == j {
                term.own + datum.variance
            } else {
                Lanes::ZERO
            };
            for unknown in 0..shared::COUNT {
                sum += term.shared[unknown] * other.shared[unknown];
            }
            // BAT averages over years, so it has no epoch of its own.
            if !column.is_bat && column.epoch == design.columns[evidence.data[j].observable].epoch {
                for unknown in 0..local::COUNT {
                    sum += term.local[unknown] * other.local[unknown];
                }
                sum = sum
                    + column.camera_scatter
                        * design.columns[evidence.data[j].observable].camera_scatter;
                if is_level(slots) && is_level(scratch.slots[j]) {
                    let extra = if column.is_rosat {
                        population.rosat_variability
                    } else if column.is_chandra {
                        column.calibration_dex.hypot(lost_dex)
                    } else {
                        column.calibration_dex
                    };
                    sum = sum + (ln(population.variability).powi(2) + ln(extra).powi(2));
                }
            }
            // Two data that have a band in common share what the model misses in it.
            for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                if let Some(band) =
                    slots[a].filter(|&band| i != j && scratch.slots[j][b] == Some(band))
                {
                    sum += scratch.bands[band].own * if a == b { 1.0 } else { -1.0 };
                }
            }
            scratch.covariance.push(sum);
        }
    }
}

/// Where row `i` and column `j` lie in a lower triangle that is stored row by row.
#[inline(always)]
fn at(i: usize, j: usize) -> usize {
    i * (i + 1) / 2 + j
}

/// The log likelihood and the chi-square of the departures.
#[inline(always)]
fn factorise(
    cells: &Cells,
    data: &[Datum],
    values: usize,
    scratch: &mut Scratch,
) -> (Lanes, Lanes) {
    let (terms, covariance) = (&mut scratch.terms, &mut scratch.covariance);
    let freedom = cells.population.tail_freedom as f32;
    let (mut chi_square, mut ln_variances, mut ln_limits) = (Lanes::ZERO, Lanes::ZERO, Lanes::ZERO);
    for (k, datum) in data.iter().enumerate() {
        let (departure, variance) = (terms[k].mean, covariance[at(k, k)].max(Lanes::splat(1e-5)));
        // Each later departure loses `pull`, and each covariance `narrowing`, times its
        // covariances with this datum.
        let (pull, narrowing) = match datum.role {
            Role::Anchor => {
                subtract_anchor(data, k, terms, covariance);
                continue;
            }
            Role::Value => {
                let precision = variance.recip();
                chi_square += departure * departure * precision;
                ln_variances += variance.ln();
                (departure * precision, precision)
            }
            Role::Below | Role::Above | Role::Diluted => {
                let sign = if datum.role == Role::Above { -1.0 } else { 1.0 };
                let inflation = (chi_square + freedom) / (freedom + values as f32);
                let steepness = (variance * inflation).sqrt().recip() * (sign * LOGISTIC_SLOPE);
                let x = (departure * steepness)
                    .max(Lanes::splat(-25.0))
                    .min(Lanes::splat(25.0));
                let odds_against = (x * -1.0).exp();
                let chance = (odds_against + 1.0).recip();
                if datum.role == Role::Diluted {
                    // This is the last datum, so there is nothing left to narrow.
                    let as_value = odds_against * chance * steepness * (1.0 - HOST_SHARE);
                    ln_limits += (chance * (as_value + HOST_SHARE / ln(HOST_RANGE_DEX))).ln();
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
        for i in k + 1..data.len() {
            let link = covariance[at(i, k)];
            terms[i].mean -= link * pull;
            let link = link * narrowing;
            for j in k + 1..=i {
                let loss = link * covariance[at(j, k)];
                covariance[at(i, j)] -= loss;
            }
        }
    }
    let ln_values =
        (ln_variances + (chi_square / freedom + 1.0).ln() * (freedom + values as f32)) * -0.5;
    (ln_values + ln_limits, chi_square - ln_limits * 2.0)
}

/// Integrates over a free scale, by taking every datum on it relative to datum `k`.
#[inline(always)]
fn subtract_anchor(data: &[Datum], k: usize, terms: &mut [Linear], covariance: &mut [Lanes]) {
    let on_scale = |i: usize| {
        if data[i].scale == data[k].scale {
            1.0
        } else {
            0.0
        }
    };
    let (departure, variance) = (terms[k].mean, covariance[at(k, k)]);
    for i in k + 1..data.len() {
        terms[i].mean -= departure * on_scale(i);
        let link = covariance[at(i, k)] - variance * on_scale(i);
        for j in k + 1..=i {
            let loss = covariance[at(j, k)] * on_scale(i) + link * on_scale(j);
            covariance[at(i, j)] -= loss;
        }
    }
}
