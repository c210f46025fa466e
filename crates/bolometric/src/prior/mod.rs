//! What quasar SEDs look like: a Gaussian mixture over luminosities at fixed rest wavelengths.
//!
//! A band reads the straight line between two of those nodes, plus three errors: its photometric
//! error, a scatter of its own (lines, absorption), and the quasar's variability at the epoch of
//! its survey.

mod fit;
mod nodes;

use impute::{Measurement, Mixture};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::observation::Datum;

pub(crate) use nodes::{GRID, NODES};

/// The mixture's features are log nu L_nu at the nodes, then log10(1 + z).
pub(crate) const FEATURES: usize = NODES + 1;

/// The excess of log10(1 + z) over which the shape's dependence on luminosity fades.
const FADE_DEX: f64 = 0.12;

/// The distribution of quasar SEDs, host light included, that the posterior starts from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Prior {
    pub(crate) mixture: Mixture<FEATURES>,
    /// The scatter of single bands about the smooth SED.
    scatter_dex: [f64; NODES],
    /// The lowest and highest log10(1 + z) trained on.
    log_stretch: [f64; 2],
    /// The mean SED at those two redshifts.
    mean_seds: [[f64; NODES]; 2],
    /// How far below and above the mean SED of their redshift the training sources reach.
    level_dex: [f64; 2],
    /// The faintest and brightest log L5100 trained on.
    pub(crate) log_l5100: [f64; 2],
    /// log10 of the observed wavelength of the training sources' bluest band.
    log_bluest_aa: f64,
}

/// Where a source stands relative to the training sample.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Standing {
    /// The nearest trained log10(1 + z).
    pub(crate) log_stretch: f64,
    /// How far the source's own is from that.
    pub(crate) stretch_excess_dex: f64,
    /// How far it is fainter or brighter than the training sources at that redshift.
    pub(crate) luminosity_excess_dex: f64,
    /// What to take from its luminosities before conditioning.
    pub(crate) shift_dex: f64,
}

impl Prior {
    /// Checks a prior that was read from a file.
    pub fn validate(&self) -> Result<(), Error> {
        let ranges = [self.log_stretch, self.level_dex, self.log_l5100];
        let mut numbers = (ranges.iter().flatten()).chain(self.mean_seds.iter().flatten());
        let sound = numbers.all(|number| number.abs() < 100.0)
            && ranges.iter().all(|range| range[0] <= range[1])
            && self.scatter_dex.iter().all(|s| (1e-3..10.0).contains(s))
            && (2.0..6.0).contains(&self.log_bluest_aa);
        sound.then_some(()).ok_or(Error::DamagedPrior)
    }

    /// A noiseless band at a rest wavelength; its value is left at zero.
    #[inline(always)]
    pub(crate) fn probe(&self, log_wavelength_aa: f64) -> Measurement {
        let (feature, blend) = GRID.place(log_wavelength_aa);
        let mut probe = Measurement {
            blend,
            ..Measurement::exact(feature, 0.0)
        };
        // Beyond the last node the SED is taken to be flat, and ever less certain.
        let beyond_dex = (log_wavelength_aa - GRID.log_aa[NODES - 1]).max(0.0);
        probe.variance = (probe.read(&self.scatter_dex) + 0.5 * beyond_dex).powi(2);
        probe.shared_error = probe.read(&GRID.variability_dex);
        probe
    }

    /// A real band.
    #[inline(always)]
    pub(crate) fn measurement(&self, datum: &Datum) -> Measurement {
        let probe = self.probe(datum.point.log_wavelength_aa);
        // The fitted scatter already holds that of the training sample's sight lines.
        let sightline = 1.2 * datum.sightline_dex.powi(2);
        let scatter = if probe.variance > sightline {
            probe.variance
        } else {
            sightline
        };
        Measurement {
            value: datum.point.log_luminosity,
            variance: datum.error_dex.powi(2) + scatter,
            group: datum.survey,
            ..probe
        }
    }

    /// The trained log10(1 + z) nearest to this one.
    pub(crate) fn nearest_trained(&self, log_stretch: f64) -> f64 {
        log_stretch.clamp(self.log_stretch[0], self.log_stretch[1])
    }

    /// The lowest and highest redshift of the training sources, and their log L5100.
    pub fn trained_ranges(&self) -> [[f64; 2]; 2] {
        [
            self.log_stretch.map(|log| sed::exp10(log) - 1.0),
            self.log_l5100,
        ]
    }

    /// The nearest trained redshift and luminosity.
    #[inline(always)]
    pub(crate) fn standing(&self, log_stretch: f64, bands: &[Measurement]) -> Standing {
        let nearest = self.nearest_trained(log_stretch);
        let level = self.level(nearest, bands);
        let trained_level = level.clamp(self.level_dex[0], self.level_dex[1]);
        // The brightest of a flux-limited sample are partly lucky, so their other bands are predicted
        // nearer the mean. More distant quasars are luminous by selection: their Spitzer colours
        // at z = 2.5 to 5 (Timlin et al. 2018) ask for half of that effect.
        let beyond = ((log_stretch - nearest) / FADE_DEX).clamp(0.0, 1.0);
        Standing {
            log_stretch: nearest,
            stretch_excess_dex: (log_stretch - nearest).abs(),
            luminosity_excess_dex: (level - trained_level).abs(),
            shift_dex: level - (1.0 - 0.5 * beyond) * trained_level,
        }
    }

    /// How far the bands lie above the mean SED at a trained redshift.
    #[inline(always)]
    fn level(&self, log_stretch: f64, bands: &[Measurement]) -> f64 {
        let mean_sed = self.mean_sed(log_stretch);
        let (mut sum, mut total) = (0.0, 0.0);
        for band in bands {
            // Shapes differ by about 0.1 dex, however good a band is.
            let weight = 1.0 / (band.variance + 0.01);
            sum += weight * (band.value - band.read(&mean_sed));
            total += weight;
        }
        sum / total
    }

    #[inline(always)]
    pub(crate) fn mean_sed(&self, log_stretch: f64) -> [f64; NODES] {
        let ([low, high], [near, far]) = (self.log_stretch, &self.mean_seds);
        let along = (log_stretch - low) / (high - low).max(1e-9);
        std::array::from_fn(|i| near[i] + along * (far[i] - near[i]))
    }

    /// log10 of the rest wavelength from which the training sources' SEDs run straight to the
    /// X-rays, at a trained redshift.
    #[inline]
    pub(crate) fn log_anchor_aa(&self, log_stretch: f64) -> f64 {
        (self.log_bluest_aa - log_stretch).clamp(GRID.log_aa[0], 1600_f64.log10())
    }
}

/// A redshift as a measurement. Its small error keeps a sample at one redshift well behaved.
pub(crate) fn redshift_measurement(log_stretch: f64) -> Measurement {
    Measurement {
        variance: 1e-5,
        ..Measurement::exact(NODES, log_stretch)
    }
}
