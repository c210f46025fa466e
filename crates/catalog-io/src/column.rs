//! What all formats share about a column: its name, notes and shape.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, FixedSizeListArray, ListArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, FieldRef};

/// The keys of a field's metadata.
pub mod keys {
    /// The unit, as the file spells it.
    pub const UNIT: &str = "unit";
    /// What the column holds.
    pub const DESCRIPTION: &str = "description";
    /// The IVOA unified content descriptor.
    pub const UCD: &str = "ucd";
    /// The frame of a coordinate, in lower case and with any equinox after a blank: `icrs`,
    /// `fk5 J2000`, `fk4 B1950`, `galactic`, or another as the file names it.
    pub const FRAME: &str = "frame";
    /// The epoch of a coordinate, as a VOTable gives it: `J2016.0`.
    pub const EPOCH: &str = "epoch";
    /// How FITS says to display the values, as in `TDISP`: `F8.3`.
    pub const DISPLAY: &str = "display";
    /// The name that this column shares with another in the file: `ra` on `ra_1` and `ra_2`.
    pub const REPEATED_NAME: &str = "repeated";
    /// The heading of a text column that gave both name and unit, such as `flux [mJy]`.
    pub const HEADING: &str = "heading";
    /// On text whose later cells may be longer: a large FITS table leaves room, rather than start again.
    pub const MAY_GROW: &str = "may_grow";
    /// The axes of an array cell, fastest first, such as `5,3`. The cell itself is flat.
    pub const SHAPE: &str = "shape";
}

/// A column that may hold nulls, with its unit and description unless they are empty.
pub fn described(name: &str, kind: DataType, unit: &str, description: &str) -> Field {
    let mut field = Field::new(name, kind, true);
    for (key, text) in [(keys::UNIT, unit), (keys::DESCRIPTION, description)] {
        if !text.is_empty() {
            field.metadata_mut().insert(key, text);
        }
    }
    field
}

/// Runs `$body` with `$T` set to the Arrow type of an integer column, or else `$other`.
macro_rules! with_integer {
    ($data_type:expr, $T:ident => $body:expr, _ => $other:expr) => {
        $crate::column::with_integer!(@each $data_type, $T, $body, $other,
            Int8 Int8Type Int16 Int16Type Int32 Int32Type Int64 Int64Type
            UInt8 UInt8Type UInt16 UInt16Type UInt32 UInt32Type UInt64 UInt64Type)
    };
    (@each $data_type:expr, $T:ident, $body:expr, $other:expr, $($name:ident $type:ident)*) => {
        match $data_type {
            $(arrow_schema::DataType::$name => {
                type $T = arrow_array::types::$type;
                $body
            })*
            _ => $other,
        }
    };
}
pub(crate) use with_integer;

/// Notes on a field.
pub(crate) trait Notes {
    /// Adds a note, unless it is blank.
    fn noting(self, key: &str, value: &str) -> Self;
    fn note(&self, key: &str) -> Option<&str>;
}

impl Notes for Field {
    fn noting(mut self, key: &str, value: &str) -> Self {
        if !value.trim().is_empty() {
            self.metadata_mut()
                .insert(key.to_owned(), value.trim().to_owned());
        }
        self
    }

    fn note(&self, key: &str) -> Option<&str> {
        self.metadata().get(key).map(String::as_str)
    }
}

/// Names the unnamed columns `col1`, `col2`, ... and numbers every bearer of a repeated name, so
/// that none of them answers to it by accident.
pub(crate) fn with_distinct_names(fields: Vec<Field>) -> Vec<Field> {
    let mut bearers = HashMap::<String, usize>::new();
    for field in &fields {
        *bearers.entry(field.name().clone()).or_default() += 1;
    }
    let mut taken: HashSet<String> = bearers.keys().map(|name| name.to_lowercase()).collect();
    let mut last_number = HashMap::<String, usize>::new();
    let rename = |(index, field): (usize, Field)| {
        let old = field.name().clone();
        if !old.is_empty() && bearers[&old] == 1 {
            return field;
        }
        let stem = if old.is_empty() {
            format!("col{}", index + 1)
        } else {
            old.clone()
        };
        let number = last_number.entry(stem.clone()).or_default();
        let mut name = stem.clone();
        while !taken.insert(name.to_lowercase()) {
            *number += 1;
            name = format!("{stem}_{number}");
        }
        field.with_name(name).noting(keys::REPEATED_NAME, &old)
    };
    fields.into_iter().enumerate().map(rename).collect()
}

/// How many elements each cell of a column has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Scalar,
    Fixed(usize),
    Variable,
}

impl Shape {
    /// A column type's shape, and the type of its elements.
    pub(crate) fn of(data_type: &DataType) -> (Self, &DataType) {
        match data_type {
            DataType::FixedSizeList(item, count) => {
                (Self::Fixed(*count as usize), item.data_type())
            }
            DataType::List(item) => (Self::Variable, item.data_type()),
            scalar => (Self::Scalar, scalar),
        }
    }

    /// The type of a column of this shape.
    pub(crate) fn holding(self, element: DataType) -> DataType {
        match self {
            Self::Scalar => element,
            Self::Fixed(count) => DataType::FixedSizeList(item(element), count as i32),
            Self::Variable => DataType::List(item(element)),
        }
    }

    /// Groups `elements` into `rows` cells. Only a variable shape looks at `lengths`.
    pub(crate) fn group(
        self,
        elements: ArrayRef,
        rows: usize,
        lengths: &[usize],
        nulls: Option<NullBuffer>,
    ) -> std::io::Result<ArrayRef> {
        let item = item(elements.data_type().clone());
        let grouped: Result<ArrayRef, _> = match self {
            Self::Scalar => Ok(elements),
            Self::Fixed(count) => {
                FixedSizeListArray::try_new_with_length(item, count as i32, elements, nulls, rows)
                    .map(|list| Arc::new(list) as _)
            }
            Self::Variable => {
                let offsets = OffsetBuffer::from_lengths(lengths.iter().copied());
                ListArray::try_new(item, offsets, elements, nulls).map(|list| Arc::new(list) as _)
            }
        };
        grouped.map_err(std::io::Error::other)
    }
}

/// The elements of all cells of a column, in order.
pub(crate) struct Elements {
    pub(crate) values: ArrayRef,
    /// Covers the elements of null cells too.
    pub(crate) nulls: Option<NullBuffer>,
    /// The length of each cell of a variable-length column.
    pub(crate) lengths: Vec<usize>,
}

impl Elements {
    pub(crate) fn of(column: &ArrayRef) -> Self {
        let (values, of_cells, lengths) = if let Some(list) = column.as_fixed_size_list_opt() {
            let nulls = list
                .nulls()
                .map(|nulls| nulls.expand(list.value_length() as usize));
            (list.values().clone(), nulls, Vec::new())
        } else if let Some(list) = column.as_list_opt::<i32>() {
            let lengths: Vec<_> = list.offsets().lengths().collect();
            let nulls = list.nulls().map(|nulls| {
                nulls
                    .iter()
                    .zip(&lengths)
                    .flat_map(|(valid, &n)| std::iter::repeat_n(valid, n))
                    .collect()
            });
            let values = list
                .values()
                .slice(list.offsets()[0] as usize, lengths.iter().sum());
            (values, nulls, lengths)
        } else {
            (column.clone(), None, Vec::new())
        };
        Self {
            nulls: NullBuffer::union(of_cells.as_ref(), values.nulls()),
            values,
            lengths,
        }
    }
}

fn item(element: DataType) -> FieldRef {
    Arc::new(Field::new_list_field(element, true))
}

/// The axes in a field's [`keys::SHAPE`] note, if they multiply to `count`.
pub(crate) fn axes(field: &Field, count: usize) -> Option<Vec<usize>> {
    let (axes, product) = parse_axes(field.note(keys::SHAPE)?, ',')?;
    (product == count).then_some(axes)
}

/// A list of axis lengths, and their product.
pub(crate) fn parse_axes(text: &str, separator: char) -> Option<(Vec<usize>, usize)> {
    let axes = text.split(separator).map(|axis| axis.trim().parse().ok());
    let axes: Vec<usize> = axes.collect::<Option<_>>()?;
    let product = axes
        .iter()
        .try_fold(1usize, |product, &axis| product.checked_mul(axis))?;
    (axes.len() <= crate::limits::NESTING).then_some((axes, product))
}

pub(crate) fn join_axes(axes: &[usize], separator: &str) -> String {
    axes.iter()
        .map(usize::to_string)
        .collect::<Vec<_>>()
        .join(separator)
}
