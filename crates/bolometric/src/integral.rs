//! The definition of the bolometric luminosity: an SED's integral with X-rays and without the host.

use sed::{Range, Sed, exp10, host};
use xray_model::steffen;

pub(crate) const LOG_2500_AA: f64 = 3.397_940_008_672_037_7;
pub(crate) const LOG_5100_AA: f64 = 3.707_570_176_097_936_4;
pub(crate) const LOG_4_UM: f64 = 4.602_059_991_327_962_5;

/// Scatter of quasars about the Steffen relation.
pub(crate) const STEFFEN_SCATTER_DEX: f64 = 0.35;

/// Integrates SEDs over one range.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Integral {
    pub(crate) range: Range,
    /// The host's integral over its nu L_nu at 5100 A.
    host_per_l5100: f64,
}

impl Integral {
    pub(crate) fn new(range: Range) -> Self {
        Self {
            range,
            host_per_l5100: host::spiral().integrate(&range),
        }
    }

    /// log L_bol of an SED that reaches from 2500 A or bluer to the red end of the range. A NaN
    /// `log_l2kev` or `host_fraction` is taken from its relation with luminosity. The result is NaN
    /// when the host accounts for everything.
    pub(crate) fn log_lbol(&self, sed: Sed, log_l2kev: f64, host_fraction: f64) -> f64 {
        let host = self.host(sed.at(LOG_5100_AA), host_fraction);
        let log_l2kev = xrays(log_l2kev, sed.at(LOG_2500_AA));
        (sed.with_xrays(log_l2kev).integrate(&self.range) - host).log10()
    }

    /// The host's luminosity within the range, in erg/s.
    pub(crate) fn host(&self, log_l5100: f64, given_fraction: f64) -> f64 {
        host_fraction(given_fraction, log_l5100) * self.host_per_l5100 * exp10(log_l5100)
    }
}

/// The given share of the host at 5100 A, or else that of Jalan et al. 2023.
pub(crate) fn host_fraction(given: f64, log_l5100: f64) -> f64 {
    if given.is_nan() {
        host::fraction(log_l5100)
    } else {
        given
    }
}

/// The measured 2 keV luminosity, or else that of Steffen et al. 2006.
pub(crate) fn xrays(measured_log_l2kev: f64, log_l2500: f64) -> f64 {
    if measured_log_l2kev.is_nan() {
        steffen::log_l2kev(log_l2500)
    } else {
        measured_log_l2kev
    }
}
