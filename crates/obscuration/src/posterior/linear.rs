//! What the model expects in one band, as a linear function of the unknowns.

use super::{
    population::{Branch, Cells, ln},
    tables::Node,
};
use crate::{
    lanes::Lanes,
    spectrum::{CUTOFF_SCATTER_PER_KEV, PIVOT_KEV},
};

/// Unknowns that all epochs share.
pub(super) const SHARED: usize = 7;
/// Unknowns of the spectrum's shape that each epoch has for itself.
pub(super) const LOCAL: usize = 2;
/// How much fainter a Compton-thick AGN is in the mid-infrared: the power of the wavelength by
/// which it falls short of 12 µm. BAT AGN show this between W2 and W3.
pub(crate) const MID_INFRARED_DIMMING: f32 = 0.5;
/// Scatter of that power between sources.
pub(crate) const MID_INFRARED_SLOPE_SCATTER: f32 = 0.35;

/// A logarithm that is linear in the unknowns, each of which has unit variance.
#[derive(Debug, Clone, Copy)]
pub(super) struct Linear {
    pub(super) mean: Lanes,
    pub(super) shared: [Lanes; SHARED],
    pub(super) local: [Lanes; LOCAL],
    /// Variance that belongs to this quantity alone.
    pub(super) own: Lanes,
}

/// ln of the light in one band.
#[inline(always)]
pub(super) fn band(node: &Node, galactic: f32, cells: &Cells, branch: &Branch) -> Linear {
    let population = &cells.population;
    let excess = node.excess * cells.soft_excess;
    let scattered = branch.scattered * (node.scattered.light + cells.plasma * node.plasma);
    let in_view = population.reflection_in_view as f32;
    let reflected =
        cells.reflection * (node.veiled * (1.0 - in_view) + in_view * node.reflected.light);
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
    let softness = ((by_index - 0.8) * (1.0 / 1.2))
        .max(Lanes::ZERO)
        .min(Lanes::splat(1.0));
    let soft_scatter = softness * ln(population.soft_band_scatter);
    Linear {
        mean: light.ln() + by_index * cells.index_shift + by_column * cells.column_shift,
        shared: [
            by_index * population.photon_index_scatter as f32,
            scattered * share * cells.branch_scatter,
            reflected * share * ln(population.reflection_scatter),
            excess * share * ln(population.soft_excess_scatter),
            by_column * cells.column_scatter,
            Lanes::splat(galactic),
            (by_index * -1.0).exp() * (PIVOT_KEV * CUTOFF_SCATTER_PER_KEV) as f32,
        ],
        local: [
            by_index * population.photon_index_variability as f32,
            by_column * ln(population.column_variability),
        ],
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
        shared: [Lanes::ZERO; SHARED],
        local: [Lanes::ZERO; LOCAL],
        own: Lanes::splat(scatter * scatter),
    }
}
