//! An open output: to its file, to later steps, or to both.

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{Schema, SchemaRef};
use catalog_io::{Destination, Format, TableWriter, WriteOptions};

use super::{Output, Run, store::Keeper};
use crate::{Result, ResultColumns, files::make_folder_for};

/// An open output. Dropping it without [`Sink::finish`] leaves no trace.
pub struct Sink<'c> {
    run: &'c Run<'c>,
    /// The columns, and the header with this step's record in it.
    schema: SchemaRef,
    writer: Option<TableWriter>,
    keeper: Option<Keeper>,
    slot: usize,
    rows: u64,
}

impl<'c> Sink<'c> {
    pub(crate) fn create(run: &'c Run<'c>, output: &Output, schema: SchemaRef) -> Result<Self> {
        if let Some(Destination::Path(path)) = &output.destination {
            make_folder_for(path)?;
        }
        let options = WriteOptions {
            format: output.format,
            overwrite: output.overwrite,
        };
        let writer = output
            .destination
            .as_ref()
            .map(|to| {
                let written = match options.format_for(to)? {
                    Format::Csv | Format::Tsv | Format::Text => {
                        with_needed_units(run, output, to, &schema)
                    }
                    _ => schema.clone(),
                };
                TableWriter::create(to, written, &options)
            })
            .transpose()
            .or_else(|cause| run.forgive(cause).map(|()| None))?;
        let kept = run.in_memory || run.slots_read.contains(&output.slot);
        let keeper = kept
            .then(|| Keeper::new(schema.clone(), run.in_memory))
            .transpose()?;
        Ok(Self {
            run,
            schema,
            writer,
            keeper,
            slot: output.slot,
            rows: 0,
        })
    }

    /// Appends rows. Fails if the run has been cancelled.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        self.run.go_on()?;
        if batch.num_rows() == 0 {
            return Ok(());
        }
        self.rows += batch.num_rows() as u64;
        let batch = super::with_schema(&self.schema, batch, Vec::new());
        if let Some(Err(cause)) = self.writer.as_mut().map(|writer| writer.write(&batch)) {
            self.run.forgive(cause)?;
            self.writer = None;
        }
        self.keeper
            .iter_mut()
            .try_for_each(|keeper| keeper.write(&batch))
    }

    /// Appends the rows of `batch`, each followed by its new `columns`.
    pub fn write_extended(&mut self, batch: &RecordBatch, columns: Vec<ArrayRef>) -> Result<()> {
        self.write(&super::with_schema(&self.schema, batch, columns))
    }

    /// Appends `rows`, whose `columns` are all that the table has.
    pub fn write_rows<T: Sync>(&mut self, columns: &ResultColumns<T>, rows: &[T]) -> Result<()> {
        let batch = RecordBatch::try_new(self.schema.clone(), columns.arrays(rows));
        self.write(&batch.expect("one array for each field"))
    }

    /// Puts the table in place, and returns the number of its rows.
    pub fn finish(self) -> Result<u64> {
        if let Some(Err(cause)) = self.writer.map(TableWriter::finish) {
            self.run.forgive(cause)?;
        }
        if let Some(keeper) = self.keeper {
            self.run.store.put(self.slot, keeper.finish(self.rows)?);
        }
        Ok(self.rows)
    }
}

/// Plain text has no place for units, so those that change a column's meaning go in its heading.
fn with_needed_units(
    run: &Run,
    output: &Output,
    to: &Destination,
    schema: &SchemaRef,
) -> SchemaRef {
    let frames = schema
        .fields()
        .iter()
        .filter_map(|field| Some((field.name(), field.metadata().get(catalog_io::keys::FRAME)?)));
    let is_unsaid = |(name, frame): &(&String, &String)| {
        (frame.starts_with("fk") && *frame != "fk5 J2000") && !name.contains("1950")
    };
    for (name, frame) in frames.filter(is_unsaid) {
        tracing::warn!(
            "{to} cannot say that `{name}` is in the frame {frame}; write .ecsv if it will be read again"
        );
    }
    let needed = run.vocabulary.units_that_matter(schema, &output.mapping);
    let fields = schema.fields().iter().map(|field| match field.metadata().get(catalog_io::keys::UNIT) {
        Some(unit) if needed.contains(field.name()) => catalog_io::with_unit_in_heading(field).unwrap_or_else(|| {
            tracing::warn!("{to} cannot say that `{}` is in {unit}; write .ecsv if it will be read again", field.name());
            field.as_ref().clone()
        }),
        _ => field.as_ref().clone(),
    });
    Schema::new_with_metadata(fields.collect::<Vec<_>>(), schema.metadata.clone()).into()
}
