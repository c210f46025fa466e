//! The luminosity of a completed SED, and its interval.

use sed::{Sed, Segment, host, log10};
use status::Flags;
use xray_model::steffen;

use crate::completion::{Completion, Fill, Origin};
use crate::integral::{Integral, LOG_2500_AA, LOG_5100_AA, STEFFEN_SCATTER_DEX};
use crate::observation::{Datum, POSSIBLE_LOG_L};
use crate::prior::FEATURES;
use crate::screen::Fit;
use crate::{Estimate, Status};

/// Error added per dex by which a source is fainter or brighter than any trained at its redshift.
const ERROR_PER_LUMINOSITY_DEX: f64 = 0.05;

/// Error added per dex by which 1 + z lies beyond the trained range.
const ERROR_PER_STRETCH_DEX: f64 = 0.15;

/// The far UV is drawn as a straight line from the bluest point. A bluer band, as a quarter of the
/// published integrals have, moves the result as this error in that point would: the first where the
/// point is observed, the second where it is predicted. Both were set by the coverage on 750 quasars.
const FAR_UV_DEX: [f64; 2] = [0.02, 0.11];

/// A source this far beyond the trained L5100, or 1 + z, is flagged.
const FAR_LUMINOSITY_DEX: f64 = 0.7;
const FAR_STRETCH_DEX: f64 = 0.32;

/// The paper's straight lines are trusted when the bands reach from 1600 A to 1.4 um (as
/// logarithms), with no wider gap than this: about the least that its own sample has.
const LOG_COVERED_AA: [f64; 2] = [3.204, 4.146];
const WIDEST_GAP_DEX: f64 = 0.6;

/// A thousand times the most luminous quasar, in erg/s.
const MAX_LUMINOSITY: f64 = 1e52;

/// A posterior wider than this says little.
const UNINFORMATIVE_DEX: f64 = 0.25;

/// The integral of a completed SED, in erg/s.
struct Sums {
    total: f64,
    /// Its part among the bands.
    observed: f64,
    /// Its part above 0.2 keV.
    xrays: f64,
}

/// Memory that serves one estimate after another.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    completion: Completion,
    segments: Vec<Segment>,
    /// The integral's derivative by ln(nu L_nu) at each point.
    parts: Vec<f64>,
}

/// The estimate of `posterior` or of `integrate`, which differ in what they fill.
#[simd::vectorised]
pub(crate) fn estimate(
    fit: &Fit<'_>,
    fill: Fill,
    integral: &Integral,
    scratch: &mut Scratch,
) -> Estimate {
    fit.estimate(fill, integral, scratch)
}

impl Fit<'_> {
    #[inline(always)]
    fn estimate(&self, fill: Fill, integral: &Integral, scratch: &mut Scratch) -> Estimate {
        let Scratch {
            completion,
            segments,
            parts,
        } = scratch;
        let log_monochromatic;
        (*completion, log_monochromatic) = self.complete(fill, std::mem::take(completion));
        completion.sed.segments(&integral.range, segments);
        let Sums {
            total,
            observed,
            xrays,
        } = self.add_up(completion, segments, parts);
        let log_l5100 = log_monochromatic[3];
        let host = integral.host(log_l5100, self.observation.host_fraction);
        if !(POSSIBLE_LOG_L.contains(&log_l5100) && total < MAX_LUMINOSITY) {
            return Estimate::missing(self.observation.flags.with(Status::BadValue));
        } else if host >= total {
            return Estimate::missing(self.observation.flags.with(Status::NoAgnLight));
        }
        let through_l2500 = match self.observation.log_l2kev.is_nan() {
            true => steffen::SLOPE * (parts[0] + parts[1]),
            false => 0.0,
        };
        add_at(
            &completion.sed,
            [LOG_2500_AA, LOG_5100_AA],
            [through_l2500, -host],
            parts,
        );
        let luminosity = total - host;
        let host_error = self.host_error_dex(log_l5100) * host / luminosity;
        let variance = self.variance(completion, parts, luminosity) + host_error.powi(2);
        let error = variance
            .sqrt()
            .max(self.xray_error_dex() * xrays / luminosity);
        Estimate {
            log_monochromatic,
            observed_fraction: observed / total,
            bands_used: self
                .observation
                .detections
                .len()
                .try_into()
                .unwrap_or(u16::MAX),
            ..Estimate::missing(self.flags(fill, log_l5100, error))
        }
        .with_luminosity(log10(luminosity), error)
    }

    /// The sums of the segments. Their derivatives by each point go to `parts`.
    #[inline(always)]
    fn add_up(&self, completion: &Completion, segments: &[Segment], parts: &mut Vec<f64>) -> Sums {
        let (mut total, mut observed, mut from_blue) = (0.0, 0.0, 0.0);
        parts.clear();
        parts.resize(segments.len() + 1, 0.0);
        for ((segment, ends), part) in segments
            .iter()
            .zip(completion.origins.windows(2))
            .zip(parts.iter_mut())
        {
            total += segment.luminosity;
            observed += if self.is_observed(ends[0], ends[1]) {
                segment.luminosity
            } else {
                0.0
            };
            *part = from_blue + (segment.luminosity - segment.red_part);
            from_blue = segment.red_part;
        }
        parts[segments.len()] = from_blue;
        Sums {
            total,
            observed,
            xrays: segments[0].luminosity,
        }
    }

    /// The variance of log L_bol, to first order in the errors of the points.
    #[inline(always)]
    fn variance(&self, completion: &Completion, parts: &[f64], luminosity: f64) -> f64 {
        let (mut measured, mut scattered) = (0.0, 0.0);
        let mut weights = [0.0; FEATURES];
        let points = completion.sed.points().iter().zip(&completion.origins);
        for ((point, origin), part) in points.zip(parts) {
            match *origin {
                Origin::Xrays => {}
                Origin::Detection(index) => {
                    measured += part * part * own_variance(&self.observation.detections[index]);
                }
                Origin::Prediction => {
                    let probe = self.prior.probe(point.log_wavelength_aa);
                    probe.add_to(&mut weights, *part);
                    scattered += part * part * (probe.variance + probe.shared_error.powi(2));
                }
            }
        }
        let predicted = self.unusualness() * (self.conditional.variance_of(&weights) + scattered);
        // The two X-ray points come first.
        let is_predicted = completion.origins[2] == Origin::Prediction;
        let far_uv = (parts[2] * FAR_UV_DEX[usize::from(is_predicted)]).powi(2);
        (measured + predicted + far_uv) / luminosity.powi(2) + self.untrained_variance()
    }

    /// The error of the X-rays. No interval is narrower than their part in the range makes it.
    pub(crate) fn xray_error_dex(&self) -> f64 {
        const VARIABILITY_DEX: f64 = 0.15;
        if self.observation.log_l2kev.is_nan() {
            STEFFEN_SCATTER_DEX
        } else {
            VARIABILITY_DEX
        }
    }

    /// The error of the host's light, which grows to a factor of two where its share is capped.
    fn host_error_dex(&self, log_l5100: f64) -> f64 {
        if self.observation.host_fraction.is_nan() {
            (0.5 * (host::FAINTEST_LOG_L5100 + 0.2 - log_l5100)).clamp(0.0, 0.3)
        } else {
            0.0
        }
    }

    /// The variance that is added beyond the training sample.
    pub(crate) fn untrained_variance(&self) -> f64 {
        (ERROR_PER_LUMINOSITY_DEX * self.standing.luminosity_excess_dex).powi(2)
            + (ERROR_PER_STRETCH_DEX * self.standing.stretch_excess_dex).powi(2)
    }

    fn flags(&self, fill: Fill, log_l5100: f64, error: f64) -> Flags<Status> {
        let [faintest, brightest] = self.prior.log_l5100;
        let luminosity_excess = (faintest - log_l5100).max(log_l5100 - brightest);
        let far = luminosity_excess > FAR_LUMINOSITY_DEX
            || self.standing.stretch_excess_dex > FAR_STRETCH_DEX;
        let faint = log_l5100 < host::FAINTEST_LOG_L5100 && self.observation.host_fraction.is_nan();
        let uncovered = fill == Fill::RedEnd && !self.is_covered();
        let mut flags = self.observation.flags;
        flags.raise_if(faint, Status::HostDominated);
        // Straight lines through too few bands fail whatever the training sample holds.
        flags.raise_if(far && !uncovered, Status::OutsideTraining);
        flags.raise_if(
            uncovered || error > UNINFORMATIVE_DEX,
            Status::LimitedCoverage,
        );
        flags
    }

    fn is_covered(&self) -> bool {
        let (bluest, reddest) = self.observation.log_coverage_aa();
        let near = |pair: &[Datum]| {
            pair[1].point.log_wavelength_aa - pair[0].point.log_wavelength_aa <= WIDEST_GAP_DEX
        };
        bluest <= LOG_COVERED_AA[0]
            && reddest >= LOG_COVERED_AA[1]
            && self.observation.detections.windows(2).all(near)
    }
}

/// The variance of a detection: its photometry, and what the other bands leave of its sight line's.
#[inline]
pub(crate) fn own_variance(datum: &Datum) -> f64 {
    // They predict a far-UV band to about this.
    const PREDICTED_DEX: f64 = 0.15;
    let (sightline, predicted) = (datum.sightline_dex.powi(2), PREDICTED_DEX.powi(2));
    datum.error_dex.powi(2) + sightline * predicted / (sightline + predicted)
}

/// Shares the derivatives by the SED at two wavelengths between the points around each.
#[inline(always)]
fn add_at(sed: &Sed, log_wavelengths_aa: [f64; 2], derivatives: [f64; 2], parts: &mut [f64]) {
    for (i, red) in sed.points_bluer(log_wavelengths_aa).into_iter().enumerate() {
        let (from, to) = (
            sed.points()[red - 1].log_wavelength_aa,
            sed.points()[red].log_wavelength_aa,
        );
        let along = (log_wavelengths_aa[i] - from) / (to - from);
        parts[red - 1] += derivatives[i] * (1.0 - along);
        parts[red] += derivatives[i] * along;
    }
}
