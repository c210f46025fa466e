//! CSV, TSV, blank-separated and VizieR text, and text aligned under a ruler.

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use arrow_schema::{DataType, Field};

use super::body::Body;
use super::header;
use super::lines::{Lines, place};
use super::sample::Sample;
use super::split::Separator;
use crate::column::{Notes, keys};
use crate::error::invalid;
use crate::input::Input;
use crate::limits;
use crate::table::Candidate;

/// The tables in a file. VizieR and SkyServer start each with a `#Table` line.
pub(super) fn tables(input: &Input, bytes: Range<u64>) -> io::Result<Vec<Candidate>> {
    let head = input.up_to(bytes.start, 64 << 10)?;
    let mut starts = Vec::new();
    if head.starts_with(b"#Table1") || memchr::memmem::find(&head, b"\n#Column\t").is_some() {
        let mut lines = Lines::new(input, bytes.clone());
        while let Some(line) = lines.read()? {
            let rest = line.text.strip_prefix("#Table").unwrap_or_default();
            if rest.starts_with(|c: char| c == '\t' || c.is_ascii_digit()) {
                starts.push((
                    line.start,
                    line.text[1..]
                        .trim_end_matches([':', ','])
                        .replace('\t', " "),
                ));
                limits::check(starts.len(), limits::TABLES, "tables")?;
            }
        }
    }
    if starts.is_empty() {
        starts.push((bytes.start, String::new()));
    }
    let ends = starts
        .iter()
        .skip(1)
        .map(|(start, _)| *start)
        .chain([bytes.end]);
    let table = |((start, name), end): (&(u64, String), u64)| {
        Ok(body(input, *start..end, None)?.candidate(name.clone()))
    };
    starts.iter().zip(ends).map(table).collect()
}

/// The table in `bytes`, whose `separator` may be known.
pub(super) fn body(
    input: &Input,
    bytes: Range<u64>,
    separator: Option<Separator>,
) -> io::Result<Body> {
    let sample = Sample::take(input, bytes.clone(), separator)?;
    let (mut fields, first_row) = header::find(&sample).map_err(|(offset, problem)| {
        invalid!("{}: {problem}", place(input, bytes.start + offset as u64))
    })?;
    describe_vizier_columns(&sample, &mut fields);
    let is_complete = (sample.rows.iter())
        .any(|row| row.is_terminated && (row.is_rule() || row.start >= first_row));
    if sample.is_vizier() && !is_complete {
        return Err(invalid!(
            "the VizieR header has neither its row of dashes nor a source; was the file cut short?"
        ));
    }
    let rows = bytes.end.min(bytes.start + first_row as u64)..bytes.end;
    Ok(Body {
        is_plain: !sample.is_vizier(),
        ..Body::new(input, rows, sample.separator, fields)
    })
}

/// Applies the `#Column` lines of a VizieR answer.
fn describe_vizier_columns(sample: &Sample, fields: &mut [Field]) {
    let described: HashMap<&str, Vec<&str>> = (sample.comments.iter())
        .filter_map(|comment| comment.text.strip_prefix("#Column\t")?.split_once('\t'))
        .map(|(name, rest)| (name, rest.split('\t').collect()))
        .collect();
    for field in fields {
        let Some(parts) = described.get(field.name().as_str()) else {
            continue;
        };
        let ucd = parts
            .last()
            .and_then(|last| last.strip_prefix("[ucd=")?.strip_suffix(']'));
        let data_type = match parts[0].as_bytes() {
            [b'(', b'I', ..] => DataType::Int64,
            [b'(', b'F' | b'E' | b'D', ..] => DataType::Float64,
            [b'(', b'A' | b'a', ..] => DataType::Utf8,
            _ => DataType::Null,
        };
        *field = (field.clone().with_data_type(data_type))
            .noting(
                keys::DESCRIPTION,
                parts.get(1).unwrap_or(&"").trim_start_matches('?'),
            )
            .noting(keys::UCD, ucd.unwrap_or_default());
    }
}
