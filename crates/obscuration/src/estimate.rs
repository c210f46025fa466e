//! What every method says about one source.

use status::Flags;

use crate::{Class, Status};

/// Whether a column is bounded on one side only.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    /// The column may be any amount lower.
    Upper = -1,
    /// The column is bounded on both sides.
    None = 0,
    /// The column may be any amount higher.
    Lower = 1,
}

impl Limit {
    /// The limit that a table's −1, 0 or 1 stands for.
    pub fn from_sign(sign: f64) -> Self {
        match sign {
            ..0.0 => Self::Upper,
            _ if sign > 0.0 => Self::Lower,
            _ => Self::None,
        }
    }
}

/// A source's luminosities in rest 2-10 keV, as log10 of erg/s, at the time of the X-ray
/// measurement nearest to that band.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Luminosity {
    /// The nucleus's before absorption: the posterior's median.
    pub log_lx: f64,
    /// Lower end of its 68 % interval.
    pub log_lx_lo: f64,
    /// Upper end of its 68 % interval.
    pub log_lx_hi: f64,
    /// What leaves the galaxy, with the host's light. Only the Milky Way's absorption is undone.
    pub log_lx_observed: f64,
}

impl Luminosity {
    pub(crate) const UNKNOWN: Self = Self {
        log_lx: f64::NAN,
        log_lx_lo: f64::NAN,
        log_lx_hi: f64::NAN,
        log_lx_observed: f64::NAN,
    };
}

/// A source's column density. What a method does not give is NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// log10 of N_H in cm^-2; for a posterior, its median.
    pub log_nh: f64,
    /// Lower end of the 90 % interval.
    pub log_nh_lo: f64,
    /// Upper end of the 90 % interval.
    pub log_nh_hi: f64,
    /// The probability of each of [`Class::ALL`].
    pub class_probabilities: [f64; 4],
    /// Whether the measurements bound the column on one side only.
    pub limit: Limit,
    /// The factor by which the measurements raise the odds of log N_H >= 24.
    pub compton_thick_bayes_factor: f64,
    /// The luminosities that go with the column.
    pub luminosity: Luminosity,
    /// Every reason why the value is missing or doubtful.
    pub flags: Flags<Status>,
}

impl Estimate {
    /// No value, for one reason or several.
    pub fn missing(reasons: impl Into<Flags<Status>>) -> Self {
        Self::point(f64::NAN, reasons)
    }

    /// A value without an interval or probabilities.
    pub(crate) fn point(log_nh: f64, flags: impl Into<Flags<Status>>) -> Self {
        Self {
            log_nh,
            log_nh_lo: f64::NAN,
            log_nh_hi: f64::NAN,
            class_probabilities: [f64::NAN; 4],
            limit: Limit::None,
            compton_thick_bayes_factor: f64::NAN,
            luminosity: Luminosity::UNKNOWN,
            flags: flags.into(),
        }
    }

    /// A value with a symmetric interval.
    pub(crate) fn around(log_nh: f64, reach_dex: f64, flags: impl Into<Flags<Status>>) -> Self {
        Self {
            log_nh_lo: log_nh - reach_dex,
            log_nh_hi: log_nh + reach_dex,
            ..Self::point(log_nh, flags)
        }
    }

    /// The gravest doubt, or `Ok`.
    pub fn status(&self) -> Status {
        self.flags.status()
    }

    /// The class in which `log_nh` lies.
    pub fn class(&self) -> Option<Class> {
        Class::of(self.log_nh)
    }
}
