//! Cells of text to Arrow arrays, for every format that spells its values out.

use std::borrow::Cow;
use std::fmt::Display;
use std::io;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType, BooleanArray, PrimitiveArray};
use arrow_buffer::{BooleanBufferBuilder, NullBuffer, NullBufferBuilder};
use arrow_schema::{DataType, Field};

use super::{decimal, number, spreadsheet};
use crate::column::{Shape, with_integer};
use crate::error::{excerpt, invalid};

/// How a cell was written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quoting {
    /// Blanks around it are padding.
    Bare,
    /// It stood in double quotes, and its own are doubled.
    Doubled,
    /// It is a JSON string, with its quotes.
    Json,
}

/// One cell of a text table.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) quoting: Quoting,
}

impl<'a> Cell<'a> {
    pub(crate) fn bare(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            quoting: Quoting::Bare,
        }
    }

    #[inline]
    pub(crate) fn trimmed(self) -> &'a [u8] {
        self.bytes.trim_ascii()
    }

    /// Its text, or `None` if that is not UTF-8.
    pub(crate) fn text(self) -> Option<Cow<'a, str>> {
        let text = std::str::from_utf8(self.bytes).ok()?;
        Some(match self.quoting {
            Quoting::Bare => text.trim().into(),
            Quoting::Doubled if text.contains('"') => text.replace("\"\"", "\"").into(),
            Quoting::Doubled => text.into(),
            Quoting::Json => serde_json::from_str::<String>(text).ok()?.into(),
        })
    }
}

/// A cell that does not hold what its column should.
pub(crate) struct BadCell {
    pub(crate) row: usize,
    problem: String,
}

impl BadCell {
    fn new(row: usize, cell: Cell<'_>, expected: &DataType) -> Self {
        let expected = match expected {
            DataType::Utf8 => "UTF-8 text; save the file as UTF-8".into(),
            DataType::FixedSizeList(_, count) => format!("an array of {count} values"),
            other => format!("a value of the column's type, {other}"),
        };
        Self {
            row,
            problem: format!("{} is not {expected}", excerpt(cell.trimmed())),
        }
    }

    pub(crate) fn located(&self, place: impl Display, column: &str) -> io::Error {
        invalid!("{place}, column {column}: {}", self.problem)
    }
}

/// How to read the cells of one column.
#[derive(Debug, Clone)]
pub(crate) struct CellParser {
    pub(crate) data_type: DataType,
    /// What the file says a missing value looks like; empty if it does not say.
    pub(crate) null: Vec<u8>,
    pub(crate) decimal_comma: bool,
    /// Whether to remove the apostrophe that keeps a spreadsheet from running a cell.
    pub(crate) unguard: bool,
    /// The most elements that the missing cells of a batch may be filled up with.
    most_filled: usize,
}

impl CellParser {
    pub(crate) fn new(data_type: DataType) -> Self {
        Self {
            data_type,
            null: Vec::new(),
            decimal_comma: false,
            unguard: false,
            most_filled: MOST_FILLED,
        }
    }

    /// For one of several columns, which share the room for missing arrays.
    pub(crate) fn among<'a>(self, fields: impl Iterator<Item = &'a Field>) -> Self {
        let has_fixed_size =
            |data_type: &DataType| matches!(data_type, DataType::FixedSizeList(..));
        if !has_fixed_size(&self.data_type) {
            return self;
        }
        let sharing = fields
            .filter(|field| has_fixed_size(field.data_type()))
            .count();
        Self {
            most_filled: MOST_FILLED / sharing.max(1),
            ..self
        }
    }

    pub(crate) fn with_null(self, null: &str) -> Self {
        Self {
            null: null.trim().into(),
            ..self
        }
    }

    pub(crate) fn parse<'a>(
        &self,
        cells: impl Iterator<Item = Cell<'a>>,
    ) -> Result<ArrayRef, BadCell> {
        match Shape::of(&self.data_type) {
            (Shape::Scalar, element) => self.scalars(element, cells),
            (shape, element) => self.arrays(shape, element, &cells.collect::<Vec<_>>()),
        }
    }

    #[expect(
        clippy::redundant_closure,
        reason = "the function itself would not be inlined"
    )]
    fn scalars<'a>(
        &self,
        element: &DataType,
        cells: impl Iterator<Item = Cell<'a>>,
    ) -> Result<ArrayRef, BadCell> {
        let comma = self.decimal_comma;
        match element {
            DataType::Float64 => self.primitives::<Float64Type>(
                cells,
                f64::NAN,
                #[inline(always)]
                |cell| decimal::float(cell),
                |cell| number::float(cell, comma),
            ),
            DataType::Float32 => self.primitives::<Float32Type>(
                cells,
                f32::NAN,
                |_| None,
                |cell| number::float(cell, comma),
            ),
            DataType::Boolean => {
                let (flags, nulls) =
                    self.values(element, cells, false, |_| None, number::boolean)?;
                Ok(Arc::new(BooleanArray::new(flags.into(), nulls)))
            }
            _ => with_integer!(element,
                T => self.primitives::<T>(
                    cells,
                    0,
                    #[inline(always)]
                    |cell| i128::from(decimal::integer(cell)?).try_into().ok(),
                    |cell| number::integer(cell)?.try_into().ok(),
                ),
                _ => self.strings(cells)),
        }
    }

    fn primitives<'a, T: ArrowPrimitiveType>(
        &self,
        cells: impl Iterator<Item = Cell<'a>>,
        filler: T::Native,
        quickly: impl Fn(&[u8]) -> Option<T::Native>,
        parse: impl Fn(&[u8]) -> Option<T::Native>,
    ) -> Result<ArrayRef, BadCell> {
        let (values, nulls) = self.values(&T::DATA_TYPE, cells, filler, quickly, parse)?;
        Ok(Arc::new(PrimitiveArray::<T>::new(values.into(), nulls)))
    }

    /// `parse` gets the cells that could not be read `quickly`.
    #[inline(never)]
    fn values<'a, T: Copy + PartialEq>(
        &self,
        element: &DataType,
        cells: impl Iterator<Item = Cell<'a>>,
        filler: T,
        quickly: impl Fn(&[u8]) -> Option<T>,
        parse: impl Fn(&[u8]) -> Option<T>,
    ) -> Result<(Vec<T>, Option<NullBuffer>), BadCell> {
        // Compared as a value, so that a declared -99 also covers -99.00.
        let null = parse(&self.null);
        let (mut values, mut missing) = (Vec::with_capacity(cells.size_hint().0), Vec::new());
        for cell in cells {
            let value = match quickly(cell.bytes) {
                Some(value) => Some(value),
                None if cell.bytes.is_empty() => None,
                None => self
                    .unusual(cell.trimmed(), &quickly, &parse)
                    .ok_or_else(|| BadCell::new(values.len(), cell, element))?,
            };
            values.push(match value {
                Some(value) if Some(value) != null => value,
                _ => {
                    missing.push(values.len());
                    filler
                }
            });
        }
        let nulls = (!missing.is_empty()).then(|| {
            let mut valid = BooleanBufferBuilder::new(values.len());
            valid.append_n(values.len(), true);
            missing.iter().for_each(|&row| valid.set_bit(row, false));
            valid.finish().into()
        });
        Ok((values, nulls))
    }

    /// The value, if any, of a cell that had blanks around it or is not plain. `None` if it is bad.
    #[inline(never)]
    fn unusual<T>(
        &self,
        text: &[u8],
        quickly: impl Fn(&[u8]) -> Option<T>,
        parse: impl Fn(&[u8]) -> Option<T>,
    ) -> Option<Option<T>> {
        let value = if text.is_empty() {
            None
        } else {
            quickly(text).or_else(|| parse(text))
        };
        (value.is_some() || number::missing(text) || text == self.null).then_some(value)
    }

    /// In a column of text only a blank cell or the declared null is missing: `NA` may be a name.
    fn strings<'a>(&self, cells: impl Iterator<Item = Cell<'a>>) -> Result<ArrayRef, BadCell> {
        let count = cells.size_hint().0;
        let mut builder = StringBuilder::with_capacity(count, 8 * count);
        for (row, cell) in cells.enumerate() {
            let text = cell
                .text()
                .ok_or_else(|| BadCell::new(row, cell, &DataType::Utf8))?;
            if text.is_empty() || text.as_bytes() == self.null {
                builder.append_null();
            } else {
                builder.append_value(if self.unguard {
                    spreadsheet::unguard(&text)
                } else {
                    &text
                });
            }
        }
        Ok(Arc::new(builder.finish()))
    }

    fn arrays(
        &self,
        shape: Shape,
        element: &DataType,
        cells: &[Cell<'_>],
    ) -> Result<ArrayRef, BadCell> {
        let texts: Vec<_> = cells.iter().map(|cell| cell.text()).collect();
        let (mut elements, mut lengths, mut filled) = (Vec::new(), Vec::new(), 0);
        let mut nulls = NullBufferBuilder::new(cells.len());
        for (row, text) in texts.iter().enumerate() {
            let bad = || BadCell::new(row, cells[row], &self.data_type);
            let (text, before) = (text.as_ref().ok_or_else(bad)?.as_bytes(), elements.len());
            let is_null = number::missing(text.trim_ascii());
            nulls.append(!is_null);
            match shape {
                Shape::Fixed(count) if is_null => {
                    filled += count;
                    if filled > self.most_filled {
                        return Err(BadCell {
                            row,
                            problem: "its missing arrays exceed the size limit".into(),
                        });
                    }
                    elements.resize(before + count, Cell::bare(b""));
                }
                _ if is_null => {}
                _ => elements.extend(array_elements(text)),
            }
            lengths.push(elements.len() - before);
            if matches!(shape, Shape::Fixed(count) if count != lengths[row]) {
                return Err(bad());
            }
        }
        let elements = self.scalars(element, elements.into_iter()).map_err(|bad| {
            let mut seen = 0;
            let row = lengths.iter().position(|length| {
                seen += length;
                seen > bad.row
            });
            BadCell {
                row: row.unwrap_or_default(),
                ..bad
            }
        })?;
        (shape.group(elements, cells.len(), &lengths, nulls.finish())).map_err(|cause| BadCell {
            row: 0,
            problem: cause.to_string(),
        })
    }
}

/// A missing array costs nothing in the file but its declared size in memory, so a batch may have
/// only this many such elements.
const MOST_FILLED: usize = 1 << 23;

/// The elements of `(1, 2)`, `[[1, 2], [3, 4]]`, `["a", null]` or `1 2`, flattened.
pub(crate) fn array_elements(mut text: &[u8]) -> impl Iterator<Item = Cell<'_>> {
    let is_gap = |byte: &u8| b"()[], \t\r\n".contains(byte);
    std::iter::from_fn(move || {
        text = &text[text.iter().position(|byte| !is_gap(byte))?..];
        let is_string = text[0] == b'"';
        let mut end = 1;
        while end < text.len()
            && if is_string {
                text[end] != b'"'
            } else {
                !is_gap(&text[end])
            }
        {
            end += if is_string && text[end] == b'\\' {
                2
            } else {
                1
            };
        }
        let (bytes, rest) = text.split_at(text.len().min(end + usize::from(is_string)));
        text = rest;
        Some(match bytes {
            b"null" => Cell::bare(b""),
            _ => Cell {
                bytes,
                quoting: if is_string {
                    Quoting::Json
                } else {
                    Quoting::Bare
                },
            },
        })
    })
}
