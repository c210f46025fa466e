//! The YAML header of Enhanced CSV (Astropy Proposal for Enhancement 6).

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use arrow_schema::{DataType, Field, Schema};

use super::body::Body;
use super::lines::Lines;
use super::sample::split;
use super::split::Separator;
use super::yaml::{Node, quoted};
use crate::column::{Notes, Shape, axes, join_axes, keys, parse_axes};
use crate::error::invalid;
use crate::input::Input;
use crate::{frame, limits};

pub(super) const SIGNATURE: &str = "# %ECSV";

const TYPES: [(&str, DataType); 13] = [
    ("bool", DataType::Boolean),
    ("int8", DataType::Int8),
    ("int16", DataType::Int16),
    ("int32", DataType::Int32),
    ("int64", DataType::Int64),
    ("uint8", DataType::UInt8),
    ("uint16", DataType::UInt16),
    ("uint32", DataType::UInt32),
    ("uint64", DataType::UInt64),
    ("float32", DataType::Float32),
    ("float64", DataType::Float64),
    ("float16", DataType::Float32),
    ("float128", DataType::Float64),
];

/// What a YAML header says.
pub(crate) struct Description {
    pub(crate) fields: Vec<Field>,
    pub(crate) header: Vec<(String, String)>,
    /// The frame of each of astropy's `SkyCoord`s, by its name.
    frames: HashMap<String, String>,
    separator: Separator,
}

impl Description {
    pub(crate) fn parse(yaml: &str) -> io::Result<Self> {
        // The Gaia archive's free-form part is not quite YAML, and must not cost the columns.
        let (mut strict, mut free, mut is_free) = (String::new(), String::new(), false);
        for line in yaml.split_inclusive('\n') {
            is_free = line.starts_with("meta:") || (is_free && line.starts_with([' ', '-', '\n']));
            if is_free { &mut free } else { &mut strict }.push_str(line);
        }
        let (root, free) = (
            Node::parse(&strict)?,
            Node::parse(&free).unwrap_or(Node::List(Vec::new())),
        );
        let columns = root.get("datatype").items();
        limits::check(columns.len(), limits::COLUMNS, "columns")?;
        let scalars = free
            .get("meta")
            .entries()
            .filter(|(_, value)| !value.text().is_empty());
        let objects = free.get("meta").get("__serialized_columns__").entries();
        let mut description = Self {
            fields: Vec::new(),
            frames: objects
                .map(|(name, object)| (name.into(), frame_of(object)))
                .collect(),
            header: scalars
                .map(|(key, value)| (key.into(), value.text().into()))
                .collect(),
            separator: match root.get("delimiter").text().as_bytes() {
                [byte @ (b',' | b';' | b'\t' | b'|')] => Separator::Byte(*byte),
                _ => Separator::Blanks,
            },
        };
        description.fields = (columns.iter())
            .map(|column| description.with_frame(field(column)))
            .collect();
        Ok(description)
    }

    /// `field` with its frame, if it is a coordinate of a `SkyCoord`, such as `name.ra`.
    pub(crate) fn with_frame(&self, field: Field) -> Field {
        let frame = match field.name().rsplit_once('.') {
            Some((object, "ra" | "dec" | "l" | "b" | "lon" | "lat" | "sgl" | "sgb")) => {
                self.frames.get(object)
            }
            _ => None,
        };
        field.noting(keys::FRAME, frame.map_or("", String::as_str))
    }
}

/// astropy stores an equinox as a Julian date in two parts. A tenth of a year is precise enough to
/// serve for Besselian years too.
fn frame_of(object: &Node) -> String {
    let day = |part| object.get("equinox").get(part).text().parse::<f64>().ok();
    let year = (day("jd1").zip(day("jd2")))
        .map(|(whole, rest)| format!("{:.1}", 2000.0 + (whole + rest - 2_451_545.0) / 365.25));
    match object.get("frame").text() {
        "" => String::new(),
        system => frame::named(system, &year.unwrap_or_default()),
    }
}

fn field(column: &Node) -> Field {
    let known = |name: &str| {
        TYPES
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, found)| found.clone())
    };
    let subtype = column
        .get("subtype")
        .text()
        .trim_end_matches(']')
        .split_once('[');
    let (element, axes) = subtype.unwrap_or((column.get("datatype").text(), ""));
    let element = known(element).or((element == "string").then_some(DataType::Utf8));
    let mut notes = String::new();
    let data_type = match (element, parse_axes(axes, ',')) {
        (None, _) => DataType::Utf8,
        (Some(element), _) if subtype.is_none() => element,
        (Some(element), Some((mut axes, count @ ..=limits::LINE_BYTES))) => {
            axes.reverse();
            notes = if axes.len() > 1 {
                join_axes(&axes, ",")
            } else {
                notes
            };
            Shape::Fixed(count).holding(element)
        }
        (Some(element), _) => Shape::Variable.holding(element),
    };
    Field::new(column.get("name").text(), data_type, true)
        .noting(keys::UNIT, column.get("unit").text())
        .noting(keys::DESCRIPTION, column.get("description").text())
        .noting(keys::UCD, column.get("meta").get("ucd").text())
        .noting(keys::FRAME, column.get("meta").get("frame").text())
        .noting(keys::SHAPE, &notes)
}

pub(super) fn body(input: &Input, bytes: Range<u64>) -> io::Result<Body> {
    let (mut lines, mut yaml) = (Lines::new(input, bytes.clone()), String::new());
    let mut names = loop {
        let line = lines.header_line("the line of column names")?;
        match line.text.strip_prefix('#') {
            Some(text) if text.starts_with('#') || line.text.starts_with(SIGNATURE) => {}
            Some(text) => yaml.extend([text.strip_prefix(' ').unwrap_or(text), "\n"]),
            None if line.text.trim().is_empty() => {}
            None => break line,
        }
    };
    // A name in quotes may hold a line break.
    let mut is_open = names.text.matches('"').count() % 2 == 1;
    while is_open {
        let line = lines.header_line("the end of the column names")?;
        is_open ^= line.text.matches('"').count() % 2 == 1;
        names.text.extend(["\n", &line.text]);
        names.end = line.end;
    }
    let Description {
        fields,
        header,
        separator,
        ..
    } = Description::parse(&yaml)?;
    let count = split(names.text.as_bytes(), &separator)
        .pop()
        .map_or(0, |row| row.cells.len());
    if count != fields.len() || count == 0 {
        return Err(invalid!(
            "the ECSV header describes {} columns, but {count} are named below it",
            fields.len()
        ));
    }
    Ok(Body {
        header,
        ..Body::new(input, names.end..bytes.end, separator, fields)
    })
}

/// The lines of YAML that describe a table. astropy reads them in Parquet files too.
pub(crate) fn describe(schema: &Schema) -> Vec<String> {
    let mut lines = vec!["delimiter: ','".to_owned(), "datatype:".to_owned()];
    for field in schema.fields() {
        let (shape, element) = Shape::of(field.data_type());
        let name = TYPES
            .iter()
            .find(|(_, known)| known == element)
            .map_or("string", |(name, _)| name);
        let mut parts = vec![format!("name: {}", quoted(field.name()))];
        parts.push(match shape {
            Shape::Scalar => format!("datatype: {name}"),
            Shape::Fixed(count @ 1..) => {
                let mut axes = axes(field, count).unwrap_or(vec![count]);
                axes.reverse();
                format!(
                    "datatype: string, subtype: '{name}[{}]'",
                    join_axes(&axes, ",")
                )
            }
            // STILTS does not take a fixed size of zero.
            _ => format!("datatype: string, subtype: '{name}[null]'"),
        });
        for key in [keys::UNIT, keys::DESCRIPTION] {
            parts.extend(
                field
                    .note(key)
                    .map(|text| format!("{key}: {}", quoted(text))),
            );
        }
        let meta: Vec<_> = [keys::UCD, keys::FRAME]
            .iter()
            .filter_map(|key| Some(format!("{key}: {}", quoted(field.note(key)?))))
            .collect();
        if !meta.is_empty() {
            parts.push(format!("meta: {{{}}}", meta.join(", ")));
        }
        lines.push(format!("- {{{}}}", parts.join(", ")));
    }
    if !schema.metadata().is_empty() {
        lines.push("meta: !!omap".into());
        let entries = schema.metadata().iter();
        lines.extend(
            entries.map(|(key, value)| format!("- {{{}: {}}}", quoted(key), quoted(value))),
        );
    }
    lines
}
