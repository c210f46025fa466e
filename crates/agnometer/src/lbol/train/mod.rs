//! `train lbol`: a luminosity model from the user's own quasars.

mod report;
mod scores;
mod sentences;
mod split;

use std::path::PathBuf;

use bolometric::{
    Estimator, Labels, Lattice, Method, Model, Observer, Source, TrainParams, TrainingSource,
};
use pipeline::{
    Blame, Checker, Context, InputOptions, Mistake, Output, ReportOptions, Result, Step,
    StepOptions, Stream, Summary, refuse,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::split::{SplitOptions, Splitting};
use super::{
    photometry::{Photometry, PhotometryOptions},
    sentences::PhotometryAccount,
};
use crate::common::{self, Duplicates, Identifiers, ModelOutput, ModelOutputOptions};

/// Fit the luminosity methods to your own AGN, and score them on held-out ones
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// A column of log10 L_bol in erg/s to learn [default: integrate the rows seen from rest 1250 A to 2 um]
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
    /// The map's cells, as 45 or 40x30 [default: picked from the sample's size]
    #[arg(long, value_name = "SIZE")]
    #[serde(deserialize_with = "size_text")]
    map_size: Option<String>,
    /// How many similar SEDs fill a gap for the map
    #[arg(long, value_name = "N", default_value_t = TrainParams::default().neighbours)]
    neighbours: usize,
    /// Make the printed corrections, regressions and limits of rescaling of Chen et al. the model's defaults
    #[arg(long)]
    keep_published: bool,
    /// Seeds the split and the simulated SEDs
    #[arg(long, default_value_t = TrainParams::default().seed)]
    seed: u64,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    photometry: PhotometryOptions,
    #[command(flatten)]
    #[serde(flatten)]
    split: SplitOptions,
    /// Also write a table of every held-out prediction
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    output: ModelOutputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    report: ReportOptions,
}

pipeline::default_from_flags!(Options);

struct TrainLbol {
    photometry: Photometry,
    target: Option<String>,
    params: TrainParams,
    splitting: Splitting,
    output: ModelOutput,
    predictions: Option<Output>,
}

/// The rows that can be used.
#[derive(Default)]
pub(super) struct Sample {
    pub(super) sources: Vec<TrainingSource>,
    /// Each one's row in the table, from 1.
    pub(super) rows: Vec<i64>,
    held_out: Vec<bool>,
    /// What was done to their photometry, if there is to be a report.
    account: PhotometryAccount,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        let photometry = self.photometry.check(&self.input, checker)?;
        if photometry.settings.range != sed::Range::default() {
            refuse!(
                "range",
                "a model serves every range; give --range to `lbol` when you use it"
            );
        }
        let params = TrainParams {
            labels: if self.target.is_some() {
                Labels::Targets
            } else {
                Labels::Integrals
            },
            lattice: self
                .map_size
                .as_deref()
                .map(str::parse::<Lattice>)
                .transpose()
                .in_option("map_size")?,
            neighbours: self.neighbours,
            seed: self.seed,
            published: self.keep_published,
            ..TrainParams::default()
        };
        params.check().map_err(|cause| match cause {
            bolometric::Error::Neighbours(_) => Mistake::new("neighbours", cause),
            _ => Mistake::new("map_size", cause),
        })?;
        let output = self.output.check(checker)?;
        let predictions = checker.side_output(
            "predictions",
            self.predictions.as_deref(),
            self.output.overwrite,
        )?;
        checker.report(&self.report, self.output.overwrite)?;
        Ok(Box::new(TrainLbol {
            photometry,
            target: self.target.clone(),
            params,
            splitting: self.split.check()?,
            output,
            predictions,
        }))
    }
}

impl Step for TrainLbol {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        let stream = context.open(&self.photometry.input)?;
        let (sample, columns) = self.read(context, &stream, summary)?;
        let params = TrainParams {
            holdout: self.splitting.holdout(sample.held_out.clone()),
            description: self.output.describe(&stream),
            ..self.params.clone()
        };
        context.observer.start("fitting and scoring", None);
        let (bands, sources) = (columns.band_list(), &sample.sources);
        let blame = |cause| stream.blame(self.explain(&cause, &sample, summary));
        // The other methods are for blue quasars, unless they are told what to learn.
        let is_mixed = self.target.is_none() && bolometric::is_mixed(&bands, sources);
        if is_mixed && self.predictions.is_some() {
            refuse!(
                "predictions",
                "most of the sample are not blue quasars, so no luminosities are learnt; give --target"
            );
        }
        let trained = (!is_mixed).then(|| params.fit(sources));
        let trained = trained.transpose().map_err(blame)?;
        context.go_on()?;
        let refitted = params
            .fit_population(trained.as_ref(), &bands, sources)
            .map_err(blame)?;
        context.go_on()?;

        if let Some((output, trained)) = self.predictions.as_ref().zip(trained.as_ref()) {
            scores::write_predictions(context, output, &sample, trained)?;
        }
        self.output.file.write(&refitted.model.to_bytes())?;
        scores::summarise_priors(summary, &refitted, is_mixed);
        if let Some(trained) = &trained {
            scores::summarise(summary, self.target.as_deref(), &sample, trained);
        }
        context.report(|_| {
            let methods = self.sentences(&sample, &columns, trained.as_ref(), &refitted);
            match &trained {
                Some(trained) => report::chapter(methods, trained),
                None => report::of_priors(methods, &refitted),
            }
        });
        Ok(())
    }
}

impl TrainLbol {
    fn read(
        &self,
        context: &Context,
        stream: &Stream,
        summary: &mut Summary,
    ) -> Result<(Sample, super::QuasarColumns)> {
        let blame = |cause: survey::Error| stream.blame(cause);
        let layout = common::layout(stream)?;
        let columns = self.photometry.columns(stream, &layout, summary)?;
        let target = self
            .target
            .as_ref()
            .map(|name| layout.named(name))
            .transpose()
            .map_err(blame)?;
        let identifiers = Identifiers::find(stream, &layout)?;
        let split_column = self.splitting.column(stream)?;
        let observer = Observer::new(&columns.band_list(), &self.photometry.settings);
        let recorder = (context.reporting()).map(|_| {
            Estimator::new(
                Model::builtin(),
                &columns.band_list(),
                &self.photometry.settings,
            )
        });

        context.observer.start(&context.title, stream.rows);
        let (mut sample, mut duplicates, mut rows) = (Sample::default(), Duplicates::default(), 0);
        for batch in stream.batches()? {
            context.go_on()?;
            let batch = batch?;
            let quasars = columns.read(&batch);
            let targets = target.as_ref().map(|target| target.read(&batch).value);
            let identify = identifiers.read(&batch);
            let origins =
                (recorder.as_ref().and(columns.reddening.as_ref())).map(|it| it.origins(&batch));
            let flags = self.splitting.flags(&batch, split_column).in_data(stream)?;
            let observe = |row| {
                quasars
                    .source(row)
                    .and_then(|source| Ok((source, observer.observe(&source)?)))
            };
            let observed: Vec<_> = (0..batch.num_rows()).into_par_iter().map(observe).collect();
            for (row, observed) in observed.into_iter().enumerate() {
                rows += 1;
                summary.count(match &observed {
                    Ok((_, observation)) => observation.flags(),
                    Err(flags) => *flags,
                });
                let Ok((source, observation)) = observed else {
                    continue;
                };
                if let Some(estimator) = &recorder {
                    let (log_l5100, origin) = (
                        observation.sed().at(5100f64.log10()),
                        origins.as_ref().map(|all| all[row]),
                    );
                    sample
                        .account
                        .add((estimator, Method::Integrate), &source, log_l5100, origin);
                }
                let (id, position) = identify(row);
                duplicates.push(id.as_deref(), position, measurements(&source));
                let target = targets.as_ref().map_or(f64::NAN, |targets| targets[row]);
                sample.sources.push(TrainingSource {
                    observation,
                    target,
                    group: 0,
                });
                sample.rows.push(rows);
                sample.held_out.push(flags[row]);
            }
            context.observer.advance(batch.num_rows() as u64);
        }
        let groups = duplicates.groups().in_data(stream)?;
        for (source, group) in sample.sources.iter_mut().zip(groups) {
            source.group = group;
        }
        summary.rows_in = Some(rows as u64);
        Ok((sample, columns))
    }

    /// The error, with the likely reasons when it is a lack of labels.
    fn explain(&self, cause: &bolometric::Error, sample: &Sample, summary: &Summary) -> String {
        if !matches!(cause, bolometric::Error::TooFewLabels { .. }) {
            return cause.to_string();
        }
        let rule = match &self.target {
            Some(name) => format!("A label is a value of `{name}` that can be log10 of erg/s, from 36 to 50.5"),
            None => "Only rows observed from rest 1250 A or bluer to 2 um or redder are integrated; for others name a column of log10 L_bol with --target".to_owned(),
        };
        let (rows, usable) = (summary.rows_in.unwrap_or(0), sample.sources.len());
        format!(
            "{cause}. Of {rows} rows, {usable} have a redshift and two bands, and {} of those are duplicates. {rule}",
            sample.duplicates()
        )
    }
}

impl Sample {
    /// Rows that repeat an earlier one.
    pub(super) fn duplicates(&self) -> usize {
        self.sources
            .iter()
            .enumerate()
            .filter(|(index, source)| source.group != *index)
            .count()
    }
}

fn size_text<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    pipeline::values::scalar_text(from).map(Some)
}

fn measurements<'a>(source: &Source<'a>) -> impl Iterator<Item = f64> + 'a {
    source
        .photometry
        .iter()
        .map(|band| band.flux_jy)
        .chain([source.redshift])
}
