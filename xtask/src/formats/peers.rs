//! Other programs read each sample as we write it, and find every value, null and unit.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use catalog_io::{Destination, TableWriter, WriteOptions, keys};
use serde_json::{Value, json};

use super::{Sample, expected::elements, read, same_cell};
use crate::{product::Table, shell};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Peer {
    Astropy,
    Stilts,
}

impl Peer {
    pub(super) fn check(self, samples: &[Sample]) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let (name, extensions) = match self {
            Self::Astropy => ("astropy", &["fits", "csv", "ecsv", "vot", "parquet"][..]),
            Self::Stilts => ("STILTS", &["fits", "csv", "ecsv", "vot"][..]),
        };
        let mut files = Vec::new();
        for sample in samples {
            let stem = sample
                .path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .replace('.', "_");
            // STILTS stops at an ECSV line that is a single empty cell, as astropy writes it too.
            let is_lone_null = matches!(sample.table.0.columns(), [only] if only.null_count() > 0);
            let is_skipped = |extension| {
                matches!(
                    (self, extension, is_lone_null),
                    (Self::Stilts, "ecsv", true)
                )
            };
            for extension in extensions
                .iter()
                .filter(|extension| !is_skipped(**extension))
            {
                let path = scratch.path().join(format!("{stem}.{extension}"));
                let mut writer = TableWriter::create(
                    &Destination::Path(path.clone()),
                    sample.table.0.schema(),
                    &WriteOptions::default(),
                )?;
                writer.write(&sample.table.0)?;
                writer.finish()?;
                files.push((path, &sample.table));
            }
        }
        match self {
            Self::Astropy => astropy(&files, scratch.path())?,
            Self::Stilts => files.iter().try_for_each(|(path, table)| {
                stilts(path, table).with_context(|| format!("in {}", path.display()))
            })?,
        }
        println!(
            "{name} reads all {} files ({}) as we wrote them.",
            files.len(),
            extensions.join(", ")
        );
        Ok(())
    }
}

fn astropy(files: &[(PathBuf, &Table)], scratch: &Path) -> Result<()> {
    let describe = |(path, table): &(PathBuf, &Table)| {
        let columns = table.0.schema_ref().fields().iter().zip(table.0.columns()).map(|(field, column)| {
            let values = elements(column);
            let texts: Vec<_> = (0..values.len()).map(|at| catalog_io::text(&values, at)).collect();
            let (unit, kind) = (field.metadata().get(keys::UNIT), values.data_type().to_string());
            json!({"name": field.name(), "unit": unit, "type": kind, "array": field.data_type().is_nested(), "values": texts})
        });
        json!({"path": path, "columns": columns.collect::<Value>()})
    };
    let listing = scratch.join("written.json");
    fs::write(
        &listing,
        files.iter().map(describe).collect::<Value>().to_string(),
    )?;
    let mut python = Command::new(shell::python(&["astropy", "pandas", "pyarrow"])?);
    shell::output(
        python
            .arg(shell::root().join("bench/peers/read_back.py"))
            .arg(listing),
    )
    .map(drop)
}

/// STILTS copies the file to a VOTable of its own, which must hold the same table.
fn stilts(path: &Path, table: &Table) -> Result<()> {
    let copy = path.with_extension("copy.vot");
    let is_csv = path.extension().is_some_and(|end| end == "csv");
    let mut stilts = Command::new("stilts");
    stilts
        .args(["tcopy", "ofmt=votable"])
        .arg(format!("in={}", path.display()))
        .arg(format!("out={}", copy.display()));
    // Left to guess, it finds no header above columns that all hold text.
    shell::output(stilts.args(is_csv.then_some("ifmt=csv(header=true)")))?;
    let copy = read(&copy, None)?;
    ensure!(
        (copy.rows(), copy.0.num_columns()) == (table.rows(), table.0.num_columns()),
        "its shape differs"
    );
    for (column, field) in table.0.schema().fields().iter().enumerate() {
        let (name, unit) = (field.name(), field.metadata().get(keys::UNIT));
        ensure!(
            is_csv || copy.0.schema().field(column).metadata().get(keys::UNIT) == unit,
            "the unit of {name} differs"
        );
        for row in 0..table.rows() {
            let [theirs, ours] = [&copy, table]
                .map(|table| catalog_io::text(table.0.column(column), row).unwrap_or_default());
            // STILTS takes the smallest 64-bit integer for a null, and a null for an empty array.
            let is_its_null = theirs.is_empty() && (ours == "()" || ours == i64::MIN.to_string());
            ensure!(
                is_its_null || same_cell((&copy, column), (table, column), row),
                "{name} has {theirs:?} for {ours:?}"
            );
        }
    }
    Ok(())
}
