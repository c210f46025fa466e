//! The ways that we store a column in a binary table.

use crate::column::Shape;

/// How one element is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Storage {
    Logical,
    Float {
        bytes: usize,
    },
    /// The stored value is the physical one minus `zero`; `null` is a stored value not in use.
    Integer {
        bytes: usize,
        zero: i128,
        null: Option<i64>,
    },
    Text {
        bytes: usize,
    },
}

impl Storage {
    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Logical => 1,
            Self::Float { bytes } | Self::Integer { bytes, .. } | Self::Text { bytes } => bytes,
        }
    }

    pub(super) fn code(self) -> char {
        match (self, self.bytes()) {
            (Self::Logical, _) => 'L',
            (Self::Text { .. }, _) => 'A',
            (Self::Float { .. }, 4) => 'E',
            (Self::Float { .. }, _) => 'D',
            (_, 1) => 'B',
            (_, 2) => 'I',
            (_, 4) => 'J',
            _ => 'K',
        }
    }
}

/// How one column is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot {
    pub(super) storage: Storage,
    pub(super) shape: Shape,
}

impl Slot {
    /// Its width in a row.
    pub(super) fn bytes(self) -> usize {
        match self.shape {
            Shape::Scalar => self.storage.bytes(),
            Shape::Fixed(count) => count * self.storage.bytes(),
            Shape::Variable => 16,
        }
    }
}
