//! Sources in, estimates out.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use sed::Band;
use status::Flags;

use crate::chen::{MapQuery, Methods};
use crate::completion::Fill;
use crate::decompose::{Decomposer, Solver};
use crate::integral::Integral;
use crate::posterior::{self, Scratch};
use crate::screen::Fit;
use crate::uncertain::with_errors;
use crate::{
    BandUse, CurvePoint, Decomposed, Estimate, MapReader, Method, Model, Observation, Observer,
    Record, Settings, Source, SourceSed, Status,
};

/// Sources that are screened together: enough that those with upper limits fill the mixture's lanes too.
const SOURCES_AT_ONCE: usize = 4 * impute::ROWS_AT_ONCE;

/// Sources that one thread takes at a time, in the same memory.
const SOURCES_PER_TASK: usize = 512;

/// Estimates the luminosities of one catalogue's sources. It is cheap to make, and threads can
/// share it.
#[derive(Debug)]
pub struct Estimator {
    model: Arc<Model>,
    pub(crate) observer: Observer,
    integral: Integral,
    settings: Settings,
    chen: Arc<Methods>,
    bands: Vec<Band>,
    decomposer: OnceLock<Decomposer>,
}

impl Estimator {
    /// An estimator for sources whose photometry follows the order of `bands`.
    pub fn new(model: Arc<Model>, bands: &[Band], settings: &Settings) -> Self {
        Self::sharing(
            Arc::new(Methods::new(model.clone(), settings)),
            model,
            bands,
            settings,
        )
    }

    /// The same with methods that are already prepared for this model and these settings.
    pub(crate) fn sharing(
        chen: Arc<Methods>,
        model: Arc<Model>,
        bands: &[Band],
        settings: &Settings,
    ) -> Self {
        Self {
            chen,
            model,
            observer: Observer::new(bands, settings),
            integral: Integral::new(settings.range),
            settings: settings.clone(),
            bands: bands.to_vec(),
            decomposer: OnceLock::new(),
        }
    }

    /// One source's luminosities. A source that has none gets flags that say why.
    pub fn estimate(&self, source: &Source, method: Method) -> Estimate {
        self.estimate_all(std::slice::from_ref(source), method)[0]
    }

    /// The same for many sources, in parallel, which is several times faster for each.
    pub fn estimate_all(&self, sources: &[Source], method: Method) -> Vec<Estimate> {
        if method == Method::Decompose {
            return self
                .decompose_all(sources)
                .iter()
                .map(|answer| answer.estimate)
                .collect();
        }
        let mut estimates = with_errors(sources, &self.observer.cosmology, |sources| {
            self.by_method(sources, method, |source, observation| {
                self.observer.observe_into(source, observation)
            })
        });
        for (estimate, source) in estimates.iter_mut().zip(sources) {
            estimate.finish(source, &self.settings, None);
        }
        estimates
    }

    /// The estimates of [`Method::Decompose`], with all else that it finds.
    pub fn decompose_all(&self, sources: &[Source]) -> Vec<Decomposed> {
        let observe =
            |source: &Source, observation: &mut _| self.observer.observe_into(source, observation);
        let mut answers = with_errors(sources, &self.observer.cosmology, |sources| {
            self.decompose(sources, observe)
        });
        for (answer, source) in answers.iter_mut().zip(sources) {
            self.finish(answer, source);
        }
        answers
    }

    /// The last step of a decomposition: the anisotropy factor, the mass and the Eddington ratio.
    pub fn finish(&self, answer: &mut Decomposed, source: &Source) {
        answer
            .estimate
            .finish(source, &self.settings, Some(&answer.parts));
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn decomposer(&self) -> &Decomposer {
        self.decomposer.get_or_init(|| {
            Decomposer::new(self.model.population(), &self.bands, self.integral.range)
        })
    }

    fn decompose<S: Sync>(
        &self,
        sources: &[S],
        observe: impl Fn(&S, &mut Observation) -> Result<(), Flags<Status>> + Sync,
    ) -> Vec<Decomposed> {
        let decomposer = self.decomposer();
        let memory = || (Observation::BLANK, Solver::default());
        let answers = sources.par_iter().with_min_len(SOURCES_AT_ONCE).map_init(
            memory,
            |(observation, solver), source| {
                observe(source, observation).map_or_else(Decomposed::missing, |()| {
                    decomposer.solve(observation, None, solver);
                    decomposer.answer(observation, solver)
                })
            },
        );
        answers.collect()
    }

    /// The estimates of sources that have been observed already. `None` is one with too few bands.
    pub(crate) fn estimate_observed(
        &self,
        observations: &[Option<Observation>],
        method: Method,
    ) -> Vec<Estimate> {
        self.by_method(observations, method, |given, observation| {
            observation.clone_from(given.as_ref().ok_or(Status::TooFewBands)?);
            Ok(())
        })
    }

    fn by_method<S: Sync>(
        &self,
        sources: &[S],
        method: Method,
        observe: impl Fn(&S, &mut Observation) -> Result<(), Flags<Status>> + Sync,
    ) -> Vec<Estimate> {
        match method {
            _ if !method.reaches(&self.integral.range) => {
                vec![Estimate::missing(Status::BadValue); sources.len()]
            }
            Method::Decompose => (self.decompose(sources, observe).iter())
                .map(|answer| answer.estimate)
                .collect(),
            Method::Posterior | Method::Integrate => {
                self.check(sources, method, observe, |_, checked| checked)
            }
            Method::Som => self
                .chen
                .by_map(self.check(sources, method, observe, MapQuery::new)),
            Method::Bc | Method::Regression => self.check(
                sources,
                method,
                observe,
                |observation, checked| match method {
                    _ if !checked.flags.has_value() => checked,
                    Method::Bc => self.chen.by_correction(observation, checked),
                    _ => self.chen.by_regression(observation, checked),
                },
            ),
        }
    }

    /// Hands `then` what every method starts from: each observation without its wild bands, and
    /// the estimate from its integral.
    fn check<S: Sync, T: Send + Clone>(
        &self,
        sources: &[S],
        method: Method,
        observe: impl Fn(&S, &mut Observation) -> Result<(), Flags<Status>> + Sync,
        then: impl Fn(&Observation, Estimate) -> T + Sync,
    ) -> Vec<T> {
        let task = |(sources, results): (&[S], &mut [T])| {
            let blank = |_| (Fit::blank(self.model.prior()), Ok(()));
            let mut fits: Vec<_> = (0..SOURCES_AT_ONCE.min(sources.len())).map(blank).collect();
            let mut scratch = Scratch::default();
            for (sources, results) in sources
                .chunks(SOURCES_AT_ONCE)
                .zip(results.chunks_mut(SOURCES_AT_ONCE))
            {
                let observed = fits
                    .iter_mut()
                    .zip(sources)
                    .filter_map(|((fit, seen), source)| {
                        *seen = observe(source, &mut fit.observation);
                        seen.is_ok().then_some(fit)
                    });
                let mut together = Vec::with_capacity(sources.len());
                together.extend(observed);
                Fit::screen_all(&mut together);
                for ((fit, seen), result) in fits.iter_mut().zip(results) {
                    let checked = seen.map_or_else(Estimate::missing, |()| {
                        posterior::estimate(fit, fill(method), &self.integral, &mut scratch)
                    });
                    *result = then(&fit.observation, checked);
                }
            }
        };
        let mut results =
            vec![then(&Observation::BLANK, Estimate::missing(Status::TooFewBands)); sources.len()];
        (sources
            .par_chunks(SOURCES_PER_TASK)
            .zip(results.par_chunks_mut(SOURCES_PER_TASK)))
        .for_each(task);
        results
    }

    /// Adds to `record` what `method` does to one source. `log_l5100` is that of its estimate, or NaN.
    pub fn record(&self, source: &Source, method: Method, log_l5100: f64, record: &mut Record) {
        let (tools, blue) = (
            (&self.observer, self.model.prior()),
            self.integral.range.log_blue_aa(),
        );
        record.add(tools, source, (method, blue), log_l5100);
    }

    /// The model's map, ready for this estimator's range.
    pub fn map_reader(&self) -> &MapReader {
        self.chen.reader()
    }

    /// The SED behind one source's estimate.
    pub fn sed(&self, source: &Source, method: Method) -> SourceSed {
        let estimate = self.estimate(source, method);
        let is_decomposed = method == Method::Decompose;
        if is_decomposed && let Ok(mut fit) = self.decomposition(source, &mut Default::default()) {
            fit.solve(None);
            return fit.sed(source, estimate);
        }
        let observation = self.observer.observe(source).ok();
        let fitted = observation.as_ref().map(|observation| {
            let fit = self.model.prior().screen(observation.clone());
            let curve = estimate.flags.has_value().then(|| fit.curve(fill(method)));
            (
                curve.unwrap_or_default(),
                fit.rejected.iter().map(|datum| datum.band).collect(),
            )
        });
        let fitted = fitted.unwrap_or_default();
        self.drawn(
            source,
            observation.as_ref(),
            is_decomposed,
            estimate,
            fitted,
        )
    }

    /// A source's bands beside a fitted curve, given the bands that the fit rejected.
    pub(crate) fn drawn(
        &self,
        source: &Source,
        observation: Option<&Observation>,
        is_decomposed: bool,
        estimate: Estimate,
        (curve, rejected): (Vec<CurvePoint>, Vec<usize>),
    ) -> SourceSed {
        let usage = |band| observation.map_or(BandUse::LeftOut, |seen| seen.usage(band, &rejected));
        let bands = match estimate.status() {
            Status::NoRedshift | Status::BadRedshift => Vec::new(),
            _ => self.observer.band_points(source, is_decomposed, usage),
        };
        SourceSed {
            estimate,
            bands,
            curve,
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
