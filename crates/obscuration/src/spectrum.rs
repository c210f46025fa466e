//! The posterior's choice among `xray-model`'s shapes, as functions of rest-frame energy in keV.

use std::sync::LazyLock;

use xray_model::{
    Absorber, EnergyGrid, HotGas, Spectrum, Torus,
    components::{iron_line_profile, power_law, reflected_line_share, reflected_share},
    torus::{Reprocessed, layout::IRON_LINES_KEV},
};

use crate::grid::{self, CELLS};

/// The photon index about which the tables are expanded.
pub(crate) const PHOTON_INDEX: f64 = 1.8;
/// The e-folding energy of the continuum (Ricci et al. 2017).
pub(crate) const CUTOFF_KEV: f64 = 200.0;
/// Scatter of its inverse between sources: two in three cut off between 110 and 1000 keV.
pub(crate) const CUTOFF_SCATTER_PER_KEV: f64 = 0.004;
/// Turning the continuum about this energy keeps its 2-10 keV flux.
pub(crate) const PIVOT_KEV: f64 = 4.6;

/// The width in ln E of every bin of the standard energy grid.
pub(crate) static LN_BIN_WIDTH: LazyLock<f64> = LazyLock::new(|| {
    let [lo, hi] = EnergyGrid::standard().bins_kev()[0];
    (hi / lo).ln()
});

/// The centre of a bin of the standard grid, continued past its end.
pub(crate) fn bin_kev(index: usize) -> f64 {
    EnergyGrid::STANDARD_MIN_KEV * ((index as f64 + 0.5) * *LN_BIN_WIDTH).exp()
}

/// Photons/keV/cm^2/s of a continuum whose 2-10 keV flux is 1 erg/s/cm^2.
pub(crate) fn continuum(kev: f64) -> f64 {
    static FLUX: LazyLock<f64> = LazyLock::new(|| {
        Spectrum {
            cutoff_kev: CUTOFF_KEV,
            ..Spectrum::power_law(PHOTON_INDEX)
        }
        .energy_flux(2.0, 10.0)
    });
    power_law(kev, PHOTON_INDEX, CUTOFF_KEV) / *FLUX
}

/// Cold reflection and its iron line, as a multiple of the continuum.
pub(crate) fn reflection(kev: f64) -> f64 {
    reflected_share(Absorber::default(), kev) + reflected_line_share(kev)
}

/// The column in cm^-2 that most reflected light crosses on its way out of a torus: that of the
/// line of sight, levelling off where the gas turns Compton-thick.
pub(crate) fn veil_column(nh: f64) -> f64 {
    const DEEPEST: f64 = 1e24;
    nh * DEEPEST / (nh + DEEPEST)
}

/// What the torus of a source in one cell reprocesses, as a multiple of the continuum. An obscured
/// source is seen through it, and an unobscured one through its opening.
pub(crate) fn torus(cell: usize, kev: f64) -> f64 {
    /// A torus is thicker than the line of sight by this column.
    const LOG_TORUS_NH: f64 = 23.7;

    static LIGHT: LazyLock<[(Reprocessed, f64); CELLS]> = LazyLock::new(|| {
        std::array::from_fn(|cell| {
            let log_nh = grid::typical_log_nh(cell);
            let torus = Torus {
                nh: 10f64.powf(log_nh) + 10f64.powf(LOG_TORUS_NH),
                covering_factor: 0.65,
                cos_inclination: if log_nh < 22.0 { 0.85 } else { 0.45 },
            };
            let light = torus.reprocess(PHOTON_INDEX, CUTOFF_KEV);
            let line: f64 = light.fluorescence().map(|(_, photons)| photons).sum();
            (
                light,
                line / power_law(IRON_LINES_KEV[0], PHOTON_INDEX, CUTOFF_KEV),
            )
        })
    });
    let (light, width_kev) = &LIGHT[cell];
    light.scattered_share(kev) + width_kev * iron_line_profile(kev)
}

/// The host's X-ray binaries, as a multiple of the continuum that is 1 at the pivot. Starbursts'
/// spectra steepen above a few keV, as those of their ultraluminous sources do.
pub(crate) fn binaries(kev: f64) -> f64 {
    const CUTOFF_KEV: f64 = 8.0;
    let shape = |kev: f64| (1.0 + (kev / CUTOFF_KEV).powi(2)).recip();
    shape(kev) / shape(PIVOT_KEV)
}

/// Gas outside the absorber, as a multiple of the scattered continuum that is 1 at its peak.
pub(crate) fn plasma(kev: f64) -> f64 {
    HotGas::typical(1.0).hump(kev)
}
