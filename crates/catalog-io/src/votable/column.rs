//! What a `FIELD` element says.

use std::io;

use arrow_schema::{DataType, Field};

use super::xml::Tag;
use crate::column::{Notes, Shape, join_axes, keys, parse_axes};
use crate::error::invalid;
use crate::limits;

/// Marks the text column that stands for unsigned 64-bit integers, which VOTable lacks.
pub(super) const UNSIGNED_XTYPE: &str = "agnometer:uint64";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Packing {
    /// One element in each word.
    Words,
    Bits,
    /// Text in UTF-16 rather than in bytes.
    WideText,
}

#[derive(Clone)]
pub(super) struct Column {
    pub(super) field: Field,
    /// The type of an element as stored.
    pub(super) element: DataType,
    pub(super) packing: Packing,
    /// Elements, or characters, in each cell; `None` if the cell says.
    pub(super) count: Option<usize>,
    /// Elements in each of the values that a cell's count refers to: a complex number has two.
    pub(super) per_value: usize,
    /// Values along the fixed axes of a variable array: 2 for `2x*`.
    pub(super) per_slice: usize,
    pub(super) null: String,
    /// The `ID` that it refers to, which may be a `COOSYS`'s.
    pub(super) reference: String,
}

impl Column {
    pub(super) fn new(tag: &Tag) -> io::Result<Self> {
        let name = [tag.get("name"), tag.get("ID")]
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or_default();
        let (element, packing, per_value) = match tag.get("datatype") {
            "boolean" => (DataType::Boolean, Packing::Words, 1),
            "bit" => (DataType::Boolean, Packing::Bits, 1),
            "unsignedByte" => (DataType::UInt8, Packing::Words, 1),
            "short" => (DataType::Int16, Packing::Words, 1),
            "unsignedShort" => (DataType::UInt16, Packing::Words, 1),
            "unsignedInt" => (DataType::UInt32, Packing::Words, 1),
            "unsignedLong" => (DataType::UInt64, Packing::Words, 1),
            "int" | "integer" => (DataType::Int32, Packing::Words, 1),
            "long" => (DataType::Int64, Packing::Words, 1),
            "float" => (DataType::Float32, Packing::Words, 1),
            "double" => (DataType::Float64, Packing::Words, 1),
            "floatComplex" => (DataType::Float32, Packing::Words, 2),
            "doubleComplex" => (DataType::Float64, Packing::Words, 2),
            "" => (DataType::Null, Packing::Words, 1),
            "char" | "string" => (DataType::Utf8, Packing::Words, 1),
            "unicodeChar" => (DataType::Utf8, Packing::WideText, 1),
            other => {
                return Err(invalid!(
                    "column {name}: {other:?} is not a VOTable datatype"
                ));
            }
        };
        let size = tag.get("arraysize").trim();
        let slice = size.rsplit_once('x').filter(|_| size.ends_with('*'));
        let slice = slice.and_then(|(fixed, _)| parse_axes(fixed, 'x'));
        let per_slice = slice.map_or(1, |(_, values)| values.clamp(1, limits::LINE_BYTES));
        let (axes, count) = match size {
            "" => (Vec::new(), Some(per_value)),
            _ if size.ends_with('*') => (Vec::new(), None),
            _ => {
                let (axes, values) = parse_axes(size, 'x')
                    .ok_or_else(|| invalid!("column {name}: {size:?} is not an arraysize"))?;
                limits::check(values, limits::LINE_BYTES, "elements in a cell")?;
                (axes, Some(values * per_value))
            }
        };
        let data_type = match count {
            _ if element == DataType::Utf8 && tag.get("xtype") == UNSIGNED_XTYPE => {
                DataType::UInt64
            }
            _ if matches!(element, DataType::Utf8 | DataType::Null) => element.clone(),
            Some(1) => element.clone(),
            Some(count) => Shape::Fixed(count).holding(element.clone()),
            None => Shape::Variable.holding(element.clone()),
        };
        // VizieR puts units that are not standard, such as "h:m:s", in quotes.
        let unit = tag.get("unit");
        let unit = unit
            .strip_prefix('"')
            .and_then(|unit| unit.strip_suffix('"'))
            .unwrap_or(unit);
        let has_shape = axes.len() > 1 && element != DataType::Utf8;
        let field = Field::new(name, data_type, true)
            .noting(keys::UNIT, unit)
            .noting(keys::UCD, tag.get("ucd"))
            .noting(
                keys::SHAPE,
                &if has_shape {
                    join_axes(&axes, ",")
                } else {
                    String::new()
                },
            );
        Ok(Self {
            field,
            element,
            packing,
            count,
            per_value,
            per_slice,
            null: String::new(),
            reference: tag.get("ref").into(),
        })
    }
}
