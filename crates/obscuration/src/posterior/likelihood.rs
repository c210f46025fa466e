//! The likelihood of a source's evidence in every cell at once.
//!
//! In each cell the logarithms of the data are linear in the unknowns (photon index, scattered
//! share, reflection, soft excess, each epoch's variability), so these are integrated out in closed
//! form. The data then follow one multivariate Student distribution.
//! One more row, which no datum fills, is left holding the intrinsic flux.

use super::{
    comparison::Comparison,
    design::Design,
    evidence::{Evidence, Role},
    factor::{at, factorise},
    luminosity::Implied,
    population::Cells,
};
use crate::grid::Lanes;

/// Memory that is reused from source to source.
#[derive(Debug, Default)]
pub struct Scratch {
    comparison: Comparison,
    /// The weight and the luminosities of each branch.
    pub(super) branches: Vec<(Lanes, Implied)>,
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
    pub(super) monitored: Option<Implied>,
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
    let Scratch {
        comparison,
        branches,
    } = scratch;
    comparison.prepare(design, cells, evidence);
    branches.clear();
    let (data, last) = (&evidence.data, evidence.data.len());
    let values = data
        .iter()
        .filter(|datum| datum.role == Role::Value)
        .count();
    let ln_area = evidence.distance.map_or(0.0, |at| at.ln_area);
    let (mut peak, mut misfit) = (Lanes::all(f32::MIN), Lanes::all(f32::MAX));
    let (mut monitored, mut host_chances) = (None, [0.0; 2]);
    for (number, branch) in cells.branches.iter().chain(&cells.hosts).enumerate() {
        let host = number.checked_sub(cells.branches.len());
        if host.is_some_and(|host| host_chances[host] == 0.0) {
            break;
        }
        comparison.fill(cells, branch);
        let Comparison {
            departures,
            covariance,
            ..
        } = comparison;
        let (mut observed, unabsorbed) =
            (branch.ln_observed + ln_area, branch.ln_unabsorbed + ln_area);
        for (datum, &departure) in data.iter().zip(&*departures) {
            observed += departure * datum.guide;
        }
        if number == 0
            && let Some(datum) = evidence.distance.and_then(|at| at.monitored)
        {
            monitored = Some(Implied {
                intrinsic: unabsorbed + departures[datum],
                variance: covariance[at(datum, datum)] + cells.burial_variance,
                observed,
            });
        }
        let (ln, chi_square, inflation) = factorise(cells, data, values, departures, covariance);
        if number == 0 && evidence.distance.is_some_and(|at| at.epoch.is_some()) {
            let top = ln.largest();
            let best = ln.0.iter().position(|&ln| ln == top).unwrap_or(0);
            host_chances = cells.host_chances(observed.0[best]);
        }
        let share = host.map_or(1.0 - host_chances[0] - host_chances[1], |host| {
            host_chances[host]
        });
        let ln = ln + (branch.ln_weight + simd::rough_ln(share));
        // What the data leave of the last row's departure is minus the flux's expected logarithm.
        let implied = Implied {
            intrinsic: unabsorbed - departures[last],
            variance: covariance[at(last, last)] * inflation + cells.burial_variance,
            observed,
        };
        branches.push((ln, implied));
        (peak, misfit) = (peak.max(ln), misfit.min(chi_square));
    }
    for (weight, _) in branches.iter_mut() {
        *weight = (*weight - peak).floored_exp();
    }
    let (top, (sum, implied)) = (peak.largest(), Implied::mixed(branches));
    Likelihood {
        ln_scale: top,
        seen: sum * (peak - top).floored_exp(),
        implied,
        monitored,
        misfit: -(-misfit).largest(),
        values,
    }
}
