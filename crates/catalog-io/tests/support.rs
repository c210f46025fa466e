//! Tables in and out of memory.

use std::path::Path;

use arrow_array::RecordBatch;
use catalog_io::{
    Destination, ReadOptions, Result, Source, TableReader, TableWriter, WriteOptions,
};

pub(crate) fn try_read(source: &Source) -> Result<RecordBatch> {
    let reader = TableReader::open(source, &ReadOptions::default())?;
    let (schema, announced) = (reader.schema(), reader.row_count());
    let table = arrow_select::concat::concat_batches(&schema, &reader.collect::<Result<Vec<_>>>()?)
        .unwrap();
    assert!(announced.is_none_or(|rows| rows == table.num_rows() as u64));
    Ok(table)
}

pub(crate) fn bytes(file: impl AsRef<[u8]>) -> Source {
    Source::Bytes(file.as_ref().into())
}

#[track_caller]
pub(crate) fn read(file: impl AsRef<[u8]>) -> RecordBatch {
    try_read(&bytes(file)).unwrap()
}

#[track_caller]
pub(crate) fn refuse(file: impl AsRef<[u8]>, expected: &str) {
    let message = try_read(&bytes(file)).unwrap_err().to_string();
    assert!(message.contains(expected), "no `{expected}` in: {message}");
}

pub(crate) fn write(path: &Path, batches: &[RecordBatch]) {
    let (destination, options) = (Destination::Path(path.into()), WriteOptions::default());
    let mut writer = TableWriter::create(&destination, batches[0].schema(), &options).unwrap();
    batches
        .iter()
        .for_each(|batch| writer.write(batch).unwrap());
    writer.finish().unwrap();
}

/// The content of a file with this extension.
pub(crate) fn written(extension: &str, batches: &[RecordBatch]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("table.{extension}"));
    write(&path, batches);
    std::fs::read(path).unwrap()
}

/// Each column on a line, as `name [unit] Type: cell|cell`, with `~` for a missing value.
pub(crate) fn shown(table: &RecordBatch) -> Vec<String> {
    let columns = table.schema_ref().fields().iter().zip(table.columns());
    let show = columns.map(|(field, column)| {
        let cells: Vec<_> = (0..column.len())
            .map(|row| catalog_io::text(column, row).unwrap_or("~".into()))
            .collect();
        let unit = field
            .metadata()
            .get("unit")
            .map(|unit| format!(" [{unit}]"))
            .unwrap_or_default();
        let kind = if field.data_type().is_nested() {
            "Array".into()
        } else {
            field.data_type().to_string()
        };
        format!("{}{unit} {kind}: {}", field.name(), cells.join("|"))
    });
    show.collect()
}

/// A FITS file with one table, from `KEY=value` cards separated by semicolons.
pub(crate) fn fits_file(cards: &str, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    for header in ["SIMPLE=T;BITPIX=8;NAXIS=0", cards] {
        for card in header.split(';') {
            let card = card
                .split_once('=')
                .map_or(card.into(), |(key, value)| format!("{key:8}= {value}"));
            file.extend(format!("{card:80}").bytes());
        }
        file.extend(b"END");
        file.resize((file.len() + 77).next_multiple_of(2880), b' ');
    }
    file.extend(data);
    file.resize(file.len().next_multiple_of(2880), 0);
    file
}
