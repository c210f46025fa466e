//! Conditioning the prior on one source: wild bands are set aside, and upper limits heeded.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use impute::{Conditional, Measurement};
use sed::{Point, log10};

use crate::completion::GAP_DEX;
use crate::integral::LOG_4_UM;
use crate::observation::Datum;
use crate::prior::{FEATURES, Standing, redshift_measurement};
use crate::{Observation, Prior, Status};

/// A band is wild when it is both this many sigma and this far from what the others predict.
const WILD_SIGMA: f64 = 5.5;
const WILD_DEX: f64 = 0.25;

/// No real SED departs this far from the prediction.
const ABSURD_DEX: f64 = 2.0;

/// With fewer bands than this there is no telling which of them is wild.
const MIN_BANDS_TO_JUDGE: usize = 4;

/// Blueward of rest 1000 A a band may fall on the Lyman limit of one thick absorber.
const LOG_ABSORBABLE_AA: f64 = 3.0;

/// The error of a five-sigma detection. Forced photometry throws up weaker ones from nothing.
const MARGINAL_DEX: f64 = 0.087;

/// The shape is read from this many detections at most, evenly chosen, and as many limits.
const MAX_BANDS: usize = 64;

/// One source, and what the prior makes of it.
#[derive(Debug)]
pub(crate) struct Fit<'a> {
    pub(crate) prior: &'a Prior,
    /// Without the rejected bands, and with the status that screening leads to.
    pub(crate) observation: Observation,
    pub(crate) rejected: Vec<Datum>,
    pub(crate) standing: Standing,
    /// Of the source moved to the nearest trained luminosity.
    pub(crate) conditional: Conditional<'a>,
    /// The detections, then the redshift, then any limits that bite.
    measurements: Vec<Measurement>,
}

impl Prior {
    pub(crate) fn screen(&self, observation: Observation) -> Fit<'_> {
        let (mut fit, unexplained) = self.without_wild_bands(observation);
        // Real quasars have heavier tails than the normal distribution, hence the wide margin.
        let misfit = fit.conditional.chi_square() > 30.0 + 3.0 * fit.measurements.len() as f64;
        if misfit || unexplained > 1 {
            // The fault is then the model's, not the bands': dropping a galaxy's faint blue bands
            // would make a quasar of it. Only the absurd ones stay out.
            fit.doubt(Status::UnlikeQuasar);
            let (absurd, credible): (Vec<_>, Vec<_>) = fit.rejected.iter().partition(|datum| {
                let Point {
                    log_wavelength_aa,
                    log_luminosity,
                } = datum.point;
                (log_luminosity - fit.predicted(log_wavelength_aa)).abs() > ABSURD_DEX
            });
            let detections = &mut fit.observation.detections;
            detections.extend(credible);
            detections.sort_by(|a, b| {
                a.point
                    .log_wavelength_aa
                    .total_cmp(&b.point.log_wavelength_aa)
            });
            fit = self.condition(fit.observation, absurd);
        }
        fit.heed_limits();
        fit
    }

    /// The fit to all but the wild bands, and how many of those have no everyday cause.
    pub(crate) fn without_wild_bands(&self, observation: Observation) -> (Fit<'_>, usize) {
        let most_rejected = 1 + observation.detections.len().min(MAX_BANDS) / 5;
        let (mut fit, mut unexplained) = (self.condition(observation, Vec::new()), 0);
        while fit.rejected.len() < most_rejected
            && let Some((index, too_faint)) = fit.wildest()
        {
            let datum = fit.observation.detections.remove(index);
            unexplained += usize::from(fit.reject(datum, too_faint));
            fit = self.condition(fit.observation, fit.rejected);
        }
        (fit, unexplained)
    }

    pub(crate) fn band_measurements(&self, observation: &Observation) -> Vec<Measurement> {
        let chosen = observation.detections.iter().step_by(stride(observation));
        let mut measurements = Vec::with_capacity(chosen.len() + 1 + observation.limits.len());
        measurements.extend(chosen.map(|datum| self.measurement(datum)));
        measurements
    }

    fn condition(&self, observation: Observation, rejected: Vec<Datum>) -> Fit<'_> {
        let mut measurements = self.band_measurements(&observation);
        let standing = self.standing(log10(1.0 + observation.redshift), &measurements);
        for measurement in &mut measurements {
            measurement.value -= standing.shift_dex;
        }
        measurements.push(redshift_measurement(standing.log_stretch));
        Fit {
            prior: self,
            observation,
            rejected,
            standing,
            conditional: self.mixture.condition(&measurements),
            measurements,
        }
    }
}

/// Detections for each one that is measured.
fn stride(observation: &Observation) -> usize {
    observation.detections.len().div_ceil(MAX_BANDS)
}

impl Fit<'_> {
    /// The smooth SED at a rest wavelength.
    pub(crate) fn predicted(&self, log_wavelength_aa: f64) -> f64 {
        self.reading(&self.prior.probe(log_wavelength_aa))
    }

    #[inline]
    pub(crate) fn reading(&self, probe: &Measurement) -> f64 {
        probe.read(self.conditional.mean()) + self.standing.shift_dex
    }

    /// The variance of what a band from another survey would read.
    pub(crate) fn variance_of(&self, band: &Measurement) -> f64 {
        let mut weights = [0.0; FEATURES];
        band.add_to(&mut weights, 1.0);
        self.conditional.variance_of(&weights) + band.variance + band.shared_error.powi(2)
    }

    /// The expected part of a detection that is due to its sight line's departure from the mean.
    pub(crate) fn sightline_offset(&self, detection: usize) -> f64 {
        let sightline_dex = self.observation.detections[detection].sightline_dex;
        if sightline_dex > 0.0 && stride(&self.observation) == 1 {
            sightline_dex.powi(2) * self.conditional.pull(detection)
        } else {
            0.0
        }
    }

    /// The factor on predicted variances. As under a Student distribution, a source that is unusual
    /// where it was observed is expected to be so elsewhere.
    pub(crate) fn unusualness(&self) -> f64 {
        const DEGREES_OF_FREEDOM: f64 = 20.0;
        let excess = DEGREES_OF_FREEDOM + self.conditional.chi_square();
        (excess / (DEGREES_OF_FREEDOM + self.measurements.len() as f64)).min(16.0)
    }

    fn doubt(&mut self, status: Status) {
        self.observation.status = self.observation.status.max(status);
    }

    /// Sets a band aside, and flags the source unless that has an everyday cause.
    /// Returns whether it flagged.
    fn reject(&mut self, datum: Datum, too_faint: bool) -> bool {
        let absorbed = too_faint && datum.point.log_wavelength_aa < LOG_ABSORBABLE_AA;
        let noise_spike = !too_faint && datum.error_dex > MARGINAL_DEX;
        let unexplained = !(absorbed || noise_spike);
        if unexplained {
            self.doubt(Status::BandRejected);
        }
        self.rejected.push(datum);
        unexplained
    }

    /// The detection that the others contradict most, if it is wild, and whether it is too faint.
    fn wildest(&self) -> Option<(usize, bool)> {
        let bands = self.measurements.len() - 1;
        // No band can be further out than all of them together.
        if bands < MIN_BANDS_TO_JUDGE || self.conditional.chi_square() < WILD_SIGMA.powi(2) {
            return None;
        }
        let (index, sigmas, residual) = (0..bands)
            .map(|index| (index, self.conditional.left_out(index)))
            .map(|(index, out)| {
                (
                    index,
                    out.residual.abs() / out.variance.sqrt(),
                    out.residual,
                )
            })
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        (sigmas > WILD_SIGMA && residual.abs() > WILD_DEX)
            .then(|| (index * stride(&self.observation), residual < 0.0))
    }

    /// Whether a band here would tell of a part of the integral that the detections leave open.
    fn bears_on_a_gap(&self, log_wavelength_aa: f64) -> bool {
        let (bluest, reddest) = self.observation.log_coverage_aa();
        if log_wavelength_aa < bluest {
            self.lacks_anchor()
        } else if log_wavelength_aa > reddest {
            reddest < LOG_4_UM
        } else {
            let far =
                |datum: &Datum| (datum.point.log_wavelength_aa - log_wavelength_aa).abs() > GAP_DEX;
            self.observation.detections.iter().all(far)
        }
    }

    /// Whether the bluest detection stops short of where the line to the X-rays starts.
    pub(crate) fn lacks_anchor(&self) -> bool {
        self.observation.log_coverage_aa().0
            > self.prior.log_anchor_aa(self.standing.log_stretch) + 0.01
    }

    /// Replaces each limit by the measurement that moves the prediction's mean and variance as the
    /// limit does, whose likelihood is Phi((limit - model) / sigma).
    fn heed_limits(&mut self) {
        let known = self.measurements.len();
        for index in 0..self.observation.limits.len().min(MAX_BANDS) {
            let datum = self.observation.limits[index];
            if !self.bears_on_a_gap(datum.point.log_wavelength_aa) {
                continue;
            }
            let limit = self.prior.measurement(&datum);
            let predicted = self.reading(&limit);
            if limit.value > predicted + 0.6 {
                continue;
            }
            let variance = self.variance_of(&limit);
            let margin = (limit.value - predicted) / variance.sqrt();
            if margin < -WILD_SIGMA {
                self.reject(datum, true);
            } else if margin < 2.0 {
                let density = (-0.5 * margin * margin).exp() / TAU.sqrt();
                let hazard = density / (0.5 * libm::erfc(-margin * FRAC_1_SQRT_2));
                let narrowing = hazard * (hazard + margin);
                self.measurements.push(Measurement {
                    value: predicted
                        - self.standing.shift_dex
                        - variance.sqrt() / (hazard + margin),
                    variance: limit.variance + variance * (1.0 / narrowing - 1.0),
                    ..limit
                });
            }
        }
        if self.measurements.len() > known {
            self.conditional = self.prior.mixture.condition(&self.measurements);
        }
    }
}
