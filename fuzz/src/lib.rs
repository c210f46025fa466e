//! What the table targets do with their input.

use catalog_io::{
    Destination, Format, ReadOptions, Source, TableReader, TableWriter, WriteOptions,
};

/// Reads the first two tables of a file and writes them again. Any error is fine; a panic, a hang
/// or a row count that differs from the announced one is not.
pub fn read_and_write(file: &[u8]) {
    let source = Source::Bytes(file.into());
    let formats = [
        Format::Fits,
        Format::Csv,
        Format::Ecsv,
        Format::VoTable,
        Format::Latex,
    ];
    for table in 1..=2 {
        let options = ReadOptions {
            table: Some(table),
            ..ReadOptions::default()
        };
        let Ok(reader) = TableReader::open(&source, &options) else {
            return;
        };
        let options = WriteOptions {
            format: Some(formats[file.len() / 80 % formats.len()]),
            overwrite: false,
        };
        let nowhere = Destination::Path("/dev/null".into());
        let mut writer = TableWriter::create(&nowhere, reader.schema(), &options).ok();
        let (announced, mut rows) = (reader.row_count(), 0);
        for batch in reader {
            let Ok(batch) = batch else { return };
            rows += batch.num_rows() as u64;
            writer = writer.and_then(|mut writer| writer.write(&batch).ok().map(|()| writer));
        }
        assert_eq!(announced.unwrap_or(rows), rows);
        let _ = writer.map(TableWriter::finish);
    }
}
