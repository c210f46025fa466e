//! Sources in, estimates out.

use std::sync::Arc;

use sed::Band;

use crate::completion::Fill;
use crate::integral::Integral;
use crate::{Estimate, Method, Model, Observer, Settings, Source, SourceSed, Status};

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
    pub fn estimate(&self, source: &Source, method: Method) -> Estimate {
        match self.observer.observe(source) {
            Ok(observation) => (self.model.prior.screen(observation))
                .estimate(fill(method), &self.integral)
                .finished(source, self.anisotropy),
            Err(status) => Estimate::missing(status),
        }
    }

    /// The SED behind one source's estimate.
    pub fn sed(&self, source: &Source, method: Method) -> SourceSed {
        let estimate = self.estimate(source, method);
        let observation = self.observer.observe(source).ok();
        let fit = observation.map(|observation| self.model.prior.screen(observation));
        let bands = match estimate.status {
            Status::NoRedshift | Status::BadRedshift => Vec::new(),
            _ => self.observer.band_points(source, fit.as_ref()),
        };
        let integrated = fit.filter(|_| estimate.status.has_value());
        SourceSed {
            estimate,
            bands,
            curve: integrated.map_or_else(Vec::new, |fit| fit.curve(fill(method))),
            measured_log_l2kev: source.log_l2kev,
        }
    }
}

fn fill(method: Method) -> Fill {
    if method == Method::Integrate {
        Fill::RedEnd
    } else {
        Fill::Everywhere
    }
}
