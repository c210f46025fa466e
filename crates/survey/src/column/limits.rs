//! Upper limits, in the ways that tables mark them.

use arrow_array::RecordBatch;
use arrow_schema::DataType;
use quantities::Bound;

use super::Column;
use crate::{Kind, Values, fields::Cell, scale::Scaled};

impl Values {
    pub(super) fn make_limit(&mut self, row: usize) {
        if !self.value[row].is_nan() {
            (self.limit[row], self.value[row], self.error[row]) =
                (self.value[row], f64::NAN, f64::NAN);
        }
    }
}

impl Column {
    /// Reads cells such as `<1e-14` among the bad rows of `values`, and returns their rows.
    /// A magnitude may have either sign, since tables differ on which way "fainter" points.
    pub(super) fn read_signed_cells(
        &self,
        cell: &Cell,
        batch: &RecordBatch,
        values: &mut Values,
    ) -> Vec<usize> {
        let is_flux = self.kind.is_flux();
        if !is_flux && !matches!(self.kind, Kind::Band(_)) {
            return Vec::new();
        }
        let array = cell.array(batch);
        let signed = values.bad.extract_if(.., |&mut row| {
            let number = catalog_io::text(array, row).and_then(|text| {
                let (bound, number) = Bound::split(&text)?;
                catalog_io::parse_number(number).filter(|_| bound == Bound::Upper || !is_flux)
            });
            values.value[row] = number.unwrap_or(f64::NAN);
            number.is_some()
        });
        signed.collect()
    }

    /// Applies a `_limit` column. It holds the limit of a row without a value, or else says that
    /// the row's value is one: by repeating it, or as a flag (true, 1, or a sign such as `<`).
    pub(super) fn read_limits(
        &self,
        Scaled { cell, scale }: &Scaled,
        batch: &RecordBatch,
        values: &mut Values,
    ) {
        let plausible = self.kind.plausible().1;
        let catalog_io::Numbers {
            values: cells,
            unreadable,
        } = cell.numbers(batch);
        let is_logical = *cell.field.data_type() == DataType::Boolean;
        for (row, written) in cells.into_iter().enumerate() {
            let limit = scale.apply(written, self.kind).0;
            let possible = plausible.contains(&limit) && (limit > 0.0 || !self.kind.is_flux());
            // A flux of 1 may be a real limit, but then a detection beside it has an error.
            let could_be_flux = self.kind.is_flux() && possible && !is_logical;
            let is_flag = (written == 0.0 || written == 1.0) && !could_be_flux;
            if !values.value[row].is_nan() {
                let raised = written == 1.0 && (is_flag || values.error[row].is_nan());
                if raised || limit as f32 == values.value[row] as f32 {
                    values.make_limit(row);
                }
            } else if possible && !is_flag && !self.is_null(written) {
                values.limit[row] = limit;
            }
        }
        let array = cell.array(batch);
        for row in unreadable {
            let flag = catalog_io::text(array, row)
                .unwrap_or_default()
                .trim()
                .to_lowercase();
            match flag.as_str() {
                "false" | "f" | "no" | "n" | "=" | ":" | "~" => {}
                // A lower limit, which only for a magnitude means a non-detection.
                _ if self.kind.is_flux()
                    && matches!(Bound::split(&flag), Some((Bound::Lower, _))) =>
                {
                    if !values.value[row].is_nan() {
                        values.make_bad(row);
                    }
                }
                _ => values.make_limit(row),
            }
        }
    }
}
