//! `lbol`: each quasar's bolometric luminosity.

mod absorbers;
mod methods;
mod photometry;
pub(super) mod show;

use arrow_array::RecordBatch;
use bolometric::{Estimator, Method};
use serde::{Deserialize, Serialize};

use methods::{MethodOptions, Methods};
pub(crate) use photometry::{Photometry, PhotometryOptions};

use crate::{
    Mistake, Result, Summary,
    augment::{Augment, TASK_ROWS},
    check::Checker,
    context::Context,
    report::{
        ReportOptions,
        lbol::{Collector, Recipe},
    },
    request::{Step, StepOptions},
    tables::{InputOptions, Output, OutputOptions},
};

/// The map's search for neighbours gains from many rows, since similar ones read the same donors.
const MAP_TASK_ROWS: usize = 1 << 16;

/// Add each quasar's bolometric luminosity to a catalogue
#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct Options {
    #[command(flatten)]
    #[serde(flatten)]
    methods: MethodOptions,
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
    #[command(flatten)]
    #[serde(flatten)]
    report: ReportOptions,
}

impl Default for Options {
    fn default() -> Self {
        crate::values::flag_defaults()
    }
}

struct Lbol {
    photometry: Photometry,
    methods: Methods,
    output: Output,
}

impl StepOptions for Options {
    fn fill_in(&mut self) {
        self.methods.fill_in();
    }

    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake> {
        Ok(Box::new(self.plan(checker)?))
    }
}

impl Options {
    fn plan(&self, checker: &mut Checker) -> Result<Lbol, Mistake> {
        let mut photometry = self.photometry.check(&self.input, checker)?;
        photometry.settings.anisotropy = self.anisotropy;
        let methods = self.methods.check(&mut photometry.settings, checker)?;
        let output = checker.output(&self.output, Some(&photometry.input))?;
        checker.report(&self.report, self.output.overwrite)?;
        Ok(Lbol {
            photometry,
            methods,
            output,
        })
    }
}

impl Step for Lbol {
    fn run(&self, context: &Context) -> Result<Summary> {
        let mut summary = Summary::default();
        let settings = &self.photometry.settings;
        let (model, description) = self.methods.load(settings, &mut summary)?;
        let stream = context.open(&self.photometry.input)?;
        let layout = stream.layout()?;
        let columns = self.photometry.columns(&stream, &layout, &mut summary)?;
        let estimator = Estimator::new(model.clone(), &columns.band_list(), settings);
        let method = self.methods.main(&model);
        context.method.get_or_init(|| method.name());
        let with_map = self.methods.runs(Method::Som, method);
        if with_map {
            // Prepared here once, or each thread would begin to.
            estimator.map_reader();
        }

        let estimate = |batch: &RecordBatch| {
            self.methods
                .estimate(&estimator, method, columns.read(batch).sources())
        };
        let results =
            survey::luminosity_columns(self.methods.compared, columns.has_mass(), with_map);
        let job = Augment {
            task_rows: if with_map { MAP_TASK_ROWS } else { TASK_ROWS },
            stream: &stream,
            output: &self.output,
            columns: &results,
            model: Some(&description),
        };
        let recipe = Recipe {
            columns: &columns,
            estimator: &estimator,
            model,
            settings,
            method,
            compared: self.methods.compared,
        };
        let mut report = context
            .reporting()
            .map(|wanted| Collector::new(&wanted, &layout, recipe));
        let rows = job.run(context, estimate, |batch, rows| {
            report
                .iter_mut()
                .for_each(|report| report.visit(batch, rows));
            rows.iter().for_each(|(row, _)| {
                summary.count(
                    row.status.label(),
                    row.status.explanation(),
                    row.status.has_value(),
                )
            });
            summary.note_bad_cells(&layout, batch);
        })?;
        context.report(report.map(Collector::finish));
        Ok(Summary {
            rows_in: Some(rows),
            rows_out: Some(rows),
            ..summary
        })
    }
}
