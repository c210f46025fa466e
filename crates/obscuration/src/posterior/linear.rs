//! What the model expects in one band, as a linear function of the unknowns.

use super::{
    population::{Branch, Cells, ln},
    tables::Node,
};
use crate::{
    grid::Lanes,
    spectrum::{CUTOFF_SCATTER_PER_KEV, PIVOT_KEV},
};

/// How much fainter a Compton-thick AGN is in the mid-infrared: the power of the wavelength by
/// which it falls short of 12 µm. BAT AGN show this between W2 and W3.
pub(crate) const MID_INFRARED_DIMMING: f32 = 0.5;
/// Scatter of that power between sources.
pub(crate) const MID_INFRARED_SLOPE_SCATTER: f32 = 0.35;

/// A logarithm that is linear in the unknowns.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Linear {
    pub(super) mean: Lanes,
    /// The derivatives by the photon index and by ln N_H, which change from epoch to epoch.
    pub(super) by_index: Lanes,
    pub(super) by_column: Lanes,
    /// The change for one sigma of the scattered share, the reflection, the soft excess with the
    /// host's gas, and the cut-off.
    pub(super) steady: [Lanes; 4],
    /// Variance that belongs to this quantity alone.
    pub(super) own: Lanes,
}

/// The light in one band that is the same in every branch.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Nucleus {
    light: Lanes,
    by_index: Lanes,
    by_column: Lanes,
    /// These two are times their scatters.
    reflected: Lanes,
    excess: Lanes,
    /// What the band receives of each part outside the absorber.
    scattered: f32,
    scattered_by_index: f32,
    binaries: f32,
    plasma: f32,
}

impl Nucleus {
    #[inline(always)]
    pub(super) fn new(node: &Node, cells: &Cells) -> Self {
        let population = &cells.population;
        let excess = node.excess * cells.soft_excess;
        let in_view = population.reflection_in_view as f32;
        let reflected = cells.reflection
            * (node.veiled * (1.0 - in_view) + in_view * node.reflected.light)
            + node.torus * population.torus as f32;
        // The soft excess and the plasma are taken to change as the continuum beneath them does.
        let with_excess = (node.direct + excess) / (node.direct + 1e-20);
        Self {
            light: node.direct + excess + reflected + 1e-12,
            by_index: node.direct_by_index * with_excess
                + reflected * (node.reflected.by_index / (node.reflected.light + 1e-20)),
            by_column: node.direct_by_column * with_excess,
            reflected: reflected * ln(population.reflection_scatter),
            excess: excess * ln(population.soft_excess_scatter),
            scattered: node.scattered.light,
            scattered_by_index: node.scattered.by_index / (node.scattered.light + 1e-20),
            binaries: node.binaries,
            plasma: node.plasma,
        }
    }

    /// ln of all the light in the band.
    #[inline(always)]
    pub(super) fn in_branch(&self, cells: &Cells, branch: &Branch) -> Linear {
        let population = &cells.population;
        let gas = branch.gas * self.plasma;
        let scattered = branch.scattered * self.scattered + branch.binaries * self.binaries + gas;
        let light = self.light + scattered;
        let share = light.recip();
        let by_index = (self.by_index + scattered * self.scattered_by_index) * share;
        let by_column = self.by_column * share;
        // The derivative is ln(pivot / mean energy): this rises from 0 at 2 keV to 1 at 0.6 keV.
        let softness = ((by_index - 0.8) * (1.0 / 1.2)).max(0.0).min(1.0);
        let soft_scatter = softness * ln(population.soft_band_scatter);
        Linear {
            mean: light.ln() + by_index * cells.index_shift + by_column * cells.column_shift,
            by_index,
            by_column,
            steady: [
                scattered * share * branch.scatter,
                self.reflected * share,
                (self.excess + gas * branch.gas_scatter) * share,
                (-by_index).exp() * (PIVOT_KEV * CUTOFF_SCATTER_PER_KEV) as f32,
            ],
            own: soft_scatter * soft_scatter + ln(population.band_scatter).powi(2),
        }
    }
}

impl Linear {
    /// The logarithm of this band over a softer one.
    #[inline(always)]
    pub(super) fn over(&self, softer: &Self) -> Self {
        let [a, b] = [&self.steady, &softer.steady];
        Self {
            mean: self.mean - softer.mean,
            by_index: self.by_index - softer.by_index,
            by_column: self.by_column - softer.by_column,
            steady: [a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]],
            own: self.own + softer.own,
        }
    }

    /// ln of the flux before absorption, as the mid-infrared implies it.
    #[inline(always)]
    pub(super) fn mid_infrared(cells: &Cells, ln_blueness: f32) -> Self {
        let population = &cells.population;
        let variance = ln(population.mid_infrared_scatter).powi(2)
            + (MID_INFRARED_SLOPE_SCATTER * ln_blueness).powi(2);
        Self {
            mean: cells.thickness * (-MID_INFRARED_DIMMING * ln_blueness)
                + ln(population.mid_infrared_offset),
            own: Lanes::all(variance),
            ..Self::default()
        }
    }

    /// The covariance with another, given the covariances of their photon indices and of their ln N_H.
    #[inline(always)]
    pub(super) fn covariance(&self, other: &Self, index: f32, column: Lanes) -> Lanes {
        let [a, b] = [&self.steady, &other.steady];
        (self.by_index * other.by_index * index + self.by_column * other.by_column * column)
            + (a[0] * b[0] + a[1] * b[1])
            + (a[2] * b[2] + a[3] * b[3])
    }
}
