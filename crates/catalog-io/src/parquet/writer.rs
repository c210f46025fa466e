//! Writing Parquet, with units where both Arrow and astropy look for them.

use std::io;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{ArrayRef, RecordBatch};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_schema::{DataType, Schema, SchemaRef};
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ArrowWriter, encode_arrow_schema};
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;

use super::ASTROPY_KEY;
use crate::column::Elements;
use crate::plain;
use crate::sink::Sink;
use crate::text::ecsv;
use crate::writer::Encoder;

/// A row group is held in memory until it has this many bytes.
const GROUP_BYTES: usize = 64 << 20;

pub(crate) struct Writer {
    inner: ArrowWriter<Sink>,
    schema: SchemaRef,
    /// The longest string of each column so far, which astropy needs to be told.
    longest: Vec<usize>,
}

impl Writer {
    pub(crate) fn new(sink: Sink, schema: SchemaRef) -> io::Result<Self> {
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_max_row_group_bytes(Some(GROUP_BYTES));
        for field in schema
            .fields()
            .iter()
            .filter(|field| field.data_type().is_floating())
        {
            properties =
                properties.set_column_dictionary_enabled(field.name().as_str().into(), false);
        }
        let options = ArrowWriterOptions::new()
            .with_properties(properties.build())
            .with_skip_arrow_metadata(true);
        let inner = ArrowWriter::try_new_with_options(sink, schema.clone(), options)
            .map_err(from_parquet)?;
        Ok(Self {
            inner,
            longest: vec![1; schema.fields().len()],
            schema,
        })
    }
}

/// Parquet's readers expect a missing float to be null.
fn with_nan_as_null(column: &ArrayRef) -> io::Result<ArrayRef> {
    let is_number = match column.data_type() {
        DataType::Float32 => {
            let values = column.as_primitive::<Float32Type>().values();
            BooleanBuffer::collect_bool(values.len(), |row| !values[row].is_nan())
        }
        DataType::Float64 => {
            let values = column.as_primitive::<Float64Type>().values();
            BooleanBuffer::collect_bool(values.len(), |row| !values[row].is_nan())
        }
        _ => return Ok(column.clone()),
    };
    plain::masked(
        column.clone(),
        Some(&NullBuffer::new(is_number)).filter(|nulls| nulls.null_count() > 0),
    )
}

impl Encoder for Writer {
    fn write(&mut self, batch: &RecordBatch) -> io::Result<()> {
        for (longest, column) in self.longest.iter_mut().zip(batch.columns()) {
            if let Some(strings) = Elements::of(column).values.as_string_opt::<i32>() {
                *longest = strings.offsets().lengths().fold(*longest, usize::max);
            }
        }
        let columns = batch
            .columns()
            .iter()
            .map(with_nan_as_null)
            .collect::<io::Result<_>>()?;
        let batch = RecordBatch::try_new(self.schema.clone(), columns).map_err(io::Error::other)?;
        self.inner.write(&batch).map_err(from_parquet)
    }

    fn finish(mut self: Box<Self>) -> io::Result<Sink> {
        let mut metadata = self.schema.metadata().clone();
        metadata.insert(ASTROPY_KEY, ecsv::describe(&self.schema).join("\n"));
        for (field, longest) in self.schema.fields().iter().zip(&self.longest) {
            if *crate::column::Shape::of(field.data_type()).1 == DataType::Utf8 {
                metadata.insert(format!("table::len::{}", field.name()), longest.to_string());
            }
        }
        let schema = Arc::new(Schema::new_with_metadata(
            self.schema.fields().clone(),
            metadata.clone(),
        ));
        metadata.insert(ARROW_SCHEMA_META_KEY, encode_arrow_schema(&schema));
        for (key, value) in metadata {
            self.inner
                .append_key_value_metadata(KeyValue::new(key, value));
        }
        self.inner.into_inner().map_err(from_parquet)
    }
}

/// Keeps the system's error, so that a closed pipe is still recognised.
fn from_parquet(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause
            .downcast()
            .map_or_else(io::Error::other, |cause| *cause),
        other => io::Error::other(other),
    }
}
