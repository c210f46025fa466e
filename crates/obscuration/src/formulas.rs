//! Published relations between one measured number and the column.

use crate::{
    Estimate, Kev, Limit, Status,
    grid::{CEILING, FLOOR, PLAUSIBLE},
    mid_infrared,
};

/// A spectral curvature above this marks a Compton-thick candidate (Koss et al. 2016).
pub const COMPTON_THICK_CURVATURE: f64 = 0.40;
/// The curvature stops rising at this log N_H, which is 4e24 cm^-2.
pub const HIGHEST_CURVATURE_LOG_NH: f64 = 24.602;
/// The BAT bands of [`spectral_curvature`].
pub(crate) const CURVATURE_BANDS: [Kev; 4] =
    [[14.0, 20.0], [20.0, 24.0], [24.0, 35.0], [35.0, 50.0]];

/// log N_H = 14.37 + 0.67 log(F_12µm / F_2-10keV), with the fluxes in mJy and erg/s/cm^2
/// (Asmus et al. 2015). It is meant for log N_H above 22.8, where it scatters by 0.34 dex.
///
/// ```
/// let estimate = obscuration::formulas::asmus(100.0, 1e-12);
/// assert!((estimate.log_nh - 23.75).abs() < 1e-9);
/// ```
pub fn asmus(f12um_mjy: f64, flux_2_10: f64) -> Estimate {
    within(14.37 + 0.67 * (f12um_mjy / flux_2_10).log10(), 22.8, 0.34)
}

/// log N_H = 20 + 1.61 log((x + 0.34) / −0.003), where x is log(F_2-10keV / nu F_nu at 12 µm)
/// (Pfeifle et al. 2022). It is meant for log N_H above 22.5; BAT AGN scatter by 0.55 dex there.
///
/// A source brighter in X-rays than the relation's unobscured level is given 20, as an upper limit.
pub fn pfeifle(f12um_mjy: f64, flux_2_10: f64) -> Estimate {
    let deficit = pfeifle_deficit(f12um_mjy, flux_2_10);
    if deficit <= 1.0 {
        return Estimate {
            limit: Limit::Upper,
            ..Estimate::point(FLOOR, Status::OutsideValidRange)
        };
    }
    within(FLOOR + 1.61 * deficit.log10(), 22.5, 0.55)
}

/// [`pfeifle`] with the absolute value of its logarithm's argument, which sends sources that are
/// bright in X-rays to high columns. It serves only to compare with work that used this form.
pub fn pfeifle_absolute(f12um_mjy: f64, flux_2_10: f64) -> f64 {
    FLOOR + 1.61 * pfeifle_deficit(f12um_mjy, flux_2_10).abs().log10()
}

fn pfeifle_deficit(f12um_mjy: f64, flux_2_10: f64) -> f64 {
    ((flux_2_10 / mid_infrared::nu_f_nu(2, f12um_mjy)).log10() + 0.34) / -0.003
}

/// A formula's value, which has an interval only within its valid range.
fn within(log_nh: f64, lowest: f64, scatter_dex: f64) -> Estimate {
    if !log_nh.is_finite() {
        Estimate::missing(Status::TooFewMeasurements)
    } else if !PLAUSIBLE.contains(&log_nh) {
        Estimate::missing(Status::Inconsistent)
    } else if (lowest..=CEILING).contains(&log_nh) {
        Estimate::around(log_nh, 1.645 * scatter_dex, Status::Ok)
    } else {
        Estimate::point(log_nh, Status::OutsideValidRange)
    }
}

/// (−3.42 A − 0.82 B + 1.65 C + 3.58 D) / (A + B + C + D), for BAT's count rates in 14-20, 20-24,
/// 24-35 and 35-50 keV (Koss et al. 2016). It is NaN unless their sum is positive.
pub fn spectral_curvature([a, b, c, d]: [f64; 4]) -> f64 {
    let total = a + b + c + d;
    if total > 0.0 {
        (-3.42 * a - 0.82 * b + 1.65 * c + 3.58 * d) / total
    } else {
        f64::NAN
    }
}
