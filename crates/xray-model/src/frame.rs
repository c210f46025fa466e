//! The components of a spectrum on one grid of energies, at one redshift.

use std::sync::OnceLock;

use crate::{
    Absorber, EnergyGrid, HotGas, Photons, Spectrum,
    components::{power_law_integral, reflected_share, soft_excess, transmission},
    compton_cross_section_cm2,
    torus::{Place, Reprocessed},
};

/// What stays fixed in one bin at one redshift.
#[derive(Debug, Clone, Copy)]
struct Bin {
    rest_kev: f64,
    ln_rest_centre: f64,
    ln_width: f64,
    galactic_cm2: f64,
    photoelectric_cm2: f64,
}

/// Cross-sections at one redshift, looked up once for many spectra.
///
/// It gives a whole [`Spectrum`], or each component apart for a fit that changes one at a time.
/// Light is in photons/cm²/s in each bin, before the Milky Way absorbs it.
#[derive(Debug, Clone)]
pub struct Frame<'a> {
    grid: &'a EnergyGrid,
    redshift: f64,
    absorber: Absorber,
    bins: Vec<Bin>,
    compton_cm2: OnceLock<Vec<f64>>,
    reflected: OnceLock<Vec<f64>>,
    in_torus_table: OnceLock<Vec<Option<Place>>>,
}

impl Frame<'static> {
    /// Prepares the standard grid for a redshift and a table of cross-sections.
    pub fn new(redshift: f64, absorber: Absorber) -> Self {
        Self::on(EnergyGrid::standard(), redshift, absorber)
    }

    /// Like [`Spectrum::photons`], with this frame's redshift and absorber.
    pub fn photons(&self, spectrum: &Spectrum) -> Photons {
        Photons(self.evaluate(spectrum))
    }
}

impl<'a> Frame<'a> {
    /// Prepares any grid.
    pub fn on(grid: &'a EnergyGrid, redshift: f64, absorber: Absorber) -> Self {
        let bin = |&[lo, hi]: &[f64; 2]| {
            let rest_edges = [lo, hi].map(|edge| edge * (1.0 + redshift));
            // No power law can be integrated from zero, and no detector responds there.
            let start = if lo > 0.0 { lo } else { hi };
            Bin {
                rest_kev: 0.5 * (rest_edges[0] + rest_edges[1]),
                ln_rest_centre: ((start * hi).sqrt() * (1.0 + redshift)).ln(),
                ln_width: (hi / start).ln(),
                galactic_cm2: absorber.bin_cross_section_cm2([lo, hi]),
                photoelectric_cm2: absorber.bin_cross_section_cm2(rest_edges),
            }
        };
        Self {
            grid,
            redshift,
            absorber,
            bins: grid.bins_kev().iter().map(bin).collect(),
            compton_cm2: OnceLock::new(),
            reflected: OnceLock::new(),
            in_torus_table: OnceLock::new(),
        }
    }

    fn each<T>(&self, value: impl Fn(&Bin) -> T) -> Vec<T> {
        self.bins.iter().map(value).collect()
    }

    /// A cut-off power law of unit norm, as XSPEC's `zpowerlw`: its exact integral over each bin.
    pub fn continuum(&self, photon_index: f64, cutoff_kev: f64) -> Vec<f64> {
        self.each(|bin| {
            let decay = if cutoff_kev.is_finite() {
                (-bin.rest_kev / cutoff_kev).exp()
            } else {
                1.0
            };
            decay * power_law_integral(photon_index, bin.ln_rest_centre, bin.ln_width)
                / (1.0 + self.redshift)
        })
    }

    /// The share that crosses the source's own column: `zphabs`, times `cabs` if asked.
    pub fn transmission(&self, nh: f64, compton_losses: bool) -> Vec<f64> {
        if !compton_losses {
            return self.each(|bin| transmission(nh, bin.photoelectric_cm2));
        }
        let compton = || self.each(|bin| compton_cross_section_cm2(bin.rest_kev));
        (self.bins.iter().zip(self.compton_cm2.get_or_init(compton)))
            .map(|(bin, compton_cm2)| transmission(nh, bin.photoelectric_cm2 + compton_cm2))
            .collect()
    }

    /// The share that crosses the Milky Way.
    pub fn galactic(&self, nh_gal: f64) -> Vec<f64> {
        self.each(|bin| transmission(nh_gal, bin.galactic_cm2))
    }

    /// A torus's scattered and fluorescent light, given the [`continuum`](Self::continuum) that
    /// it has reprocessed.
    pub fn torus(&self, light: &Reprocessed, continuum: &[f64]) -> Vec<f64> {
        let places = || self.each(|bin| Place::of(bin.rest_kev));
        let places = self.in_torus_table.get_or_init(places);
        let mut photons: Vec<f64> = (places.iter().zip(continuum))
            .map(|(&place, n)| n * light.share_at(place))
            .collect();
        let stretch = 1.0 + self.redshift;
        for ([lo, hi], emitted) in light.fluorescence() {
            for (bin, overlap) in self.grid.overlaps(lo / stretch, hi / stretch) {
                photons[bin] += emitted * overlap / (hi - lo) / stretch;
            }
        }
        photons
    }

    /// The light of hot gas.
    pub fn hot_gas(&self, gas: HotGas) -> Vec<f64> {
        (self.bins.iter().zip(self.grid.bins_kev()))
            .map(|(bin, [lo, hi])| gas.photons_per_kev(bin.rest_kev) * (hi - lo))
            .collect()
    }

    pub(crate) fn evaluate(&self, spectrum: &Spectrum) -> Vec<f64> {
        let mut photons = self.transmission(spectrum.nh, spectrum.compton_losses);
        let add = |photons: &mut [f64], factor: f64, more: &[f64]| {
            (photons.iter_mut().zip(more)).for_each(|(n, more)| *n += factor * more);
        };
        if spectrum.soft_excess != 0.0 {
            for (share, bin) in photons.iter_mut().zip(&self.bins) {
                *share *= 1.0 + spectrum.soft_excess * soft_excess(bin.rest_kev);
            }
        }
        if spectrum.reflection != 0.0 {
            let slab = || self.each(|bin| reflected_share(self.absorber, bin.rest_kev));
            let slab = self.reflected.get_or_init(slab);
            add(&mut photons, spectrum.reflection, slab);
        }
        let continuum = self.continuum(spectrum.photon_index, spectrum.cutoff_kev);
        for (share, n) in photons.iter_mut().zip(&continuum) {
            *share = spectrum.norm * n * (*share + spectrum.scattered_fraction);
        }
        if let Some(torus) = spectrum.torus {
            let light = torus.reprocess(spectrum.photon_index, spectrum.cutoff_kev);
            add(&mut photons, spectrum.norm, &self.torus(&light, &continuum));
        }
        if let Some(gas) = spectrum.hot_gas {
            add(&mut photons, 1.0, &self.hot_gas(gas));
        }
        if let Some(line) = spectrum.line {
            (line.photons(self.grid, self.redshift)).for_each(|(bin, n)| photons[bin] += n);
        }
        for (n, share) in photons.iter_mut().zip(self.galactic(spectrum.nh_gal)) {
            *n *= share;
        }
        photons
    }
}
