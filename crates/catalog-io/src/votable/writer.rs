//! Writing TABLEDATA, the serialisation that every program reads.

use std::io::{self, Write};

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, RecordBatch};
use arrow_schema::{DataType, Field, Schema};

use super::column::UNSIGNED_XTYPE;
use crate::column::{Elements, Notes, Shape, axes, join_axes, keys};
use crate::error::invalid;
use crate::frame;
use crate::sink::Sink;
use crate::text::render::{Brackets, Renderer, write_rows};
use crate::writer::Encoder;

pub(crate) struct Writer {
    sink: Sink,
}

/// How a column is declared and spelled.
struct Declaration {
    datatype: &'static str,
    brackets: Brackets,
    is_text: bool,
}

impl Declaration {
    /// Integers that VOTable lacks are widened, as are those in arrays, to leave a value for nulls.
    fn of(data_type: &DataType) -> Self {
        use DataType::{
            Boolean, Float32, Float64, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64,
        };
        let (shape, element) = Shape::of(data_type);
        let (datatype, missing) = match (element, shape == Shape::Scalar) {
            (Boolean, _) => ("boolean", "?"),
            (Float32, _) => ("float", "NaN"),
            (Float64, _) => ("double", "NaN"),
            (UInt8, true) => ("unsignedByte", ""),
            (Int8 | UInt8, _) | (Int16, true) => ("short", "-32768"),
            (Int16 | UInt16, _) | (Int32, true) => ("int", "-2147483648"),
            (Int32 | UInt32 | Int64, _) => ("long", "-9223372036854775808"),
            (UInt64, _) => {
                return Self {
                    datatype: "char",
                    brackets: Brackets::Json,
                    is_text: true,
                };
            }
            _ => {
                return Self {
                    datatype: "unicodeChar",
                    brackets: Brackets::Json,
                    is_text: true,
                };
            }
        };
        Self {
            datatype,
            brackets: Brackets::None { missing },
            is_text: false,
        }
    }
}

/// Text for an attribute. XML cannot hold control characters, so they become blanks.
fn escaped(text: &str) -> String {
    let text = quick_xml::escape::escape(text).replace('\n', "&#10;");
    text.replace(char::is_control, " ")
}

/// The attributes of a column's `COOSYS`, if it has a frame.
fn system_of(field: &Field) -> Option<String> {
    let (system, equinox) = frame::parts(field.note(keys::FRAME)?);
    let system = match system {
        "icrs" => "ICRS".into(),
        "fk4" | "fk5" => format!("eq_{}", system.to_uppercase()),
        other => other.replace("_fk", "_FK"),
    };
    let epoch = field.note(keys::EPOCH).unwrap_or_default();
    let attributes = [("system", &*system), ("equinox", equinox), ("epoch", epoch)];
    let given = attributes.iter().filter(|(_, value)| !value.is_empty());
    Some((given.map(|(key, value)| format!(r#" {key}="{}""#, escaped(value)))).collect())
}

fn write_field(sink: &mut Sink, field: &Field, systems: &[String]) -> io::Result<()> {
    let (declared, (shape, element)) = (
        Declaration::of(field.data_type()),
        Shape::of(field.data_type()),
    );
    write!(
        sink,
        r#"<FIELD name="{}" datatype="{}""#,
        escaped(field.name()),
        declared.datatype
    )?;
    let size = match shape {
        _ if declared.is_text => Some("*".into()),
        Shape::Scalar => None,
        // astropy fails on a fixed size of zero.
        Shape::Fixed(0) | Shape::Variable => Some("*".into()),
        Shape::Fixed(count) => Some(join_axes(&axes(field, count).unwrap_or(vec![count]), "x")),
    };
    let xtype = (*field.data_type() == DataType::UInt64).then_some(UNSIGNED_XTYPE);
    let system = system_of(field).and_then(|system| systems.binary_search(&system).ok());
    let reference = system.map(|number| format!("coosys{number}"));
    let attributes = [
        ("ref", reference.as_deref()),
        ("arraysize", size.as_deref()),
        ("xtype", xtype),
        ("unit", field.note(keys::UNIT)),
        ("ucd", field.note(keys::UCD)),
    ];
    for (key, value) in attributes {
        value.map_or(Ok(()), |value| {
            write!(sink, r#" {key}="{}""#, escaped(value))
        })?;
    }
    write!(sink, ">")?;
    if let Some(text) = field.note(keys::DESCRIPTION) {
        write!(sink, "<DESCRIPTION>{}</DESCRIPTION>", escaped(text))?;
    }
    if let (Brackets::None { missing }, true) = (
        declared.brackets,
        element.is_integer() && shape != Shape::Scalar,
    ) {
        write!(sink, r#"<VALUES null="{missing}"/>"#)?;
    }
    writeln!(sink, "</FIELD>")
}

impl Writer {
    pub(crate) fn new(mut sink: Sink, schema: &Schema) -> io::Result<Self> {
        writeln!(sink, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(
            sink,
            r#"<VOTABLE version="1.4" xmlns="http://www.ivoa.net/xml/VOTable/v1.3">"#
        )?;
        writeln!(sink, "<RESOURCE>")?;
        let mut systems: Vec<_> = (schema.fields().iter())
            .filter_map(|field| system_of(field))
            .collect();
        systems.sort();
        systems.dedup();
        for (number, attributes) in systems.iter().enumerate() {
            writeln!(sink, r#"<COOSYS ID="coosys{number}"{attributes}/>"#)?;
        }
        writeln!(sink, "<TABLE>")?;
        for (key, value) in schema.metadata() {
            let (key, value) = (escaped(key), escaped(value));
            writeln!(
                sink,
                r#"<PARAM name="{key}" datatype="unicodeChar" arraysize="*" value="{value}"/>"#
            )?;
        }
        schema
            .fields()
            .iter()
            .try_for_each(|field| write_field(&mut sink, field, &systems))?;
        writeln!(sink, "<DATA>\n<TABLEDATA>")?;
        Ok(Self { sink })
    }
}

/// What keeps a column from being written faithfully, if anything.
fn obstacle(column: &arrow_array::ArrayRef) -> Option<&'static str> {
    if let Some(strings) = column.as_string_opt::<i32>() {
        let is_illegal = |byte: u8| byte < b' ' && !byte.is_ascii_whitespace() || byte == 0x0c;
        return strings
            .iter()
            .flatten()
            .any(|text| text.bytes().any(is_illegal))
            .then_some("a control character");
    }
    let elements = Elements::of(column).values;
    let longs = elements
        .as_primitive_opt::<Int64Type>()
        .filter(|_| column.data_type().is_nested())?;
    longs
        .iter()
        .any(|value| value == Some(i64::MIN))
        .then_some("the smallest 64-bit integer in an array")
}

impl Encoder for Writer {
    fn write(&mut self, batch: &RecordBatch) -> io::Result<()> {
        let mut columns = Vec::new();
        for (column, field) in batch.columns().iter().zip(batch.schema_ref().fields()) {
            if let Some(obstacle) = obstacle(column) {
                return Err(invalid!(
                    "VOTable cannot hold {obstacle}, as in column {}; write .parquet or .ecsv",
                    field.name()
                ));
            }
            let declared = Declaration::of(column.data_type());
            columns.push((Renderer::new(column, declared.brackets), declared.is_text));
        }
        write_rows(&mut self.sink, batch, |row, line| {
            line.extend_from_slice(b"<TR>");
            for (renderer, is_text) in &columns {
                line.extend_from_slice(b"<TD>");
                let start = line.len();
                if renderer.render(row, line)
                    && *is_text
                    && line[start..].iter().any(|byte| b"<>&\r".contains(byte))
                {
                    let text = String::from_utf8_lossy(&line.split_off(start)).into_owned();
                    line.extend(
                        quick_xml::escape::partial_escape(&text)
                            .replace('\r', "&#13;")
                            .bytes(),
                    );
                }
                line.extend_from_slice(b"</TD>");
            }
            line.extend_from_slice(b"</TR>\n");
        })
    }

    fn finish(mut self: Box<Self>) -> io::Result<Sink> {
        writeln!(
            self.sink,
            "</TABLEDATA>\n</DATA>\n</TABLE>\n</RESOURCE>\n</VOTABLE>"
        )?;
        Ok(self.sink)
    }
}
