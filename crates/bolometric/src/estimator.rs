//! Sources in, estimates out.

use std::sync::Arc;

use sed::{Band, Point, Sed};

use crate::integral::Integral;
use crate::{Estimate, MONOCHROMATIC_AA, Method, Model, Observer, Settings, Source, SourceSed};

/// Estimates the luminosities of one catalogue's sources. It is cheap to make, and threads can
/// share it.
#[derive(Debug)]
pub struct Estimator {
    model: Arc<Model>,
    observer: Observer,
    integral: Integral,
    anisotropy: bool,
}

impl Estimator {
    /// An estimator for sources whose photometry follows the order of `bands`.
    pub fn new(model: Arc<Model>, bands: &[Band], settings: &Settings) -> Self {
        Self {
            model,
            observer: Observer::new(bands, settings),
            integral: Integral::new(settings.range),
            anisotropy: settings.anisotropy,
        }
    }

    /// One source's luminosities. A source that has none gets a status that says why.
    pub fn estimate(&self, source: &Source, _method: Method) -> Estimate {
        let observation = match self.observer.observe(source) {
            Ok(observation) => observation,
            Err(status) => return Estimate::missing(status),
        };
        let mut points = observation.sed().points().to_vec();
        for (end, log_wavelength_aa) in [(points[0], 3.39), (points[points.len() - 1], 4.61)] {
            if observation.sed().at(log_wavelength_aa).is_nan() {
                points.push(Point {
                    log_wavelength_aa,
                    ..end
                });
            }
        }
        let sed = Sed::new(points);
        let estimate = Estimate {
            log_monochromatic: MONOCHROMATIC_AA.map(|wavelength| sed.at(wavelength.log10())),
            bands_used: observation.detections.len() as u16,
            ..Estimate::missing(observation.status)
        };
        let log_lbol =
            self.integral
                .log_lbol(sed, observation.log_l2kev, observation.host_fraction);
        estimate
            .with_luminosity(log_lbol, f64::NAN)
            .finished(source, self.anisotropy)
    }

    /// The SED behind one source's estimate.
    pub fn sed(&self, source: &Source, method: Method) -> SourceSed {
        SourceSed {
            estimate: self.estimate(source, method),
            bands: Vec::new(),
            curve: Vec::new(),
            measured_log_l2kev: source.log_l2kev,
        }
    }
}
