//! Copies a table from one format to another: `convert INPUT OUTPUT [TABLE]`.

use catalog_io::{Destination, ReadOptions, Source, TableReader, TableWriter, WriteOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, output, table @ ..] = &arguments[..] else {
        return Err("usage: convert INPUT OUTPUT [TABLE]".into());
    };
    let table = table.first().map(|number| number.parse()).transpose()?;
    let options = ReadOptions {
        table,
        ..ReadOptions::default()
    };
    let reader = TableReader::open(&Source::from_argument(input), &options)?;
    let destination = Destination::from_argument(output);
    let mut writer = TableWriter::create(&destination, reader.schema(), &WriteOptions::default())?;
    for batch in reader {
        writer.write(&batch?)?;
    }
    Ok(writer.finish()?)
}
