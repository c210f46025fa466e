//! `lbol`: each quasar's bolometric luminosity.

mod absorbers;
mod photometry;

use arrow_array::RecordBatch;
use bolometric::{Estimate, Estimator, Method, Model, Settings};
use serde::{Deserialize, Serialize};

pub(crate) use photometry::{Photometry, PhotometryOptions};

use crate::{
    Mistake, Result, Summary,
    augment::Augment,
    check::Checker,
    context::Context,
    request::{Step, StepOptions},
    tables::{InputOptions, Output, OutputOptions},
    values::choose,
};

/// Add each quasar's bolometric luminosity to a catalogue
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    /// The estimator: posterior, integrate, som, bc or regression
    #[arg(long, default_value = Method::default().name())]
    method: String,
    /// Also add log_lbol_<method> for every method
    #[arg(long)]
    compare: bool,
    /// Multiply by 0.75, for a disc seen near its axis
    #[arg(long)]
    anisotropy: bool,
    #[command(flatten)]
    #[serde(flatten)]
    input: InputOptions,
    #[command(flatten)]
    #[serde(flatten)]
    photometry: PhotometryOptions,
    #[command(flatten)]
    #[serde(flatten)]
    output: OutputOptions,
}

impl Default for Options {
    fn default() -> Self {
        crate::values::flag_defaults()
    }
}

struct Lbol {
    photometry: Photometry,
    method: Method,
    compared: &'static [Method],
    anisotropy: bool,
    output: Output,
}

impl StepOptions for Options {
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        let method = choose(&self.method, Method::ALL, Method::name)
            .map_err(|problem| Mistake::new("method", problem))?;
        let photometry = self.photometry.check(&self.input, checker)?;
        let output = checker.output(&self.output, Some(&photometry.input))?;
        let compared = if self.compare { Method::ALL } else { &[] };
        Ok(Box::new(Lbol {
            photometry,
            method,
            compared,
            anisotropy: self.anisotropy,
            output,
        }))
    }
}

impl Step for Lbol {
    fn run(&self, context: &Context) -> Result<Summary> {
        let mut summary = Summary::default();
        summary.note("method", self.method);
        let stream = context.open(&self.photometry.input)?;
        let columns = self
            .photometry
            .columns(&stream, &stream.layout()?, &mut summary)?;
        let settings = Settings {
            anisotropy: self.anisotropy,
            ..self.photometry.settings.clone()
        };
        let estimator = Estimator::new(Model::builtin(), &columns.band_list(), &settings);

        let estimate = |batch: &RecordBatch| {
            let quasars = columns.read(batch);
            let rows = quasars.sources().map(|source| {
                let by = |method| {
                    source.as_ref().map_or_else(
                        |status| Estimate::missing(*status),
                        |source| estimator.estimate(source, method),
                    )
                };
                (
                    by(self.method),
                    self.compared
                        .iter()
                        .map(|&method| by(method).log_lbol)
                        .collect(),
                )
            });
            rows.collect()
        };
        let results = survey::luminosity_columns(self.compared, columns.has_mass());
        let job = Augment {
            stream: &stream,
            output: &self.output,
            columns: &results,
            model: None,
        };
        let rows = job.run(context, estimate, |_, rows| {
            rows.iter().for_each(|(row, _)| {
                summary.count(
                    row.status.label(),
                    row.status.explanation(),
                    row.status.has_value(),
                )
            });
        })?;
        Ok(Summary {
            rows_in: Some(rows),
            rows_out: Some(rows),
            ..summary
        })
    }
}
