//! Any Arrow column as the few types that every format can hold.
//!
//! A structure becomes one column for each member, named `outer.inner`; lists of lists are
//! flattened; dates, decimals and bytes become text.

use std::io;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{self, Float32Type};
use arrow_array::{Array, ArrayRef, BooleanArray, Float64Array, StringArray, new_empty_array};
use arrow_buffer::{ArrowNativeType, NullBuffer};
use arrow_schema::{DataType, Field, TimeUnit};

use crate::column::Shape;
use crate::error::invalid;

/// The fields that [`columns`] makes of a column.
pub(crate) fn fields(field: &Field) -> io::Result<Vec<Field>> {
    let parts = columns(field.name(), &new_empty_array(field.data_type()))?;
    let part = |(name, array): (String, ArrayRef)| {
        Field::new(name, array.data_type().clone(), true).with_metadata(field.metadata().clone())
    };
    Ok(parts.into_iter().map(part).collect())
}

/// The plain columns that a column stands for, with their names.
pub(crate) fn columns(name: &str, array: &ArrayRef) -> io::Result<Vec<(String, ArrayRef)>> {
    let variable =
        |elements: &ArrayRef, bounds| lists(name, array, elements, bounds, Shape::Variable);
    match array.data_type() {
        DataType::Struct(members) => {
            let mut parts = Vec::new();
            for (member, values) in members.iter().zip(array.as_struct().columns()) {
                let values = masked(values.clone(), array.nulls())?;
                parts.extend(columns(&format!("{name}.{}", member.name()), &values)?);
            }
            Ok(parts)
        }
        DataType::Dictionary(..) => {
            let coded = array.as_any_dictionary();
            let values = arrow_select::take::take(coded.values(), coded.keys(), None);
            columns(name, &values.map_err(io::Error::other)?)
        }
        DataType::FixedSizeList(_, count) => {
            let (list, count) = (array.as_fixed_size_list(), *count as usize);
            let bounds = (0..=list.len()).map(|row| row * count).collect();
            lists(name, array, list.values(), bounds, Shape::Fixed(count))
        }
        DataType::List(_) => {
            let list = array.as_list::<i32>();
            variable(list.values(), bounds(list.offsets()))
        }
        DataType::LargeList(_) => {
            let list = array.as_list::<i64>();
            variable(list.values(), bounds(list.offsets()))
        }
        DataType::Map(..) => {
            let map = array.as_map();
            let entries: ArrayRef = Arc::new(map.entries().clone());
            variable(&entries, bounds(map.offsets()))
        }
        other => match scalars(array) {
            Some(plain) => Ok(vec![(name.to_owned(), plain)]),
            None => Err(invalid!(
                "column {name} has the type {other}, which is not supported"
            )),
        },
    }
}

fn bounds(offsets: &[impl ArrowNativeType]) -> Vec<usize> {
    offsets.iter().map(|at| at.as_usize()).collect()
}

/// `array`, null also wherever `nulls` says.
pub(crate) fn masked(array: ArrayRef, nulls: Option<&NullBuffer>) -> io::Result<ArrayRef> {
    let Some(nulls) = nulls else { return Ok(array) };
    arrow_select::nullif::nullif(&array, &BooleanArray::from(!nulls.inner()))
        .map_err(io::Error::other)
}

/// Row `i` of `list` holds `elements[bounds[i]..bounds[i + 1]]`.
fn lists(
    name: &str,
    list: &ArrayRef,
    elements: &ArrayRef,
    bounds: Vec<usize>,
    shape: Shape,
) -> io::Result<Vec<(String, ArrayRef)>> {
    let regroup = |(name, inner): (String, ArrayRef)| {
        let (leaves, bounds, shape): (_, Vec<usize>, _) =
            match (Shape::of(inner.data_type()).0, shape) {
                (Shape::Scalar, _) => (&inner, bounds.clone(), shape),
                (Shape::Fixed(count), outer) => {
                    let shape = if let Shape::Fixed(outer) = outer {
                        Shape::Fixed(outer * count)
                    } else {
                        outer
                    };
                    (
                        inner.as_fixed_size_list().values(),
                        bounds.iter().map(|at| at * count).collect(),
                        shape,
                    )
                }
                (Shape::Variable, _) => {
                    let inner = inner.as_list::<i32>();
                    (
                        inner.values(),
                        bounds
                            .iter()
                            .map(|&at| inner.offsets()[at] as usize)
                            .collect(),
                        Shape::Variable,
                    )
                }
            };
        let lengths: Vec<_> = bounds.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let leaves = leaves.slice(bounds[0], lengths.iter().sum());
        Ok((
            name,
            shape.group(leaves, list.len(), &lengths, list.nulls().cloned())?,
        ))
    };
    columns(name, elements)?.into_iter().map(regroup).collect()
}

fn scalars(array: &ArrayRef) -> Option<ArrayRef> {
    let spelled = |spell: &dyn Fn(usize) -> Option<String>| -> ArrayRef {
        Arc::new(
            (0..array.len())
                .map(|row| array.is_valid(row).then(|| spell(row))?)
                .collect::<StringArray>(),
        )
    };
    macro_rules! each {
        ($type:ident, $method:ident $(, $then:expr)?) => {
            spelled(&|row| Some(array.as_primitive::<types::$type>().$method(row)) $(.flatten().map($then))?)
        };
    }
    macro_rules! moments {
        ($type:ident) => {
            each!($type, value_as_datetime, |moment| format!("{moment:?}"))
        };
    }
    Some(match array.data_type() {
        DataType::Boolean | DataType::Float32 | DataType::Float64 | DataType::Utf8 => array.clone(),
        integer if integer.is_integer() => array.clone(),
        DataType::Null => Arc::new(Float64Array::new_null(array.len())),
        DataType::Float16 => Arc::new(
            array
                .as_primitive::<types::Float16Type>()
                .unary::<_, Float32Type>(f32::from),
        ),
        DataType::LargeUtf8 => Arc::new(array.as_string::<i64>().iter().collect::<StringArray>()),
        DataType::Utf8View => Arc::new(array.as_string_view().iter().collect::<StringArray>()),
        DataType::Binary => spelled(&|row| Some(text_of(array.as_binary::<i32>().value(row)))),
        DataType::LargeBinary => spelled(&|row| Some(text_of(array.as_binary::<i64>().value(row)))),
        DataType::BinaryView => spelled(&|row| Some(text_of(array.as_binary_view().value(row)))),
        DataType::FixedSizeBinary(_) => {
            spelled(&|row| Some(text_of(array.as_fixed_size_binary().value(row))))
        }
        DataType::Decimal32(..) => each!(Decimal32Type, value_as_string),
        DataType::Decimal64(..) => each!(Decimal64Type, value_as_string),
        DataType::Decimal128(..) => each!(Decimal128Type, value_as_string),
        DataType::Decimal256(..) => each!(Decimal256Type, value_as_string),
        DataType::Date32 => each!(Date32Type, value_as_date, |date| date.to_string()),
        DataType::Date64 => moments!(Date64Type),
        DataType::Timestamp(TimeUnit::Second, _) => moments!(TimestampSecondType),
        DataType::Timestamp(TimeUnit::Millisecond, _) => moments!(TimestampMillisecondType),
        DataType::Timestamp(TimeUnit::Microsecond, _) => moments!(TimestampMicrosecondType),
        DataType::Timestamp(TimeUnit::Nanosecond, _) => moments!(TimestampNanosecondType),
        DataType::Time32(TimeUnit::Second) => {
            each!(Time32SecondType, value_as_time, |time| time.to_string())
        }
        DataType::Time32(_) => each!(Time32MillisecondType, value_as_time, |time| time
            .to_string()),
        DataType::Time64(TimeUnit::Microsecond) => {
            each!(Time64MicrosecondType, value_as_time, |time| time
                .to_string())
        }
        DataType::Time64(_) => each!(Time64NanosecondType, value_as_time, |time| time.to_string()),
        DataType::Duration(TimeUnit::Second) => {
            each!(DurationSecondType, value_as_duration, |span| span
                .to_string())
        }
        DataType::Duration(TimeUnit::Millisecond) => {
            each!(DurationMillisecondType, value_as_duration, |span| span
                .to_string())
        }
        DataType::Duration(TimeUnit::Microsecond) => {
            each!(DurationMicrosecondType, value_as_duration, |span| span
                .to_string())
        }
        DataType::Duration(TimeUnit::Nanosecond) => {
            each!(DurationNanosecondType, value_as_duration, |span| span
                .to_string())
        }
        _ => return None,
    })
}

/// Bytes as the text that they hold, or else in hexadecimal.
fn text_of(bytes: &[u8]) -> String {
    match str::from_utf8(bytes).map(|text| text.trim_end_matches('\0')) {
        Ok(text) if !text.contains(char::is_control) => text.to_owned(),
        _ => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
    }
}
