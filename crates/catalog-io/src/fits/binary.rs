//! Binary tables (FITS Standard 4.0, section 7.3).

use std::io;
use std::iter::repeat_n;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{DataType, Field};

use super::columns::{self, RowArea, Scaling};
use super::form::Form;
use super::{CACHED_BYTES, Hdu, Header};
use crate::big_endian::{self, Stride, Words};
use crate::column::{Notes, Shape, join_axes, keys, parse_axes};
use crate::error::invalid;
use crate::limits;
use crate::table::{Chunk, Chunks, Rows, in_parallel};

struct Column {
    form: Form,
    stride: Stride,
    /// The type of an element, after any change of signedness.
    element: DataType,
    flips_sign: bool,
    null: Option<i128>,
    scaling: Option<Scaling>,
    shape: Shape,
}

impl Column {
    fn new(
        header: &Header,
        number: usize,
        offset: usize,
        row_bytes: usize,
    ) -> io::Result<(Self, Field)> {
        let text = header.of_column("TFORM", number);
        let bad_form = || invalid!("TFORM{number} = {text:?} is not a binary table format");
        let form = Form::parse(text).ok_or_else(bad_form)?;
        let stored = form.element().ok_or_else(bad_form)?;
        let scaling = Scaling::of(header, number)?.filter(|_| stored.is_numeric());
        let flipped = scaling.and_then(|scaling| other_signedness(&stored, scaling));
        let null = header.of_column("TNULL", number).parse().ok();
        let null = match (null, scaling, &flipped) {
            (Some(null), Some(scaling), Some(_)) => Some(flipped_null(null, scaling.zero as i128)),
            _ => null,
        };

        let count = form.elements(form.repeat);
        limits::check(count, limits::ROW_BYTES, "elements in a cell")?;
        let axes = parse_axes(
            header.of_column("TDIM", number).trim_matches(['(', ')']),
            ',',
        );
        let mut axes = axes
            .filter(|&(_, product)| product == count && count > 0)
            .unwrap_or_default()
            .0;
        let shape = match (&stored, &form.pointer) {
            (DataType::Utf8, None) if axes.len() > 1 => Shape::Fixed(count / axes.remove(0)),
            (DataType::Utf8, _) => Shape::Scalar,
            (_, Some(_)) => Shape::Variable,
            _ if count == 1 => Shape::Scalar,
            _ => Shape::Fixed(count),
        };
        let words = if form.pointer.is_some() {
            2
        } else {
            form.words(form.repeat)
        };
        let column = Self {
            stride: Stride {
                row_bytes,
                offset,
                words,
            },
            flips_sign: flipped.is_some(),
            scaling: scaling.filter(|_| flipped.is_none()),
            element: flipped.unwrap_or(stored),
            form,
            null,
            shape,
        };
        let physical = column
            .scaling
            .map_or(column.element.clone(), |_| DataType::Float64);
        let mut field = columns::field(header, number, shape.holding(physical));
        if axes.len() > 1 && matches!(shape, Shape::Fixed(_)) {
            field = field.noting(keys::SHAPE, &join_axes(&axes, ","));
        }
        Ok((column, field))
    }

    /// The type of the words in the row itself.
    fn word(&self) -> &DataType {
        self.form.pointer.as_ref().unwrap_or(&self.element)
    }

    /// Gives meaning to `words`, which hold one cell for each of `counts`.
    fn elements(
        &self,
        mut words: Words,
        counts: impl Iterator<Item = usize>,
    ) -> io::Result<ArrayRef> {
        if self.flips_sign {
            words.flip_sign_bits();
        }
        Ok(match (self.form.code, self.shape) {
            (b'X', _) => big_endian::bits(&words.into_buffer(), counts),
            (b'A', Shape::Fixed(strings)) => {
                let widths = counts.flat_map(|count| repeat_n(count / strings, strings));
                big_endian::strings(&words.into_buffer(), widths)
            }
            (b'A', _) => big_endian::strings(&words.into_buffer(), counts),
            _ => {
                let stored = words.into_array(&self.element, self.null)?;
                self.scaling
                    .map_or(stored.clone(), |scaling| scaling.apply(&stored))
            }
        })
    }
}

/// The type that an offset of half the range stands for.
fn other_signedness(stored: &DataType, scaling: Scaling) -> Option<DataType> {
    let (zero, flipped) = match stored {
        DataType::UInt8 => (-128.0, DataType::Int8),
        DataType::Int16 => (2f64.powi(15), DataType::UInt16),
        DataType::Int32 => (2f64.powi(31), DataType::UInt32),
        DataType::Int64 => (2f64.powi(63), DataType::UInt64),
        _ => return None,
    };
    (scaling.scale == 1.0 && scaling.zero == zero).then_some(flipped)
}

/// `TNULL` is a stored value, but astropy writes the physical one. That shows when it is out of
/// the stored range, or is astropy's filler 999999 (16959 in 16 bits).
fn flipped_null(null: i128, zero: i128) -> i128 {
    let is_physical = zero > 0 && (null >= zero || null == 999_999 % (2 * zero));
    if is_physical {
        null
    } else {
        null.saturating_add(zero)
    }
}

struct BinaryTable {
    area: RowArea,
    heap: Range<u64>,
    columns: Vec<Column>,
}

pub(super) fn open(hdu: &Hdu, mut area: RowArea) -> io::Result<(Vec<Field>, Arc<dyn Rows>)> {
    let (mut fields, mut columns, mut offset) = (Vec::new(), Vec::new(), 0);
    for number in 1..=columns::count(&hdu.header)? {
        let (column, field) = Column::new(&hdu.header, number, offset, area.row_bytes)?;
        offset += column.stride.words * big_endian::width(column.word());
        fields.push(field);
        columns.push(column);
    }
    if offset != area.row_bytes {
        return Err(invalid!(
            "the columns add up to {offset} bytes a row, but NAXIS1 = {}",
            area.row_bytes
        ));
    }
    let heap_offset = match hdu.header.text("THEAP") {
        Some(_) => hdu.header.size("THEAP")?.min(hdu.data_bytes),
        None => area.count * area.row_bytes as u64,
    };
    let heap = hdu.data_start + heap_offset..hdu.data_start + hdu.data_bytes;
    let heap_per_row = (heap.end - heap.start) / area.count.max(1);
    area.batch_rows = area
        .batch_rows
        .min(((4 << 20) / heap_per_row.max(1)).max(1) as usize);
    Ok((
        fields,
        Arc::new(BinaryTable {
            area,
            heap,
            columns,
        }),
    ))
}

impl Rows for BinaryTable {
    fn read(self: Arc<Self>, columns: Vec<usize>) -> Chunks {
        in_parallel(self.area.batch_count(), 2, move |batch| {
            self.decode(self.area.batch(batch), &columns)
        })
    }
}

impl BinaryTable {
    fn decode(&self, range: Range<u64>, chosen: &[usize]) -> io::Result<Chunk> {
        let rows = (range.end - range.start) as usize;
        let mut gathered: Vec<_> = (chosen.iter().map(|&index| &self.columns[index]))
            .map(|column| {
                (
                    column,
                    Words::new(column.word(), rows * column.stride.words),
                )
            })
            .collect();
        let step = (CACHED_BYTES / self.area.row_bytes).max(1);
        let mut bytes = Vec::new();
        for first in range.clone().step_by(step) {
            self.area
                .read(first..range.end.min(first + step as u64), &mut bytes)?;
            for (column, words) in &mut gathered {
                words.gather(&bytes, column.stride);
            }
        }
        // Cells may share heap bytes, but not so often that a small file fills the memory.
        let heap_bytes = (self.heap.end - self.heap.start) as usize;
        let mut budget = heap_bytes
            .saturating_mul(4)
            .clamp(16 << 20, limits::ROW_BYTES);
        let finish = |(column, words): (&Column, Words)| {
            if column.form.pointer.is_some() {
                return self.follow(column, words, range.start, &mut budget);
            }
            let elements = column.elements(words, repeat_n(column.form.repeat, rows))?;
            column.shape.group(elements, rows, &[], None)
        };
        Ok(Chunk {
            rows,
            columns: gathered
                .into_iter()
                .map(finish)
                .collect::<io::Result<_>>()?,
        })
    }

    /// Fetches the variable-length cells that `pointers` name by count and offset.
    fn follow(
        &self,
        column: &Column,
        pointers: Words,
        first_row: u64,
        budget: &mut usize,
    ) -> io::Result<ArrayRef> {
        let pointers = match pointers {
            Words::Four(words) => words.into_iter().map(u64::from).collect(),
            Words::Eight(words) => words,
            _ => Vec::new(),
        };
        let (mut words, mut counts) = (Words::new(&column.element, 0), Vec::new());
        let (mut window, mut window_start) = (Vec::new(), 0);
        for (row, &[count, offset]) in (first_row + 1..).zip(pointers.as_chunks::<2>().0) {
            counts.push(count as usize);
            if count == 0 {
                continue;
            }
            let size = column
                .form
                .words(count as usize)
                .saturating_mul(big_endian::width(&column.element));
            let start = self.heap.start.saturating_add(offset);
            if start.saturating_add(size as u64) > self.heap.end {
                return Err(invalid!(
                    "row {row}: a variable-length cell points outside the heap"
                ));
            }
            *budget = (budget.checked_sub(size.max(count as usize))).ok_or_else(|| {
                invalid!("row {row}: variable-length cells exceed the size limit")
            })?;
            if start < window_start || start + size as u64 > window_start + window.len() as u64 {
                (window, window_start) = (self.area.input.up_to(start, size.max(16 << 10))?, start);
            }
            words.extend(&window[(start - window_start) as usize..][..size]);
        }
        let elements = column.elements(words, counts.iter().copied())?;
        let lengths: Vec<_> = counts
            .iter()
            .map(|&count| column.form.elements(count))
            .collect();
        column.shape.group(elements, counts.len(), &lengths, None)
    }
}
