//! Ranges of integration.

use quantities::constants::HC_KEV_ANGSTROM;

use crate::Error;

/// A rest-frame range of wavelengths within 30 um to 100 keV. The default is 4 um to 10 keV.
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
    /// From 30 um to 100 keV.
    pub const WIDEST: Self = Self {
        log_blue_aa: crate::log10(HC_KEV_ANGSTROM / 100.0),
        log_red_aa: crate::log10(3e5),
    };

    /// Whether this range reaches no further than `other` at either end.
    pub fn is_within(&self, other: &Self) -> bool {
        self.log_blue_aa >= other.log_blue_aa && self.log_red_aa <= other.log_red_aa
    }

    /// The range between two wavelengths, given in either order. An end up to 1 % beyond the
    /// default or the widest range, as rounded constants give, is moved onto it.
    pub fn new(one_end_aa: f64, other_end_aa: f64) -> Result<Self, Error> {
        const SLACK_DEX: f64 = 0.0044;
        let widest = Self::WIDEST;
        let allowed = widest.log_blue_aa - SLACK_DEX..=widest.log_red_aa + SLACK_DEX;
        let (a, b) = (one_end_aa.log10(), other_end_aa.log10());
        let (blue, red, usual) = (a.min(b), a.max(b), Self::default());
        let is_near = |beyond: f64| (0.0..=SLACK_DEX).contains(&beyond);
        let range = Self {
            log_blue_aa: if is_near(usual.log_blue_aa - blue) {
                usual.log_blue_aa
            } else {
                blue.max(widest.log_blue_aa)
            },
            log_red_aa: if is_near(red - usual.log_red_aa) {
                usual.log_red_aa
            } else {
                red.min(widest.log_red_aa)
            },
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
