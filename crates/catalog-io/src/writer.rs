//! Writing a table in any format.

use std::io;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;

use crate::error::invalid;
use crate::sink::Sink;
use crate::{Destination, Error, Format, Result, fits, text};

/// How to write a table.
#[derive(Debug, Clone, Default)]
pub struct WriteOptions {
    /// The format. By default the extension decides, and standard output gets CSV.
    pub format: Option<Format>,
    /// Whether an existing file may be replaced.
    pub overwrite: bool,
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
        let format = match (options.format, destination) {
            (Some(format), _) => format,
            (None, Destination::Stdout) => Format::Csv,
            (None, Destination::Path(path)) => {
                Format::from_path(path).ok_or_else(|| Error::UnknownFormat {
                    file: destination.to_string(),
                })?
            }
        };
        let encoder = start(format, destination, options.overwrite, schema.clone())
            .map_err(|cause| Error::writing(destination, cause))?;
        Ok(Self {
            destination: destination.clone(),
            schema,
            encoder,
        })
    }

    /// Appends rows, whose columns must have the types of the table's schema.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let expected = self.schema.fields().iter().map(|field| field.data_type());
        let written = match batch
            .columns()
            .iter()
            .map(|column| column.data_type())
            .eq(expected)
        {
            true => self.encoder.write(batch),
            false => Err(invalid!("a batch's columns differ from the table's")),
        };
        written.map_err(|cause| Error::writing(&self.destination, cause))
    }

    /// Completes the table and puts the file in place.
    pub fn finish(self) -> Result<()> {
        (self.encoder.finish().and_then(Sink::commit))
            .map_err(|cause| Error::writing(&self.destination, cause))
    }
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
        _ => return Err(invalid!("this format cannot be written yet")),
    })
}
