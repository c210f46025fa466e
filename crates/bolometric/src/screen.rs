//! Conditioning the prior on one source: wild bands are set aside, and upper limits heeded.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use impute::{Conditional, Measurement};

use sed::Point;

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

/// No more limits than this are heeded.
const MAX_LIMITS: usize = 64;

/// One band may be wild, and one more for every five, up to this many.
const MAX_WILD_BANDS: usize = 13;

/// One source, and what the prior makes of it.
#[derive(Debug)]
pub(crate) struct Fit<'a> {
    pub(crate) prior: &'a Prior,
    /// Without the rejected bands, and with the doubts that screening leads to.
    pub(crate) observation: Observation,
    pub(crate) rejected: Vec<Datum>,
    pub(crate) standing: Standing,
    /// Of the source moved to the nearest trained luminosity. Its measurements are the detections,
    /// then the redshift, then any limits that bite.
    pub(crate) conditional: Conditional<'a, FEATURES>,
}

impl Prior {
    pub(crate) fn screen(&self, observation: Observation) -> Fit<'_> {
        let mut fit = Fit::blank(self);
        fit.observation = observation;
        Fit::screen_all(&mut [&mut fit]);
        fit
    }

    /// The fit to all detections.
    pub(crate) fn fit_to(&self, observation: Observation) -> Fit<'_> {
        let mut fit = Fit::blank(self);
        fit.observation = observation;
        fit.condition();
        fit
    }

    pub(crate) fn band_measurements(
        &self,
        observation: &Observation,
    ) -> impl Iterator<Item = Measurement> {
        (observation.detections.iter()).map(|datum| self.measurement(datum))
    }
}

impl<'a> Fit<'a> {
    /// A fit that is not yet conditioned. It can serve one observation after another.
    pub(crate) fn blank(prior: &'a Prior) -> Self {
        Self {
            prior,
            observation: Observation::BLANK,
            rejected: Vec::new(),
            standing: Standing::default(),
            conditional: prior.mixture.unconditioned(),
        }
    }

    /// Conditions each fit on its observation. Several take little longer than one.
    pub(crate) fn screen_all(fits: &mut [&mut Self]) {
        Self::condition_all(fits.iter_mut().map(|fit| &mut **fit));
        Conditional::change_all(fits.iter_mut().filter_map(|fit| {
            fit.judge_bands();
            let biting = Some(fit.biting_limits()).filter(|limits| !limits.is_empty())?;
            Some((&mut fit.conditional, |known: &mut Vec<_>| {
                known.extend(biting)
            }))
        }));
    }

    /// Goes on from a fit to all detections to one without those that are to blame for a misfit.
    fn judge_bands(&mut self) {
        let unexplained = self.reject_wild_bands();
        // Real quasars have heavier tails than the normal distribution, hence the wide margin.
        let misfit = self.conditional.chi_square() > 30.0 + 3.0 * self.degrees_of_freedom();
        if misfit || unexplained > 1 {
            // The fault is then the model's, not the bands': dropping a galaxy's faint blue bands
            // would make a quasar of it. Only the absurd ones stay out.
            self.observation.flags.raise(Status::UnlikeQuasar);
            let (absurd, credible): (Vec<_>, Vec<_>) = self.rejected.iter().partition(|datum| {
                let Point {
                    log_wavelength_aa,
                    log_luminosity,
                } = datum.point;
                (log_luminosity - self.predicted(log_wavelength_aa)).abs() > ABSURD_DEX
            });
            let detections = &mut self.observation.detections;
            detections.extend(credible);
            detections.sort_by(|a, b| {
                a.point
                    .log_wavelength_aa
                    .total_cmp(&b.point.log_wavelength_aa)
            });
            self.rejected = absurd;
            self.condition();
        }
        let left_out = unexplained > 0 && !self.rejected.is_empty();
        self.observation
            .flags
            .raise_if(left_out, Status::BandRejected);
    }

    /// Takes the wild bands out of a fit to all detections, and returns how many of those have no everyday cause.
    pub(crate) fn reject_wild_bands(&mut self) -> usize {
        let most_rejected = MAX_WILD_BANDS.min(1 + self.observation.detections.len() / 5);
        let mut unexplained = 0;
        self.rejected.clear();
        while self.rejected.len() < most_rejected
            && let Some((index, too_faint)) = self.wildest()
        {
            let datum = self.observation.detections.remove(index);
            unexplained += usize::from(self.reject(datum, too_faint));
            self.condition();
        }
        unexplained
    }

    /// Conditions each fit on its detections.
    fn condition_all<'f>(fits: impl IntoIterator<Item = &'f mut Self>)
    where
        Self: 'f,
    {
        Conditional::change_all(fits.into_iter().map(|fit| {
            let Self {
                prior,
                observation,
                standing,
                conditional,
                ..
            } = fit;
            (conditional, |known: &mut Vec<_>| {
                *standing = measure(prior, observation, known)
            })
        }));
    }

    fn condition(&mut self) {
        Self::condition_all([self]);
    }

    fn degrees_of_freedom(&self) -> f64 {
        self.conditional.measurements().len() as f64
    }

    /// The smooth SED at a rest wavelength.
    #[inline(always)]
    pub(crate) fn predicted(&self, log_wavelength_aa: f64) -> f64 {
        self.reading(&self.prior.probe(log_wavelength_aa))
    }

    #[inline(always)]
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
    #[inline(always)]
    pub(crate) fn sightline_offset(&self, detection: usize) -> f64 {
        let sightline_dex = self.observation.detections[detection].sightline_dex;
        if sightline_dex > 0.0 {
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
        (excess / (DEGREES_OF_FREEDOM + self.degrees_of_freedom())).min(16.0)
    }

    /// Sets a band aside, and returns whether that lacks an everyday cause.
    fn reject(&mut self, datum: Datum, too_faint: bool) -> bool {
        let absorbed = too_faint && datum.point.log_wavelength_aa < LOG_ABSORBABLE_AA;
        let noise_spike = !too_faint && datum.error_dex > MARGINAL_DEX;
        self.rejected.push(datum);
        !(absorbed || noise_spike)
    }

    /// The detection that the others contradict most, if it is wild, and whether it is too faint.
    fn wildest(&self) -> Option<(usize, bool)> {
        let bands = self.observation.detections.len();
        // No band can be further out than all of them together.
        if bands < MIN_BANDS_TO_JUDGE || self.conditional.chi_square() < WILD_SIGMA.powi(2) {
            return None;
        }
        let (index, sigmas, residual) = self
            .conditional
            .left_out()
            .take(bands)
            .enumerate()
            .map(|(index, out)| {
                (
                    index,
                    out.residual.abs() / out.variance.sqrt(),
                    out.residual,
                )
            })
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        (sigmas > WILD_SIGMA && residual.abs() > WILD_DEX).then_some((index, residual < 0.0))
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

    /// For each limit, the measurement that moves the prediction's mean and variance as the
    /// limit does, whose likelihood is Phi((limit - model) / sigma).
    fn biting_limits(&mut self) -> Vec<Measurement> {
        let mut biting = Vec::new();
        for index in 0..self.observation.limits.len().min(MAX_LIMITS) {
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
                let unexplained = self.reject(datum, true);
                self.observation
                    .flags
                    .raise_if(unexplained, Status::BandRejected);
            } else if margin < 2.0 {
                let density = (-0.5 * margin * margin).exp() / TAU.sqrt();
                let hazard = density / (0.5 * libm::erfc(-margin * FRAC_1_SQRT_2));
                let narrowing = hazard * (hazard + margin);
                biting.push(Measurement {
                    value: predicted
                        - self.standing.shift_dex
                        - variance.sqrt() / (hazard + margin),
                    variance: limit.variance + variance * (1.0 / narrowing - 1.0),
                    ..limit
                });
            }
        }
        biting
    }
}

/// Lists the detections and the redshift of the source moved to the nearest trained luminosity.
fn measure(
    prior: &Prior,
    observation: &Observation,
    measurements: &mut Vec<Measurement>,
) -> Standing {
    measurements.clear();
    measurements.reserve(observation.detections.capacity() + 1);
    measurements.extend(prior.band_measurements(observation));
    let standing = prior.standing(observation.log_stretch, measurements);
    for measurement in measurements.iter_mut() {
        measurement.value -= standing.shift_dex;
    }
    measurements.push(redshift_measurement(standing.log_stretch));
    standing
}
