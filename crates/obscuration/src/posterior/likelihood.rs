//! The likelihood of a source's evidence in every cell at once.
//!
//! In each cell the logarithms of the data are linear in the unknowns (photon index, scattered
//! share, reflection, soft excess, each epoch's variability), so these are integrated out in closed
//! form. The data then follow one multivariate Student distribution.
//! One more row, which no datum fills, is left holding the intrinsic flux.

use super::{
    design::Design,
    evidence::{Datum, Evidence, Role, Scale},
    factor::{at, factorise},
    linear::{Linear, band, local, mid_infrared, shared},
    luminosity::{Distance, Implied},
    population::{Branch, Cells, ln},
    tables::Node,
};
use crate::{Kind, grid::Lanes, pile_up};

/// Branches without a host and with one.
const BRANCHES: usize = 5;

/// Memory that is reused from source to source.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// The tables that the source needs, and each datum's softer and harder band among them.
    used: Vec<usize>,
    slots: Vec<[Option<usize>; 2]>,
    nodes: Vec<(Node, f32)>,
    bands: Vec<Linear>,
    /// The model of each datum, and the datum minus the model.
    terms: Vec<Linear>,
    departures: Vec<Lanes>,
    /// Lower triangle, row by row.
    covariance: Vec<Lanes>,
}

/// The likelihood of one source.
#[derive(Debug, Clone, Copy)]
pub(super) struct Likelihood {
    /// ln of the factor that `seen` lacks, without the Student distribution's constant.
    pub(super) ln_scale: f32,
    /// That of each column as it was when the source was seen.
    pub(super) seen: Lanes,
    /// It has a meaning only for evidence with a distance.
    pub(super) implied: Implied,
    /// The intrinsic luminosity that a monitor's flux alone implies.
    pub(super) monitored: Option<Lanes>,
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
    let (mut branches, mut implied) = ([Lanes::ZERO; BRANCHES], [Implied::ZERO; BRANCHES]);
    let (mut peak, mut misfit) = (Lanes::all(f32::MIN), Lanes::all(f32::MAX));
    let (mut count, mut host_chances) = (0usize, [0.0; 2]);
    let mut monitored = None;
    for branch in cells.branches.iter().chain(&cells.hosts) {
        let host = count.checked_sub(cells.branches.len());
        if host.is_some_and(|host| host_chances[host] == 0.0) {
            break;
        }
        let (ln, chi_square);
        (ln, chi_square, implied[count]) =
            fit_branch(design, cells, branch, evidence, values, scratch);
        if count == 0
            && let Some(at) = evidence.distance
        {
            if at.epoch.is_some() {
                host_chances = cells.host_chances(implied[0].observed.0[best_cell(ln)]);
            }
            monitored = at.monitored.map(|datum| {
                let ln_flux = evidence.data[datum].ln_value - cells.ln_monitor_offset;
                branch.ln_unabsorbed + (at.ln_area + ln_flux) - scratch.terms[datum].mean
            });
        }
        let share = host.map_or(1.0 - host_chances[0] - host_chances[1], |host| {
            host_chances[host]
        });
        branches[count] = ln + (branch.ln_weight + share.ln());
        peak = peak.max(branches[count]);
        misfit = misfit.min(chi_square);
        count += 1;
    }
    let mut sum = Lanes::ZERO;
    for branch in &mut branches[..count] {
        *branch = (*branch - peak).floored_exp();
        sum += *branch;
    }
    let top = peak.largest();
    Likelihood {
        ln_scale: top,
        seen: sum * (peak - top).floored_exp(),
        implied: Implied::mixed(&implied[..count], &branches, sum),
        monitored,
        misfit: -(-misfit).largest(),
        values,
    }
}

#[inline(always)]
fn best_cell(ln: Lanes) -> usize {
    let top = ln.largest();
    ln.0.iter().position(|&ln| ln == top).unwrap_or(0)
}

/// The log likelihood, the chi-square and the luminosities in one branch.
#[inline(always)]
fn fit_branch(
    design: &Design,
    cells: &Cells,
    branch: &Branch,
    evidence: &Evidence,
    values: usize,
    scratch: &mut Scratch,
) -> (Lanes, Lanes, Implied) {
    scratch.bands.clear();
    for (node, by_galactic) in &scratch.nodes {
        let galactic = by_galactic * evidence.galactic_scatter;
        scratch.bands.push(band(node, galactic, cells, branch));
    }
    compare(design, cells, evidence, scratch);
    let ln_area = evidence.distance.map_or(0.0, |at| at.ln_area);
    let mut observed = branch.ln_observed + ln_area;
    for (datum, &departure) in evidence.data.iter().zip(&scratch.departures) {
        observed += departure * datum.guide;
    }
    add_flux_row(design, cells, &evidence.data, evidence.distance, scratch);
    let (ln, chi_square, inflation) = factorise(
        cells,
        &evidence.data,
        values,
        &mut scratch.departures,
        &mut scratch.covariance,
    );
    let last = evidence.data.len();
    let implied = Implied {
        intrinsic: branch.ln_unabsorbed + ln_area - scratch.departures[last],
        variance: scratch.covariance[at(last, last)] * inflation + cells.burial_variance,
        observed,
    };
    (ln, chi_square, implied)
}

/// Adds the intrinsic flux at one epoch as a datum of 1. What the real data leave of its departure
/// is then minus its expected logarithm.
#[inline(always)]
fn add_flux_row(
    design: &Design,
    cells: &Cells,
    data: &[Datum],
    distance: Option<Distance>,
    scratch: &mut Scratch,
) {
    let variance = ln(cells.population.variability).powi(2);
    for datum in data {
        let column = &design.columns[datum.observable];
        let varies_with_it = datum.scale == Scale::Flux
            && !column.is_monitor
            && distance.is_some_and(|at| at.epoch == Some(column.epoch));
        let covariance = if varies_with_it { variance } else { 0.0 };
        scratch.covariance.push(Lanes::all(covariance));
    }
    scratch.covariance.push(Lanes::all(variance));
    scratch.departures.push(Lanes::ZERO);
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
    scratch.departures.clear();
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
        if column.piles_up && evidence.pile_up > 0.0 {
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
            Kind::Flux { .. } | Kind::Rate { .. } if column.is_monitor => cells.ln_monitor_offset,
            Kind::Flux { .. } | Kind::Rate { .. } if column.is_archival => {
                ln(population.rosat_offset)
            }
            Kind::Flux { .. } | Kind::Rate { .. } if column.piles_up => -ln(lost_dex),
            _ => 0.0,
        };
        scratch
            .departures
            .push(Lanes::all(datum.ln_value - offset) - term.mean);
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
            if !column.is_monitor
                && column.epoch == design.columns[evidence.data[j].observable].epoch
            {
                for unknown in 0..local::COUNT {
                    sum += term.local[unknown] * other.local[unknown];
                }
                sum += column.camera_scatter
                    * design.columns[evidence.data[j].observable].camera_scatter;
                if is_level(slots) && is_level(scratch.slots[j]) {
                    let extra = if column.is_archival {
                        population.rosat_variability
                    } else if column.piles_up {
                        column.calibration_dex.hypot(lost_dex)
                    } else {
                        column.calibration_dex
                    };
                    sum += ln(population.variability).powi(2) + ln(extra).powi(2);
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
