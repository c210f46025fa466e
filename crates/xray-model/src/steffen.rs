//! The relation between a quasar's ultraviolet and X-ray luminosities.
//!
//! Steffen et al. (2006, AJ 131, 2826) found, for luminosities in erg/s/Hz,
//! `log L(2 keV) = 0.721 log L(2500 Å) + 4.531`.

/// Slope of the relation.
pub const SLOPE: f64 = 0.721;
/// Intercept of the relation, for luminosities in erg/s/Hz.
const INTERCEPT: f64 = 4.531;
/// log10 of the frequency in Hz of a 2 keV photon.
const LOG_NU_2KEV: f64 = 17.684_484_360;
/// log10 of the frequency in Hz of light at 2500 Å.
const LOG_NU_2500: f64 = 15.078_880_694;

/// log νL_ν at rest 2 keV from log νL_ν at rest 2500 Å, both in erg/s.
///
/// ```
/// // 10^31 erg/s/Hz at 2500 Å goes with 10^26.882 erg/s/Hz at 2 keV.
/// let log_l2kev = xray_model::steffen::log_l2kev(46.0789);
/// assert!((log_l2kev - 44.5665).abs() < 1e-3);
/// ```
pub fn log_l2kev(log_l2500: f64) -> f64 {
    SLOPE * (log_l2500 - LOG_NU_2500) + INTERCEPT + LOG_NU_2KEV
}
