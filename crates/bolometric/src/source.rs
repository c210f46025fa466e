//! What a catalogue says of one source.

use sed::Photometry;

use crate::Lines;

/// One source as catalogued. Whatever is unknown is NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Source<'a> {
    /// Redshift, above 0 and at most 9.
    pub redshift: f64,
    /// Its one-sigma error.
    pub redshift_error: f64,
    /// The luminosity distance, in place of the one that the redshift implies.
    pub distance_mpc: f64,
    /// One entry for each of the estimator's bands, in their order.
    pub photometry: &'a [Photometry],
    /// Galactic E(B-V) on the scale of the SFD map.
    pub ebv: f64,
    /// Whether `ebv` comes from a map that is too coarse at this position.
    pub ebv_doubtful: bool,
    /// log nu L_nu at rest 2 keV, corrected for absorption.
    pub log_l2kev: f64,
    /// Its one-sigma error.
    pub log_l2kev_error: f64,
    /// log of the black-hole mass in solar masses.
    pub log_mbh: f64,
    /// Its one-sigma error.
    pub log_mbh_error: f64,
    /// The widths of its lines, which give a mass where none is given.
    pub lines: Option<&'a Lines>,
    /// Rest equivalent width of Mg II in angstroms, which scales the line correction.
    pub mgii_ew: f64,
    /// Continuum slope, f_nu ~ nu^alpha, which weights the IGM transmission across a band.
    pub alpha_nu: f64,
    /// The host's share of the light at 5100 A, from 0 to 1.
    pub host_fraction: f64,
}

impl<'a> Source<'a> {
    /// A source of which nothing else is known.
    pub const fn new(redshift: f64, photometry: &'a [Photometry]) -> Self {
        Self {
            redshift,
            photometry,
            redshift_error: f64::NAN,
            distance_mpc: f64::NAN,
            log_l2kev_error: f64::NAN,
            ebv: f64::NAN,
            ebv_doubtful: false,
            log_l2kev: f64::NAN,
            log_mbh: f64::NAN,
            log_mbh_error: f64::NAN,
            lines: None,
            mgii_ew: f64::NAN,
            alpha_nu: f64::NAN,
            host_fraction: f64::NAN,
        }
    }
}
