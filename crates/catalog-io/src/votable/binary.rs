//! Rows as base64 of big-endian cells, each row led by null flags in BINARY2.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType};
use arrow_buffer::NullBufferBuilder;
use arrow_schema::DataType;
use base64::engine::general_purpose::STANDARD;
use base64::read::DecoderReader;

use super::column::{Column, Packing};
use super::{BATCH_BYTES, BATCH_ROWS};
use crate::big_endian::{self, Words};
use crate::column::Shape;
use crate::error::invalid;
use crate::input::Stream;
use crate::table::Chunk;
use crate::text::number;
use crate::text::parse::{Cell, CellParser};
use crate::{limits, plain};

struct WithoutBlanks(BufReader<Stream>);

impl Read for WithoutBlanks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.0.read(buffer)?, 0);
            for at in 0..count {
                buffer[kept] = buffer[at];
                kept += usize::from(!buffer[at].is_ascii_whitespace());
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}

pub(super) fn decoded(base64: Stream) -> impl BufRead + Send {
    BufReader::new(DecoderReader::new(
        WithoutBlanks(BufReader::with_capacity(64 << 10, base64)),
        &STANDARD,
    ))
}

/// One column's share of a batch.
struct Cells {
    bytes: Vec<u8>,
    counts: Vec<usize>,
    nulls: NullBufferBuilder,
}

impl Cells {
    /// Reads one cell, and returns its size in the stream.
    fn read(&mut self, stream: &mut impl BufRead, column: &Column) -> io::Result<usize> {
        let (mut count, mut prefix) = (column.count.unwrap_or_default(), [0; 4]);
        if column.count.is_none() {
            stream.read_exact(&mut prefix)?;
            count = u32::from_be_bytes(prefix) as usize * column.per_value;
            if column.element != DataType::Utf8 && !count.is_multiple_of(column.per_slice) {
                return Err(invalid!("an array does not fill its axes"));
            }
        }
        let size = match column.packing {
            Packing::Words => count * big_endian::width(&column.element),
            Packing::Bits => count.div_ceil(8),
            Packing::WideText => 2 * count,
        };
        limits::check(size.max(count), limits::ROW_BYTES, "bytes in a row")?;
        let start = self.bytes.len();
        // Grown as the bytes arrive, so that a false count costs nothing.
        while self.bytes.len() < start + size {
            let ready = stream.fill_buf()?;
            let taken = ready.len().min(start + size - self.bytes.len());
            if taken == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            self.bytes.extend_from_slice(&ready[..taken]);
            stream.consume(taken);
        }
        if column.packing == Packing::WideText {
            let wide = self.bytes.split_off(start);
            let units: Vec<_> = wide
                .as_chunks()
                .0
                .iter()
                .map(|&unit| u16::from_be_bytes(unit))
                .collect();
            self.bytes.extend(String::from_utf16_lossy(&units).bytes());
            count = self.bytes.len() - start;
        }
        self.counts.push(count);
        Ok(size
            + if column.count.is_none() {
                prefix.len()
            } else {
                0
            })
    }

    fn array(&self, column: &Column) -> io::Result<ArrayRef> {
        let (counts, data_type) = (self.counts.iter().copied(), column.field.data_type());
        let mut elements = match (column.packing, &column.element) {
            (Packing::Bits, _) => big_endian::bits(&self.bytes, counts),
            (_, DataType::Utf8) => big_endian::strings(&self.bytes, counts),
            (_, element) => {
                let mut words = Words::new(element, 0);
                words.extend(&self.bytes);
                let null = column.null.trim();
                let values = words.into_array(element, null.parse().ok())?;
                (with_nan_for::<Float32Type>(&values, null, f32::NAN))
                    .or_else(|| with_nan_for::<Float64Type>(&values, null, f64::NAN))
                    .unwrap_or(values)
            }
        };
        if let Some(strings) = elements.as_string_opt::<i32>()
            && (*data_type != DataType::Utf8 || !column.null.is_empty())
        {
            let cells = strings
                .iter()
                .map(|text| Cell::bare(text.unwrap_or_default().as_bytes()));
            let parser = CellParser::new(data_type.clone()).with_null(&column.null);
            elements = parser
                .parse(cells)
                .map_err(|bad| bad.located("a row", column.field.name()))?;
        }
        let cells =
            Shape::of(data_type)
                .0
                .group(elements, self.counts.len(), &self.counts, None)?;
        plain::masked(cells, self.nulls.finish_cloned().as_ref())
    }
}

/// Floats with `nan` in place of their declared null, or `None` if they have another type or no null.
fn with_nan_for<T: ArrowPrimitiveType<Native: fast_float2::FastFloat>>(
    values: &ArrayRef,
    null: &str,
    nan: T::Native,
) -> Option<ArrayRef> {
    let floats = values.as_primitive_opt::<T>()?;
    let null: T::Native = number::float(null.as_bytes(), false)?;
    let replace = |value| if value == null { nan } else { value };
    Some(Arc::new(floats.unary::<_, T>(replace)))
}

pub(super) fn batch(
    stream: &mut impl BufRead,
    has_null_flags: bool,
    columns: &[Column],
    chosen: &[usize],
    first_row: usize,
) -> io::Result<Chunk> {
    let no_cells = |_| Cells {
        bytes: Vec::new(),
        counts: Vec::new(),
        nulls: NullBufferBuilder::new(0),
    };
    let mut cells: Vec<_> = columns.iter().map(no_cells).collect();
    let mut flags = vec![
        0;
        if has_null_flags {
            columns.len().div_ceil(8)
        } else {
            0
        }
    ];
    let (mut rows, mut bytes) = (0, 0);
    let mut read_row = |bytes: &mut usize| {
        if stream.fill_buf()?.is_empty() {
            return Ok(false);
        }
        stream.read_exact(&mut flags)?;
        let mut size = flags.len();
        for (index, (column, cells)) in columns.iter().zip(&mut cells).enumerate() {
            size += cells.read(stream, column)?;
            limits::check(size, limits::ROW_BYTES, "bytes in a row")?;
            cells.nulls.append(
                flags
                    .get(index / 8)
                    .is_none_or(|byte| byte & (0x80 >> (index % 8)) == 0),
            );
        }
        *bytes += size.max(columns.len());
        if size == 0 {
            Err(invalid!("the columns take up no bytes"))
        } else {
            Ok(true)
        }
    };
    while rows < BATCH_ROWS && bytes < BATCH_BYTES {
        match read_row(&mut bytes) {
            Ok(true) => rows += 1,
            Ok(false) => break,
            Err(cause) => {
                return Err(invalid!(
                    "row {}: the binary stream is damaged or cut short ({cause})",
                    first_row + rows
                ));
            }
        }
    }
    let arrays = chosen
        .iter()
        .map(|&index| cells[index].array(&columns[index]));
    Ok(Chunk {
        rows,
        columns: arrays.collect::<io::Result<_>>()?,
    })
}
