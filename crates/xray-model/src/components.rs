//! The separate shapes that make up a [`Spectrum`](crate::Spectrum).

use std::f64::consts::{SQRT_2, TAU};

use crate::{Absorber, EnergyGrid, compton_cross_section_cm2, torus::layout::IRON_LINES_KEV};

/// Photons/keV of a cut-off power law of unit norm; the cut-off may be infinite.
pub fn power_law(energy_kev: f64, photon_index: f64, cutoff_kev: f64) -> f64 {
    energy_kev.powf(-photon_index) * (-energy_kev / cutoff_kev).exp()
}

/// The share of light that crosses a column in cm⁻² unharmed. It never falls so low that
/// arithmetic on it turns slow.
pub fn transmission(nh: f64, cross_section_cm2: f64) -> f64 {
    if nh == 0.0 {
        return 1.0;
    }
    (-(nh * cross_section_cm2).min(200.0)).exp()
}

/// ∫ E^-Γ dE over a bin, given the logarithm of its geometric centre and its width in ln E.
///
/// ```
/// // The integral of E^-2 from 1 to 4 is 0.75.
/// let photons = xray_model::components::power_law_integral(2.0, 2f64.ln(), 4f64.ln());
/// assert!((photons - 0.75).abs() < 1e-12);
/// ```
pub fn power_law_integral(photon_index: f64, ln_centre: f64, ln_width: f64) -> f64 {
    let slope = 1.0 - photon_index;
    let half = 0.5 * slope * ln_width;
    let curvature = if half.abs() < 0.05 {
        1.0 + half * half * (1.0 / 6.0 + half * half / 120.0)
    } else {
        half.sinh() / half
    };
    (slope * ln_centre).exp() * ln_width * curvature
}

/// A Gaussian emission line, as XSPEC's `zgauss`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line {
    /// Rest-frame centre.
    pub energy_kev: f64,
    /// Rest-frame standard deviation; zero puts the whole line in one bin.
    pub sigma_kev: f64,
    /// Photons/cm²/s, of which an observer at redshift z receives 1/(1+z).
    pub norm: f64,
}

impl Line {
    /// Neutral iron Kα: 6.4 keV with a width of 50 eV.
    pub fn iron(norm: f64) -> Self {
        Self {
            energy_kev: IRON_LINES_KEV[0],
            sigma_kev: 0.05,
            norm,
        }
    }

    /// The bins that the line reaches, each with its observed photons/cm²/s.
    pub fn photons(self, grid: &EnergyGrid, redshift: f64) -> impl Iterator<Item = (usize, f64)> {
        let centre = self.energy_kev / (1.0 + redshift);
        let sigma = (self.sigma_kev / (1.0 + redshift)).max(1e-9);
        let below = move |energy: f64| 0.5 * libm::erf((energy - centre) / (SQRT_2 * sigma));
        grid.covering(centre - 7.0 * sigma, centre + 7.0 * sigma)
            .map(move |index| {
                let [lo, hi] = grid.bins_kev()[index];
                (
                    index,
                    self.norm / (1.0 + redshift) * (below(hi) - below(lo)),
                )
            })
    }
}

/// The nucleus's soft excess at a rest-frame energy, as a multiple of the continuum that is 1 at
/// 0.5 keV.
pub fn soft_excess(energy_kev: f64) -> f64 {
    ((0.5 - energy_kev) / 0.4).exp()
}

/// Hot or ionised gas outside the absorber, such as the host's: a smooth hump that stands for
/// its blended lines. It is no plasma code, and has no single lines.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HotGas {
    /// The rest-frame energy at which it stands highest above a power law of index 1.8.
    pub peak_kev: f64,
    /// The norm of the power law that it touches there.
    pub norm: f64,
}

impl HotGas {
    /// Gas that peaks at 0.75 keV, among the lines of oxygen and iron, as around Seyfert nuclei.
    pub const fn typical(norm: f64) -> Self {
        Self {
            peak_kev: 0.75,
            norm,
        }
    }

    /// The light at a rest-frame energy, as a multiple of E^-1.8.
    pub fn hump(self, energy_kev: f64) -> f64 {
        self.norm * (-0.5 * ((energy_kev / self.peak_kev).ln() / 0.4).powi(2)).exp()
    }

    /// Photons/keV/cm²/s at a rest-frame energy.
    pub fn photons_per_kev(self, energy_kev: f64) -> f64 {
        self.hump(energy_kev) * power_law(energy_kev, 1.8, f64::INFINITY)
    }
}

/// Iron Kα as a CCD sees it, per keV.
pub fn iron_line_profile(energy_kev: f64) -> f64 {
    const SIGMA_KEV: f64 = 0.07;
    let offset = (energy_kev - IRON_LINES_KEV[0]) / SIGMA_KEV;
    (-0.5 * offset * offset).exp() / (SIGMA_KEV * TAU.sqrt())
}

/// The iron line that goes with [`reflected_share`], as a multiple of the incident continuum: an
/// equivalent width of 0.12 keV.
pub fn reflected_line_share(energy_kev: f64) -> f64 {
    0.12 * iron_line_profile(energy_kev)
}

/// Light reflected by a cold slab that covers half the source's sky, as a multiple of the
/// incident continuum at the same rest-frame energy. The slab is seen at cos i = 0.45.
///
/// For elastic scattering this is exactly H(cos i) − 1, where H is Chandrasekhar's function of
/// the single-scattering albedo (here in Hapke's approximation). A smooth factor for the
/// electrons' recoil brings it within 5 % of XSPEC's `pexrav` over 2-200 keV, for Γ = 1.8 and a
/// cut-off of 200 keV. Above 20 keV the true share also depends on those two, by 10-50 %.
pub fn reflected_share(absorber: Absorber, energy_kev: f64) -> f64 {
    const COS_I: f64 = 0.45;
    let scattering = compton_cross_section_cm2(energy_kev);
    let albedo = scattering / (scattering + absorber.cross_section_cm2(energy_kev));
    let gamma = (1.0 - albedo).sqrt();
    let diffuse = (1.0 - gamma) / (1.0 + gamma);
    let bracket = diffuse + (0.5 - diffuse * COS_I) * (1.0 + 1.0 / COS_I).ln();
    let elastic = 1.0 / (1.0 - albedo * COS_I * bracket) - 1.0;
    let hump = 1.0 + 0.24 * (-((energy_kev / 23.4).ln() / 0.512).powi(2)).exp();
    1.085 * elastic * hump / (1.0 + (energy_kev / 84.0).powf(1.8))
}
