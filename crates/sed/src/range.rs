//! Ranges of integration.

use quantities::constants::HC_KEV_ANGSTROM;

use crate::Error;

/// A rest-frame range of wavelengths within 4 um to 10 keV, which is also the default.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Range {
    log_blue_aa: f64,
    log_red_aa: f64,
}

impl Default for Range {
    fn default() -> Self {
        Self {
            log_blue_aa: (HC_KEV_ANGSTROM / 10.0).log10(),
            log_red_aa: 4e4_f64.log10(),
        }
    }
}

impl Range {
    /// The range between two wavelengths, given in either order. An end up to 1 % beyond the
    /// widest range, as rounded constants give, is moved onto it.
    pub fn new(one_end_aa: f64, other_end_aa: f64) -> Result<Self, Error> {
        const SLACK_DEX: f64 = 0.0044;
        let widest = Self::default();
        let allowed = widest.log_blue_aa - SLACK_DEX..=widest.log_red_aa + SLACK_DEX;
        let (a, b) = (one_end_aa.log10(), other_end_aa.log10());
        let range = Self {
            log_blue_aa: a.min(b).max(widest.log_blue_aa),
            log_red_aa: a.max(b).min(widest.log_red_aa),
        };
        if allowed.contains(&a) && allowed.contains(&b) && range.log_blue_aa < range.log_red_aa {
            Ok(range)
        } else {
            Err(Error::Range(one_end_aa, other_end_aa))
        }
    }

    /// log10 of the shortest wavelength.
    pub fn log_blue_aa(&self) -> f64 {
        self.log_blue_aa
    }

    /// log10 of the longest wavelength.
    pub fn log_red_aa(&self) -> f64 {
        self.log_red_aa
    }
}
