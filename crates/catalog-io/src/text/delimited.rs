//! CSV, TSV, blank-separated and VizieR text: finding the header among the first lines.

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use arrow_schema::{DataType, Field};

use super::body::Body;
use super::content::{Content, cells_above, has_digit};
use super::headings;
use super::lines::{Lines, place};
use super::sample::{Row, Sample};
use super::split::Separator;
use super::units::{are_units, under_header};
use crate::column::{Notes, keys};
use crate::error::{excerpt, invalid};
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
        Ok(body(input, *start..end)?.candidate(name.clone()))
    };
    starts.iter().zip(ends).map(table).collect()
}

fn body(input: &Input, bytes: Range<u64>) -> io::Result<Body> {
    let sample = Sample::take(input, bytes.clone())?;
    let (mut fields, first_row) = header(&sample).map_err(|(offset, problem)| {
        invalid!("{}: {problem}", place(input, bytes.start + offset as u64))
    })?;
    describe_vizier_columns(&sample, &mut fields);
    let is_vizier = sample.is_vizier();
    let rule = sample
        .rows
        .iter()
        .find(|row| row.end == first_row)
        .filter(|row| row.cells.iter().all(|cell| Row::is_rule(cell)));
    if is_vizier && rule.is_none() {
        return Err(invalid!(
            "the VizieR header lacks its row of dashes; was the file cut short?"
        ));
    }
    let rows = bytes.end.min(bytes.start + first_row as u64)..bytes.end;
    Ok(Body {
        is_plain: !is_vizier,
        ..Body::new(input, rows, sample.separator, fields)
    })
}

/// The columns and the offset of the first row, or the offset of a problem.
type Header = Result<(Vec<Field>, usize), (usize, String)>;

fn header(sample: &Sample) -> Header {
    let Some(at) = sample.first_full_row() else {
        return match &sample.comments[..] {
            [only] if sample.commented_cells(only).len() > 1 => {
                Ok((named(&sample.commented_cells(only)), only.end))
            }
            _ => Err((0, "there is no header and no row".into())),
        };
    };
    let (first, rest) = (&sample.rows[at], &sample.rows[at + 1..]);
    if first.is_data_like(rest) || follows_commented_names(sample, first, rest) {
        return commented_header(sample, at);
    }
    if first.cells.iter().any(|name| name.contains('\u{fffd}')) {
        return Err((
            first.start,
            "the header is not UTF-8 text; save the file as UTF-8".into(),
        ));
    }
    if at > 0 {
        tracing::info!("skipped {at} title line(s) above the header");
    }
    let fields = named(&first.cells[..sample.width_of(first)]);
    let (units, end) = under_header(sample, first, rest).unwrap_or((Vec::new(), first.end));
    Ok((with_units(fields, &units), end))
}

/// Whether the last comment above `first` names the columns, so that `first` is a row although its
/// numbers do not show it. Where the rows below leave that open, the choice is reported.
fn follows_commented_names(sample: &Sample, first: &Row, rest: &[Row]) -> bool {
    let comment = (sample.comments.iter().rev())
        .filter(|comment| comment.start < first.start)
        .map(|comment| (comment, sample.commented_cells(comment)))
        .find(|(_, names)| !names.iter().all(|name| Row::is_rule(name)));
    let Some((comment, names)) = comment.filter(|(comment, names)| {
        names.len() == first.cells.len()
            && !sample.is_vizier()
            && !comment.text.starts_with("#Table")
    }) else {
        return false;
    };
    let above_figures = cells_above(Content::Figure, &first.cells, rest);
    let count = |content| {
        above_figures
            .iter()
            .filter(|cell| Content::of_cell(cell) == content)
            .count()
    };
    let (figures, words) = (count(Content::Figure), count(Content::Word));
    if words == 0 && !above_figures.is_empty() {
        return true;
    }
    // Prose has blanks: within its cells, or else after the `#`.
    let are_words = named(&names)
        .iter()
        .all(|field| !field.name().contains(' '));
    let is_terse = names.len() > 1
        && (sample.separator != Separator::Blanks || !comment.text.trim_start().starts_with("# "));
    if !are_words || (words > figures && !is_terse) {
        return false;
    }
    let is_row = match words {
        0 => is_terse || first.cells.iter().any(|cell| has_digit(cell)),
        _ => figures >= words,
    };
    let (comment, row) = (
        excerpt(comment.text.as_bytes()),
        excerpt(first.cells.join(", ").as_bytes()),
    );
    let (taken, other) = if is_row {
        (comment, row)
    } else {
        (row, comment)
    };
    tracing::warn!(
        "the column names are taken from {taken}, not from {other}; to settle it, start the file with the names, without a #"
    );
    is_row
}

/// The header of a table whose first row, `sample.rows[at]`, is data: in a comment, or nowhere.
fn commented_header(sample: &Sample, at: usize) -> Header {
    let (first, width) = (&sample.rows[at], sample.rows[at].cells.len());
    if let Some(above) = sample.rows[..at]
        .last()
        .filter(|above| above.filled() > 1 && above.filled() * 2 >= width)
    {
        return Err((
            above.start,
            format!(
                "the header has {} names, but the rows have {width} cells",
                above.cells.len()
            ),
        ));
    }
    let may_be_cut = !first.is_terminated && at + 1 == sample.rows.len();
    let mut candidates = (sample.comments.iter().rev())
        .filter(|comment| comment.start < first.start)
        .map(|comment| sample.commented_cells(comment))
        .filter(|names| names.len() == width || (may_be_cut && names.len() > width))
        .filter(|names| {
            !names
                .iter()
                .all(|name| Row::is_number(name) || Row::is_rule(name))
        });
    let fields = match (candidates.next(), candidates.next()) {
        (Some(units), Some(names)) if are_units(&units, &sample.rows[at..], headings::is_unit) => {
            with_units(named(&names), &units)
        }
        (Some(names), _) => named(&names),
        (None, _) => named(&vec![String::new(); width]),
    };
    Ok((fields, first.start))
}

fn named(headings: &[String]) -> Vec<Field> {
    headings
        .iter()
        .map(|heading| headings::field(heading))
        .collect()
}

fn with_units(fields: Vec<Field>, units: &[String]) -> Vec<Field> {
    let units = units
        .iter()
        .map(String::as_str)
        .chain(std::iter::repeat(""));
    let note = |(field, unit): (Field, &str)| {
        let unit = unit
            .strip_prefix('(')
            .and_then(|unit| unit.strip_suffix(')'))
            .unwrap_or(unit);
        field.noting(keys::UNIT, if Row::is_rule(unit) { "" } else { unit })
    };
    fields.into_iter().zip(units).map(note).collect()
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
