//! The corrections that take an observed flux to the quasar's continuum.

use std::f64::consts::LOG10_E;

use quantities::constants::C_ANGSTROM_S;

use crate::igm::{BandTransmission, LYMAN_ALPHA_AA};
use crate::lines::{LineExcess, Strengths};
use crate::redshift_grid::{Place, Tabulated};
use crate::{Band, Igm, MEAN_ALPHA_NU, log10};

/// Which corrections to make. Turn one off when the photometry already has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Corrections {
    /// Galactic extinction.
    pub extinction: bool,
    /// Intergalactic absorption.
    pub igm: bool,
    /// Broad emission lines.
    pub lines: bool,
    /// Host-galaxy light, which is subtracted from the integral and not band by band.
    pub host: bool,
}

impl Default for Corrections {
    fn default() -> Self {
        Self {
            extinction: true,
            igm: true,
            lines: true,
            host: true,
        }
    }
}

/// What the corrections need to know of one source.
#[derive(Debug, Clone, Copy)]
pub struct Sightline {
    stretch: f64,
    log_stretch: f64,
    place: Place,
    ebv: f64,
    alpha_nu: f64,
    lines: Strengths,
}

impl Sightline {
    /// A mean quasar at `redshift` behind a raw SFD reddening of `ebv`.
    #[inline]
    pub fn new(redshift: f64, ebv: f64) -> Self {
        let log_stretch = log10(1.0 + redshift);
        Self {
            stretch: 1.0 + redshift,
            log_stretch,
            place: Place::of(log_stretch),
            ebv,
            alpha_nu: MEAN_ALPHA_NU,
            lines: Strengths::MEAN,
        }
    }

    /// log10(1 + z).
    #[inline]
    pub fn log_stretch(&self) -> f64 {
        self.log_stretch
    }

    /// Sets the continuum slope, f_nu ~ nu^alpha. NaN, or a slope beyond 5, keeps the mean.
    #[inline]
    pub fn with_slope(mut self, alpha_nu: f64) -> Self {
        if alpha_nu.abs() <= 5.0 {
            self.alpha_nu = alpha_nu;
        }
        self
    }

    /// Sets the rest equivalent width of Mg II, which the other lines follow to the power 0.68.
    /// NaN, or a width that is not positive, keeps the mean.
    #[inline]
    pub fn with_mgii_ew(mut self, mgii_ew_aa: f64) -> Self {
        self.lines = Strengths::of(mgii_ew_aa);
        self
    }
}

/// The corrections of one band of one source.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Correction {
    /// Galactic extinction.
    pub extinction_mag: f64,
    /// Mean intergalactic transmission through the filter.
    pub transmission: f64,
    /// Spread of the transmission between sight lines.
    pub transmission_scatter: f64,
    /// Emission-line flux over the unabsorbed continuum's.
    pub line_excess: f64,
    log_frequency: f64,
}

impl Correction {
    /// The corrected log nu L_nu for an observed flux, given log10(4 pi D_L^2) in cm^2.
    #[inline]
    pub fn log_luminosity(&self, flux_jy: f64, log_sphere_cm2: f64) -> f64 {
        log10(self.continuum_jy(flux_jy)) + self.log_luminosity_per_jy(log_sphere_cm2)
    }

    /// An observed flux without the lines and the IGM.
    ///
    /// The lines' widths were measured after absorption, so they add to the transmitted continuum.
    #[inline(always)]
    pub fn continuum_jy(&self, flux_jy: f64) -> f64 {
        flux_jy * self.gain()
    }

    /// The log nu L_nu of a [continuum](Self::continuum_jy) of one jansky.
    #[inline(always)]
    pub fn log_luminosity_per_jy(&self, log_sphere_cm2: f64) -> f64 {
        self.log_frequency - 23.0 + log_sphere_cm2 + 0.4 * self.extinction_mag
    }

    #[inline(always)]
    fn gain(&self) -> f64 {
        1.0 / (self.transmission + self.line_excess)
    }

    /// The lines' share of a quasar's flux.
    #[inline(always)]
    pub fn line_share(&self) -> f64 {
        self.line_excess * self.gain()
    }

    /// The error that one sight line's departure from the mean adds to the luminosity.
    #[inline(always)]
    pub fn sightline_error_dex(&self) -> f64 {
        LOG10_E * self.transmission_scatter * self.gain()
    }

    /// No correction at all in the same band.
    pub fn none(&self) -> Self {
        Self::none_at(self.log_frequency)
    }

    #[inline(always)]
    fn none_at(log_frequency: f64) -> Self {
        Self {
            extinction_mag: 0.0,
            transmission: 1.0,
            transmission_scatter: 0.0,
            line_excess: 0.0,
            log_frequency,
        }
    }
}

/// Corrects one band. Its tables are made when a source first needs them.
#[derive(Debug)]
pub struct Corrector {
    band: Band,
    corrections: Corrections,
    igm: Igm,
    log_frequency: f64,
    /// The 1 + z at which Ly-alpha enters the filter.
    absorbed_from: f64,
    custom_igm: Tabulated<BandTransmission>,
}

impl Corrector {
    /// A corrector for `band`.
    pub fn new(band: Band, corrections: Corrections, igm: Igm) -> Self {
        Self {
            log_frequency: log10(C_ANGSTROM_S / band.wavelength_aa()),
            absorbed_from: band.filter.curve.span_aa().0 / LYMAN_ALPHA_AA,
            custom_igm: Tabulated::new(),
            band,
            corrections,
            igm,
        }
    }

    /// The band that is corrected.
    pub fn band(&self) -> &Band {
        &self.band
    }

    /// The corrections towards one source.
    #[inline(always)]
    pub fn correction(&self, sightline: &Sightline) -> Correction {
        let mut correction = Correction::none_at(self.log_frequency);
        let filter = &*self.band.filter;
        if self.corrections.extinction {
            correction.extinction_mag = self.band.extinction() * sightline.ebv;
        }
        if self.corrections.igm && sightline.stretch > self.absorbed_from {
            let table = match self.igm {
                Igm::HaardtMadau2012 => &filter.haardt_madau,
                Igm::Inoue2014 => &filter.inoue,
                Igm::Custom(_) => &self.custom_igm,
            };
            (correction.transmission, correction.transmission_scatter) = table
                .reaching(sightline.place, |stretches| {
                    BandTransmission::new(&filter.curve, &self.igm, &stretches)
                })
                .at(sightline.place, sightline.alpha_nu);
        }
        if self.corrections.lines {
            let table = filter.lines.reaching(sightline.place, |stretches| {
                LineExcess::new(&filter.curve, stretches)
            });
            correction.line_excess = table.at(sightline.place, sightline.lines);
        }
        correction
    }
}
