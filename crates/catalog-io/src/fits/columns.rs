//! What binary and ASCII tables share: the run of rows, and the keywords of a column.

use std::io;
use std::ops::Range;

use arrow_schema::{DataType, Field};

use super::{Hdu, Header};
use crate::column::{Notes, keys};
use crate::error::invalid;
use crate::input::Input;
use crate::{frame, limits};

/// The most columns that keywords of eight characters can number.
pub(super) const MOST_COLUMNS: usize = 999;

/// The fixed-width rows of a table, divided into batches.
pub(super) struct RowArea {
    pub(super) input: Input,
    pub(super) start: u64,
    pub(super) row_bytes: usize,
    pub(super) count: u64,
    pub(super) batch_rows: usize,
}

impl RowArea {
    pub(super) fn of(hdu: &Hdu, input: &Input) -> io::Result<Self> {
        let (row_bytes, count) = (hdu.header.size("NAXIS1")?, hdu.header.size("NAXIS2")?);
        limits::check(row_bytes as usize, limits::ROW_BYTES, "bytes in a row")?;
        if count.saturating_mul(row_bytes.max(1)) > hdu.data_bytes {
            return Err(invalid!(
                "the header announces {count} rows that the file does not hold"
            ));
        }
        let row_bytes = row_bytes as usize;
        let batch_rows = ((4 << 20) / row_bytes.max(1)).clamp(1, 1 << 16);
        Ok(Self {
            input: input.clone(),
            start: hdu.data_start,
            row_bytes,
            count,
            batch_rows,
        })
    }

    pub(super) fn batch_count(&self) -> usize {
        self.count.div_ceil(self.batch_rows as u64) as usize
    }

    /// The rows of a batch.
    pub(super) fn batch(&self, index: usize) -> Range<u64> {
        let first = index as u64 * self.batch_rows as u64;
        first..self.count.min(first + self.batch_rows as u64)
    }

    /// Reads `rows` into `buffer`, replacing its content.
    pub(super) fn read(&self, rows: Range<u64>, buffer: &mut Vec<u8>) -> io::Result<()> {
        buffer.resize((rows.end - rows.start) as usize * self.row_bytes, 0);
        self.input
            .read_at(self.start + rows.start * self.row_bytes as u64, buffer)
    }
}

pub(super) fn count(header: &Header) -> io::Result<usize> {
    let count = header.size("TFIELDS")? as usize;
    limits::check(count, MOST_COLUMNS, "columns in a FITS table")?;
    Ok(count)
}

/// Column `number`, counted from 1, with its notes.
pub(super) fn field(header: &Header, number: usize, data_type: DataType) -> Field {
    let comment = header.comment(&format!("TTYPE{number}"));
    let is_filler = comment.starts_with("label for ");
    let [system, equinox] = ["RADE", "EQUI"].map(|stem| header.of_column(stem, number));
    Field::new(header.of_column("TTYPE", number), data_type, true)
        .noting(keys::UNIT, header.of_column("TUNIT", number))
        .noting(keys::FRAME, &frame::named(system, equinox))
        .noting(keys::DISPLAY, header.of_column("TDISP", number))
        .noting(keys::UCD, header.of_column("TUCD", number))
        .noting(keys::DESCRIPTION, if is_filler { "" } else { comment })
        .noting(keys::DESCRIPTION, header.of_column("TCOMM", number))
}

/// The linear map from stored to physical values.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scaling {
    pub(super) scale: f64,
    pub(super) zero: f64,
}

impl Scaling {
    /// A column's scaling, unless it changes nothing.
    pub(super) fn of(header: &Header, number: usize) -> io::Result<Option<Self>> {
        let value = |key: String, default| match header.text(&key) {
            None => Ok(default),
            Some(_) => header
                .number(&key)
                .ok_or_else(|| invalid!("{key} is not a number")),
        };
        let scale = value(format!("TSCAL{number}"), 1.0)?;
        let zero = value(format!("TZERO{number}"), 0.0)?;
        Ok((scale != 1.0 || zero != 0.0).then_some(Self { scale, zero }))
    }

    pub(super) fn apply(self, stored: &dyn arrow_array::Array) -> arrow_array::ArrayRef {
        let values = crate::numbers(stored, None).values;
        let physical = values
            .into_iter()
            .map(|value| value * self.scale + self.zero)
            .collect();
        std::sync::Arc::new(arrow_array::Float64Array::new(
            physical,
            stored.nulls().cloned(),
        ))
    }
}
