//! CSV, TSV, blank-separated and VizieR text: finding the header among the first lines.

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use arrow_schema::{DataType, Field};

use super::body::Body;
use super::headings;
use super::lines::{Lines, place};
use super::sample::{Row, Sample};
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
        Ok(body(input, *start..end)?.candidate(name.clone()))
    };
    starts.iter().zip(ends).map(table).collect()
}

fn body(input: &Input, bytes: Range<u64>) -> io::Result<Body> {
    let sample = Sample::take(input, bytes.clone())?;
    let (mut fields, first_row) = header(&sample).map_err(|(offset, problem)| {
        invalid!("{}: {problem}", place(input, bytes.start + offset as u64))
    })?;
    let is_vizier = describe_vizier_columns(&sample, &mut fields);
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
fn header(sample: &Sample) -> Result<(Vec<Field>, usize), (usize, String)> {
    let named = |cells: &[String]| {
        cells
            .iter()
            .map(|cell| headings::field(cell))
            .collect::<Vec<_>>()
    };
    let Some(at) = sample.first_full_row() else {
        let last = sample
            .comments
            .last()
            .ok_or((0, "there is no header and no row".to_owned()))?;
        return match sample.commented_cells(last) {
            names if names.len() > 1 && sample.comments.len() == 1 => Ok((named(&names), last.end)),
            _ => Err((last.start, "there are only comments, and no table".into())),
        };
    };
    let (first, rest) = (&sample.rows[at], &sample.rows[at + 1..]);
    if first.is_data_like(rest) {
        let is_cut = !first.is_terminated && rest.is_empty();
        let above = sample
            .comments
            .iter()
            .rev()
            .filter(|comment| comment.start < first.start);
        let mut candidates = above
            .map(|comment| sample.commented_cells(comment))
            .filter(|names| {
                (names.len() == first.cells.len() || (is_cut && names.len() > first.cells.len()))
                    && !names
                        .iter()
                        .all(|name| Row::is_number(name) || Row::is_rule(name))
            });
        // A line of units may stand between the names and the rows.
        let (last, earlier) = (candidates.next(), candidates.next());
        let fields = match (
            last,
            earlier,
            at.checked_sub(1).map(|above| &sample.rows[above]),
        ) {
            (_, _, Some(above))
                if above.filled() > 1 && above.filled() * 2 >= first.cells.len() =>
            {
                let (names, cells) = (above.cells.len(), first.cells.len());
                return Err((
                    above.start,
                    format!("the header has {names} names, but the rows have {cells} cells"),
                ));
            }
            (Some(units), Some(names), _) if are_units(&units) => with_units(named(&names), &units),
            (Some(names), ..) => named(&names),
            _ => named(&vec![String::new(); first.cells.len()]),
        };
        return Ok((fields, first.start));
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
    let mut fields = named(&first.cells[..sample.width_of(first)]);
    let mut end = first.end;
    let is_rule = |row: &Row| {
        row.cells.iter().all(|cell| Row::is_rule(cell))
            && row.cells.iter().any(|cell| cell.len() > 2)
    };
    let comment = sample
        .comments
        .iter()
        .find(|comment| (end..=end + 1).contains(&comment.start));
    match (
        comment.map(|comment| (sample.commented_cells(comment), comment.end)),
        rest,
    ) {
        (Some((units, after)), _)
            if are_units(&units)
                && (units.len() == fields.len()
                    || sample.separator != Separator::Blanks && units.len() > 1) =>
        {
            (fields, end) = (with_units(fields, &units), after);
        }
        (_, [rule, ..]) if is_rule(rule) => end = rule.end,
        (_, [units, rule, ..])
            if is_rule(rule) && !units.cells.iter().any(|cell| Row::is_number(cell)) =>
        {
            (fields, end) = (with_units(fields, &units.cells), rule.end);
        }
        (_, [units, data, ..])
            if are_units(&units.cells)
                && units.cells.len() == data.cells.len()
                && data.cells.iter().any(|cell| Row::is_number(cell)) =>
        {
            (fields, end) = (with_units(fields, &units.cells), units.end);
        }
        _ => {}
    }
    Ok((fields, end))
}

fn are_units(cells: &[String]) -> bool {
    cells.iter().any(|cell| headings::is_unit(cell))
        && !cells.iter().any(|cell| Row::is_number(cell))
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

/// Applies the `#Column` lines of a VizieR answer, and says whether there were any.
fn describe_vizier_columns(sample: &Sample, fields: &mut [Field]) -> bool {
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
    !described.is_empty()
}
