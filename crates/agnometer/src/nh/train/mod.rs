//! `train nh`: a column-density model from the user's own AGN.

mod report;
mod sample;
mod scores;
mod sentences;

use std::path::PathBuf;

use obscuration::{
    Estimate, Method, Model, Scores, posterior,
    silver::{self, Features, Missing},
};
use pipeline::{
    Blame, Checker, Context, InputOptions, Mistake, Output, ReportOptions, Result, Step,
    StepOptions, Summary, refuse, values::words,
};
use regress::Folds;
use serde::{Deserialize, Serialize};
use spelling::name_key;

use self::sample::Sample;
use super::{
    step::{check_method, check_missing},
    xrays::{XrayOptions, Xrays},
};
use crate::common::{self, ModelOutput, ModelOutputOptions, check_folds};

/// Fit a column-density method to your own AGN, and score it by cross-validation
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// The method to fit: posterior or silver
    #[arg(long, default_value = Method::default().name())]
    method: String,
    /// The column of log10 N_H to learn [default: log_nh_published, true_log_nh, logNH or log_nh]
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
    /// For silver: the paper's features, any columns, or log_<column> [default: the paper's 18, else the measurements found]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[serde(deserialize_with = "words")]
    features: Vec<String>,
    /// For silver: keep rows with gaps, filled by flux-limit, mean, median or large-negative [default: leave them out, or mean if most have gaps]
    #[arg(long, value_name = "RULE")]
    missing: Option<String>,
    /// Hold out each of this many folds in turn
    #[arg(long, value_name = "N", default_value_t = 10)]
    folds: usize,
    /// Seeds the folds
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Also write a table of every held-out prediction
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    xrays: XrayOptions,
    #[command(flatten)]
    #[serde(flatten)]
    output: ModelOutputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    report: ReportOptions,
}

pipeline::default_from_flags!(Options);

struct TrainNh {
    xrays: Xrays,
    method: Method,
    target: Option<String>,
    features: Vec<String>,
    missing: Option<Missing>,
    folds: usize,
    seed: u64,
    output: ModelOutput,
    predictions: Option<Output>,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        let method = check_method(&self.method, &[Method::Posterior, Method::Silver])?;
        for (option, given) in [
            ("features", !self.features.is_empty()),
            ("missing", self.missing.is_some()),
        ] {
            if given && method != Method::Silver {
                let problem = "only the silver method uses it; the posterior takes every measurement, unless --column NAME=none drops it";
                return Err(Mistake::new(option, problem));
            }
        }
        let folds = check_folds(self.folds)?;
        let xrays = self.xrays.check(&self.input, checker)?;
        let output = self.output.check(checker)?;
        let predictions = checker.side_output(
            "predictions",
            self.predictions.as_deref(),
            self.output.overwrite,
        )?;
        checker.report(&self.report, self.output.overwrite)?;
        Ok(Box::new(TrainNh {
            xrays,
            method,
            target: self.target.clone(),
            features: self.features.iter().map(|name| name_key(name)).collect(),
            missing: check_missing(self.missing.as_deref())?,
            folds,
            seed: self.seed.into(),
            output,
            predictions,
        }))
    }
}

/// What a fit gives besides its model.
struct Fitted {
    /// Each source's estimate from the folds that left it out.
    held_out: Vec<Estimate>,
    /// The prior's own scores, for a posterior.
    baseline: Option<Scores>,
    /// The parameters, and the paper's tests, as text.
    details: String,
    /// How many sources the fit left out, for lack of a feature.
    left_out: usize,
}

impl Step for TrainNh {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        summary.note("method", self.method.name());
        let stream = context.open(&self.xrays.input)?;
        let layout = common::layout(&stream)?;
        let columns = self
            .xrays
            .columns(&stream, &layout, &self.features, summary)?;
        if self.method == Method::Posterior {
            let estimator = obscuration::Estimator::new(
                self.method,
                Model::builtin(),
                columns.observables(),
                &Default::default(),
            );
            let estimator = estimator.in_data(&stream)?;
            super::read::ready(self.method, &estimator, &columns, &layout).in_data(&stream)?;
        }
        let sample = Sample::read(
            context,
            &stream,
            &layout,
            &columns,
            self.target.as_deref(),
            summary,
        )?;
        let known = Features::new(columns.observables()).in_data(&stream)?;
        if let Some(name) = self.features.iter().find(|name| !known.has(name)) {
            let hint = spelling::suggest(name, stream.names());
            return Err(stream.blame(format!("it cannot give the feature `{name}`; {hint}")));
        }
        if self.features.contains(&name_key(&sample.target)) {
            refuse!("features", "`{}` is the label itself", sample.target);
        }
        let features = if self.features.is_empty() {
            known.usual_names()
        } else {
            self.features.clone()
        };
        if features.is_empty() {
            return Err(stream.blame(columns.lacking(
                self.method.name(),
                "measurements, or columns named with --features",
            )));
        }

        context.observer.start("fitting and scoring", None);
        let mut model = Model::describing(
            &self.output.describe(&stream),
            &sample.catalog,
            &sample.labels,
        );
        let fitted = match self.method {
            Method::Silver => self.fit_regression(&sample, &features, &mut model, summary),
            _ => self.fit_posterior(&sample, &mut model),
        };
        let fitted = fitted.in_data(&stream)?;
        context.go_on()?;

        let scores = Scores::of(sample.labels.iter().zip(&fitted.held_out));
        let settings = [
            ("method", self.method.name().to_owned()),
            ("target", sample.target.clone()),
            ("folds", self.folds.to_string()),
            ("seed", self.seed.to_string()),
        ];
        model
            .header
            .settings
            .extend(settings.map(|(name, value)| (name.to_owned(), value)));
        model
            .header
            .scores
            .extend(scores.named().map(|(name, value)| (name.to_owned(), value)));
        if let Some(output) = &self.predictions {
            scores::write_predictions(context, output, &sample, &fitted.held_out)?;
        }
        self.output.file.write(&model.to_bytes())?;
        summary.note(
            "held out",
            format!(
                "{} of {} labelled rows answered, in {} folds",
                scores.answered, scores.labelled, self.folds
            ),
        );
        summary.text =
            Some(scores::tables(self.method, &scores, fitted.baseline.as_ref()) + &fitted.details);
        if context.reporting().is_some() {
            let methods = self
                .sentences(&model, &columns, &sample, &fitted)
                .in_data(&stream)?;
            context.report(|_| {
                report::chapter(methods, self.method, &sample.labels, &fitted.held_out)
            });
        }
        Ok(())
    }
}

impl TrainNh {
    fn folds(&self, sample: &Sample) -> Result<Folds, obscuration::Error> {
        Ok(Folds::random(&sample.groups, self.folds, self.seed)?)
    }

    fn fit_posterior(
        &self,
        sample: &Sample,
        model: &mut Model,
    ) -> Result<Fitted, obscuration::Error> {
        let params = posterior::Params {
            cosmology: self.xrays.cosmology,
            ..Default::default()
        };
        let fitted = model
            .posterior
            .insert(params.fit(&sample.catalog, &sample.labels)?);
        let folds = self.folds(sample)?;
        let models = params.fit_folds(&sample.catalog, &sample.labels, &folds)?;
        Ok(Fitted {
            held_out: params.predict_folds(&models, &sample.catalog, &folds)?,
            baseline: Some(Scores::of(
                sample
                    .labels
                    .iter()
                    .zip(&posterior::prior_folds(&models, &folds)?),
            )),
            details: scores::population(&fitted.population),
            left_out: 0,
        })
    }

    fn fit_regression(
        &self,
        sample: &Sample,
        names: &[String],
        model: &mut Model,
        summary: &mut Summary,
    ) -> Result<Fitted, obscuration::Error> {
        let table = silver::Sample::new(&sample.catalog, &sample.labels, names)?;
        let complete = table.complete_rows().len();
        let is_papers = names == silver::PAPER_FEATURES;
        let missing = self
            .missing
            .or((!is_papers && 2 * complete < sample.labels.len()).then_some(Missing::Mean));
        summary.note(
            "gaps",
            match missing {
                Some(missing) => format!(
                    "{complete} rows have every feature; the others are filled by the rule {}",
                    missing.name()
                ),
                None => format!(
                    "{complete} rows have every feature; the others are left out of the fit"
                ),
            },
        );
        let params = silver::Params { missing };
        let fitted = model.silver.insert(params.fit(&table)?);
        let mut details = scores::coefficients(fitted);
        // The paper's split is an extra, which a small or gappy sample goes without.
        if let Ok(holdout) = silver::Holdout::grouped(&table, &sample.groups, self.seed) {
            details += &scores::paper_tests(&holdout, names)?;
        }
        Ok(Fitted {
            held_out: params.cross_validate(&table, &self.folds(sample)?)?,
            baseline: None,
            details,
            left_out: missing.map_or(sample.labels.len() - complete, |_| 0),
        })
    }
}
