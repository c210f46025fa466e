//! The one decoder of big-endian binary cells, for FITS and VOTable.

use std::io;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType, BooleanArray, PrimitiveArray};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer, ScalarBuffer};
use arrow_schema::DataType;

use crate::column::with_integer;
use crate::error::invalid;

/// A column's elements in native byte order, not yet given a meaning.
pub(crate) enum Words {
    One(Vec<u8>),
    Two(Vec<u16>),
    Four(Vec<u32>),
    Eight(Vec<u64>),
}

/// Where a column's cells lie in a run of rows.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    pub(crate) row_bytes: usize,
    pub(crate) offset: usize,
    pub(crate) words: usize,
}

/// The bytes in one element; logicals and characters take one.
pub(crate) fn width(element: &DataType) -> usize {
    element.primitive_width().unwrap_or(1)
}

impl Words {
    pub(crate) fn new(element: &DataType, capacity: usize) -> Self {
        match width(element) {
            2 => Self::Two(Vec::with_capacity(capacity)),
            4 => Self::Four(Vec::with_capacity(capacity)),
            8 => Self::Eight(Vec::with_capacity(capacity)),
            _ => Self::One(Vec::with_capacity(capacity)),
        }
    }

    /// Appends one cell from each of `rows`.
    pub(crate) fn gather(&mut self, rows: &[u8], stride: Stride) {
        match self {
            Self::One(bytes) if stride.words > 1 => {
                for row in rows.chunks_exact(stride.row_bytes) {
                    bytes.extend_from_slice(&row[stride.offset..][..stride.words]);
                }
            }
            Self::One(words) => gather(words, rows, stride, u8::from_be_bytes),
            Self::Two(words) => gather(words, rows, stride, u16::from_be_bytes),
            Self::Four(words) => gather(words, rows, stride, u32::from_be_bytes),
            Self::Eight(words) => gather(words, rows, stride, u64::from_be_bytes),
        }
    }

    /// Appends consecutive elements.
    pub(crate) fn extend(&mut self, bytes: &[u8]) {
        match self {
            Self::One(words) => words.extend_from_slice(bytes),
            Self::Two(words) => extend(words, bytes, u16::from_be_bytes),
            Self::Four(words) => extend(words, bytes, u32::from_be_bytes),
            Self::Eight(words) => extend(words, bytes, u64::from_be_bytes),
        }
    }

    /// Turns integers stored with an offset of half their range into the other signedness.
    pub(crate) fn flip_sign_bits(&mut self) {
        match self {
            Self::One(words) => words.iter_mut().for_each(|word| *word ^= 1 << 7),
            Self::Two(words) => words.iter_mut().for_each(|word| *word ^= 1 << 15),
            Self::Four(words) => words.iter_mut().for_each(|word| *word ^= 1 << 31),
            Self::Eight(words) => words.iter_mut().for_each(|word| *word ^= 1 << 63),
        }
    }

    pub(crate) fn into_buffer(self) -> Buffer {
        match self {
            Self::One(words) => Buffer::from_vec(words),
            Self::Two(words) => Buffer::from_vec(words),
            Self::Four(words) => Buffer::from_vec(words),
            Self::Eight(words) => Buffer::from_vec(words),
        }
    }

    /// The words as numbers or logicals. Integers equal to `null` are missing.
    pub(crate) fn into_array(self, element: &DataType, null: Option<i128>) -> io::Result<ArrayRef> {
        let buffer = self.into_buffer();
        Ok(match element {
            DataType::Float32 => primitive::<Float32Type>(buffer, None),
            DataType::Float64 => primitive::<Float64Type>(buffer, None),
            DataType::Boolean => Arc::new(buffer.iter().map(logical).collect::<BooleanArray>()),
            _ => with_integer!(element,
                T => primitive::<T>(buffer, null.and_then(|null| null.try_into().ok())),
                _ => return Err(invalid!("{element} is not a binary type"))),
        })
    }
}

fn extend<T, const N: usize>(words: &mut Vec<T>, bytes: &[u8], swap: impl Fn([u8; N]) -> T) {
    words.extend(bytes.as_chunks::<N>().0.iter().map(|word| swap(*word)));
}

fn gather<T, const N: usize>(
    words: &mut Vec<T>,
    rows: &[u8],
    stride: Stride,
    swap: impl Fn([u8; N]) -> T + Copy,
) {
    let cell = stride.offset..stride.offset + N * stride.words;
    assert!(cell.start <= cell.end && cell.end <= stride.row_bytes);
    let rows = rows.chunks_exact(stride.row_bytes);
    if stride.words == 1 {
        words.extend(rows.map(|row| swap(row[stride.offset..][..N].as_chunks::<N>().0[0])));
    } else {
        rows.for_each(|row| extend(words, &row[cell.clone()], swap));
    }
}

fn primitive<T: ArrowPrimitiveType>(buffer: Buffer, null: Option<T::Native>) -> ArrayRef {
    let values = ScalarBuffer::<T::Native>::from(buffer);
    let nulls = null.filter(|null| values.contains(null)).map(|null| {
        NullBuffer::new(BooleanBuffer::collect_bool(values.len(), |i| {
            values[i] != null
        }))
    });
    Arc::new(PrimitiveArray::<T>::new(values, nulls))
}

fn logical(byte: &u8) -> Option<bool> {
    match byte {
        b'T' | b't' | b'1' => Some(true),
        b'F' | b'f' | b'0' => Some(false),
        _ => None,
    }
}

/// Cells of packed bits, most significant first, each starting on a new byte.
pub(crate) fn bits(mut bytes: &[u8], counts: impl Iterator<Item = usize>) -> ArrayRef {
    let mut flags = Vec::new();
    for count in counts {
        flags.extend((0..count).map(|bit| bytes[bit / 8] & (0x80 >> (bit % 8)) != 0));
        bytes = &bytes[count.div_ceil(8)..];
    }
    Arc::new(BooleanArray::from(flags))
}

/// Consecutive strings of the given widths. Each ends at a NUL or at trailing blanks, and an empty
/// one is missing. The standards ask for ASCII; other bytes are UTF-8 if they can be, else Latin-1.
pub(crate) fn strings(mut bytes: &[u8], widths: impl Iterator<Item = usize>) -> ArrayRef {
    let mut builder = StringBuilder::with_capacity(widths.size_hint().0, bytes.len());
    for width in widths {
        let (cell, rest) = bytes.split_at(width);
        bytes = rest;
        let mut cell = &cell[..memchr::memchr(0, cell).unwrap_or(width)];
        while let [start @ .., b' '] = cell {
            cell = start;
        }
        match std::str::from_utf8(cell) {
            Ok("") => builder.append_null(),
            Ok(text) => builder.append_value(text),
            Err(_) => builder.append_value(cell.iter().map(|&b| char::from(b)).collect::<String>()),
        }
    }
    Arc::new(builder.finish())
}
