//! The mid-infrared as a measure of an AGN's X-ray power before absorption.

pub use quantities::constants::WISE_VEGA_MJY as VEGA_MJY;
use quantities::constants::{C_CM_S, JANSKY_CGS};

/// Wavelengths of W1 to W4 in microns.
pub(crate) const WAVELENGTH_UM: [f64; 4] = [3.4, 4.6, 12.0, 22.0];

/// The chance that the host outshines the AGN in W3, given W1 − W2 (Vega).
pub(crate) fn host_chance(colour: f64) -> f64 {
    (1.25 * (0.5 - colour)).clamp(0.0, 0.75)
}

/// The Vega magnitude of a flux density in mJy in a WISE band; W1 is 0.
pub fn vega_magnitude(band: usize, mjy: f64) -> f64 {
    -2.5 * (mjy / VEGA_MJY[band]).log10()
}

/// nu F_nu in erg/s/cm^2 of a flux density in a WISE band.
pub(crate) fn nu_f_nu(band: usize, mjy: f64) -> f64 {
    1e-3 * JANSKY_CGS * mjy * C_CM_S / (1e-4 * WAVELENGTH_UM[band])
}

/// log L(2-10 keV) before absorption, from log nu L_nu at 6 µm, both in erg/s (Stern 2015).
///
/// It is 40.981 + 1.024 x − 0.047 x², with x = log nu L_nu − 41. Below x = 1, where the relation
/// has no data, the two luminosities are taken to be proportional.
///
/// ```
/// // A quasar is five times fainter in X-rays than in the mid-infrared.
/// assert!((obscuration::mid_infrared::stern_log_lx(45.0) - 44.325).abs() < 1e-9);
/// ```
pub fn stern_log_lx(log_l6um: f64) -> f64 {
    let x = (log_l6um - 41.0).clamp(1.0, 8.0);
    40.981 + 1.024 * x - 0.047 * x * x + (log_l6um - 41.0 - x)
}

/// How uncertain that relation is among quasars, where published ones part.
pub(crate) fn stern_doubt_dex(log_l6um: f64) -> f64 {
    0.12 * (log_l6um - 44.0).max(0.0)
}

/// The inverse of [`stern_log_lx`].
pub(crate) fn stern_log_l6um(log_lx: f64) -> f64 {
    // The slope lies between 0.27 and 1, so this iteration closes in on the answer.
    (0..40).fold(log_lx, |guess, _| guess + log_lx - stern_log_lx(guess))
}

/// log of a type 1 AGN's nu L_nu at a rest wavelength over that at 6 µm: the mean quasar of
/// Richards et al. (2006), held constant beyond 1.2-25 µm.
pub(crate) fn log_template(rest_um: f64) -> f64 {
    const KNOTS: [(f64, f64); 7] = [
        (1.2, -0.29),
        (2.1, -0.13),
        (2.7, -0.04),
        (5.0, 0.0),
        (11.0, -0.03),
        (19.0, -0.11),
        (25.0, -0.17),
    ];
    let after = KNOTS
        .partition_point(|knot| knot.0 < rest_um)
        .clamp(1, KNOTS.len() - 1);
    let ((x0, y0), (x1, y1)) = (KNOTS[after - 1], KNOTS[after]);
    y0 + (y1 - y0) * ((rest_um - x0) / (x1 - x0)).clamp(0.0, 1.0)
}
