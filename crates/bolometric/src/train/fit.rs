//! One fit of every part of a model.

use impute::MixtureParams;
use model_file::Header;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use sed::Range;

use super::{MapPlan, TrainParams, TrainingSource, label::Example};
use crate::chen::{RESCALING, Row};
use crate::model::Parameters;
use crate::{Error, Features, Model, Relations, Rescaling, SedMap, median_sed};
use crate::{integral::Integral, prior::Prior};

/// The mixture behind simulated rows gets a component for every so many sources, up to three.
const SOURCES_PER_COMPONENT: usize = 150;
/// The prior thins a larger sample anyway, so no more are copied for it.
const SOURCES_FOR_THE_PRIOR: usize = 24_000;
/// Sources beyond these percentiles of the labels are rescaled.
const TRUSTED_SHARE: [f64; 3] = [0.025, 0.5, 0.975];

pub(super) struct Fitted {
    /// Its map has no measured errors yet.
    pub(super) model: Model,
    /// One for each source.
    pub(super) labels: Vec<f64>,
    /// Those of the labelled sources.
    pub(super) features: Vec<Features>,
}

pub(super) fn fit(
    params: &TrainParams,
    plan: MapPlan,
    has_own_prior: bool,
    sources: &[&TrainingSource],
    header: Header,
) -> Result<Fitted, Error> {
    let prior = if has_own_prior {
        let observations: Vec<_> = sources
            .iter()
            .step_by(sources.len().div_ceil(SOURCES_FOR_THE_PRIOR))
            .map(|source| source.observation.clone())
            .collect();
        Prior::fit(&observations, params.seed)?
    } else {
        Model::builtin().prior().clone()
    };

    let integral = Integral::new(Range::default());
    let examples: Vec<Example> = sources
        .par_iter()
        .map(|source| Example::new(source, params.labels, &prior, &integral))
        .collect();
    let labels: Vec<f64> = examples
        .iter()
        .map(|example| example.row.log_lbol)
        .collect();
    let labelled = || {
        examples
            .iter()
            .filter(|example| example.is_typical && example.row.log_lbol.is_finite())
    };
    let rows: Vec<Row> = labelled().map(|example| example.row).collect();
    let least = super::plan::MIN_IN_A_SPLIT;
    if rows.len() < least {
        return Err(Error::TooFewLabels {
            labelled: rows.len(),
            least,
        });
    }

    let seds: Vec<_> = labelled()
        .map(|example| (&example.observed, example.row.log_lbol))
        .collect();
    let relations = Relations::fit(&seds)?;
    let published = params
        .published
        .then(|| Relations::published_against(&seds));
    let [faint, centre, bright] = regress::quantiles(&labels, TRUSTED_SHARE);
    let rescaling = if params.published {
        RESCALING
    } else {
        Rescaling {
            faint,
            centre,
            bright,
        }
    };
    let simulated = plan
        .simulated_rows
        .map(|count| simulate(&rows, count, params.seed))
        .transpose()?;
    let map = SedMap::fit(
        simulated.as_ref().unwrap_or(&rows),
        simulated.is_some(),
        plan.lattice,
        params.neighbours,
        rescaling,
    )?;
    let median_sed = median_sed(examples.iter().map(|example| example.observed.clone()));
    Ok(Fitted {
        model: Model {
            header,
            parameters: Parameters {
                prior,
                map,
                relations,
                published,
                median_sed,
                population: None,
            },
        },
        labels,
        features: rows.iter().map(|row| row.features).collect(),
    })
}

/// Rows drawn from a Gaussian mixture over the features and the label.
fn simulate(rows: &[Row], count: usize, seed: u64) -> Result<Vec<Row>, Error> {
    let values: Vec<_> = rows.iter().map(|row| row.to_array()).collect();
    let components = (rows.len() / SOURCES_PER_COMPONENT).clamp(1, 3);
    let mixture = MixtureParams {
        components,
        seed,
        ..MixtureParams::default()
    }
    .fit(&values)?;
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let draw = |_| Row::from_array(mixture.sample(&mut rng));
    Ok((0..count).map(draw).collect())
}
