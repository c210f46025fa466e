//! From the cells as written to values, errors and limits in our units.

use std::hint::select_unpredictable as select;

use arrow_array::RecordBatch;

use super::{Column, ErrorUnit};
use crate::{Error, Kind, Result, fields::Cell, marks::summary_rows};

/// The error, as a share of the flux, of a measurement that lacks one where others have it.
const UNSTATED_ERROR: f64 = 0.3;
/// What that share in both bands makes of a hardness ratio near zero.
const UNSTATED_HARDNESS_ERROR: f64 = 0.21;

/// A quantity in the rows of one batch. NaN is missing.
#[derive(Debug, Clone, Default)]
pub struct Values {
    /// The measurement; NaN for an upper limit or a bad value too.
    pub value: Vec<f64>,
    /// Its one-sigma error, positive or NaN.
    pub error: Vec<f64>,
    /// The upper limit of a row without a measurement.
    pub limit: Vec<f64>,
    /// The rows, in order, whose cell is no number or one that no source can have.
    pub bad: Vec<usize>,
}

impl Values {
    pub(super) fn make_bad(&mut self, row: usize) {
        (self.value[row], self.error[row], self.limit[row]) = (f64::NAN, f64::NAN, f64::NAN);
        self.bad.push(row);
    }

    /// The cells of several quantities row after row, each made from its value, error and limit.
    pub fn row_by_row<T: Copy>(columns: &[Self], cell: impl Fn([f64; 3]) -> T) -> Vec<T> {
        let rows = columns.first().map_or(0, |column| column.value.len());
        let columns: Vec<_> = (columns.iter())
            .map(|column| {
                [
                    &column.value[..rows],
                    &column.error[..rows],
                    &column.limit[..rows],
                ]
            })
            .collect();
        let mut cells = Vec::with_capacity(rows * columns.len());
        for row in 0..rows {
            cells.extend(
                columns
                    .iter()
                    .map(|[value, error, limit]| cell([value[row], error[row], limit[row]])),
            );
        }
        cells
    }
}

impl Column {
    /// Reads the quantity in every row of `batch`. In a column that has errors, a measurement
    /// without one gets that of the weakest detection.
    pub fn read(&self, batch: &RecordBatch) -> Values {
        let mut values = self.read_stated(batch);
        let (share, size) = match self.kind {
            _ if !self.has_error() => return values,
            Kind::Hardness => (0.0, UNSTATED_HARDNESS_ERROR),
            kind if kind.is_flux() => (UNSTATED_ERROR, 0.0),
            kind if kind.is_brightness() => {
                let relative = ErrorUnit::Relative(UNSTATED_ERROR);
                (0.0, relative.slope(0.0, 0.0, kind))
            }
            _ => return values,
        };
        for (error, value) in values.error.iter_mut().zip(&values.value) {
            *error = select(error.is_nan(), share * value + size, *error);
        }
        values
    }

    /// The same, with only the errors that the table states.
    pub(crate) fn read_stated(&self, batch: &RecordBatch) -> Values {
        let rows = batch.num_rows();
        let missing = || vec![f64::NAN; rows];
        let (value, bad) = self.value.as_ref().map_or_else(
            || (missing(), Vec::new()),
            |value| self.written(&value.cell, batch),
        );
        let mut unreadable_errors = Vec::new();
        let error = self.error.as_ref().map_or_else(missing, |error| {
            error.written(batch, &mut unreadable_errors)
        });
        let mut values = Values {
            value,
            error,
            limit: missing(),
            bad,
        };
        if let Some((cell, weight)) = &self.plus {
            for (value, other) in values.value.iter_mut().zip(cell.numbers(batch).values) {
                *value = if self.is_null(*value) || self.is_null(other) {
                    f64::NAN
                } else {
                    *value + weight * other
                };
            }
        }
        if let Some(factor) = self.small_scale {
            let (lowest, is_stated) = (
                *self.kind.plausible().1.start(),
                self.value
                    .as_ref()
                    .is_some_and(|value| value.cell.unit().is_some()),
            );
            let is_small = |value: &&mut f64| {
                !is_stated && (0.0..lowest).contains(*value) && !self.is_null(**value)
            };
            values
                .value
                .iter_mut()
                .filter(is_small)
                .for_each(|value| *value *= factor);
        }
        if let Some(scaled) = &self.value {
            let signed = self.read_signed_cells(&scaled.cell, batch, &mut values);
            for (cell, rule) in &self.keep {
                rule.each(cell, batch, false, |row| values.value[row] = f64::NAN);
            }
            self.convert(&scaled.scale, batch, &mut values);
            signed.into_iter().for_each(|row| values.make_limit(row));
        }
        for (cell, rule) in &self.limit_if {
            rule.each(cell, batch, true, |row| values.make_limit(row));
        }
        if let Some(limits) = &self.limit {
            self.read_limits(limits, batch, &mut values);
        }
        // An error that cannot be read is not a missing one, for which a usual size would stand in.
        for row in unreadable_errors {
            if !values.value[row].is_nan() || (self.bare_is_limit() && !values.limit[row].is_nan())
            {
                values.make_bad(row);
            }
        }
        for (row, _) in self
            .labels
            .iter()
            .flat_map(|cell| summary_rows(cell, batch))
        {
            (values.value[row], values.error[row], values.limit[row]) =
                (f64::NAN, f64::NAN, f64::NAN);
            values.bad.retain(|bad| *bad != row);
        }
        values.bad.sort_unstable();
        values
    }

    /// Fails if most of the values in `batch` cannot be this quantity.
    pub fn check(&self, batch: &RecordBatch) -> Result<()> {
        let values = self.read(batch);
        let good = values
            .value
            .iter()
            .zip(&values.limit)
            .filter(|(value, limit)| !(value.is_nan() && limit.is_nan()))
            .count();
        if values.bad.len() <= good.max(1) {
            return Ok(());
        }
        let row = values.bad[0];
        let Some((cell, part)) = self.culprit(&batch.slice(row, 1)) else {
            return Ok(());
        };
        let example = catalog_io::text(cell.array(batch), row).unwrap_or_default();
        let (name, what, advice) = match part {
            Some((suffix, what)) => (
                format!("{}_{suffix}", self.stem),
                what.to_owned(),
                String::new(),
            ),
            None => {
                let ((what, range), name) = (self.kind.plausible(), self.name());
                let mut advice = format!(" its scale with --column '{name}={cell}*FACTOR',");
                if self.kind.is_flux()
                    && catalog_io::parse_number(&example).is_some_and(|number| number < 0.0)
                {
                    advice =
                        format!(" say that it holds logarithms with --column log_{name}={cell},");
                }
                (
                    name,
                    format!("{what} ({:?} to {:?})", range.start(), range.end()),
                    advice,
                )
            }
        };
        Err(Error::column(
            cell,
            format!(
                "{} of its first {} values cannot be {what}, such as `{example}` in row {}; \
                 name the right column with --column {name}=THEIRS,{advice} \
                 or leave it out with --column {name}=none",
                values.bad.len(),
                values.bad.len() + good,
                row + 1,
            ),
        ))
    }

    /// The cell to blame if a batch's one row is bad. Unless that holds the value, the suffix of our
    /// name for it follows, and what it should hold.
    pub(crate) fn culprit(
        &self,
        row: &RecordBatch,
    ) -> Option<(&Cell, Option<(&'static str, &'static str)>)> {
        let is_bad = |column: &Self| !column.read(row).bad.is_empty();
        if !is_bad(self) {
            return None;
        }
        let mut bare = Self {
            limit: None,
            ..self.clone()
        };
        if !is_bad(&bare) {
            return Some((
                &self.limit.as_ref()?.cell,
                Some(("limit", "the mark of an upper limit")),
            ));
        }
        bare.error = None;
        if is_bad(&bare) {
            return Some((&self.value.as_ref()?.cell, None));
        }
        let is_text = |cell: &&Cell| !cell.numbers(row).unreadable.is_empty();
        match self.error.as_ref()?.cells().iter().find(is_text) {
            Some(cell) => Some((cell, Some(("err", "a one-sigma error")))),
            None => Some((&self.value.as_ref()?.cell, None)),
        }
    }

    /// The numbers as written, and the rows whose text is no number. Sexagesimal text is read too.
    fn written(&self, cell: &Cell, batch: &RecordBatch) -> (Vec<f64>, Vec<usize>) {
        let catalog_io::Numbers {
            mut values,
            mut unreadable,
        } = cell.numbers(batch);
        let parse = match self.kind {
            Kind::Ra => quantities::parse_ra,
            Kind::Dec => quantities::parse_dec,
            _ => return (values, unreadable),
        };
        // Sexagesimal text is in degrees once parsed, whatever unit a decimal would have.
        let factor = self
            .value
            .as_ref()
            .map_or(1.0, |value| value.scale.apply(1.0, self.kind).0);
        let array = cell.array(batch);
        unreadable.retain(|&row| {
            let degrees = catalog_io::text(array, row).and_then(|text| parse(&text).ok());
            values[row] = degrees.map_or(f64::NAN, |degrees| degrees / factor);
            degrees.is_none()
        });
        (values, unreadable)
    }
}
