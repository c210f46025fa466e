//! Where a PHA file keeps the values of one spectrum.

use std::path::{Path, PathBuf};

use super::fits::Table;
use crate::Error;

/// One spectrum of a table, any of whose values may be a keyword, a column or a cell.
pub(crate) struct Source<'a> {
    table: &'a Table<'a>,
    /// `COUNTS` or `RATE`.
    pub(crate) column: &'static str,
    /// The index of the spectrum's row in a type II table.
    row: Option<usize>,
    length: usize,
}

impl<'a> Source<'a> {
    pub(crate) fn new(table: &'a Table<'a>, number: Option<usize>) -> Result<Self, Error> {
        let column = ["COUNTS", "RATE"].into_iter().find(|name| table.has(name));
        let column =
            column.ok_or_else(|| table.invalid("the spectrum has neither COUNTS nor RATE"))?;
        let cells = table.doubles(column)?;
        let spectra = if cells.row(0).len() > 1 {
            table.rows
        } else {
            1
        };
        let row = match number {
            None if spectra == 1 => 0,
            Some(number) if (1..=spectra).contains(&number) => number - 1,
            _ => {
                let advice = format!("add {{1}} to {{{spectra}}} to the file's name to choose one");
                return Err(table.invalid(format!("the file holds {spectra} spectra; {advice}")));
            }
        };
        let row = (cells.row(0).len() > 1).then_some(row);
        let length = row.map_or(table.rows, |row| cells.row(row).len());
        if length == 0 {
            return Err(table.invalid("the spectrum has no channels"));
        }
        Ok(Self {
            table,
            column,
            row,
            length,
        })
    }

    /// One value per channel. A column outranks a keyword of the same name.
    pub(crate) fn channels(&self, name: &str, default: f64) -> Result<Vec<f64>, Error> {
        if !self.table.has(name) {
            return Ok(vec![
                self.table.keywords.number(name).unwrap_or(default);
                self.length
            ]);
        }
        let cells = self.table.doubles(name)?;
        match self.row.map_or(&cells.values[..], |row| cells.row(row)) {
            values if values.len() == self.length => Ok(values.to_vec()),
            &[value] => Ok(vec![value; self.length]),
            _ => Err(self
                .table
                .invalid(format!("{name} does not have one value per channel"))),
        }
    }

    pub(crate) fn number(&self, name: &str) -> Result<Option<f64>, Error> {
        Ok(match self.row {
            Some(row) if self.table.has(name) => {
                self.table.doubles(name)?.row(row).first().copied()
            }
            _ => self.table.keywords.number(name),
        })
    }

    pub(crate) fn file(&self, name: &str, beside: &Path) -> Result<Option<PathBuf>, Error> {
        let text = match self.row {
            Some(row) if self.table.has(name) => self.table.strings(name)?.into_iter().nth(row),
            _ => self.table.keywords.text(name),
        };
        let named = text.filter(|text| !text.is_empty() && !text.eq_ignore_ascii_case("none"));
        // Archives compress their files without touching the headers that name them.
        Ok(named.map(|text| {
            let [plain, gzipped] =
                ["", ".gz"].map(|end| beside.with_file_name(format!("{text}{end}")));
            if !plain.exists() && gzipped.exists() {
                gzipped
            } else {
                plain
            }
        }))
    }
}
