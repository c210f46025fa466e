//! The dust in front of a nucleus.

use sed::{Point, Sed};
use simd::Lanes;

/// The number of ranges of dust. Their median E(B-V) is 0, 0.13, 0.42, 1.5, 5.5 and 10.
// These hypotheses come first among the lanes.
pub const DUST_CELLS: usize = 6;
/// The lane of a torus seen from the side, whose warm outer dust shines in all directions.
const TORUS: usize = 5;
/// The lane in which a jet stands in for the nucleus.
pub(super) const JET: usize = 6;
/// The lane of a galaxy alone.
pub(super) const NO_NUCLEUS: usize = 7;

/// The median E(B-V) of each lane. Within a lane it is log-normal.
pub(super) const EBV: Lanes = Lanes::new([0.0, 0.13, 0.42, 1.5, 5.5, 10.0, 0.0, 0.0]);
pub(super) const LN_EBV_SCATTER: Lanes = Lanes::new([0.3, 0.55, 0.42, 0.5, 0.38, 0.35, 0.3, 0.3]);

/// Knots (A, magnitudes for E(B-V) = 1). To 6700 A they follow the quasars of Temple et al. 2021, with
/// R = 3.1. The law then steepens as the Galaxy's does, and levels off near 0.045 A_V, where the
/// silicates and the torus's own cooler dust make up for it.
#[rustfmt::skip]
const LAW: [(f64, f64); 17] = [
    (300.0, 40.0), (500.0, 29.2), (890.0, 18.3), (1190.0, 14.6), (1590.0, 11.8), (2120.0, 9.3),
    (2830.0, 6.67), (3770.0, 4.78), (5030.0, 3.43), (6720.0, 2.42), (9000.0, 1.55), (1.25e4, 0.88),
    (1.65e4, 0.56), (2.2e4, 0.36), (3.4e4, 0.2), (5e4, 0.14), (5e5, 0.14),
];

/// Beyond 5 um the dimming of [`TORUS`] falls as the inverse of the wavelength.
const LOG_WARM_AA: f64 = 4.7;

/// The dimming in dex for E(B-V) = 1 in one lane, at a rest wavelength.
pub(super) fn dimming_dex(lane: usize, log_wavelength_aa: f64) -> f32 {
    static CURVE: std::sync::LazyLock<Sed> = std::sync::LazyLock::new(|| {
        let point = |(aa, magnitudes): (f64, f64)| Point {
            log_wavelength_aa: sed::log10(aa),
            log_luminosity: sed::log10(0.4 * magnitudes),
        };
        Sed::new(LAW.map(point).to_vec())
    });
    let beyond_dex = if lane == TORUS {
        (log_wavelength_aa - LOG_WARM_AA).max(0.0)
    } else {
        0.0
    };
    sed::exp10(CURVE.at(log_wavelength_aa) - beyond_dex) as f32
}
