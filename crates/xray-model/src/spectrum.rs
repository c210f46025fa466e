//! The spectrum of an obscured AGN.

use std::ops::Range;

use crate::{
    Absorber, ERG_PER_KEV, EnergyGrid, Line, Photons, SoftExcess,
    components::{power_law_integral, reflected_share},
    compton_cross_section_cm2,
};

/// An absorbed, cut-off power law with its scattered, reflected and line emission.
///
/// With C = norm × E^-Γ × exp(−E/cutoff) at the rest-frame energy E, the observer receives
///
/// `Galactic absorption × [C × ((1 + soft excess) × absorption + scattered + reflected) + line]`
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
    /// A soft excess, which lies behind the source's column.
    pub soft_excess: Option<SoftExcess>,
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
            soft_excess: None,
        }
    }

    /// The spectrum on the standard grid. For many spectra at one redshift, keep a [`Frame`].
    pub fn photons(&self) -> Photons {
        Frame::new(self.redshift, self.absorber).photons(self)
    }

    /// Photons/cm²/s in each bin of any grid: the power law's exact integral, times the other
    /// factors' values for the bin. A bin that starts at zero gets none.
    pub fn photons_on(&self, grid: &EnergyGrid) -> Vec<f64> {
        Frame::on(grid, self.redshift, self.absorber).evaluate(self, 0..grid.bins_kev().len())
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

/// What stays fixed in one bin at one redshift.
#[derive(Debug, Clone, Copy)]
struct Bin {
    rest_kev: f64,
    ln_rest_centre: f64,
    ln_width: f64,
    galactic_cm2: f64,
    photoelectric_cm2: f64,
    compton_cm2: f64,
    reflected: f64,
}

/// Cross-sections at one redshift, looked up once for many spectra.
#[derive(Debug, Clone)]
pub struct Frame<'a> {
    grid: &'a EnergyGrid,
    redshift: f64,
    bins: Vec<Bin>,
}

impl Frame<'static> {
    /// Prepares the standard grid for a redshift and a table of cross-sections.
    pub fn new(redshift: f64, absorber: Absorber) -> Self {
        Self::on(EnergyGrid::standard(), redshift, absorber)
    }

    /// Like [`Spectrum::photons`], with this frame's redshift and absorber.
    pub fn photons(&self, spectrum: &Spectrum) -> Photons {
        self.photons_within(spectrum, 0..self.bins.len())
    }

    /// The same, but zero outside some bins, such as a band's [`bins`](crate::Band::bins).
    pub(crate) fn photons_within(&self, spectrum: &Spectrum, bins: Range<usize>) -> Photons {
        Photons(self.evaluate(spectrum, bins))
    }
}

impl<'a> Frame<'a> {
    fn on(grid: &'a EnergyGrid, redshift: f64, absorber: Absorber) -> Self {
        let bin = |&[lo, hi]: &[f64; 2]| {
            let rest_edges = [lo, hi].map(|edge| edge * (1.0 + redshift));
            let rest_kev = 0.5 * (rest_edges[0] + rest_edges[1]);
            let lo = if lo > 0.0 { lo } else { hi };
            Bin {
                rest_kev,
                ln_rest_centre: ((lo * hi).sqrt() * (1.0 + redshift)).ln(),
                ln_width: (hi / lo).ln(),
                galactic_cm2: absorber.bin_cross_section_cm2([lo, hi]),
                photoelectric_cm2: absorber.bin_cross_section_cm2(rest_edges),
                compton_cm2: compton_cross_section_cm2(rest_kev),
                reflected: reflected_share(absorber, rest_kev),
            }
        };
        Self {
            grid,
            redshift,
            bins: grid.bins_kev().iter().map(bin).collect(),
        }
    }

    fn evaluate(&self, spectrum: &Spectrum, range: Range<usize>) -> Vec<f64> {
        let index = spectrum.photon_index;
        let norm = spectrum.norm / (1.0 + self.redshift);
        let compton_nh = if spectrum.compton_losses {
            spectrum.nh
        } else {
            0.0
        };
        let mut photons = vec![0.0; self.bins.len()];
        for (out, bin) in photons[range.clone()]
            .iter_mut()
            .zip(&self.bins[range.clone()])
        {
            let depth = spectrum.nh * bin.photoelectric_cm2 + compton_nh * bin.compton_cm2;
            let excess = spectrum
                .soft_excess
                .map_or(0.0, |s| s.relative(bin.rest_kev, index));
            let share = (1.0 + excess) * (-depth).exp()
                + spectrum.scattered_fraction
                + spectrum.reflection * bin.reflected;
            let loss = bin.rest_kev / spectrum.cutoff_kev + spectrum.nh_gal * bin.galactic_cm2;
            let power_law = power_law_integral(index, bin.ln_rest_centre, bin.ln_width);
            *out = norm * power_law * share * (-loss).exp();
        }
        if let Some(line) = spectrum.line {
            let reached = line.photons(self.grid, self.redshift);
            for (bin, n) in reached.filter(|(bin, _)| range.contains(bin)) {
                photons[bin] += n * (-spectrum.nh_gal * self.bins[bin].galactic_cm2).exp();
            }
        }
        photons
    }
}
