//! The cells of any column as numbers or as text.

use std::borrow::Cow;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, ArrowPrimitiveType};
use arrow_array::{ArrayRef, Float64Array};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_schema::DataType;

use crate::column::with_integer;
use crate::text::render::{Brackets, Renderer};
use crate::{is_missing, parse_number};

/// A column read as numbers.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Numbers {
    /// One value a row, NaN where there is none.
    pub values: Vec<f64>,
    /// The rows, ascending, that hold something other than a number or a missing value.
    pub unreadable: Vec<usize>,
}

/// Reads any column as numbers; of a column of arrays, the `element` counted from 0.
///
/// Text is read cell by cell with [`parse_number`], so a stray word costs one row, and may hold
/// arrays such as `(1, 2)`. True is 1. An array too short for `element` is missing; one of several
/// values where no element is named is unreadable.
pub fn numbers(column: &dyn Array, element: Option<usize>) -> Numbers {
    fn convert<T: ArrowPrimitiveType>(
        column: &dyn Array,
        f: impl Fn(T::Native) -> f64,
    ) -> Vec<f64> {
        column
            .as_primitive::<T>()
            .values()
            .iter()
            .map(|&value| f(value))
            .collect()
    }
    let mut values = match column.data_type() {
        DataType::Utf8 => return of_text(column, element),
        DataType::FixedSizeList(_, count) => {
            let count = *count as usize;
            let all = column.as_fixed_size_list().values();
            return of_arrays(column, all, element, |row| (row * count, count));
        }
        DataType::List(_) => {
            let list = column.as_list::<i32>();
            let cell = |row: usize| {
                (
                    list.offsets()[row] as usize,
                    list.value_length(row) as usize,
                )
            };
            return of_arrays(column, list.values(), element, cell);
        }
        _ if element.is_some_and(|element| element > 0) => vec![f64::NAN; column.len()],
        DataType::Float64 => convert::<Float64Type>(column, |value| value),
        DataType::Float32 => convert::<Float32Type>(column, f64::from),
        DataType::Boolean => column.as_boolean().values().iter().map(f64::from).collect(),
        other => {
            with_integer!(other, T => convert::<T>(column, |v| v as f64), _ => vec![f64::NAN; column.len()])
        }
    };
    if let Some(nulls) = column.nulls() {
        (!nulls.inner())
            .set_indices()
            .for_each(|row| values[row] = f64::NAN);
    }
    Numbers {
        values,
        unreadable: Vec::new(),
    }
}

/// `cell` gives each row's number, NaN if it is missing, or `None` if it is unreadable.
fn by_row(column: &dyn Array, cell: impl Fn(usize) -> Option<f64>) -> Numbers {
    let (nulls, mut unreadable) = (column.nulls(), Vec::new());
    let value = |row| match nulls {
        Some(nulls) if nulls.is_null(row) => f64::NAN,
        _ => cell(row).unwrap_or_else(|| {
            unreadable.push(row);
            f64::NAN
        }),
    };
    Numbers {
        values: (0..column.len()).map(value).collect(),
        unreadable,
    }
}

fn of_text(column: &dyn Array, element: Option<usize>) -> Numbers {
    let strings = column.as_string::<i32>();
    by_row(column, |row| {
        let mut cell = strings.value(row);
        if let Some(element) = element {
            cell = cell
                .trim()
                .trim_matches(['(', ')', '[', ']'])
                .split(',')
                .nth(element)
                .unwrap_or("");
        }
        parse_number(cell).or_else(|| is_missing(cell).then_some(f64::NAN))
    })
}

fn of_arrays(
    column: &dyn Array,
    all: &dyn Array,
    element: Option<usize>,
    start_and_length: impl Fn(usize) -> (usize, usize),
) -> Numbers {
    let all = numbers(all, None);
    by_row(column, |row| {
        match (start_and_length(row), element.unwrap_or(0)) {
            ((_, 2..), _) if element.is_none() => None,
            ((_, length), element) if element >= length => Some(f64::NAN),
            ((start, _), element) => all
                .unreadable
                .binary_search(&(start + element))
                .is_err()
                .then(|| all.values[start + element]),
        }
    })
}

/// One cell of any column as our CSV spells it before quoting, or `None` if it is null or NaN.
pub fn text(column: &dyn Array, row: usize) -> Option<Cow<'_, str>> {
    if let Some(strings) = column.as_string_opt::<i32>() {
        return strings.is_valid(row).then(|| strings.value(row).into());
    }
    let mut text = Vec::new();
    let is_present = Renderer::new(column, Brackets::Round).render(row, &mut text);
    is_present.then(|| String::from_utf8_lossy(&text).into_owned().into())
}

/// A column of numbers in which NaN is null.
pub fn number_array(values: Vec<f64>) -> ArrayRef {
    let known = NullBuffer::new(BooleanBuffer::collect_bool(values.len(), |row| {
        !values[row].is_nan()
    }));
    Arc::new(Float64Array::new(
        values.into(),
        Some(known).filter(|known| known.null_count() > 0),
    ))
}
