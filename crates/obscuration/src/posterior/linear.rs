//! What the model expects in one band, as a linear function of the unknowns.

use super::{
    population::{Branch, Cells, ln},
    tables::Node,
};
use crate::{
    grid::Lanes,
    spectrum::{CUTOFF_SCATTER_PER_KEV, PIVOT_KEV},
};

/// Where each unknown that all epochs share lies in [`Linear::shared`].
pub(super) mod shared {
    /// The source's mean photon index.
    pub(crate) const PHOTON_INDEX: usize = 0;
    /// The share of light that is scattered round the absorber.
    pub(crate) const SCATTERED: usize = 1;
    /// The strength of the reflection.
    pub(crate) const REFLECTION: usize = 2;
    /// The strength of the soft excess, and of the host's hot gas.
    pub(crate) const SOFT_EXCESS: usize = 3;
    /// Where the column lies within its cell.
    pub(crate) const COLUMN_IN_CELL: usize = 4;
    /// The error of the Galactic column.
    pub(crate) const GALACTIC_COLUMN: usize = 5;
    /// The inverse of the cut-off energy.
    pub(crate) const CUTOFF: usize = 6;
    pub(crate) const COUNT: usize = 7;
}

/// Where each unknown that an epoch has for itself lies in [`Linear::local`].
pub(super) mod local {
    /// The epoch's departure from the mean photon index.
    pub(crate) const INDEX_CHANGE: usize = 0;
    /// The epoch's departure from the column that is sought.
    pub(crate) const COLUMN_CHANGE: usize = 1;
    pub(crate) const COUNT: usize = 2;
}

/// How much fainter a Compton-thick AGN is in the mid-infrared: the power of the wavelength by
/// which it falls short of 12 µm. BAT AGN show this between W2 and W3.
pub(crate) const MID_INFRARED_DIMMING: f32 = 0.5;
/// Scatter of that power between sources.
pub(crate) const MID_INFRARED_SLOPE_SCATTER: f32 = 0.35;

/// A logarithm that is linear in the unknowns, each of which has unit variance.
#[derive(Debug, Clone, Copy)]
pub(super) struct Linear {
    pub(super) mean: Lanes,
    /// The derivative by each unknown, here and in `local`.
    pub(super) shared: [Lanes; shared::COUNT],
    pub(super) local: [Lanes; local::COUNT],
    /// Variance that belongs to this quantity alone.
    pub(super) own: Lanes,
}

/// ln of the light in one band.
#[inline(always)]
pub(super) fn band(node: &Node, galactic: f32, cells: &Cells, branch: &Branch) -> Linear {
    let population = &cells.population;
    let excess = node.excess * cells.soft_excess;
    let gas = branch.gas * node.plasma;
    let scattered = branch.scattered * node.scattered.light + branch.binaries * node.binaries + gas;
    let in_view = population.reflection_in_view as f32;
    let reflected = cells.reflection
        * (node.veiled * (1.0 - in_view) + in_view * node.reflected.light)
        + node.torus * population.torus as f32;
    let light = node.direct + excess + scattered + reflected + 1e-12;
    let share = light.recip();
    // The soft excess and the plasma are taken to change as the continuum beneath them does.
    let with_excess = (node.direct + excess) / (node.direct + 1e-20);
    let by_index = (node.direct_by_index * with_excess
        + scattered * (node.scattered.by_index / (node.scattered.light + 1e-20))
        + reflected * (node.reflected.by_index / (node.reflected.light + 1e-20)))
        * share;
    let by_column = node.direct_by_column * with_excess * share;
    // The derivative is ln(pivot / mean energy): this rises from 0 at 2 keV to 1 at 0.6 keV.
    let softness = ((by_index - 0.8) * (1.0 / 1.2)).max(Lanes::ZERO).min(1.0);
    let soft_scatter = softness * ln(population.soft_band_scatter);
    let mut shared = [Lanes::ZERO; shared::COUNT];
    shared[shared::PHOTON_INDEX] = by_index * population.photon_index_scatter as f32;
    shared[shared::SCATTERED] = scattered * share * branch.scatter;
    shared[shared::REFLECTION] = reflected * share * ln(population.reflection_scatter);
    shared[shared::SOFT_EXCESS] =
        (excess * ln(population.soft_excess_scatter) + gas * branch.gas_scatter) * share;
    shared[shared::COLUMN_IN_CELL] = by_column * cells.column_scatter;
    shared[shared::GALACTIC_COLUMN] = Lanes::all(galactic);
    shared[shared::CUTOFF] =
        (by_index * -1.0).floored_exp() * (PIVOT_KEV * CUTOFF_SCATTER_PER_KEV) as f32;
    let mut local = [Lanes::ZERO; local::COUNT];
    local[local::INDEX_CHANGE] = by_index * population.photon_index_variability as f32;
    local[local::COLUMN_CHANGE] = by_column * ln(population.column_variability);
    Linear {
        mean: light.ln() + by_index * cells.index_shift + by_column * cells.column_shift,
        shared,
        local,
        own: soft_scatter * soft_scatter + ln(population.band_scatter).powi(2),
    }
}

/// ln of the flux before absorption, as the mid-infrared implies it.
#[inline(always)]
pub(super) fn mid_infrared(cells: &Cells, ln_blueness: f32) -> Linear {
    let scatter =
        ln(cells.population.mid_infrared_scatter).hypot(MID_INFRARED_SLOPE_SCATTER * ln_blueness);
    Linear {
        mean: cells.thickness * (-MID_INFRARED_DIMMING * ln_blueness)
            + ln(cells.population.mid_infrared_offset),
        shared: [Lanes::ZERO; shared::COUNT],
        local: [Lanes::ZERO; local::COUNT],
        own: Lanes::all(scatter * scatter),
    }
}
