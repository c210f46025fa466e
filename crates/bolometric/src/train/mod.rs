//! Training a [`Model`] on a sample of quasars, and scoring it on sources that it has not seen.

mod fit;
mod label;
mod plan;
mod population;
mod score;

use std::collections::HashSet;
use std::sync::Arc;

use model_file::{Header, TrainingData};
use regress::{Folds, KsTest, Split};
use som::{Lattice, Quality};

pub use plan::MapPlan;
pub use population::{Refitted, is_mixed};
pub use score::HeldOut;

use crate::{Error, Model, Observation, SedMap};
use score::Scorer;

/// One source of a training sample.
#[derive(Debug, Clone, PartialEq)]
pub struct TrainingSource {
    /// Its corrected photometry.
    pub observation: Observation,
    /// Its log L_bol from elsewhere, or NaN. It is read only with [`Labels::Targets`].
    pub target: f64,
    /// Entries for the same object share a group, and so a side of every split.
    pub group: usize,
}

/// Where the luminosities to learn come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Labels {
    /// The integral from 4 um to 10 keV, for sources observed from rest 1250 A or bluer to 2 um or redder.
    #[default]
    Integrals,
    /// Each source's `target`.
    Targets,
}

/// Which sources are kept from a fit in order to score it.
#[derive(Debug, Clone, PartialEq)]
pub enum Holdout {
    /// This share, at random.
    Fraction(f64),
    /// Each of so many folds in turn.
    Folds(usize),
    /// Those whose flag is true, with their duplicates.
    Flagged(Vec<bool>),
}

/// Settings of training.
///
/// | option | default | purpose |
/// |---|---|---|
/// | `labels` | integrals | what to learn |
/// | `holdout` | a random 20 % | what the scores and the map's errors are measured on |
/// | `lattice` | picked from the sample's size | the map's size; see [`MapPlan`] |
/// | `neighbours` | 100 | donors that fill a gap in the map's features |
/// | `seed` | 0 | the split, the mixtures' start and simulated rows |
/// | `published` | false | keep the paper's relations and limits of rescaling |
#[derive(Debug, Clone, PartialEq)]
pub struct TrainParams {
    /// What to learn.
    pub labels: Labels,
    /// What to score on.
    pub holdout: Holdout,
    /// The map's size.
    pub lattice: Option<Lattice>,
    /// Donors that fill a gap.
    pub neighbours: usize,
    /// Seeds everything that is random.
    pub seed: u64,
    /// Whether to keep the corrections, regressions and limits of rescaling of Chen et al. 2025 as the defaults.
    pub published: bool,
    /// What the model file says of the sample.
    pub description: String,
}

impl Default for TrainParams {
    fn default() -> Self {
        Self {
            labels: Labels::default(),
            holdout: Holdout::Fraction(0.2),
            lattice: None,
            neighbours: 100,
            seed: 0,
            published: false,
            description: String::new(),
        }
    }
}

/// A model fitted to a whole sample, and how the same recipe did on held-out sources.
#[derive(Debug, Clone)]
pub struct Trained {
    /// The model.
    pub model: Arc<Model>,
    /// Each source's label; NaN where it has none.
    pub labels: Vec<f64>,
    /// How the map was sized and filled.
    pub plan: MapPlan,
    /// Whether the prior was fitted. A sample that hardly reaches the far UV and the infrared
    /// keeps the built-in one.
    pub has_own_prior: bool,
    /// The map against the rows that it was trained on.
    pub quality: Quality,
    /// For each feature, the map's cells against the labelled sources.
    pub distributions: Vec<KsTest>,
    /// Held-out predictions, one entry for each method and coverage.
    pub held_out: Vec<HeldOut>,
}

impl TrainParams {
    /// Checks the map's size and the number of neighbours, as [`Self::fit`] does first.
    pub fn check(&self) -> Result<(), Error> {
        if !(1..=SedMap::MAX_NEIGHBOURS).contains(&self.neighbours) {
            return Err(Error::Neighbours(self.neighbours));
        }
        match self.lattice {
            Some(lattice @ Lattice { width, height })
                if !(4..=plan::MAX_CELLS).contains(&lattice.cells()) =>
            {
                Err(Error::MapSize {
                    width,
                    height,
                    most: plan::MAX_CELLS,
                })
            }
            _ => Ok(()),
        }
    }

    /// Fits and scores a model on each split, then fits one to every source. Gaps are filled anew within each split.
    pub fn fit(&self, sources: &[TrainingSource]) -> Result<Trained, Error> {
        self.check()?;
        let labelled = sources
            .iter()
            .filter(|source| self.labels.can_label(source));
        let objects = labelled
            .map(|source| source.group)
            .collect::<HashSet<_>>()
            .len();
        let plan = MapPlan::new(objects, self.lattice)?;
        let mut header = self.header(sources).with_setting("map", plan);
        // Otherwise the far UV and the infrared would be a rough first guess, with a narrow interval.
        let covered = sources
            .iter()
            .filter(|source| Labels::Integrals.can_label(source));
        let has_own_prior = covered.count() >= plan::MIN_IN_A_SPLIT;
        if !has_own_prior {
            header = header.with_setting("prior", "that of the built-in model");
        }

        let mut scorer = Scorer::new(self.labels);
        for split in self.splits(sources)? {
            self.require_labels(sources, &split)?;
            let train: Vec<_> = split.train.iter().map(|&row| &sources[row]).collect();
            let fitted = fit::fit(self, plan, has_own_prior, &train, header.clone())?;
            scorer.add(Arc::new(fitted.model), sources, &split.test);
        }

        let mut fitted = fit::fit(
            self,
            plan,
            has_own_prior,
            &sources.iter().collect::<Vec<_>>(),
            header,
        )?;
        let (held_out, errors) = scorer.finish();
        let model = &mut fitted.model;
        model.parameters.map.errors = errors;
        for result in &held_out {
            model.header.scores.insert(
                format!("sigma_f of {}", result.name),
                result.scores().sigma_f,
            );
        }
        let som = model.map().som();
        Ok(Trained {
            quality: som.quality(model.map().training_rows().0.as_flattened())?,
            distributions: som.compare_distributions(fitted.features.as_flattened())?,
            model: Arc::new(fitted.model),
            labels: fitted.labels,
            plan,
            has_own_prior,
            held_out,
        })
    }

    fn splits(&self, sources: &[TrainingSource]) -> Result<Vec<Split>, Error> {
        let groups = sources.iter().map(|source| source.group);
        Ok(match &self.holdout {
            Holdout::Fraction(fraction) => vec![Split::random(groups, *fraction, self.seed)?],
            Holdout::Folds(count) => Folds::random(groups, *count, self.seed)?.splits().collect(),
            Holdout::Flagged(flags) => {
                let flagged: HashSet<usize> = groups
                    .clone()
                    .zip(flags)
                    .filter(|(_, flag)| **flag)
                    .map(|(group, _)| group)
                    .collect();
                vec![Split::by_flag(groups.map(|group| flagged.contains(&group)))]
            }
        })
    }

    fn require_labels(&self, sources: &[TrainingSource], split: &Split) -> Result<(), Error> {
        let labelled = |rows: &[usize]| {
            rows.iter()
                .filter(|&&row| self.labels.can_label(&sources[row]))
                .count()
        };
        let (train, test) = (labelled(&split.train), labelled(&split.test));
        let enough_to_test =
            test >= score::MIN_RESIDUALS || matches!(self.holdout, Holdout::Folds(_));
        if train < plan::MIN_IN_A_SPLIT || !enough_to_test {
            return Err(Error::LopsidedSplit {
                train,
                test,
                least_train: plan::MIN_IN_A_SPLIT,
                least_test: score::MIN_RESIDUALS,
            });
        }
        Ok(())
    }

    fn header(&self, sources: &[TrainingSource]) -> Header {
        let numbers = sources.iter().flat_map(
            |TrainingSource {
                 observation,
                 target,
                 ..
             }| {
                let bands = observation.detections.iter().flat_map(|datum| {
                    [
                        datum.point.log_wavelength_aa,
                        datum.point.log_luminosity,
                        datum.error_dex,
                    ]
                });
                bands.chain([observation.redshift, observation.log_l2kev, *target])
            },
        );
        let training = TrainingData {
            description: self.description.clone(),
            rows: sources.len() as u64,
            sha256: model_file::checksum(numbers),
        };
        let labels = match self.labels {
            Labels::Integrals => "integrals from 4 um to 10 keV",
            Labels::Targets => Model::GIVEN_LABELS,
        };
        let holdout = match self.holdout {
            Holdout::Fraction(fraction) => format!("a random {fraction} of the sources"),
            Holdout::Folds(count) => format!("each of {count} folds"),
            Holdout::Flagged(_) => "flagged sources".to_owned(),
        };
        Header::new(Model::KIND, training)
            .with_setting(Model::LABELS, labels)
            .with_setting("held out", holdout)
            .with_setting("neighbours", self.neighbours)
            .with_setting(
                "relations",
                if self.published {
                    "Chen et al. 2025"
                } else {
                    "refitted"
                },
            )
            .with_setting("seed", self.seed)
    }
}
