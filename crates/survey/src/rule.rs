//! A preset's tests of quality columns.

use arrow_array::RecordBatch;
use serde::Deserialize;

use crate::{
    Error, Result,
    fields::{Cell, Fields},
    preset::Names,
};

/// A test of a quality column. All of its parts must hold; a row without a value is not tested.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rule {
    pub(crate) column: Names,
    /// For text of one flag a band: which character to test, counted from 0.
    char: Option<usize>,
    /// The characters that pass.
    one_of: Option<String>,
    min: Option<f64>,
    max: Option<f64>,
    /// Bits that must all be zero.
    bits_clear: Option<u64>,
    /// The quantity cannot be read without this column.
    required: bool,
}

impl Rule {
    /// The rule for quantity `stem` with its column, if the table has that.
    pub(crate) fn bind(&self, stem: &str, fields: &Fields) -> Result<Option<(Cell, Self)>> {
        match fields.first(&self.column)? {
            None if self.required => Err(Error::Missing(format!(
                "this survey's {stem} cannot be read without its column `{}`",
                self.column.0.join("` or `")
            ))),
            cell => Ok(cell.map(|cell| (cell, self.clone()))),
        }
    }

    /// Calls `act` for each row that has a value in `cell` and whose test gives `outcome`.
    pub(crate) fn each(
        &self,
        cell: &Cell,
        batch: &RecordBatch,
        outcome: bool,
        act: impl FnMut(usize),
    ) {
        let rows = 0..batch.num_rows();
        if let Some(passing) = &self.one_of {
            let array = cell.array(batch);
            let flag = |row| {
                let text = catalog_io::text(array, row)?;
                // A spreadsheet saves the flags `0000` as `0`.
                let text = text.trim();
                text.chars()
                    .nth(self.char.unwrap_or(0))
                    .or((text == "0").then_some('0'))
            };
            return rows
                .filter(|&row| flag(row).is_some_and(|flag| passing.contains(flag) == outcome))
                .for_each(act);
        }
        let numbers = cell.numbers(batch).values;
        let passes = |value: f64| {
            self.min.is_none_or(|min| value >= min)
                && self.max.is_none_or(|max| value <= max)
                && self
                    .bits_clear
                    .is_none_or(|bits| value as i64 as u64 & bits == 0)
        };
        rows.filter(|&row| !numbers[row].is_nan() && passes(numbers[row]) == outcome)
            .for_each(act);
    }
}
