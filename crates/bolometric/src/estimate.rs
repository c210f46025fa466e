//! The answer for one source.

use status::Flags;

use crate::integral::{LOG_2500_AA, LOG_5100_AA};
use crate::{Interval, Mass, Parts, Settings, SomCell, Source, Status};

/// Rest wavelengths of [`Estimate::log_monochromatic`].
pub const MONOCHROMATIC_AA: [f64; 5] = [1450.0, 2500.0, 3000.0, 5100.0, 10000.0];

/// The factor on L_bol for a disc that is seen near its axis (Nemmen & Brotherton 2010).
pub const ANISOTROPY: f64 = 0.75;

/// The logarithms of [`MONOCHROMATIC_AA`].
pub(crate) const LOG_MONOCHROMATIC_AA: [f64; 5] = [
    3.161_368_002_234_975,
    LOG_2500_AA,
    3.477_121_254_719_662_6,
    LOG_5100_AA,
    4.0,
];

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
    /// The black hole's mass, as given or from the width of a line.
    pub mass: Option<Mass>,
    /// log10 of L_bol over the Eddington luminosity, 1.3e38 erg/s per solar mass.
    pub log_edd_ratio: f64,
    /// Its one-sigma error: that of L_bol and that of the mass.
    pub log_edd_ratio_error: f64,
    /// Where the `som` method found the source.
    pub som_cell: Option<SomCell>,
    /// For `bc` and `regression`, which of [`MONOCHROMATIC_AA`] the relation read.
    pub relation_inputs: [bool; 5],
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
            mass: None,
            log_edd_ratio: f64::NAN,
            log_edd_ratio_error: f64::NAN,
            som_cell: None,
            relation_inputs: [false; 5],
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

    /// The last step of every method: the anisotropy factor, the mass and the Eddington ratio.
    pub(crate) fn finish(&mut self, source: &Source, settings: &Settings, parts: Option<&Parts>) {
        if settings.anisotropy {
            let shift = ANISOTROPY.log10();
            self.log_lbol += shift;
            self.log_lbol_lo += shift;
            self.log_lbol_hi += shift;
        }
        let (seen, error) = (self.log_monochromatic, self.error());
        self.weigh(source, || match parts {
            Some(parts) => [parts.log_l5100, parts.log_l3000, parts.log_l1350],
            // A blue quasar is nearly level from 1450 to 1350 A, and its host shows only at 5100 A.
            None => {
                let host = match source.host_fraction {
                    _ if !settings.corrections.host => 0.0,
                    given if given >= 0.0 => given,
                    _ => sed::host::fraction(seen[3]),
                };
                [seen[3] + (1.0 - host).log10(), seen[2], seen[0]]
                    .map(|value| Interval::around(value, error))
            }
        });
    }
}
