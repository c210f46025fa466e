//! Linear measurements of a spectrum: fluxes and count rates.

use std::ops::Range;

use crate::{ERG_PER_KEV, EnergyGrid, Error, Spectrum};

/// Photons/cm²/s in each bin of [`EnergyGrid::standard`].
#[derive(Debug, Clone, PartialEq)]
pub struct Photons(pub Vec<f64>);

/// One measurement of a spectrum, as a weight on each bin of [`EnergyGrid::standard`].
///
/// ```
/// use xray_model::{Instrument, Spectrum};
///
/// let spectrum = Spectrum { norm: 1e-3, nh_gal: 3e20, ..Spectrum::power_law(1.8) };
/// let rate = Instrument::SwiftXrt.band(2.0, 10.0)?.measure(&spectrum.photons());
/// assert!((rate - 0.037).abs() < 0.001);
/// # Ok::<(), xray_model::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Band {
    first_bin: usize,
    weights: Vec<f64>,
}

impl Band {
    /// Keeps the span of a whole grid's weights that is not zero.
    pub(crate) fn from_weights(weights: &[f64]) -> Self {
        let first_bin = weights.iter().position(|&w| w != 0.0).unwrap_or(0);
        let end = weights
            .iter()
            .rposition(|&w| w != 0.0)
            .map_or(0, |last| last + 1);
        Self {
            first_bin,
            weights: weights[first_bin..end].to_vec(),
        }
    }

    /// The true flux in erg/s/cm² between two observed energies.
    pub fn energy_flux(lo_kev: f64, hi_kev: f64) -> Result<Self, Error> {
        let limits = [EnergyGrid::STANDARD_MIN_KEV, EnergyGrid::STANDARD_MAX_KEV];
        check_range(lo_kev, hi_kev, limits, "the spectral model")?;
        let grid = EnergyGrid::standard();
        let mut weights = vec![0.0; grid.bins_kev().len()];
        for (bin, overlap) in grid.overlaps(lo_kev, hi_kev) {
            let [lo, hi] = grid.bins_kev()[bin];
            weights[bin] = ERG_PER_KEV * (0.5 * (lo + hi)) * overlap / (hi - lo);
        }
        Ok(Self::from_weights(&weights))
    }

    /// The count rate of an instrument whose band has this effective area in each energy bin.
    pub fn from_area(energies: &EnergyGrid, area_cm2: &[f64]) -> Result<Self, Error> {
        let valid = |area: &f64| area.is_finite() && *area >= 0.0;
        if area_cm2.len() != energies.bins_kev().len() || !area_cm2.iter().all(valid) {
            return Err(Error::BadArea);
        }
        let mean_area = |&[lo, hi]: &[f64; 2]| {
            let overlaps = energies.overlaps(lo, hi);
            overlaps
                .map(|(bin, width)| area_cm2[bin] * width)
                .sum::<f64>()
                / (hi - lo)
        };
        let weights: Vec<f64> = EnergyGrid::standard()
            .bins_kev()
            .iter()
            .map(mean_area)
            .collect();
        let band = Self::from_weights(&weights);
        if band.weights.is_empty() {
            Err(Error::BadArea)
        } else {
            Ok(band)
        }
    }

    /// The flux that a catalogue lists for this count rate: the rate times the fixed factor that
    /// gives the right flux between `lo_kev` and `hi_kev` for the `assumed` spectrum only.
    pub fn as_catalogue_flux(
        &self,
        lo_kev: f64,
        hi_kev: f64,
        assumed: &Spectrum,
    ) -> Result<Self, Error> {
        let photons = assumed.photons();
        let flux = Self::energy_flux(lo_kev, hi_kev)?.measure(&photons);
        Ok(self.scaled(flux / self.measure(&photons)))
    }

    /// This band's measurement times a constant.
    pub fn scaled(&self, factor: f64) -> Self {
        Self {
            first_bin: self.first_bin,
            weights: self.weights.iter().map(|w| w * factor).collect(),
        }
    }

    /// The sum of this band's measurement and another's.
    pub fn plus(&self, other: &Self) -> Self {
        let bins = 0..self.bins().end.max(other.bins().end);
        let weights: Vec<f64> = bins
            .map(|bin| self.weight(bin) + other.weight(bin))
            .collect();
        Self::from_weights(&weights)
    }

    /// The flux, or the count rate in counts/s, of a spectrum.
    pub fn measure(&self, photons: &Photons) -> f64 {
        self.weights
            .iter()
            .zip(&photons.0[self.bins()])
            .map(|(w, n)| w * n)
            .sum()
    }

    /// The bins of the standard grid to which the band responds.
    pub fn bins(&self) -> Range<usize> {
        self.first_bin..self.first_bin + self.weights.len()
    }

    /// The weight of any bin of the standard grid.
    pub fn weight(&self, bin: usize) -> f64 {
        bin.checked_sub(self.first_bin)
            .and_then(|index| self.weights.get(index))
            .map_or(0.0, |&weight| weight)
    }

    /// The weight of each of its [`bins`](Self::bins): cm² for a count rate, erg for a flux.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }
}

pub(crate) fn check_range(
    lo_kev: f64,
    hi_kev: f64,
    [min_kev, max_kev]: [f64; 2],
    what: &'static str,
) -> Result<(), Error> {
    if min_kev <= lo_kev && lo_kev < hi_kev && hi_kev <= max_kev {
        Ok(())
    } else {
        Err(Error::BandOutOfRange {
            lo_kev,
            hi_kev,
            min_kev,
            max_kev,
            what,
        })
    }
}

/// (hard − soft)/(hard + soft).
pub fn hardness_ratio(soft: f64, hard: f64) -> f64 {
    (hard - soft) / (hard + soft)
}
