//! Light of the host galaxy, as Chen et al. 2025 model it.

use crate::{Point, Sed};

/// The log L5100 below which the host's share is held constant: the relation was fitted above it,
/// and passes 100 % 1.4 dex further down.
pub const FAINTEST_LOG_L5100: f64 = 44.0;

/// Knots (A, log nu L_nu over that at 5100 A) fitted to the Sbc template of Assef et al. 2010.
#[rustfmt::skip]
const SPIRAL: [(f64, f64); 27] = [
    (300.0, -3.054), (800.0, -2.136), (912.0, -1.919), (1100.0, -1.137), (1500.0, -1.190),
    (2300.0, -0.844), (3000.0, -0.634), (3600.0, -0.391), (4100.0, -0.140), (4600.0, -0.034),
    (5100.0, 0.0), (6500.0, 0.131), (8000.0, 0.174), (1.0e4, 0.244), (1.3e4, 0.220),
    (1.7e4, 0.229), (2.2e4, -0.014), (2.7e4, -0.257), (3.3e4, -0.273), (4.0e4, -0.522),
    (5.0e4, -0.696), (6.2e4, -0.235), (8.0e4, 0.023), (1.0e5, -0.125), (1.3e5, -0.076),
    (2.0e5, -0.220), (3.0e5, 0.091),
];

/// The host's share of the total light at 5100 A, from 0 to 0.42 (Jalan et al. 2023).
///
/// ```
/// assert!((sed::host::fraction(45.0) - 0.2694).abs() < 1e-9);
/// ```
pub fn fraction(log_l5100: f64) -> f64 {
    let x = (log_l5100 - FAINTEST_LOG_L5100).max(0.0);
    (0.4201 + x * (-0.2053 + x * (0.0934 - 0.0388 * x))).max(0.0)
}

/// A spiral galaxy from 300 A to 30 um, with nu L_nu = 1 at 5100 A.
pub fn spiral() -> Sed {
    let point = |(wavelength_aa, log_luminosity): (f64, f64)| Point {
        log_wavelength_aa: wavelength_aa.log10(),
        log_luminosity,
    };
    Sed::new(SPIRAL.map(point).to_vec())
}
