//! What a running step can do: open and create tables, and report progress.

use std::sync::{Arc, OnceLock};

use arrow_schema::Schema;

use crate::{Chapter, Input, Observer, Output, Result, ResultColumns, Sink, Stream, tables::Run};

/// Options that say where things are kept rather than how numbers were made.
const PLACES: [&str; 12] = [
    "model",
    "lbol_model",
    "nh_model",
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
pub struct Context<'r> {
    /// Whom to tell of progress.
    pub observer: &'r dyn Observer,
    /// The step's command, and its name if it has one.
    pub title: String,
    /// The method that the step settled on, for the header of its table.
    pub method: OnceLock<&'static str>,
    pub(crate) run: &'r Run<'r>,
    pub(crate) command: &'static str,
    pub(crate) settings: &'r toml::Table,
    /// If the step is to appear on a report, the sources that it is asked to plot.
    pub(crate) wanted: Option<Vec<String>>,
    /// Where the step leaves its part of a report.
    pub(crate) chapter: OnceLock<Chapter>,
}

impl Context<'_> {
    /// If the step is to appear on a report, hands in the chapter that `make` gives for the sources
    /// that it is asked to plot.
    pub fn report(&self, make: impl FnOnce(&[String]) -> Chapter) {
        if let Some(wanted) = self.reporting() {
            self.chapter.get_or_init(|| make(wanted));
        }
    }

    /// If the step is to appear on a report, the sources that it is asked to plot.
    pub fn reporting(&self) -> Option<&[String]> {
        self.wanted.as_deref()
    }

    /// Fails if the caller wants the run to stop. Long loops call it now and then.
    pub fn go_on(&self) -> Result<()> {
        self.run.go_on()
    }

    /// Opens an input.
    pub fn open(&self, input: &Input) -> Result<Stream> {
        self.observer
            .start(&format!("opening {}", input.label), None);
        Stream::open(
            input,
            &self.run.store,
            self.run.vocabulary,
            self.run.trusted,
        )
    }

    /// Writes a small table of `rows` at once, and returns their number.
    pub fn write_whole<T: Sync>(
        &self,
        output: &Output,
        columns: &ResultColumns<T>,
        rows: &[T],
        model: Option<&str>,
    ) -> Result<u64> {
        let mut sink = self.create(output, Schema::new(columns.fields().to_vec()), model)?;
        sink.write_rows(columns, rows)?;
        sink.finish()
    }

    /// Begins a table. Its header gains the version, this step's settings and the `model` used.
    pub fn create(
        &self,
        output: &Output,
        mut schema: Schema,
        model: Option<&str>,
    ) -> Result<Sink<'_>> {
        let header = &mut schema.metadata;
        let number = (1..)
            .find(|number| header.get(&format!("STEP{number}")).is_none())
            .unwrap_or_default();
        let mut settings = self.settings.clone();
        settings.retain(|key, _| !PLACES.contains(&key));
        settings.extend(
            self.method
                .get()
                .map(|&name| ("method".to_owned(), name.into())),
        );
        let record = format!(
            "agnometer {} {} {}",
            env!("CARGO_PKG_VERSION"),
            self.command,
            toml::Value::Table(settings)
        );
        header.insert(format!("STEP{number}"), record);
        if let Some(model) = model {
            header.insert(format!("MODEL{number}"), model.to_owned());
        }
        Sink::create(self.run, output, Arc::new(schema))
    }
}
