//! `fit`: each source's column density from its X-ray spectra.

mod columns;
mod files;
mod options;
mod outcome;
mod plot;
mod predict;
mod report;
mod rows;
mod sentences;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use arrow_array::{RecordBatch, StringArray};
use arrow_schema::Schema;
use catalog_io::Destination;
use pipeline::{Blame, Context, Error, Input, Mapping, Output, Result, Step, Summary, extended};
use quantities::Cosmology;
use rayon::prelude::*;
use xray_fit::{FitParams, Selection, Table};

use self::{
    files::{Files, Loader},
    outcome::{Fitter, Outcome},
    predict::Prediction,
    report::Collector,
    rows::SourceColumns,
};
use crate::common::{self, ForegroundPlan};

pub(crate) use self::options::Options;

/// Sources fitted between one write and the next, for each thread.
const ROWS_PER_THREAD: usize = 64;
/// How many rows' faults are logged; `fit_message` has them all.
const LOGGED_FAULTS: usize = 5;

enum Sources {
    /// One spectrum for each source.
    Spectra(Vec<PathBuf>),
    /// A table of sources, whose files are named from `folder`.
    Table { input: Input, folder: PathBuf },
}

struct Fit {
    sources: Sources,
    /// What the options say about each source's first spectrum, its second, and so on.
    files: Vec<Files>,
    selections: Vec<Selection>,
    params: FitParams,
    /// Each table model's file, and whether it is exponential.
    tables: Vec<(PathBuf, bool)>,
    predictions: Vec<Prediction>,
    redshift: Option<f64>,
    galactic: ForegroundPlan,
    cosmology: Cosmology,
    output: Output,
    residuals: Option<Output>,
}

type Batches = Box<dyn Iterator<Item = Result<RecordBatch>>>;

impl Step for Fit {
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()> {
        match &self.sources {
            Sources::Table { input, folder } => {
                let stream = context.open(input)?;
                let columns = SourceColumns::new(
                    &stream.schema,
                    &common::layout(&stream)?,
                    self,
                    folder,
                    self.galactic.load()?,
                );
                let columns = columns.in_data(&stream)?;
                columns.check(&stream.sample()?).in_data(&stream)?;
                context.observer.start(&context.title, stream.rows);
                self.fit_all(
                    context,
                    summary,
                    &stream.schema,
                    &columns,
                    stream.batches()?,
                )
            }
            Sources::Spectra(paths) => {
                let names = paths.iter().map(|path| path.to_string_lossy());
                let names = Arc::new(StringArray::from_iter_values(names)) as _;
                let batch = RecordBatch::try_from_iter_with_nullable([("spectrum", names, true)]);
                let batch = batch.expect("there is one column");
                let schema = batch.schema();
                let galactic = self.galactic.load()?;
                let columns = common::layout_of(&schema, &Mapping::default())
                    .and_then(|layout| {
                        SourceColumns::new(&schema, &layout, self, Path::new(""), galactic)
                    })
                    .in_data("the spectra")?;
                context
                    .observer
                    .start(&context.title, Some(paths.len() as u64));
                self.fit_all(
                    context,
                    summary,
                    &schema,
                    &columns,
                    Box::new(std::iter::once(Ok(batch))),
                )
            }
        }
    }
}

impl Fit {
    fn params_with_files(&self) -> Result<FitParams> {
        let mut params = self.params.clone();
        for &(ref path, exponential) in &self.tables {
            let model = ogip::TableModel::open(path).in_data("table model")?;
            params.tables.push(Table { model, exponential });
        }
        params.predict = (self.predictions.iter().map(Prediction::band)).collect::<Result<_>>()?;
        Ok(params)
    }

    fn loader(&self) -> Loader {
        let outputs = self.residuals.iter().chain([&self.output]);
        Loader::new(outputs.filter_map(|output| match &output.destination {
            Some(Destination::Path(path)) => Some(path.as_path()),
            _ => None,
        }))
    }

    fn fit_all(
        &self,
        context: &Context,
        summary: &mut Summary,
        schema: &Schema,
        columns: &SourceColumns,
        batches: Batches,
    ) -> Result<()> {
        let (params, loader) = (self.params_with_files()?, self.loader());
        let parameters = params
            .parameters(columns.spectra())
            .in_data("spectral model")?;
        let fitter = Fitter {
            params: &params,
            selections: &self.selections,
            loader: &loader,
            map: columns.map.as_ref(),
        };
        let (results, residuals) = (
            columns::results(&parameters, &self.predictions, self.cosmology),
            columns::residuals(),
        );
        let mut sink = context.create(&self.output, extended(schema, results.fields()), None)?;
        let create =
            |output| context.create(output, Schema::new(residuals.fields().to_vec()), None);
        let mut residual_sink = self.residuals.as_ref().map(create).transpose()?;

        summary.note(
            "model",
            format!("{}, with {}", params.model.name(), params.absorber.name()),
        );
        summary.note("Galactic N_H", columns.describe_galactic());
        let mut report = context
            .reporting()
            .map(|wanted| Collector::new(wanted, columns.labels.clone()));
        let (mut row, mut faults) = (0, 0);
        let step = ROWS_PER_THREAD * rayon::current_num_threads();
        for batch in batches {
            let batch = batch?;
            for start in (0..batch.num_rows()).step_by(step) {
                let batch = batch.slice(start, step.min(batch.num_rows() - start));
                let fit = |source| {
                    context
                        .go_on()
                        .map(|()| fitter.fit(source))
                        .inspect(|_| context.observer.advance(1))
                };
                let outcomes: Vec<Outcome> = columns
                    .read(&batch)
                    .par_iter()
                    .with_max_len(1)
                    .map(fit)
                    .collect::<Result<_>>()?;
                if let Some(path) = loader.endangered.get() {
                    return Err(Error::data(
                        path.display(),
                        "it is an input, and an input is never replaced; write to another file",
                    ));
                }
                report
                    .iter_mut()
                    .for_each(|report| report.visit(&batch, &outcomes, &columns.galactic));
                let mut bins = Vec::new();
                for outcome in &outcomes {
                    row += 1;
                    if outcome.is_failure()
                        && matches!(&self.sources, Sources::Spectra(paths) if paths.len() == 1)
                    {
                        // With no other row to go on with, a bad file is an error like any other.
                        return Err(Error::data("the spectrum", &outcome.message));
                    }
                    summary.count(outcome.flags);
                    bins.extend(columns::residuals_of(row, outcome));
                    if outcome.is_failure() && faults < LOGGED_FAULTS {
                        faults += 1;
                        tracing::warn!("row {row}: {}", outcome.message);
                    }
                }
                sink.write_extended(&batch, results.arrays(&outcomes))?;
                if let Some(sink) = &mut residual_sink {
                    sink.write_rows(&residuals, &bins)?;
                }
            }
        }
        residual_sink.map(|sink| sink.finish()).transpose()?;
        let rows = sink.finish()?;
        if let Some(report) = report {
            context.report(|_| report.finish(&params, self.cosmology));
        }
        summary.set_rows(rows, rows);
        Ok(())
    }
}
