//! Writing delimited text.

use std::io::{self, Write};

use arrow_array::RecordBatch;
use arrow_schema::{Field, Schema};

use super::render::{Brackets, Renderer, write_rows};
use super::{ecsv, headings, spreadsheet};
use crate::column::{Notes, Shape, axes, keys};
use crate::sink::Sink;
use crate::writer::Encoder;

pub(crate) struct Writer {
    sink: Sink,
    style: Style,
    /// The axes of each column's arrays, in a format that keeps them.
    axes: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
struct Style {
    separator: u8,
    brackets: Brackets,
    /// Whether text that a spreadsheet would run gets a leading apostrophe.
    guards: bool,
    /// Whether a reader could take a blank for the separator, as nothing else divides the line.
    is_one_column: bool,
}

impl Writer {
    /// Starts a table that has a line of names and no other header.
    pub(crate) fn plain(sink: Sink, schema: &Schema, separator: u8) -> io::Result<Self> {
        let style = Style {
            separator,
            brackets: Brackets::Round,
            guards: true,
            is_one_column: schema.fields().len() == 1,
        };
        Self::start(
            sink,
            schema.fields().iter().map(|field| heading(field)),
            style,
        )
    }

    pub(crate) fn ecsv(mut sink: Sink, schema: &Schema) -> io::Result<Self> {
        writeln!(sink, "{} 1.0\n# ---", ecsv::SIGNATURE)?;
        ecsv::describe(schema)
            .iter()
            .try_for_each(|line| writeln!(sink, "# {line}"))?;
        let style = Style {
            separator: b',',
            brackets: Brackets::Json,
            guards: false,
            is_one_column: false,
        };
        let names = schema.fields().iter().map(|field| field.name().as_str());
        let axes = schema
            .fields()
            .iter()
            .map(|field| match Shape::of(field.data_type()).0 {
                Shape::Fixed(count @ 1..) => axes(field, count).unwrap_or_default(),
                _ => Vec::new(),
            });
        Ok(Self {
            axes: axes.collect(),
            ..Self::start(sink, names, style)?
        })
    }

    fn start<'a>(
        mut sink: Sink,
        names: impl Iterator<Item = &'a str>,
        style: Style,
    ) -> io::Result<Self> {
        let mut line = Vec::new();
        for (index, name) in names.enumerate() {
            line.extend((index > 0).then_some(style.separator));
            let start = line.len();
            line.extend_from_slice(name.as_bytes());
            style.protect(&mut line, start, true);
        }
        line.push(b'\n');
        sink.write_all(&line)?;
        Ok(Self {
            sink,
            style,
            axes: Vec::new(),
        })
    }
}

/// The heading that gave a column its name and unit, while both are unchanged; else its name.
fn heading(field: &Field) -> &str {
    let current = field
        .note(keys::UNIT)
        .map(|unit| (field.name().as_str(), unit));
    let is_current =
        |heading: &&str| current.is_some() && headings::name_and_unit(heading) == current;
    field
        .note(keys::HEADING)
        .filter(is_current)
        .unwrap_or(field.name())
}

impl Style {
    /// Guards and quotes the text at `line[start..]` as far as it needs. In the header, anything
    /// that a reader could take for the separator is quoted.
    fn protect(self, line: &mut Vec<u8>, start: usize, is_name: bool) {
        let text = String::from_utf8_lossy(&line[start..]);
        let guard = self.guards && spreadsheet::needs_guard(&text);
        let is_special = |byte| {
            matches!(byte, b'"' | b'\n' | b'\r' | b'\t' | b',' | b';')
                || byte == self.separator
                || ((is_name || self.is_one_column) && matches!(byte, b'|' | b' '))
        };
        let needs_quotes = text.bytes().any(is_special)
            || text.starts_with(['#', '\\', '|'])
            || text.trim() != text;
        if guard || needs_quotes {
            let quote = if needs_quotes { "\"" } else { "" };
            let safe = [
                quote,
                if guard { "'" } else { "" },
                &text.replace('"', "\"\""),
                quote,
            ]
            .concat();
            line.truncate(start);
            line.extend_from_slice(safe.as_bytes());
        }
    }
}

impl Encoder for Writer {
    fn write(&mut self, batch: &RecordBatch) -> io::Result<()> {
        let style = self.style;
        let columns: Vec<_> = (batch.columns().iter().enumerate())
            .map(|(index, column)| {
                let axes = self.axes.get(index).map_or(&[][..], Vec::as_slice);
                (
                    Renderer::nested(column, style.brackets, axes),
                    column.data_type().is_numeric(),
                )
            })
            .collect();
        write_rows(&mut self.sink, batch, |row, line| {
            let line_start = line.len();
            for (index, (renderer, is_numeric)) in columns.iter().enumerate() {
                if index > 0 {
                    line.push(style.separator);
                }
                let start = line.len();
                if renderer.render(row, line) && !is_numeric {
                    style.protect(line, start, false);
                }
                if style.separator == b' ' && line.len() == start {
                    line.extend_from_slice(b"\"\"");
                }
            }
            // A row of nothing but separators would be skipped as blank.
            if line.len() - line_start < columns.len() {
                line.splice(line_start..line_start, *b"\"\"");
            }
            line.push(b'\n');
        })
    }

    fn finish(self: Box<Self>) -> io::Result<Sink> {
        Ok(self.sink)
    }
}
