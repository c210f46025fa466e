//! Writing a `tabular` or a `deluxetable`, for a paper to `\input`.

use std::io::{self, Write};

use arrow_array::RecordBatch;
use arrow_schema::{Field, Schema};

use super::markup::escaped;
use super::measure::printed;
use crate::column::{Notes, keys};
use crate::sink::Sink;
use crate::writer::Encoder;
use crate::{numbers, parse_number, text};

pub(crate) struct Writer {
    sink: Sink,
    /// Each printed column, and the ends of its interval.
    columns: Vec<(usize, Option<[usize; 2]>)>,
    is_deluxe: bool,
    has_rows: bool,
}

/// A tie before the bracket tells our reader that it holds a unit, whichever that is.
fn heading(field: &Field) -> String {
    let unit = field
        .note(keys::UNIT)
        .map(|unit| format!("~[{}]", escaped(unit)));
    escaped(field.name()) + &unit.unwrap_or_default()
}

impl Writer {
    pub(crate) fn new(mut sink: Sink, schema: &Schema, is_deluxe: bool) -> io::Result<Self> {
        let ends = |field: &Field| {
            let end = |suffix| {
                let (at, end) = schema.column_with_name(&format!("{}{suffix}", field.name()))?;
                end.data_type().is_numeric().then_some(at)
            };
            let is_end = ["_lo", "_hi"].iter().any(|end| field.name().ends_with(end));
            Some([end("_lo")?, end("_hi")?]).filter(|_| !is_end && !field.data_type().is_nested())
        };
        let mut columns: Vec<_> =
            (schema.fields().iter().map(|field| ends(field)).enumerate()).collect();
        let folded: Vec<_> = columns
            .iter()
            .filter_map(|(_, ends)| *ends)
            .flatten()
            .collect();
        columns.retain(|(at, _)| !folded.contains(at));
        let fields = columns.iter().map(|(at, _)| schema.field(*at));
        let alignment: String = (fields.clone())
            .map(|field| {
                if field.data_type().is_numeric() {
                    'r'
                } else {
                    'l'
                }
            })
            .collect();
        if is_deluxe {
            let head: Vec<_> = fields
                .map(|field| format!(r"\colhead{{{}}}", heading(field)))
                .collect();
            writeln!(sink, r"\begin{{deluxetable}}{{{alignment}}}")?;
            writeln!(sink, "\\tablehead{{{}}}\n\\startdata", head.join(" & "))?;
        } else {
            let head: Vec<_> = fields.map(heading).collect();
            writeln!(sink, "\\begin{{tabular}}{{{alignment}}}\n\\hline")?;
            writeln!(sink, "{} \\\\\n\\hline", head.join(" & "))?;
        }
        Ok(Self {
            sink,
            columns,
            is_deluxe,
            has_rows: false,
        })
    }
}

/// A cell as it is, but for a limit, whose sign belongs in mathematics.
fn verbatim(cell: &str) -> String {
    match cell.strip_prefix(['<', '>']).and_then(parse_number) {
        Some(_) if cell.is_ascii() => format!("${}${}", &cell[..1], &cell[1..]),
        _ => escaped(cell),
    }
}

impl Encoder for Writer {
    fn write(&mut self, batch: &RecordBatch) -> io::Result<()> {
        let column = |&(at, ends): &(usize, Option<[usize; 2]>)| -> Vec<String> {
            let cell = |row| text(batch.column(at), row).map(|cell| verbatim(&cell));
            let rows = 0..batch.num_rows();
            let Some([low, high]) = ends else {
                return rows.map(|row| cell(row).unwrap_or_default()).collect();
            };
            let [values, low, high] =
                [at, low, high].map(|at| numbers(batch.column(at), None).values);
            let censored =
                batch.column_by_name(&format!("{}_censored", batch.schema_ref().field(at).name()));
            let sides = censored
                .map(|column| numbers(column, None).values)
                .unwrap_or_default();
            let interval = |row| match cell(row) {
                _ if sides.get(row) == Some(&-1.0) => printed(f64::NAN, f64::NAN, high[row]),
                _ if sides.get(row) == Some(&1.0) => printed(f64::NAN, low[row], f64::NAN),
                Some(text) if !f64::is_finite(values[row]) => text,
                _ => printed(values[row], low[row], high[row]),
            };
            rows.map(interval).collect()
        };
        let columns: Vec<_> = self.columns.iter().map(column).collect();
        for row in 0..batch.num_rows() {
            let cells: Vec<_> = columns.iter().map(|cells| cells[row].as_str()).collect();
            // An empty row would be taken for spacing.
            let filler = if cells.iter().all(|cell| cell.trim().is_empty()) {
                "{}"
            } else {
                ""
            };
            // `\enddata` ends the last row itself.
            let before = if self.is_deluxe && self.has_rows {
                " \\\\\n"
            } else {
                ""
            };
            let after = if self.is_deluxe { "" } else { " \\\\\n" };
            write!(self.sink, "{before}{filler}{}{after}", cells.join(" & "))?;
            self.has_rows = true;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<Sink> {
        match self.is_deluxe {
            true => writeln!(self.sink, "\n\\enddata\n\\end{{deluxetable}}")?,
            false => writeln!(self.sink, "\\hline\n\\end{{tabular}}")?,
        }
        Ok(self.sink)
    }
}
