//! Where a table of type I or II keeps the values of one spectrum or one area.

use std::path::PathBuf;

use super::{name::find, table::Table};
use crate::{Error, Setup};

/// A whole table of type I or a row of type II, any of whose values may be a keyword or a column.
pub(super) struct Record<'a> {
    pub(super) table: &'a Table<'a>,
    /// The index of the row in a type II table.
    row: Option<usize>,
    length: usize,
}

impl<'a> Record<'a> {
    /// The record that the file's name chooses. `column` holds the data, of which `things` are made.
    pub(super) fn new(table: &'a Table<'a>, column: &str, things: &str) -> Result<Self, Error> {
        let cells = table.doubles(column)?;
        let in_rows = cells.row(0).len() > 1;
        let count = if in_rows { table.rows } else { 1 };
        let row = match table.file.row {
            None if count == 1 => 0,
            Some(number) if (1..=count).contains(&number) => number - 1,
            _ => {
                let advice = format!("add {{1}} to {{{count}}} to the file's name to choose one");
                return Err(table.invalid(format!("the file holds {count} {things}; {advice}")));
            }
        };
        let row = in_rows.then_some(row);
        let length = row.map_or(table.rows, |row| cells.row(row).len());
        if length == 0 {
            return Err(table.invalid(format!("{column} is empty")));
        }
        Ok(Self { table, row, length })
    }

    /// One value per channel or bin. A column outranks a keyword of the same name.
    pub(super) fn values(&self, name: &str, default: f64) -> Result<Vec<f64>, Error> {
        if !self.table.has(name) {
            let value = self.table.keywords.number(name)?.unwrap_or(default);
            return Ok(vec![value; self.length]);
        }
        self.column(name, 1.0)
    }

    /// The values of a column that must exist, times a factor.
    pub(super) fn column(&self, name: &str, factor: f64) -> Result<Vec<f64>, Error> {
        let cells = self.table.doubles(name)?;
        match self.row.map_or(&cells.values[..], |row| cells.row(row)) {
            values if values.len() == self.length => {
                Ok(values.iter().map(|v| v * factor).collect())
            }
            &[value] => Ok(vec![value * factor; self.length]),
            _ => Err(self
                .table
                .invalid(format!("{name} does not have one value per channel"))),
        }
    }

    /// A value that all channels share; NaN if there is none.
    pub(super) fn number(&self, name: &str) -> Result<f64, Error> {
        let values = self.values(name, f64::NAN)?;
        if values.iter().any(|v| v.total_cmp(&values[0]).is_ne()) {
            let problem = format!("{name} differs between channels; put such factors in AREASCAL");
            return Err(self.table.invalid(problem));
        }
        Ok(values[0])
    }

    pub(super) fn text(&self, name: &str) -> Option<String> {
        match self.table.strings(name) {
            Ok(cells) => cells.into_iter().nth(self.row.unwrap_or(0)),
            Err(_) => self.table.keywords.text(name),
        }
    }

    pub(super) fn setup(&self) -> Setup {
        Setup::new(|name| self.text(name))
    }

    pub(super) fn file(&self, name: &str) -> Option<PathBuf> {
        let text = self.text(name)?;
        let is_named = !text.is_empty() && !text.eq_ignore_ascii_case("none");
        is_named.then(|| find(&text, self.table.file.file))
    }
}
