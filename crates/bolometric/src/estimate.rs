//! The answer for one source.

use status::Flags;

use crate::integral::{LOG_2500_AA, LOG_5100_AA};
use crate::{SomCell, Source, Status};

/// Rest wavelengths of [`Estimate::log_monochromatic`].
pub const MONOCHROMATIC_AA: [f64; 5] = [1450.0, 2500.0, 3000.0, 5100.0, 10000.0];

/// Their logarithms.
pub(crate) const LOG_MONOCHROMATIC_AA: [f64; 5] = [
    3.161_368_002_234_975,
    LOG_2500_AA,
    3.477_121_254_719_662_6,
    LOG_5100_AA,
    4.0,
];

/// log10 of the Eddington luminosity of one solar mass, 1.3e38 erg/s.
const LOG_EDDINGTON_PER_SUN: f64 = 38.113_943_352_306_84;

/// No AGN is known to shine at over thirty times its Eddington luminosity.
const HIGHEST_LOG_EDD_RATIO: f64 = 1.5;

/// A source's luminosities, as log10 of erg/s. Whatever is unknown is NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// Every reason why the numbers are missing or doubtful.
    pub flags: Flags<Status>,
    /// The bolometric luminosity, without the host.
    pub log_lbol: f64,
    /// Lower end of its 68 % interval.
    pub log_lbol_lo: f64,
    /// Upper end of its 68 % interval.
    pub log_lbol_hi: f64,
    /// nu L_nu at each of [`MONOCHROMATIC_AA`], host included.
    pub log_monochromatic: [f64; 5],
    /// The share of the integral that lies among the bands used, from 0 to 1.
    pub observed_fraction: f64,
    /// How many detected bands were used.
    pub bands_used: u16,
    /// log10 of L_bol over the Eddington luminosity, 1.3e38 erg/s per solar mass.
    pub log_edd_ratio: f64,
    /// Its one-sigma error: that of L_bol, and that of the mass where it is given.
    pub log_edd_ratio_error: f64,
    /// Where the `som` method found the source.
    pub som_cell: Option<SomCell>,
}

impl Estimate {
    /// No numbers, for one reason or several.
    pub fn missing(reasons: impl Into<Flags<Status>>) -> Self {
        Self {
            flags: reasons.into(),
            log_lbol: f64::NAN,
            log_lbol_lo: f64::NAN,
            log_lbol_hi: f64::NAN,
            log_monochromatic: [f64::NAN; 5],
            observed_fraction: f64::NAN,
            bands_used: 0,
            log_edd_ratio: f64::NAN,
            log_edd_ratio_error: f64::NAN,
            som_cell: None,
        }
    }

    /// The gravest doubt, or `Ok`.
    pub fn status(&self) -> Status {
        self.flags.status()
    }

    /// Half the width of the 68 % interval.
    pub fn error(&self) -> f64 {
        0.5 * (self.log_lbol_hi - self.log_lbol_lo)
    }

    /// Sets the luminosity and a symmetric interval.
    pub(crate) fn with_luminosity(self, log_lbol: f64, error: f64) -> Self {
        Self {
            log_lbol,
            log_lbol_lo: log_lbol - error,
            log_lbol_hi: log_lbol + error,
            ..self
        }
    }

    /// The last step of every method: the anisotropy factor and the Eddington ratio.
    pub(crate) fn finished(mut self, source: &Source, anisotropy: bool) -> Self {
        if anisotropy {
            let shift = 0.75_f64.log10();
            self.log_lbol += shift;
            self.log_lbol_lo += shift;
            self.log_lbol_hi += shift;
        }
        // Catalogues write 0 for a mass that they could not measure.
        if source.log_mbh != 0.0 && !source.log_mbh.is_nan() && self.flags.has_value() {
            let is_possible = (2.0..=12.0).contains(&source.log_mbh);
            let log_ratio = self.log_lbol - LOG_EDDINGTON_PER_SUN - source.log_mbh;
            self.flags.raise_if(
                !is_possible || log_ratio > HIGHEST_LOG_EDD_RATIO,
                Status::DoubtfulMass,
            );
            if !is_possible {
                return self;
            }
            self.log_edd_ratio = log_ratio;
            self.log_edd_ratio_error =
                (self.error().powi(2) + source.log_mbh_error.max(0.0).powi(2)).sqrt();
        }
        self
    }
}
