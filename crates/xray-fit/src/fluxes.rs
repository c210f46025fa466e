//! What a fitted model says about the source's brightness.

use xray_model::{ERG_PER_KEV, EnergyGrid, Spectrum};

use crate::{
    Dataset, SpectralModel,
    model::{CUTOFF, Evaluator, LINE_ENERGY, LINE_NORM, Model, NORM, PHOTON_INDEX},
};

/// Fluxes in erg/s/cm² at the time of the first spectrum; NaN where the model cannot say.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fluxes {
    /// Observed 0.5-2 keV, with all absorption.
    pub soft: f64,
    /// Observed 2-10 keV.
    pub hard: f64,
    /// Observed 14-195 keV, at the time of the first spectrum to reach above 20 keV.
    pub very_hard: f64,
    /// The power law alone, with no absorption, over observed 2-10 keV.
    pub intrinsic: f64,
    /// Rest-frame 2-10 keV without the Milky Way's absorption. Times 4π D_L² it is a luminosity.
    pub rest_frame: f64,
    /// The power law alone over rest-frame 2-10 keV.
    pub rest_frame_intrinsic: f64,
    /// The line's rest-frame equivalent width in keV.
    pub line_width_kev: f64,
}

impl Fluxes {
    pub(crate) fn new(
        model: &Model,
        values: &[f64],
        datasets: &[Dataset],
        redshift: f64,
        nh_gal: f64,
    ) -> Self {
        let flux = |lo: f64, hi: f64, nh_gal: f64, constant: f64| {
            let grid = EnergyGrid::logarithmic(lo, hi, 400);
            let photons =
                Evaluator::new(model, &grid, redshift, nh_gal).photons(model, values, constant);
            ERG_PER_KEV
                * grid
                    .centres_kev()
                    .zip(photons)
                    .map(|(energy, n)| energy * n)
                    .sum::<f64>()
        };
        let power_law = Spectrum {
            redshift,
            norm: if model.kind == SpectralModel::Table {
                f64::NAN
            } else {
                values[NORM]
            },
            cutoff_kev: values[CUTOFF],
            ..Spectrum::power_law(values[PHOTON_INDEX])
        };
        let very_hard = datasets.iter().position(|data| data.energy_kev()[1] > 20.0);
        let [lo, hi] = [2.0, 10.0].map(|energy| energy / (1.0 + redshift));
        Self {
            soft: flux(0.5, 2.0, nh_gal, 1.0),
            hard: flux(2.0, 10.0, nh_gal, 1.0),
            very_hard: very_hard.map_or(f64::NAN, |index| {
                flux(14.0, 195.0, nh_gal, model.constant(index, values))
            }),
            intrinsic: power_law.energy_flux(2.0, 10.0),
            rest_frame: flux(lo, hi, 0.0, 1.0),
            rest_frame_intrinsic: power_law.energy_flux(lo, hi),
            line_width_kev: equivalent_width_kev(model, values, redshift),
        }
    }
}

fn equivalent_width_kev(model: &Model, values: &[f64], redshift: f64) -> f64 {
    const SLICE_KEV: f64 = 1e-3;
    if model.kind != SpectralModel::Complex {
        return f64::NAN;
    }
    let [lo, hi] =
        [-0.5, 0.5].map(|side| (values[LINE_ENERGY] + side * SLICE_KEV) / (1.0 + redshift));
    let slice = EnergyGrid::logarithmic(lo, hi, 1);
    let mut no_line = values.to_vec();
    no_line[LINE_NORM] = 0.0;
    let continuum = Evaluator::new(model, &slice, redshift, 0.0).photons(model, &no_line, 1.0)[0];
    SLICE_KEV * values[LINE_NORM] / (1.0 + redshift) / continuum
}
