//! What a running step can do: open and create tables, and report progress.

use std::sync::{Arc, OnceLock};

use arrow_schema::Schema;

use crate::{
    Error, Observer, Plan, Result,
    plan::Planned,
    report::Chapter,
    tables::{Input, Output, Sink, Store, Stream},
};

/// Options that say where things are kept rather than how numbers were made.
const PLACES: [&str; 10] = [
    "model",
    "predictions",
    "input",
    "left",
    "right",
    "output",
    "format",
    "overwrite",
    "report",
    "report_source",
];

/// A running step's view of the run.
pub(crate) struct Context<'r> {
    pub(crate) plan: &'r Plan,
    pub(crate) step: &'r Planned,
    pub(crate) store: &'r Store,
    pub(crate) observer: &'r dyn Observer,
    /// Where the step leaves its part of a report.
    pub(crate) chapter: OnceLock<Chapter>,
    /// The method that the step settled on, for the header of its table.
    pub(crate) method: OnceLock<&'static str>,
}

impl Context<'_> {
    /// The step's command, and its name if it has one.
    pub(crate) fn title(&self) -> String {
        let command = self.step.command;
        self.step
            .name
            .as_ref()
            .map_or(command.to_owned(), |name| format!("{command} ({name})"))
    }

    /// If the step is to appear on a report, the sources that it is asked to plot.
    pub(crate) fn reporting(&self) -> Option<Vec<String>> {
        let wanted = [&self.step.report_sources[..], &self.plan.report_sources].concat();
        (self.step.report.is_some() || self.plan.report.is_some()).then_some(wanted)
    }

    /// Hands in the step's part of the report, if there is to be one.
    pub(crate) fn report(&self, chapter: Option<Chapter>) {
        if let Some(chapter) = chapter {
            self.chapter.get_or_init(|| chapter);
        }
    }

    /// Fails if the caller wants the run to stop. Long loops call it now and then.
    pub(crate) fn go_on(&self) -> Result<()> {
        if self.observer.cancelled() {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }

    pub(crate) fn open(&self, input: &Input) -> Result<Stream> {
        self.observer
            .start(&format!("opening {}", input.label), None);
        Stream::open(input, self.store, self.plan.trusted)
    }

    /// Writes a small table of `rows` at once, and returns their number.
    pub(crate) fn write_whole<T: Sync>(
        &self,
        output: &Output,
        columns: &survey::ResultColumns<T>,
        rows: &[T],
        model: Option<&str>,
    ) -> Result<u64> {
        let mut sink = self.create(output, Schema::new(columns.fields().to_vec()), model)?;
        sink.write_rows(columns, rows)?;
        sink.finish()
    }

    /// Begins a table. Its header gains the version, this step's settings and the `model` used.
    pub(crate) fn create(
        &self,
        output: &Output,
        mut schema: Schema,
        model: Option<&str>,
    ) -> Result<Sink<'_>> {
        let header = &mut schema.metadata;
        let number = (1..)
            .find(|number| header.get(&format!("STEP{number}")).is_none())
            .unwrap_or_default();
        let mut settings = self.step.settings.clone();
        settings.retain(|key, _| !PLACES.contains(&key));
        settings.extend(
            self.method
                .get()
                .map(|&name| ("method".to_owned(), name.into())),
        );
        let record = format!(
            "agnometer {} {} {}",
            env!("CARGO_PKG_VERSION"),
            self.step.command,
            toml::Value::Table(settings)
        );
        header.insert(format!("STEP{number}"), record);
        if let Some(model) = model {
            header.insert(format!("MODEL{number}"), model.to_owned());
        }
        Sink::create(self, output, Arc::new(schema))
    }
}
