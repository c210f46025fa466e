//! The spectrum of one AGN at one epoch, bin by bin and without the posterior's linearisation.

use std::{ops::Range, sync::LazyLock};

use xray_model::{
    Absorber, EnergyGrid, Photons, components::soft_excess, compton_cross_section_cm2,
};

use crate::{
    grid::{CELLS, Lanes},
    posterior::MAX_REDSHIFT,
    spectrum::{self, LN_BIN_WIDTH},
};

/// The shapes on the standard grid continued upwards. Cross-sections are in 1e-22 cm^2.
struct Shapes {
    photons: Vec<f32>,
    kev: Vec<f32>,
    ln_energy: Vec<f32>,
    photoelectric: Vec<f32>,
    compton: Vec<f32>,
    reflection: Vec<f32>,
    /// For each cell of the grid.
    torus: [Vec<f32>; CELLS],
    soft_excess: Vec<f32>,
    plasma: Vec<f32>,
}

static SHAPES: LazyLock<Shapes> = LazyLock::new(|| {
    let count = EnergyGrid::standard().bins_kev().len() + shift(MAX_REDSHIFT) + CELLS;
    let table = |shape: &dyn Fn(f64) -> f64| {
        (0..count)
            .map(|bin| shape(spectrum::bin_kev(bin)).max(1e-9) as f32)
            .collect()
    };
    Shapes {
        photons: table(&|kev| 1e-6 * spectrum::continuum(kev) * kev * *LN_BIN_WIDTH),
        kev: table(&|kev| kev),
        ln_energy: (0..count)
            .map(|bin| (spectrum::bin_kev(bin) / spectrum::PIVOT_KEV).ln() as f32)
            .collect(),
        photoelectric: table(&|kev| 1e22 * Absorber::default().cross_section_cm2(kev)),
        compton: table(&|kev| 1e22 * compton_cross_section_cm2(kev)),
        reflection: table(&spectrum::reflection),
        torus: std::array::from_fn(|cell| table(&|kev| spectrum::torus(cell, kev))),
        soft_excess: table(&soft_excess),
        plasma: table(&spectrum::plasma),
    }
});

/// A redshift as the nearest whole number of bins, which is right to 0.45 % in energy.
fn shift(redshift: f64) -> usize {
    (redshift.ln_1p() / *LN_BIN_WIDTH).round() as usize
}

/// The parameters of a spectrum, in the terms of [`Population`](crate::posterior::Population).
#[derive(Debug, Clone, Copy)]
pub(super) struct Light {
    pub(super) redshift: f64,
    /// The 2-10 keV luminosity before absorption over 4 pi D_L^2, in erg/s/cm^2.
    pub(super) flux: f64,
    pub(super) photon_index: f64,
    /// Added to the inverse of the cut-off energy.
    pub(super) cutoff_shift_per_kev: f64,
    pub(super) nh: f64,
    pub(super) nh_gal: f64,
    pub(super) scattered: f64,
    pub(super) reflection: f64,
    pub(super) reflection_in_view: f64,
    /// The torus's cell and strength.
    pub(super) torus: (usize, f64),
    pub(super) soft_excess: f64,
    pub(super) plasma: f64,
}

impl Light {
    /// The continuum alone, seen through the Milky Way.
    pub(super) fn new(redshift: f64, nh_gal: f64, flux: f64) -> Self {
        let photon_index = spectrum::PHOTON_INDEX;
        Self {
            redshift,
            flux,
            photon_index,
            cutoff_shift_per_kev: 0.0,
            nh: 0.0,
            nh_gal,
            scattered: 0.0,
            reflection: 0.0,
            reflection_in_view: 1.0,
            torus: (0, 0.0),
            soft_excess: 0.0,
            plasma: 0.0,
        }
    }

    /// The photons in some bins of the standard grid; the others are not to be used.
    pub(super) fn photons(&self, bins: Range<usize>) -> Photons {
        let (shapes, shift) = (&*SHAPES, shift(self.redshift));
        let mut photons = vec![0.0; EnergyGrid::standard().bins_kev().len()];
        let scale = 1e6 * self.flux * (1.0 + self.redshift);
        let through =
            |cross_section: Lanes, nh: f64| (cross_section * (-1e-22 * nh) as f32).max(-25.0).exp();
        let load = |values: &[f32]| Lanes::from_fn(|lane| values[..CELLS][lane]);
        for first in bins.step_by(CELLS) {
            let rest = |shape: &[f32]| load(&shape[first + shift..]);
            let photoelectric = rest(&shapes.photoelectric);
            let direct = through(photoelectric + rest(&shapes.compton), self.nh)
                * (rest(&shapes.soft_excess) * self.soft_excess as f32 + 1.0);
            let in_view = self.reflection_in_view as f32;
            let veil =
                through(photoelectric, spectrum::veil_column(self.nh)) * (1.0 - in_view) + in_view;
            let reflected = rest(&shapes.reflection) * veil * self.reflection as f32
                + rest(&shapes.torus[self.torus.0]) * self.torus.1 as f32;
            let scattered =
                (rest(&shapes.plasma) * self.plasma as f32 + 1.0) * self.scattered as f32;
            let tilt = (rest(&shapes.ln_energy)
                * (spectrum::PHOTON_INDEX - self.photon_index) as f32
                - rest(&shapes.kev) * self.cutoff_shift_per_kev as f32)
                .exp();
            let galactic = through(load(&shapes.photoelectric[first..]), self.nh_gal);
            let light = rest(&shapes.photons) * tilt * galactic * (direct + reflected + scattered);
            for (out, light) in photons[first..].iter_mut().zip(light.0) {
                *out = scale * f64::from(light);
            }
        }
        Photons(photons)
    }
}

#[cfg(test)]
mod tests {
    use xray_model::{Instrument, Spectrum};

    use super::*;

    #[test]
    fn an_absorbed_power_law_equals_the_general_spectral_model() {
        let redshift = (77.0 * *LN_BIN_WIDTH).exp_m1();
        let bare = Spectrum {
            cutoff_kev: 200.0,
            ..Spectrum::power_law(1.8)
        };
        // `zpowerlw` with norm K has the rest-frame 2-10 keV flux K F / (1 + z)^2.
        let flux = bare.energy_flux(2.0, 10.0) / (1.0 + redshift).powi(2);
        let (nh, nh_gal, scattered) = (2e23, 4e20, 0.02);
        let expected = Spectrum {
            redshift,
            nh,
            nh_gal,
            compton_losses: true,
            scattered_fraction: scattered,
            ..bare
        }
        .photons();
        let light = Light {
            nh,
            scattered,
            ..Light::new(redshift, nh_gal, flux)
        };
        for (lo, hi) in [(0.3, 1.0), (1.0, 2.0), (2.0, 10.0)] {
            let band = Instrument::SwiftXrt.band(lo, hi).unwrap();
            let ratio = band.measure(&light.photons(band.bins())) / band.measure(&expected);
            assert!((ratio - 1.0).abs() < 0.005, "{lo}-{hi} keV: {ratio}");
        }
    }
}
