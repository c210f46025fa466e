//! ASCII tables (FITS Standard 4.0, section 7.2), whose cells take the path of all text.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Once};

use arrow_schema::{DataType, Field};

use super::Header;
use super::columns::{self, RowArea, Scaling};
use crate::error::invalid;
use crate::table::{Chunk, Chunks, Rows, in_parallel};
use crate::text::parse::{Cell, CellParser};
use crate::{big_endian, limits};

struct Column {
    name: String,
    bytes: Range<usize>,
    parser: CellParser,
    scaling: Option<Scaling>,
    /// The `d` of `Fw.d`, `Ew.d` or `Dw.d`.
    decimals: usize,
    warning: Once,
}

impl Column {
    /// A real number with `E` before its exponent, where Fortran has `D` or, in `1.5+03`, nothing.
    fn with_exponent_letter<'a>(&self, cell: &'a [u8]) -> Cow<'a, [u8]> {
        let is_end = |pair: &[u8]| matches!(pair, [b'0'..=b'9' | b'.', b'+' | b'-' | b'D' | b'd']);
        match cell.windows(2).position(is_end) {
            Some(at)
                if self.parser.data_type.is_floating() && cell.trim_ascii() != self.parser.null =>
            {
                let letters = usize::from(cell[at + 1].is_ascii_alphabetic());
                [&cell[..=at], b"E", &cell[at + 1 + letters..]]
                    .concat()
                    .into()
            }
            _ => cell.into(),
        }
    }

    /// A real number that has no decimal point, with the one that its format implies before the
    /// last `d` digits (section 7.2.5). `None` for any other cell.
    fn with_implied_point(&self, cell: &[u8]) -> Option<String> {
        if self.decimals == 0 || cell.contains(&b'.') || cell.trim_ascii() == self.parser.null {
            return None;
        }
        let cell = str::from_utf8(cell).ok()?.trim();
        let (sign, rest) = cell.split_at(usize::from(cell.starts_with(['+', '-'])));
        let (digits, exponent) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        if digits.is_empty() {
            return None;
        }
        let padded = format!("{digits:0>width$}", width = self.decimals + 1);
        let (whole, fraction) = padded.split_at(padded.len() - self.decimals);
        let number = format!("{sign}{whole}.{fraction}{exponent}");
        if digits.bytes().any(|digit| digit != b'0') {
            self.warning.call_once(|| {
                tracing::warn!(
                    "column {}: {cell} has no decimal point, and is read as {number}, as its TFORM implies",
                    self.name
                );
            });
        }
        Some(number)
    }
}

struct AsciiTable {
    area: RowArea,
    columns: Vec<Column>,
}

pub(super) fn open(header: &Header, area: RowArea) -> io::Result<(Vec<Field>, Arc<dyn Rows>)> {
    let (mut fields, mut columns) = (Vec::new(), Vec::new());
    for number in 1..=columns::count(header)? {
        let form = header.of_column("TFORM", number);
        let bad_form = || invalid!("TFORM{number} = {form:?} is not an ASCII table format");
        let (code, size) = form.split_at_checked(1).ok_or_else(bad_form)?;
        let (width, decimals) = size.split_once('.').unwrap_or((size, ""));
        let width: usize = width.parse().map_err(|_| bad_form())?;
        let decimals = match (code, decimals.split('E').next()) {
            ("F" | "E" | "D", Some(digits)) if !digits.is_empty() => {
                digits.parse::<u8>().map_err(|_| bad_form())?.into()
            }
            _ => 0,
        };
        let stored = match code {
            "A" => DataType::Utf8,
            "I" if width < 10 => DataType::Int32,
            "I" => DataType::Int64,
            "F" | "E" | "D" => DataType::Float64,
            _ => return Err(bad_form()),
        };
        let start = (header.size(&format!("TBCOL{number}"))? as usize).wrapping_sub(1);
        if start.saturating_add(width) > area.row_bytes {
            return Err(invalid!("column {number} lies outside the row"));
        }
        let scaling = Scaling::of(header, number)?.filter(|_| code != "A");
        let physical = if scaling.is_some() {
            DataType::Float64
        } else {
            stored.clone()
        };
        let field = columns::field(header, number, physical);
        let parser = CellParser::new(stored).with_null(header.of_column("TNULL", number));
        columns.push(Column {
            name: field.name().clone(),
            bytes: start..start + width,
            parser,
            scaling,
            decimals,
            warning: Once::new(),
        });
        fields.push(field);
    }
    limits::check_overlap(
        columns.iter().map(|column| column.bytes.len()),
        area.row_bytes,
    )?;
    Ok((fields, Arc::new(AsciiTable { area, columns })))
}

impl Rows for AsciiTable {
    fn read(self: Arc<Self>, columns: Vec<usize>) -> Chunks {
        in_parallel(self.area.batch_count(), 2, move |batch| {
            let (rows, mut bytes) = (self.area.batch(batch), Vec::new());
            self.area.read(rows.clone(), &mut bytes)?;
            let decode = |&index: &usize| {
                let column: &Column = &self.columns[index];
                let cells = bytes
                    .chunks_exact(self.area.row_bytes)
                    .map(|row| &row[column.bytes.clone()]);
                if column.parser.data_type == DataType::Utf8 && column.parser.null.is_empty() {
                    let widths = cells.clone().map(<[u8]>::len);
                    return Ok(big_endian::strings(
                        &cells.collect::<Vec<_>>().concat(),
                        widths,
                    ));
                }
                let respell = |cell| {
                    let cell = column.with_exponent_letter(cell);
                    (column.with_implied_point(&cell))
                        .map_or(cell, |number| number.into_bytes().into())
                };
                let cells: Vec<Cow<'_, [u8]>> = cells.map(respell).collect();
                let cells = cells.iter().map(|cell| Cell::bare(cell));
                let stored = column.parser.parse(cells).map_err(|bad| {
                    bad.located(
                        format_args!("row {}", rows.start + bad.row as u64 + 1),
                        &column.name,
                    )
                })?;
                Ok(column
                    .scaling
                    .map_or(stored.clone(), |scaling| scaling.apply(&stored)))
            };
            let columns = columns.iter().map(decode).collect::<io::Result<_>>()?;
            Ok(Chunk {
                rows: (rows.end - rows.start) as usize,
                columns,
            })
        })
    }
}
