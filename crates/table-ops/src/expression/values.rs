//! A column's worth of intermediate results.

use std::sync::Arc;

use arrow_array::{
    Array, ArrayRef, BooleanArray, Float64Array, Int64Array, StringArray, cast::AsArray,
    downcast_integer_array,
};
use arrow_schema::DataType;

#[derive(Clone)]
pub(super) enum Values {
    Logicals(Vec<Option<bool>>),
    /// Wide enough for both signed and unsigned 64-bit cells.
    Integers(Vec<Option<i128>>),
    /// NaN where missing.
    Numbers(Vec<f64>),
    /// Numbers that a file holds in single precision.
    Singles(Vec<f64>),
    Texts(Vec<Option<String>>),
}

impl Values {
    pub(super) fn of_column(name: &str, column: &dyn Array) -> Result<Self, String> {
        Ok(downcast_integer_array!(
            column => Self::Integers(column.iter().map(|cell| cell.map(i128::from)).collect()),
            DataType::Boolean => Self::Logicals(column.as_boolean().iter().collect()),
            DataType::Float32 => Self::Singles(catalog_io::numbers(column, None).values),
            DataType::Float64 | DataType::Null => Self::Numbers(catalog_io::numbers(column, None).values),
            DataType::List(_) | DataType::FixedSizeList(..) => {
                return Err(format!("`{name}` has several values in each row; choose one, as in {name}[0]"));
            }
            _ => Self::Texts((0..column.len()).map(|row| trimmed_text(column, row)).collect()),
        ))
    }

    /// Element `index` of a vector column, or that character of a text column.
    pub(super) fn of_element(name: &str, column: &dyn Array, index: usize) -> Result<Self, String> {
        let element = |cell: Option<ArrayRef>| {
            cell.filter(|cell| index < cell.len())
                .map(|cell| cell.slice(index, 1))
        };
        let (cells, item): (Vec<_>, _) = match column.data_type() {
            DataType::FixedSizeList(_, size) if index >= *size as usize => {
                return Err(format!("`{name}` has {size} elements, numbered from 0"));
            }
            DataType::FixedSizeList(item, _) => (
                column.as_fixed_size_list().iter().map(element).collect(),
                item,
            ),
            DataType::List(item) => (column.as_list::<i32>().iter().map(element).collect(), item),
            DataType::Utf8 => {
                let part = |row| part_of(&trimmed_text(column, row)?, index);
                return Ok(Self::Texts((0..column.len()).map(part).collect()));
            }
            _ => {
                return Err(format!(
                    "`{name}` has one number in each row, so it has no elements"
                ));
            }
        };
        let null = arrow_array::new_null_array(item.data_type(), 1);
        let empty = null.slice(0, 0);
        let pieces = cells
            .iter()
            .map(|cell| cell.as_ref().unwrap_or(&null))
            .chain([&empty]);
        let pieces: Vec<&dyn Array> = pieces.map(|piece| piece.as_ref()).collect();
        Self::of_column(
            name,
            &arrow_select::concat::concat(&pieces).map_err(|cause| cause.to_string())?,
        )
    }

    /// Text that is no number counts as missing.
    pub(super) fn into_numbers(self) -> Vec<f64> {
        match self {
            Self::Numbers(values) | Self::Singles(values) => values,
            Self::Logicals(values) => values
                .into_iter()
                .map(|value| value.map_or(f64::NAN, f64::from))
                .collect(),
            Self::Integers(values) => values
                .into_iter()
                .map(|value| value.map_or(f64::NAN, |value| value as f64))
                .collect(),
            Self::Texts(values) => catalog_io::numbers(&StringArray::from(values), None).values,
        }
    }

    /// Whole numbers, exactly. Anything else counts as missing.
    pub(super) fn into_integers(self) -> Vec<Option<i128>> {
        let whole = |number: f64| (number.fract() == 0.0).then_some(number as i128);
        match self {
            Self::Integers(values) => values,
            Self::Texts(values) => {
                let parse = |text: String| text.parse().ok().or_else(|| whole(text.parse().ok()?));
                values.into_iter().map(|value| parse(value?)).collect()
            }
            other => other.into_numbers().into_iter().map(whole).collect(),
        }
    }

    pub(super) fn into_logicals(self) -> Result<Vec<Option<bool>>, String> {
        match self {
            Self::Logicals(values) => Ok(values),
            _ => Err(
                "a condition is needed, such as `flag == 1` or `known(column)`, not a plain value"
                    .into(),
            ),
        }
    }

    pub(super) fn known(&self) -> Vec<bool> {
        match self {
            Self::Logicals(values) => values.iter().map(Option::is_some).collect(),
            Self::Integers(values) => values.iter().map(Option::is_some).collect(),
            Self::Texts(values) => values.iter().map(Option::is_some).collect(),
            Self::Numbers(values) | Self::Singles(values) => {
                values.iter().map(|value| !value.is_nan()).collect()
            }
        }
    }

    pub(super) fn into_array(self) -> Result<ArrayRef, String> {
        Ok(match self {
            Self::Logicals(values) => Arc::new(BooleanArray::from(values)),
            Self::Texts(values) => Arc::new(StringArray::from(values)),
            Self::Numbers(values) | Self::Singles(values) => Arc::new(
                values
                    .into_iter()
                    .map(|value| value.is_finite().then_some(value))
                    .collect::<Float64Array>(),
            ),
            Self::Integers(values) => {
                let narrowed = values
                    .into_iter()
                    .map(|value| value.map(i64::try_from).transpose());
                let too_large = |_| "the result does not fit a signed 64-bit integer".to_owned();
                Arc::new(
                    narrowed
                        .collect::<Result<Int64Array, _>>()
                        .map_err(too_large)?,
                )
            }
        })
    }
}

fn trimmed_text(column: &dyn Array, row: usize) -> Option<String> {
    catalog_io::text(column, row)
        .map(|text| text.trim().to_owned())
        .filter(|text| !text.is_empty())
}

/// An element of a vector that was saved as text, `(1, 2)`; of any other text, a character.
fn part_of(text: &str, index: usize) -> Option<String> {
    match text
        .strip_prefix(['(', '['])
        .and_then(|text| text.strip_suffix([')', ']']))
    {
        Some(elements) => elements
            .split(',')
            .nth(index)
            .map(|element| element.trim().to_owned()),
        None => text.chars().nth(index).map(String::from),
    }
}

/// `combine` applied row by row.
pub(super) fn zip<A, B, T>(a: Vec<A>, b: Vec<B>, combine: impl Fn(A, B) -> T) -> Vec<T> {
    a.into_iter().zip(b).map(|(a, b)| combine(a, b)).collect()
}
