//! Writing a table in any format.

use std::io;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef};

use crate::column::with_distinct_names;
use crate::error::invalid;
use crate::sink::Sink;
use crate::{Destination, Error, Format, Result, fits, plain, text, votable};

/// How to write a table.
#[derive(Debug, Clone, Default)]
pub struct WriteOptions {
    /// The format. By default the extension decides, and standard output gets CSV.
    pub format: Option<Format>,
    /// Whether an existing file may be replaced.
    pub overwrite: bool,
}

impl WriteOptions {
    /// The format in which `destination` is written.
    pub fn format_for(&self, destination: &Destination) -> Result<Format> {
        match (self.format, destination) {
            (Some(format), _) => Ok(format),
            (None, Destination::Stdout) => Ok(Format::Csv),
            (None, Destination::Path(path)) => {
                Format::from_path(path).ok_or_else(|| Error::UnknownFormat {
                    file: destination.to_string(),
                })
            }
        }
    }
}

/// What a format provides to the writer.
pub(crate) trait Encoder: Send {
    fn write(&mut self, batch: &RecordBatch) -> io::Result<()>;
    /// Completes the content, and returns where it went.
    fn finish(self: Box<Self>) -> io::Result<Sink>;
}

/// Writes record batches to a file that appears only on [`finish`](Self::finish).
pub struct TableWriter {
    destination: Destination,
    /// The schema in the types that every format can hold.
    schema: SchemaRef,
    encoder: Box<dyn Encoder>,
}

impl TableWriter {
    /// Starts a table. A file that exists or cannot be created is reported now.
    pub fn create(
        destination: &Destination,
        schema: SchemaRef,
        options: &WriteOptions,
    ) -> Result<Self> {
        let format = options.format_for(destination)?;
        let failed = |cause| Error::writing(destination, cause);
        let schema = plain_schema(&schema).map_err(failed)?;
        let encoder =
            start(format, destination, options.overwrite, schema.clone()).map_err(failed)?;
        Ok(Self {
            destination: destination.clone(),
            schema,
            encoder,
        })
    }

    /// Appends rows, whose columns must have the types of the table's schema.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let written = plain_batch(batch, &self.schema).and_then(|batch| self.encoder.write(&batch));
        written.map_err(|cause| Error::writing(&self.destination, cause))
    }

    /// Completes the table and puts the file in place.
    pub fn finish(self) -> Result<()> {
        (self.encoder.finish().and_then(Sink::commit))
            .map_err(|cause| Error::writing(&self.destination, cause))
    }
}

/// `schema` with only the column types that readers give: see [`plain_batch`].
pub fn plain_schema(schema: &Schema) -> io::Result<SchemaRef> {
    let fields = schema.fields().iter().map(|field| plain::fields(field));
    let fields = with_distinct_names(fields.collect::<io::Result<Vec<_>>>()?.concat());
    if fields.is_empty() {
        return Err(invalid!("the table has no columns"));
    }
    Ok(Arc::new(Schema::new_with_metadata(
        fields,
        schema.metadata().clone(),
    )))
}

/// `batch` under its [`plain_schema`]: structures spread out, dictionaries decoded, dates as text.
pub fn plain_batch(batch: &RecordBatch, schema: &SchemaRef) -> io::Result<RecordBatch> {
    let mut columns = Vec::new();
    for column in batch.columns() {
        columns.extend(
            plain::columns("", column)?
                .into_iter()
                .map(|(_, array)| array),
        );
    }
    RecordBatch::try_new(schema.clone(), columns)
        .map_err(|cause| invalid!("a batch's columns differ from the table's: {cause}"))
}

fn start(
    format: Format,
    destination: &Destination,
    overwrite: bool,
    schema: SchemaRef,
) -> io::Result<Box<dyn Encoder>> {
    let sink = Sink::open(destination, overwrite)?;
    Ok(match format {
        Format::Fits => Box::new(fits::Writer::new(sink, schema)?),
        Format::Csv => Box::new(text::Writer::plain(sink, &schema, b',')?),
        Format::Tsv => Box::new(text::Writer::plain(sink, &schema, b'\t')?),
        Format::Text => Box::new(text::Writer::plain(sink, &schema, b' ')?),
        Format::Ecsv => Box::new(text::Writer::ecsv(sink, &schema)?),
        Format::VoTable => Box::new(votable::Writer::new(sink, &schema)?),
        Format::Latex => Box::new(text::latex::Writer::new(sink, &schema, false)?),
        Format::Deluxetable => Box::new(text::latex::Writer::new(sink, &schema, true)?),
        #[cfg(feature = "parquet")]
        Format::Parquet => Box::new(crate::parquet::Writer::new(sink, schema)?),
        #[cfg(not(feature = "parquet"))]
        Format::Parquet => return Err(invalid!("this build lacks the feature `parquet`")),
    })
}
