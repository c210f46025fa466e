//! The spectrum of an obscured AGN.

use crate::{Absorber, ERG_PER_KEV, EnergyGrid, Frame, HotGas, Line, Photons, Torus};

/// An absorbed, cut-off power law with its scattered, reflected and line emission.
///
/// With C = norm × E^-Γ × exp(−E/cutoff) at the rest-frame energy E, the observer receives
///
/// `Galactic absorption × [C × ((1 + soft excess) × absorption + scattered + reflected) + torus + line + hot gas]`
///
/// photons/keV/cm²/s. The norm is that of XSPEC's `zpowerlw`.
///
/// ```
/// use xray_model::Spectrum;
///
/// let spectrum = Spectrum { nh_gal: 3e20, nh: 1e21, ..Spectrum::power_law(1.7) };
/// assert!((spectrum.energy_flux(2.0, 10.0) / 4.0336e-9 - 1.0).abs() < 1e-3);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spectrum {
    /// Redshift of the source and of its own absorber.
    pub redshift: f64,
    /// Photons/keV/cm²/s of the power law at rest 1 keV.
    pub norm: f64,
    /// Γ.
    pub photon_index: f64,
    /// Rest-frame e-folding energy; infinite for no cut-off.
    pub cutoff_kev: f64,
    /// The source's own column in cm⁻².
    pub nh: f64,
    /// The Milky Way's column in cm⁻².
    pub nh_gal: f64,
    /// Cross-sections of both columns.
    pub absorber: Absorber,
    /// Whether the source's column also scatters light out of the line of sight.
    pub compton_losses: bool,
    /// Share of the continuum that goes round the source's column.
    pub scattered_fraction: f64,
    /// Solid angle of the reflector in units of 2π. Its light goes round the source's column.
    pub reflection: f64,
    /// An emission line, which goes round the source's column.
    pub line: Option<Line>,
    /// The soft excess as a multiple of the power law at rest 0.5 keV. It lies behind the
    /// source's column.
    pub soft_excess: f64,
    /// A torus, whose reprocessed light goes round the source's column.
    pub torus: Option<Torus>,
    /// Gas that lies outside the source's column.
    pub hot_gas: Option<HotGas>,
}

impl Spectrum {
    /// A bare power law of unit norm at redshift zero.
    pub const fn power_law(photon_index: f64) -> Self {
        Self {
            redshift: 0.0,
            norm: 1.0,
            photon_index,
            cutoff_kev: f64::INFINITY,
            nh: 0.0,
            nh_gal: 0.0,
            absorber: Absorber::Phabs,
            compton_losses: false,
            scattered_fraction: 0.0,
            reflection: 0.0,
            line: None,
            soft_excess: 0.0,
            torus: None,
            hot_gas: None,
        }
    }

    /// The spectrum on the standard grid. For many spectra at one redshift, keep a [`Frame`].
    pub fn photons(&self) -> Photons {
        Frame::new(self.redshift, self.absorber).photons(self)
    }

    /// Photons/cm²/s in each bin of any grid: the power law's exact integral, times the other
    /// factors' values for the bin. A bin that starts at zero gets none.
    pub fn photons_on(&self, grid: &EnergyGrid) -> Vec<f64> {
        Frame::on(grid, self.redshift, self.absorber).evaluate(self)
    }

    /// Flux in erg/s/cm² between two positive observed energies, in bins 0.1 % wide.
    pub fn energy_flux(&self, lo_kev: f64, hi_kev: f64) -> f64 {
        let count = (1000.0 * (hi_kev / lo_kev).ln()).clamp(16.0, 20_000.0) as usize;
        let grid = EnergyGrid::logarithmic(lo_kev, hi_kev, count);
        let photons = self.photons_on(&grid);
        let kev: f64 = grid
            .centres_kev()
            .zip(photons)
            .map(|(energy, n)| energy * n)
            .sum();
        ERG_PER_KEV * kev
    }
}
