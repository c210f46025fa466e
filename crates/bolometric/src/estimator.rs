//! Sources in, estimates out.

use std::sync::Arc;

use rayon::prelude::*;
use sed::Band;

use crate::chen::{MapQuery, Methods};
use crate::completion::Fill;
use crate::integral::Integral;
use crate::{
    Estimate, MapReader, Method, Model, Observation, Observer, Settings, Source, SourceSed, Status,
};

/// Estimates the luminosities of one catalogue's sources. It is cheap to make, and threads can
/// share it.
#[derive(Debug)]
pub struct Estimator {
    model: Arc<Model>,
    observer: Observer,
    integral: Integral,
    anisotropy: bool,
    chen: Methods,
}

impl Estimator {
    /// An estimator for sources whose photometry follows the order of `bands`.
    pub fn new(model: Arc<Model>, bands: &[Band], settings: &Settings) -> Self {
        Self {
            chen: Methods::new(model.clone(), settings),
            model,
            observer: Observer::new(bands, settings),
            integral: Integral::new(settings.range),
            anisotropy: settings.anisotropy,
        }
    }

    /// One source's luminosities. A source that has none gets a status that says why.
    pub fn estimate(&self, source: &Source, method: Method) -> Estimate {
        match self.observer.observe(source) {
            Ok(observation) => self
                .estimate_observed(observation, method)
                .finished(source, self.anisotropy),
            Err(status) => Estimate::missing(status),
        }
    }

    /// The same for many sources, in parallel. `som` is several times faster this way.
    pub fn estimate_all(&self, sources: &[Source], method: Method) -> Vec<Estimate> {
        if method != Method::Som {
            return sources
                .par_iter()
                .map(|source| self.estimate(source, method))
                .collect();
        }
        let query = |source| match self.observer.observe(source) {
            Ok(observation) => {
                let (observation, checked) = self.checked(observation, method);
                MapQuery::new(&observation, checked)
            }
            Err(status) => MapQuery::missing(status),
        };
        let estimates = self.chen.by_map(sources.par_iter().map(query).collect());
        let finish = |(estimate, source): (Estimate, _)| estimate.finished(source, self.anisotropy);
        estimates.into_iter().zip(sources).map(finish).collect()
    }

    pub(crate) fn estimate_observed(&self, observation: Observation, method: Method) -> Estimate {
        let (observation, checked) = self.checked(observation, method);
        match method {
            _ if !checked.status.has_value() => checked,
            Method::Posterior | Method::Integrate => checked,
            Method::Som => self.chen.by_map(vec![MapQuery::new(&observation, checked)])[0],
            Method::Bc => self.chen.by_correction(&observation, checked),
            Method::Regression => self.chen.by_regression(&observation, checked),
        }
    }

    /// The observation without its wild bands, and the integral that every method starts from.
    fn checked(&self, observation: Observation, method: Method) -> (Observation, Estimate) {
        let fit = self.model.prior().screen(observation);
        let estimate = fit.estimate(fill(method), &self.integral);
        (fit.observation, estimate)
    }

    /// The model's map, ready for this estimator's range.
    pub fn map_reader(&self) -> &MapReader {
        self.chen.reader()
    }

    /// The SED behind one source's estimate.
    pub fn sed(&self, source: &Source, method: Method) -> SourceSed {
        let estimate = self.estimate(source, method);
        let observation = self.observer.observe(source).ok();
        let fit = observation.map(|observation| self.model.prior().screen(observation));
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
