//! `formats`: the readers and writers, checked on tables as archives serve them.

mod cuts;
mod expected;
mod latex;
mod peers;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use catalog_io::{ReadOptions, Source, TableReader};

use crate::product::Table;

/// Check that real tables are read as they are, and that other programs read what we write
#[derive(clap::Args)]
pub(crate) struct Options {
    /// The folder of real data, with samples and their expected.json in formats/
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Also have these programs read each sample as we write it
    #[arg(long, value_name = "PROGRAM", value_delimiter = ',')]
    read_back: Vec<peers::Peer>,
    /// Also have pdflatex compile our LaTeX, and astropy read it
    #[arg(long)]
    latex: bool,
}

/// A file of formats/, and the table in it that expected.json describes.
struct Sample {
    path: PathBuf,
    number: usize,
    table: Table,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let samples = expected::check(&options.data.join("formats"))?;
    println!(
        "{} samples have the expected rows, columns, nulls and sums.",
        samples.len()
    );
    let (files, tables) = open_all(&options.data)?;
    ensure!(files >= samples.len(), "only {files} files were found");
    println!("All {tables} tables of {files} files open unedited.");
    cuts::check(&samples)?;
    if options.latex {
        latex::check()?;
    }
    options
        .read_back
        .iter()
        .try_for_each(|peer| peer.check(&samples))
}

fn read(path: &Path, table: Option<usize>) -> Result<Table> {
    let options = ReadOptions {
        table,
        ..ReadOptions::default()
    };
    let reader = TableReader::open(&Source::Path(path.into()), &options)?;
    let schema = reader.schema();
    let batches = reader.collect::<Result<Vec<_>, _>>()?;
    Ok(Table(arrow_select::concat::concat_batches(
        &schema, &batches,
    )?))
}

/// Reads every table under `folder`, and counts the files and the tables.
fn open_all(folder: &Path) -> Result<(usize, usize)> {
    let (mut files, mut tables) = (0, 0);
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.to_string_lossy();
        let (more_files, more_tables) = if path.is_dir() {
            open_all(&path)?
        } else if [".md", ".json", "ReadMe"]
            .iter()
            .any(|end| name.ends_with(end))
        {
            continue;
        } else {
            let count =
                match TableReader::open(&Source::Path(path.clone()), &ReadOptions::default()) {
                    Err(catalog_io::Error::WhichTable { tables, .. }) => tables.len(),
                    _ => 1,
                };
            let mut rows = 0;
            for number in 1..=count {
                let table = read(&path, Some(number)).with_context(|| format!("table {number}"))?;
                // A wrong guess at the separator shows as one column of text.
                let types: Vec<_> = table
                    .0
                    .columns()
                    .iter()
                    .map(|column| column.data_type())
                    .collect();
                ensure!(
                    types != [&arrow_schema::DataType::Utf8],
                    "{name} reads as a single column of text"
                );
                rows += table.rows();
            }
            ensure!(rows > 0, "{name} has no rows");
            (1, count)
        };
        (files, tables) = (files + more_files, tables + more_tables);
    }
    Ok((files, tables))
}

/// Whether two cells hold the same text, or the same number in another type.
fn same_cell(a: (&Table, usize), b: (&Table, usize), row: usize) -> bool {
    let [a, b] = [a, b]
        .map(|(table, column)| catalog_io::text(table.0.column(column), row).unwrap_or_default());
    let is_long = |text: &str| {
        text.parse::<i128>()
            .is_ok_and(|value| value.abs() > 1 << 53)
    };
    match [&a, &b].map(|text| catalog_io::parse_number(text)) {
        [Some(x), Some(y)] if !is_long(&a) && !is_long(&b) => x == y,
        _ => a == b,
    }
}
