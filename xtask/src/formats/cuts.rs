//! Each sample cut short gives an error, or rows that the whole file has too.

use std::fs;

use anyhow::{Context, Result, ensure};

use super::{Sample, read, same_cell};
use crate::product::Table;

const PLACES: usize = 20;

pub(super) fn check(samples: &[Sample]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (mut refused, mut cut_cells) = (0, 0);
    for sample in samples {
        let folder = sample.path.parent().context("a sample is in a folder")?;
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_name().to_string_lossy().ends_with("ReadMe") {
                fs::write(
                    scratch.path().join(entry.file_name()),
                    fs::read(entry.path())?,
                )?;
            }
        }
        let (whole, path) = (
            fs::read(&sample.path)?,
            scratch.path().join(sample.path.strip_prefix(folder)?),
        );
        for cut in (1..=PLACES).map(|place| place * whole.len() / (PLACES + 1)) {
            fs::write(&path, &whole[..cut])?;
            match read(&path, Some(sample.number)) {
                Ok(part) => {
                    let place = || format!("in {} cut at byte {cut}", sample.path.display());
                    cut_cells += usize::from(
                        compare(&part, &sample.table, &whole[..cut]).with_context(place)?,
                    );
                }
                Err(_) => refused += 1,
            }
        }
    }
    let cuts = PLACES * samples.len();
    println!(
        "Of {cuts} cuts, {refused} are refused and {} give the rows before the cut; \
         {cut_cells} of those fall inside a row's last cell, which is kept.",
        cuts - refused
    );
    Ok(())
}

/// Says whether the very last cell is incomplete, which only an unterminated line excuses.
fn compare(part: &Table, whole: &Table, text: &[u8]) -> Result<bool> {
    let (rows, columns) = (part.rows(), part.0.num_columns());
    ensure!(
        rows <= whole.rows() && (rows == 0 || columns == whole.0.num_columns()),
        "{rows} rows of {columns} columns"
    );
    let mut cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    match cells.find(|&(row, column)| !same_cell((part, column), (whole, column), row)) {
        None => Ok(false),
        Some((row, column)) => {
            let is_last = (row + 1, column + 1) == (rows, columns) && !text.ends_with(b"\n");
            ensure!(
                is_last,
                "row {}, column {} has a value that the whole file has not",
                row + 1,
                column + 1
            );
            Ok(true)
        }
    }
}
