//! Photoelectric and Compton cross-sections of cold gas, per hydrogen atom.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{ELECTRON_KEV, Error, packed::Packed};

/// A table of photoelectric cross-sections, named after the XSPEC model that it reproduces.
///
/// A column density depends on the table: above 1 keV, `Tbabs` needs about 1.5 times the
/// column of `Phabs` for the same absorption.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Absorber {
    /// Verner et al. (1996), with the abundances of Anders & Grevesse (1989).
    #[default]
    Phabs,
    /// Balucinska-Church & McCammon (1992) with the same abundances, as in older XSPEC fits.
    PhabsBcmc,
    /// Wilms, Allen & McCray (2000), with their abundances.
    Tbabs,
    /// The polynomial of Morrison & McCammon (1983), with σE³ constant above 10 keV.
    Wabs,
    /// The same with its last segment continued above 10 keV, as fits made without XSPEC have it.
    Mm83,
}

impl Absorber {
    /// Every table.
    pub const ALL: [Self; 5] = [
        Self::Phabs,
        Self::PhabsBcmc,
        Self::Tbabs,
        Self::Wabs,
        Self::Mm83,
    ];
    /// Energy in keV of the first entry of the embedded tables, which hold σE³ in
    /// 10⁻²² cm² keV³.
    pub const TABLE_START_KEV: f64 = 0.100_026_495;
    /// Step in ln E between entries of the embedded tables.
    pub const TABLE_STEP: f64 = 5.298_317_366_548e-4;

    /// The name that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Phabs => "phabs",
            Self::PhabsBcmc => "phabs-bcmc",
            Self::Tbabs => "tbabs",
            Self::Wabs => "wabs",
            Self::Mm83 => "mm83",
        }
    }

    /// Photoelectric cross-section in cm² per hydrogen atom at a positive energy.
    ///
    /// The tables span 0.1-99 keV. Above, σ falls as E⁻³; below, it has the shape of `Wabs`.
    ///
    /// ```
    /// let sigma = xray_model::Absorber::Phabs.cross_section_cm2(1.0);
    /// assert!((sigma / 2.502e-22 - 1.0).abs() < 1e-3);
    /// ```
    pub fn cross_section_cm2(self, energy_kev: f64) -> f64 {
        let scaled = match self {
            Self::Phabs => tabulated(Packed(include_bytes!("../data/phabs.f32")), energy_kev),
            Self::PhabsBcmc => {
                tabulated(Packed(include_bytes!("../data/phabs-bcmc.f32")), energy_kev)
            }
            Self::Tbabs => tabulated(Packed(include_bytes!("../data/tbabs.f32")), energy_kev),
            Self::Wabs => morrison_mccammon(energy_kev.min(10.0)),
            Self::Mm83 => morrison_mccammon(energy_kev),
        };
        1e-22 * scaled / energy_kev.powi(3)
    }

    /// The cross-section that stands for a whole bin of energies. As in XSPEC, the tables give
    /// the mean of its two edges; the polynomial is taken at its mid-point.
    pub fn bin_cross_section_cm2(self, [lo_kev, hi_kev]: [f64; 2]) -> f64 {
        if matches!(self, Self::Wabs | Self::Mm83) || lo_kev <= 0.0 {
            self.cross_section_cm2(0.5 * (lo_kev + hi_kev))
        } else {
            0.5 * (self.cross_section_cm2(lo_kev) + self.cross_section_cm2(hi_kev))
        }
    }
}

impl FromStr for Absorber {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let is_named = |absorber: &Self| absorber.name().eq_ignore_ascii_case(name);
        let found = Self::ALL.into_iter().find(is_named);
        found.ok_or_else(|| Error::UnknownAbsorber(name.to_owned()))
    }
}

/// σE³ interpolated in one of the embedded tables.
fn tabulated(table: Packed, energy_kev: f64) -> f64 {
    let position = (energy_kev / Absorber::TABLE_START_KEV).ln() / Absorber::TABLE_STEP;
    if position < 0.0 {
        let shape = morrison_mccammon(energy_kev) / morrison_mccammon(Absorber::TABLE_START_KEV);
        return table.get(0) * shape;
    }
    let index = (position as usize).min(table.len() - 2);
    let share = (position - index as f64).min(1.0);
    table.get(index) * (1.0 - share) + table.get(index + 1) * share
}

/// σE³ from Table 2 of Morrison & McCammon (1983, ApJ 270, 119), constant below 0.03 keV.
fn morrison_mccammon(energy_kev: f64) -> f64 {
    /// Upper energy of each segment, then its coefficients of 1, E and E².
    const SEGMENTS: [[f64; 4]; 14] = [
        [0.1, 17.3, 608.1, -2150.0],
        [0.284, 34.6, 267.9, -476.1],
        [0.4, 78.1, 18.8, 4.3],
        [0.532, 71.4, 66.8, -51.4],
        [0.707, 95.5, 145.8, -61.1],
        [0.867, 308.9, -380.6, 294.0],
        [1.303, 120.6, 169.3, -47.7],
        [1.84, 141.3, 146.8, -31.5],
        [2.471, 202.7, 104.7, -17.0],
        [3.21, 342.7, 18.7, 0.0],
        [4.038, 352.2, 18.7, 0.0],
        [7.111, 433.9, -2.4, 0.75],
        [8.331, 629.0, 30.9, 0.0],
        [10.0, 701.2, 25.2, 0.0],
    ];
    let energy = energy_kev.max(0.03);
    let segment = SEGMENTS.partition_point(|segment| segment[0] <= energy);
    let [_, c0, c1, c2] = SEGMENTS[segment.min(SEGMENTS.len() - 1)];
    0.01 * (c0 + energy * (c1 + energy * c2))
}

/// Compton scattering cross-section in cm² per hydrogen atom, as in XSPEC's `cabs`: the
/// Klein-Nishina cross-section of 1.2096 electrons.
pub fn compton_cross_section_cm2(energy_kev: f64) -> f64 {
    const THOMSON_CM2: f64 = 6.652_458_7e-25;
    const ELECTRONS_PER_HYDROGEN: f64 = 1.2096;
    let x = energy_kev / ELECTRON_KEV;
    // The closed form cancels to nothing at low energies.
    let klein_nishina = if x < 1e-3 {
        1.0 - 2.0 * x + 5.2 * x * x
    } else {
        let (y, log) = (1.0 + 2.0 * x, (2.0 * x).ln_1p());
        let first = (1.0 + x) / x.powi(3) * (2.0 * x * (1.0 + x) / y - log);
        0.75 * (first + log / (2.0 * x) - (1.0 + 3.0 * x) / (y * y))
    };
    ELECTRONS_PER_HYDROGEN * THOMSON_CM2 * klein_nishina
}
