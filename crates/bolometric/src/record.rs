//! What was done to the sources of a run, for an account of its methods.

use crate::integral::host_fraction;
use crate::observation::MIN_TRANSMISSION;
use crate::{Method, Observer, Prior, Source};

/// The log of the wavelength from which `decompose` draws a straight line to the X-rays: 912 A.
const LOG_LYMAN_LIMIT_AA: f64 = 2.96;

/// How many sources each step of the work applied to. [`Estimator::record`](crate::Estimator::record)
/// fills it. A correction that left a source's bands as they were is not counted.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Record {
    /// All the sources recorded.
    pub sources: usize,
    /// For each band, those with a detection or a limit that was used.
    pub bands: Vec<usize>,
    /// Those with an upper limit among their bands.
    pub limits: usize,
    /// Those with a band that was left out, since the IGM absorbs most of it.
    pub absorbed_bands: usize,
    /// Those whose distance came from their redshift.
    pub cosmology: usize,
    /// Those corrected for Galactic extinction.
    pub extinction: usize,
    /// Those corrected for intergalactic absorption.
    pub igm: usize,
    /// Those of them whose own slope weighted the transmission.
    pub own_slope: usize,
    /// Those with an emission line in a band.
    pub lines: usize,
    /// Those of them whose lines were scaled to their own Mg II.
    pub own_lines: usize,
    /// Those whose host has a given share above zero.
    pub given_host: usize,
    /// Those whose host's share was fitted, or taken from their luminosity.
    pub unknown_host: usize,
    /// Those whose integral reaches the line to a measured 2 keV luminosity.
    pub given_xrays: usize,
    /// Those whose integral reaches the line to a predicted one.
    pub predicted_xrays: usize,
    /// Those whose redshift has an error.
    pub redshift_errors: usize,
    /// Those beyond the redshifts or the luminosities of the training quasars.
    pub untrained: usize,
}

impl Record {
    /// `log_l5100` is NaN if it is not known, and `log_blue_aa` is the blue end of the integral.
    pub(crate) fn add(
        &mut self,
        (observer, prior): (&Observer, &Prior),
        source: &Source,
        (method, log_blue_aa): (Method, f64),
        log_l5100: f64,
    ) {
        let Ok(observation) = observer.observe(source) else {
            return;
        };
        let frame = observer.frame(source);
        self.bands.resize(observer.channels().len(), 0);
        let (mut extinction, mut igm, mut lines, mut absorbed) = (false, false, false, false);
        for channel in observer.channels() {
            let mut data = observation.detections.iter().chain(&observation.limits);
            let (_, correction) = channel.seen_in(&frame);
            if data.any(|datum| datum.band == channel.band) {
                self.bands[channel.band] += 1;
                extinction |= correction.extinction_mag != 0.0;
                igm |= correction.transmission < 1.0;
                lines |= correction.line_excess > 0.0;
            } else if source.photometry[channel.band].is_detection() {
                absorbed |= correction.transmission < MIN_TRANSMISSION;
            }
        }

        let nearest = prior.nearest_trained(observation.log_stretch);
        let (bluest, _) = observation.log_coverage_aa();
        let reaches_xrays = log_blue_aa
            < match method {
                Method::Decompose => LOG_LYMAN_LIMIT_AA,
                Method::Posterior => bluest.min(prior.log_anchor_aa(nearest)),
                Method::Integrate => bluest,
                Method::Som => f64::INFINITY,
                Method::Bc | Method::Regression => f64::NEG_INFINITY,
            };
        let share = observation.host_fraction;
        let has_host = method == Method::Decompose || host_fraction(share, log_l5100) > 0.0;
        let [faintest, brightest] = prior.log_l5100;
        let untrained =
            nearest != observation.log_stretch || log_l5100 < faintest || log_l5100 > brightest;
        for (count, holds) in [
            (&mut self.sources, true),
            (&mut self.limits, !observation.limits.is_empty()),
            (&mut self.absorbed_bands, absorbed),
            (&mut self.cosmology, source.distance_mpc.is_nan()),
            (&mut self.extinction, extinction),
            (&mut self.igm, igm),
            (&mut self.own_slope, igm && source.alpha_nu.is_finite()),
            (&mut self.lines, lines),
            (&mut self.own_lines, lines && source.mgii_ew > 0.0),
            (&mut self.given_host, share > 0.0),
            (&mut self.unknown_host, share.is_nan() && has_host),
            (
                &mut self.given_xrays,
                reaches_xrays && !source.log_l2kev.is_nan(),
            ),
            (
                &mut self.predicted_xrays,
                reaches_xrays && source.log_l2kev.is_nan(),
            ),
            (&mut self.redshift_errors, source.redshift_error > 0.0),
            (&mut self.untrained, untrained),
        ] {
            *count += usize::from(holds);
        }
    }
}
