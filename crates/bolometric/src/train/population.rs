//! Refitting the priors of `decompose` to a sample, whatever its sources are.

use std::sync::Arc;

use sed::Band;

use super::{TrainParams, Trained, TrainingSource};
use crate::{Error, Model, Observation, Population};

const MIN_SOURCES: usize = 30;
/// A sample with a smaller share of blue quasars cannot teach their shapes.
const QUASAR_SAMPLE: f64 = 0.75;
/// The gain is measured on so many held-out sources of a split at most.
const MAX_SCORED: usize = 4000;

/// A model whose priors for `decompose` follow a sample.
#[derive(Debug, Clone)]
pub struct Refitted {
    /// The model.
    pub model: Arc<Model>,
    /// For each held-out source, ln of how much likelier its bands are than under the built-in priors.
    pub gains: Vec<f64>,
}

fn observations<'s>(sources: impl IntoIterator<Item = &'s TrainingSource>) -> Vec<&'s Observation> {
    sources
        .into_iter()
        .map(|source| &source.observation)
        .collect()
}

/// Whether too few of the sources are blue quasars for the methods that assume so.
pub fn is_mixed(bands: &[Band], sources: &[TrainingSource]) -> bool {
    Population::builtin().quasar_share(bands, &observations(sources)) < QUASAR_SAMPLE
}

impl TrainParams {
    /// Adds priors for `decompose` to a model that [`Self::fit`] has `trained` on these sources, or
    /// else to the built-in one. Their photometry followed the order of `bands`.
    pub fn fit_population(
        &self,
        trained: Option<&Trained>,
        bands: &[Band],
        sources: &[TrainingSource],
    ) -> Result<Refitted, Error> {
        if sources.len() < MIN_SOURCES {
            return Err(Error::TooFewSources {
                found: sources.len(),
                needed: MIN_SOURCES,
            });
        }
        let (builtin, mut gains) = (Population::builtin(), Vec::new());
        for split in self.splits(sources)? {
            let rows = |rows: &[usize], most: usize| {
                let step = rows.len().div_ceil(most).max(1);
                observations(rows.iter().step_by(step).map(|&row| &sources[row]))
            };
            let (train, test) = (
                rows(&split.train, usize::MAX),
                rows(&split.test, MAX_SCORED),
            );
            let after = builtin.refitted(bands, &train).ln_evidences(bands, &test);
            let before = builtin.ln_evidences(bands, &test);
            gains.extend(
                after
                    .iter()
                    .zip(before)
                    .map(|(after, before)| after - before),
            );
        }

        let mut start = builtin.as_ref().clone();
        let model = match trained {
            Some(trained) => {
                if trained.has_own_prior && !is_mixed(bands, sources) {
                    start = start.with_quasars(trained.model.prior())?;
                }
                trained.model.as_ref().clone()
            }
            None => Model {
                header: self
                    .header(sources)
                    .with_setting("fitted", "only the priors of decompose"),
                ..Model::builtin().as_ref().clone()
            },
        };
        let population = start.refitted(bands, &observations(sources));
        population.validate()?;

        Ok(Refitted {
            model: Arc::new(model.with_population(population)),
            gains,
        })
    }
}
