//! The numbers of Chen et al. 2025.

use super::relations::wavelength_sets;
use super::{BolometricCorrection, Regression, Relations, Rescaling};

/// Section 4.6. The centre is that of the authors' code.
pub(crate) const RESCALING: Rescaling = Rescaling {
    faint: 45.13,
    centre: 46.0,
    bright: 46.74,
};

/// Table 2, 4 um to 10 keV: wavelength, correction, its spread and sigma_f.
const CORRECTIONS: [[f64; 4]; 4] = [
    [1450.0, 2.93, 0.64, 0.203],
    [3000.0, 3.72, 0.68, 0.180],
    [5100.0, 6.43, 1.84, 0.290],
    [10000.0, 8.57, 2.91, 0.359],
];

/// Table 1, 1 um to 10 keV: wavelength, correction and its spread.
pub(super) const CORRECTIONS_FROM_1UM: [[f64; 3]; 3] = [
    [1450.0, 2.27, 0.39],
    [3000.0, 2.86, 0.63],
    [5100.0, 4.98, 1.73],
];

/// Tables 2 and 3: intercept, slopes and sigma_f, for each of `wavelength_sets`.
const REGRESSIONS: [(f64, &[f64], f64); 14] = [
    (6.020, &[0.879], 0.197),
    (2.118, &[0.966], 0.176),
    (0.633, &[1.004], 0.282),
    (-4.101, &[1.112], 0.323),
    (4.139, &[0.238, 0.684], 0.145),
    (3.018, &[0.441, 0.508], 0.140),
    (0.571, &[0.489, 0.515], 0.136),
    (3.199, &[0.804, 0.140], 0.167),
    (1.902, &[0.766, 0.208], 0.162),
    (0.727, &[0.757, 0.246], 0.254),
    (3.159, &[0.342, 0.254, 0.350], 0.132),
    (1.288, &[0.351, 0.276, 0.360], 0.121),
    (1.215, &[0.451, 0.211, 0.328], 0.128),
    (1.749, &[0.807, -0.092, 0.262], 0.162),
];

impl Relations {
    /// The relations of the paper's Tables 2 and 3.
    pub fn published() -> Self {
        let correction =
            |[wavelength_aa, factor, spread, sigma_f]: [f64; 4]| BolometricCorrection {
                wavelength_aa,
                factor,
                spread,
                sigma_f,
            };
        let regression =
            |(wavelengths_aa, (intercept, slopes, sigma_f)): (_, (_, &[f64], _))| Regression {
                wavelengths_aa,
                intercept,
                slopes: slopes.to_vec(),
                errors: Vec::new(),
                median_f: 0.0,
                sigma_f,
            };
        Self {
            corrections: CORRECTIONS.map(correction).to_vec(),
            regressions: wavelength_sets()
                .into_iter()
                .zip(REGRESSIONS)
                .map(regression)
                .collect(),
        }
    }
}
