//! The format of a binary table's column.

use arrow_schema::DataType;

/// A `TFORM` value.
pub(super) struct Form {
    pub(super) repeat: usize,
    pub(super) code: u8,
    /// For a variable-length column, the type of the two words that point into the heap.
    pub(super) pointer: Option<DataType>,
}

impl Form {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
        let repeat = if digits.is_empty() {
            1
        } else {
            digits.parse::<u32>().ok()? as usize
        };
        Some(match *rest.to_ascii_uppercase().as_bytes() {
            [b'P' | b'Q', code, ..] if repeat == 0 => Self {
                repeat,
                code,
                pointer: None,
            },
            [b'P', code, ..] if repeat == 1 => Self {
                repeat,
                code,
                pointer: Some(DataType::UInt32),
            },
            [b'Q', code, ..] if repeat == 1 => Self {
                repeat,
                code,
                pointer: Some(DataType::UInt64),
            },
            [code, ..] => Self {
                repeat,
                code,
                pointer: None,
            },
            [] => return None,
        })
    }

    pub(super) fn element(&self) -> Option<DataType> {
        Some(match self.code {
            b'L' | b'X' => DataType::Boolean,
            b'A' => DataType::Utf8,
            b'B' => DataType::UInt8,
            b'I' => DataType::Int16,
            b'J' => DataType::Int32,
            b'K' => DataType::Int64,
            b'E' | b'C' => DataType::Float32,
            b'D' | b'M' => DataType::Float64,
            _ => return None,
        })
    }

    /// The elements in `count` values: a complex number is two.
    pub(super) fn elements(&self, count: usize) -> usize {
        count.saturating_mul(if matches!(self.code, b'C' | b'M') {
            2
        } else {
            1
        })
    }

    /// The words that store `count` values: bits share bytes.
    pub(super) fn words(&self, count: usize) -> usize {
        if self.code == b'X' {
            count.div_ceil(8)
        } else {
            self.elements(count)
        }
    }
}
