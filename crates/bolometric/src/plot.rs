//! One source's SED, for plots.

use std::f64::consts::LOG10_E;

use quantities::constants::C_ANGSTROM_S;
use sed::{Band, Point, Sed, exp10, host};

use crate::completion::{Completion, Fill, Origin};
use crate::integral::{LOG_4_UM, host_fraction};
use crate::observation::{Channel, Datum};
use crate::posterior::own_variance;
use crate::screen::Fit;
use crate::{Estimate, Observation, Observer, Source};

/// Everything behind one source's estimate. Wavelengths are in the rest frame, and luminosities
/// are log nu L_nu in erg/s.
#[derive(Debug, Clone)]
pub struct SourceSed {
    /// The estimate itself.
    pub estimate: Estimate,
    /// Every band with a detection or a limit, from blue to red.
    pub bands: Vec<BandPoint>,
    /// The SED that was integrated, host included, on the 0.02 dex grid from 10 keV to 4 um.
    /// For `decompose` it is the likeliest fit, from 912 A to 30 um. Empty when there is no estimate.
    pub curve: Vec<CurvePoint>,
    /// The 2 keV luminosity if it was measured, else NaN.
    pub measured_log_l2kev: f64,
}

/// One band of a [`SourceSed`].
#[derive(Debug, Clone)]
pub struct BandPoint {
    /// The band.
    pub band: Band,
    /// Its rest wavelength.
    pub wavelength_aa: f64,
    /// The luminosity or limit as observed.
    pub log_observed: f64,
    /// The same after the corrections; NaN for a band that is left out.
    pub log_corrected: f64,
    /// The photometric error.
    pub error_dex: f64,
    /// What the band contributed.
    pub usage: BandUse,
}

/// What a band contributed to an estimate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BandUse {
    /// A detection that was used.
    Detection,
    /// A non-detection, used as an upper limit.
    UpperLimit,
    /// A detection that disagrees wildly with the other bands.
    Rejected,
    /// Absorbed by the IGM, or outside rest 450 A to 30 um.
    LeftOut,
}

impl BandUse {
    /// A word for tables.
    pub fn label(self) -> &'static str {
        match self {
            Self::Detection => "detection",
            Self::UpperLimit => "upper_limit",
            Self::Rejected => "rejected",
            Self::LeftOut => "left_out",
        }
    }
}

/// One wavelength of a [`SourceSed`]'s curve.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CurvePoint {
    /// The rest wavelength.
    pub wavelength_aa: f64,
    /// The total luminosity.
    pub log_luminosity: f64,
    /// Half the width of its 68 % band.
    pub error_dex: f64,
    /// The host's luminosity; NaN where there is none.
    pub log_host: f64,
    /// The nucleus before its dust, from `decompose`; else NaN.
    pub log_nucleus: f64,
    /// The nucleus behind its dust, or the jet in its place.
    pub log_nucleus_seen: f64,
    /// Whether it lies among the bands used, and is not a prediction.
    pub observed: bool,
}

impl Observer {
    /// Every band with a detection or a limit, and the `usage` of its index. `with_lines` leaves the emission lines in.
    pub(crate) fn band_points(
        &self,
        source: &Source,
        with_lines: bool,
        usage: impl Fn(usize) -> BandUse,
    ) -> Vec<BandPoint> {
        let frame = self.frame(source);
        let point = |channel: &Channel| {
            let photometry = &source.photometry[channel.band];
            let limit = photometry.upper_limit_jy();
            let detected =
                (photometry.is_detection()).then_some((photometry.flux_jy, photometry.error_jy));
            let (flux_jy, error_jy) = detected.or(limit)?;
            let (log_wavelength_aa, mut correction) = channel.seen_in(&frame);
            correction.line_excess *= f64::from(!with_lines);
            let usage = usage(channel.band);
            Some(BandPoint {
                band: channel.corrector.band().clone(),
                wavelength_aa: exp10(log_wavelength_aa),
                log_observed: (correction.none()).log_luminosity(flux_jy, frame.log_sphere_cm2),
                log_corrected: match usage {
                    BandUse::LeftOut => f64::NAN,
                    _ => correction.log_luminosity(flux_jy, frame.log_sphere_cm2),
                },
                error_dex: LOG10_E * error_jy / flux_jy,
                usage,
            })
        };
        self.channels().iter().filter_map(point).collect()
    }
}

impl Observation {
    /// What became of the band of this index, given the indices of the `rejected` ones.
    pub(crate) fn usage(&self, band: usize, rejected: &[usize]) -> BandUse {
        let is_among = |data: &[Datum]| data.iter().any(|datum| datum.band == band);
        match () {
            () if rejected.contains(&band) => BandUse::Rejected,
            () if is_among(&self.detections) => BandUse::Detection,
            () if is_among(&self.limits) => BandUse::UpperLimit,
            () => BandUse::LeftOut,
        }
    }
}

impl Fit<'_> {
    /// The completed SED on the grid, from blue to red.
    pub(crate) fn curve(&self, fill: Fill) -> Vec<CurvePoint> {
        let (Completion { sed, origins }, [.., log_l5100, _]) =
            self.complete(fill, Completion::default());
        let error = |(point, origin): (&Point, &Origin)| Point {
            log_luminosity: match *origin {
                Origin::Xrays => self.xray_error_dex(),
                Origin::Detection(index) => {
                    own_variance(&self.observation.detections[index]).sqrt()
                }
                Origin::Prediction => {
                    let variance = self.variance_of(&self.prior.probe(point.log_wavelength_aa));
                    (self.unusualness() * variance + self.untrained_variance()).sqrt()
                }
            },
            ..*point
        };
        let errors = Sed::new(sed.points().iter().zip(&origins).map(error).collect());

        let fraction = host_fraction(self.observation.host_fraction, log_l5100);
        let log_host_5100 = if fraction > 0.0 {
            log_l5100 + fraction.log10()
        } else {
            f64::NAN
        };
        let spiral = host::spiral();
        let at = |(log_frequency, log_luminosity): (f64, f64)| {
            let x = C_ANGSTROM_S.log10() - log_frequency;
            let red = sed
                .points()
                .partition_point(|point| point.log_wavelength_aa < x)
                .max(1);
            (x <= LOG_4_UM).then(|| CurvePoint {
                wavelength_aa: exp10(x),
                log_luminosity,
                error_dex: errors.at(x),
                log_host: log_host_5100 + spiral.at(x),
                log_nucleus: f64::NAN,
                log_nucleus_seen: f64::NAN,
                observed: self.is_observed(origins[red - 1], origins[red]),
            })
        };
        sed.on_grid().into_iter().rev().filter_map(at).collect()
    }
}
