//! From the cells as written to values, errors and limits in our units.

use arrow_array::RecordBatch;

use super::Column;
use crate::{Error, Kind, Result, fields::Cell, scale::Scaled};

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
    /// The cells of several quantities row after row, each made from its value, error and limit.
    pub(crate) fn row_by_row<T: Copy>(columns: &[Self], cell: impl Fn([f64; 3]) -> T) -> Vec<T> {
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
    /// Reads the quantity in every row of `batch`.
    pub fn read(&self, batch: &RecordBatch) -> Values {
        let rows = batch.num_rows();
        let missing = || vec![f64::NAN; rows];
        let (value, bad) = self.value.as_ref().map_or_else(
            || (missing(), Vec::new()),
            |value| self.written(&value.cell, batch),
        );
        let error = self
            .error
            .as_ref()
            .map_or_else(missing, |error| error.written(batch));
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
        if let Some(scaled) = &self.value {
            let signed = self.read_signed_cells(&scaled.cell, batch, &mut values);
            for (cell, rule) in &self.keep {
                rule.each(cell, batch, false, |row| values.value[row] = f64::NAN);
            }
            self.convert(&scaled.scale, &mut values);
            signed.into_iter().for_each(|row| values.make_limit(row));
        }
        for (cell, rule) in &self.limit_if {
            rule.each(cell, batch, true, |row| values.make_limit(row));
        }
        if let Some(limits) = &self.limit {
            self.read_limits(limits, batch, &mut values);
        }
        values
    }

    /// Fails if most of the values in `batch` cannot be this quantity.
    pub fn check(&self, batch: &RecordBatch) -> Result<()> {
        let Some(Scaled { cell, .. }) = &self.value else {
            return Ok(());
        };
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
        let example = catalog_io::text(cell.array(batch), row).unwrap_or_default();
        let (what, range) = self.kind.plausible();
        let name = self.name();
        Err(Error::column(
            cell,
            format!(
                "{} of its first {} values cannot be {what} ({:?} to {:?}), such as `{example}` in row {}; \
                 name the right column with --column {name}=THEIRS, its scale with --column '{name}={cell}*FACTOR', \
                 or leave it out with --column {name}=none",
                values.bad.len(),
                values.bad.len() + good,
                range.start(),
                range.end(),
                row + 1,
            ),
        ))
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
