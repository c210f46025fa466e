//! A source's photometry, checked, corrected and moved to the rest frame.

use std::collections::HashMap;
use std::f64::consts::LOG10_E;
use std::ops::RangeInclusive;

use quantities::{
    Cosmology,
    constants::{C_ANGSTROM_S, MPC_CM},
};
use sed::{Band, Correction, Corrector, Point, Sed, Sightline, log10_each};
use status::Flags;

use crate::{Settings, Source, Status};

/// Below this the redshift says nothing of the distance.
const MIN_REDSHIFT: f64 = 0.001;

/// Within this distance the redshift is too small to matter to the shape of an SED.
const NEARBY_MPC: f64 = 300.0;

/// log10 of the rest wavelengths at which bands are used: 450 A to 30 um.
const USABLE_LOG_AA: RangeInclusive<f64> = 2.653..=5.477;

/// A band that keeps less of its light than this through the IGM is left out. The paper goes down
/// to 0.26, for the FUV at z = 2.
pub(crate) const MIN_TRANSMISSION: f64 = 0.25;

/// Quasars are 3 to 50 times fainter at 2 keV than in their brightest band. This much brighter, the
/// X-rays are a jet's or another source's.
const XRAY_EXCESS_DEX: f64 = 0.5;

/// The error of a band that states none: 0.05 mag.
const ASSUMED_ERROR_DEX: f64 = 0.02;

/// Extinction laws differ by some 15 %, which matters above this E(B-V).
const DOUBTFUL_EBV: f64 = 0.5;

/// The SFD map dips a little below zero; above this nothing extragalactic is seen in the optical.
const POSSIBLE_EBV: RangeInclusive<f64> = -0.02..=5.0;

/// Any luminosity outside this is a sentinel or is in another unit.
pub(crate) const POSSIBLE_LOG_L: RangeInclusive<f64> = 36.0..=50.5;

/// Bands whose logarithms are taken together.
const BANDS_AT_ONCE: usize = 24;

/// A detection or an upper limit in the rest frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Datum {
    pub(crate) point: Point,
    /// The photometric error.
    pub(crate) error_dex: f64,
    /// The error of having corrected one sight line by the mean of all.
    pub(crate) sightline_dex: f64,
    /// The share of a quasar's flux that its lines have, and that `point` is without.
    line_share: f64,
    /// Index among the estimator's bands.
    pub(crate) band: usize,
    /// Bands of one survey share this number, and an epoch.
    pub(crate) survey: usize,
}

impl Datum {
    /// What was taken from the band for a quasar's emission lines.
    #[inline(always)]
    pub(crate) fn lines_dex(&self) -> f64 {
        if self.line_share > 0.0 {
            -sed::log10(1.0 - self.line_share)
        } else {
            0.0
        }
    }
}

/// One source, ready for any method or for training. Made by an [`Observer`].
#[derive(Debug, Clone, PartialEq)]
pub struct Observation {
    pub(crate) redshift: f64,
    /// log10(1 + z).
    pub(crate) log_stretch: f64,
    /// At least two, from blue to red.
    pub(crate) detections: Vec<Datum>,
    pub(crate) limits: Vec<Datum>,
    /// NaN unless measured.
    pub(crate) log_l2kev: f64,
    /// NaN unless given; 0 when the photometry is free of host light.
    pub(crate) host_fraction: f64,
    /// What is already in doubt.
    pub(crate) flags: Flags<Status>,
}

impl Observation {
    /// Room for an observation, which [`Observer::observe_into`] fills.
    pub(crate) const BLANK: Self = Self {
        redshift: f64::NAN,
        log_stretch: f64::NAN,
        detections: Vec::new(),
        limits: Vec::new(),
        log_l2kev: f64::NAN,
        host_fraction: f64::NAN,
        flags: Flags::OK,
    };

    /// The corrected detections, joined by straight lines.
    pub fn sed(&self) -> Sed {
        Sed::new(self.detections.iter().map(|datum| datum.point).collect())
    }

    /// Every doubt about it.
    pub fn flags(&self) -> Flags<Status> {
        self.flags
    }

    /// log10 of the bluest and the reddest rest wavelength detected.
    #[inline]
    pub fn log_coverage_aa(&self) -> (f64, f64) {
        let at = |index: usize| self.detections[index].point.log_wavelength_aa;
        (at(0), at(self.detections.len() - 1))
    }
}

/// Turns the sources of one catalogue into [`Observation`]s.
#[derive(Debug)]
pub struct Observer {
    /// From blue to red.
    channels: Vec<Channel>,
    pub(crate) cosmology: Cosmology,
    needs_ebv: bool,
    has_host: bool,
}

#[derive(Debug)]
pub(crate) struct Channel {
    pub(crate) band: usize,
    pub(crate) survey: usize,
    pub(crate) corrector: Corrector,
    log_wavelength_aa: f64,
}

/// What all bands of one source share.
pub(crate) struct Frame {
    sightline: Sightline,

    pub(crate) log_sphere_cm2: f64,
}

impl Channel {
    /// The band's rest wavelength as a logarithm, and its corrections.
    #[inline(always)]
    pub(crate) fn seen_in(&self, frame: &Frame) -> (f64, Correction) {
        let correction = self.corrector.correction(&frame.sightline);
        (
            self.log_wavelength_aa - frame.sightline.log_stretch(),
            correction,
        )
    }

    /// The datum as it would be for one jansky of continuum, and the continuum that there is. None
    /// where the band is not usable.
    #[inline(always)]
    fn datum(&self, frame: &Frame, (flux_jy, error_jy): (f64, f64)) -> Option<(Datum, f64)> {
        let (log_wavelength_aa, correction) = self.seen_in(frame);
        if !USABLE_LOG_AA.contains(&log_wavelength_aa) || correction.transmission < MIN_TRANSMISSION
        {
            return None;
        }
        let error_dex = LOG10_E * error_jy / flux_jy;
        let datum = Datum {
            point: Point {
                log_wavelength_aa,
                log_luminosity: correction.log_luminosity_per_jy(frame.log_sphere_cm2),
            },
            error_dex: if error_dex > 0.0 {
                error_dex
            } else {
                ASSUMED_ERROR_DEX
            },
            sightline_dex: correction.sightline_error_dex(),
            line_share: correction.line_share(),
            band: self.band,
            survey: self.survey,
        };
        Some((datum, correction.continuum_jy(flux_jy)))
    }
}

impl Observer {
    /// An observer for sources whose photometry follows the order of `bands`.
    pub fn new(bands: &[Band], settings: &Settings) -> Self {
        let mut surveys = HashMap::new();
        let channel = |(index, band): (usize, &Band)| Channel {
            band: index,
            survey: {
                let next = surveys.len();
                *surveys.entry(survey_of(band)).or_insert(next)
            },
            corrector: Corrector::new(band.clone(), settings.corrections, settings.igm.clone()),
            log_wavelength_aa: band.wavelength_aa().log10(),
        };
        let mut channels: Vec<_> = bands.iter().enumerate().map(channel).collect();
        channels.sort_by(|a, b| a.log_wavelength_aa.total_cmp(&b.log_wavelength_aa));
        Self {
            channels,
            cosmology: settings.cosmology,
            needs_ebv: settings.corrections.extinction
                && bands.iter().any(|band| band.extinction() != 0.0),
            has_host: settings.corrections.host,
        }
    }

    /// Checks and corrects one source, or says why it can have no luminosity.
    ///
    /// # Panics
    /// If the source has fewer entries of photometry than there are bands.
    pub fn observe(&self, source: &Source) -> Result<Observation, Status> {
        let mut observation = Observation::BLANK;
        self.observe_into(source, &mut observation)
            .map_err(Flags::status)?;
        Ok(observation)
    }

    /// The same, in the memory of an earlier observation.
    pub(crate) fn observe_into(
        &self,
        source: &Source,
        observation: &mut Observation,
    ) -> Result<(), Flags<Status>> {
        let source = &self.placed(source);
        let mut flags = self.check(source);
        if !flags.has_value() {
            let detected = |channel: &&Channel| source.photometry[channel.band].is_detection();
            let bands = self.channels.iter().filter(detected).count();
            flags.raise_if(bands < 2, Status::TooFewBands);
            return Err(flags);
        }
        let frame = self.frame(source);
        let Observation {
            detections, limits, ..
        } = observation;
        detections.clear();
        limits.clear();
        detections.reserve(self.channels.len());
        // The logarithms of many bands take little longer than one.
        for channels in self.channels.chunks(BANDS_AT_ONCE) {
            // Detections fill this from the front, and limits from the back.
            let mut continuum_jy = [1.0; BANDS_AT_ONCE];
            let known = (detections.len(), limits.len());
            for channel in channels {
                let photometry = &source.photometry[channel.band];
                if photometry.is_detection() {
                    let measured = (photometry.flux_jy, photometry.error_jy);
                    if let Some((datum, flux_jy)) = channel.datum(&frame, measured) {
                        continuum_jy[detections.len() - known.0] = flux_jy;
                        detections.push(datum);
                    }
                } else if let Some(limit) = photometry.upper_limit_jy()
                    && let Some((datum, limit_jy)) = channel.datum(&frame, limit)
                {
                    continuum_jy[BANDS_AT_ONCE - 1 - (limits.len() - known.1)] = limit_jy;
                    limits.push(datum);
                }
            }
            log10_each(&mut continuum_jy);
            let detected = detections[known.0..].iter_mut().zip(&continuum_jy);
            let limited = limits[known.1..].iter_mut().zip(continuum_jy.iter().rev());
            detected
                .chain(limited)
                .for_each(|(datum, log_jy)| datum.point.log_luminosity += log_jy);
        }
        if detections.len() < 2 {
            return Err(flags.with(Status::TooFewBands));
        }
        let outshone =
            |datum: &Datum| source.log_l2kev > datum.point.log_luminosity + XRAY_EXCESS_DEX;
        flags.raise_if(detections.iter().all(outshone), Status::UnlikeQuasar);
        observation.flags = flags;
        (observation.redshift, observation.log_stretch) =
            (source.redshift, frame.sightline.log_stretch());
        observation.log_l2kev = source.log_l2kev;
        observation.host_fraction = if self.has_host {
            source.host_fraction
        } else {
            0.0
        };
        Ok(())
    }

    /// A source with a distance needs no redshift, which nearby may be missing or negative.
    fn placed<'s>(&self, source: &Source<'s>) -> Source<'s> {
        let is_placed =
            source.redshift >= MIN_REDSHIFT || !(0.0..NEARBY_MPC).contains(&source.distance_mpc);
        let hubble = self.cosmology.h0() * source.distance_mpc / (1e-13 * C_ANGSTROM_S);
        Source {
            redshift: if is_placed {
                source.redshift
            } else {
                hubble.max(MIN_REDSHIFT)
            },
            ..*source
        }
    }

    fn check(&self, source: &Source) -> Flags<Status> {
        let impossible = |value: f64, possible: RangeInclusive<f64>| {
            !value.is_nan() && !possible.contains(&value)
        };
        let mut flags = Flags::OK;
        flags.raise_if(source.redshift.is_nan(), Status::NoRedshift);
        flags.raise_if(
            impossible(source.redshift, MIN_REDSHIFT..=sed::MAX_REDSHIFT),
            Status::BadRedshift,
        );
        let bad_value = impossible(source.distance_mpc, 0.01..=3e5)
            || impossible(source.log_l2kev, POSSIBLE_LOG_L)
            || (self.has_host && impossible(source.host_fraction, 0.0..=1.0))
            || (self.needs_ebv && impossible(source.ebv, POSSIBLE_EBV));
        flags.raise_if(bad_value, Status::BadValue);
        if self.needs_ebv && source.ebv.is_nan() {
            flags.raise(Status::NoExtinction);
        } else if self.needs_ebv && (source.ebv_doubtful || source.ebv > DOUBTFUL_EBV) {
            flags.raise(Status::DoubtfulExtinction);
        }
        flags
    }

    pub(crate) fn frame(&self, source: &Source) -> Frame {
        frame_of(&self.placed(source), &self.cosmology)
    }

    pub(crate) fn channels(&self) -> &[Channel] {
        &self.channels
    }
}

#[simd::vectorised]
fn frame_of(source: &Source, cosmology: &Cosmology) -> Frame {
    let log_sphere_cm2 = match source.distance_mpc * MPC_CM {
        cm if cm > 0.0 => sed::log10(4.0 * std::f64::consts::PI * cm * cm),
        _ => cosmology.log_luminosity_area_cm2(source.redshift),
    };
    let sightline = Sightline::new(source.redshift, source.ebv.max(0.0))
        .with_slope(source.alpha_nu)
        .with_mgii_ew(source.mgii_ew);
    Frame {
        sightline,
        log_sphere_cm2,
    }
}

/// The part of a band's name before its first underscore.
fn survey_of(band: &Band) -> String {
    band.name().split('_').next().unwrap_or_default().to_owned()
}
