//! LaTeX tables: `tabular` and its kin, and the AAS journals' `deluxetable`.

mod markup;
mod measure;
mod rows;
mod writer;

use std::io;

use arrow_schema::{DataType, Field};
pub(crate) use writer::Writer;

use self::markup::{Tokens, plain, without_comments};
use self::rows::Row;
use super::body::Body;
use super::header::{Columns, has_figure, with_units};
use super::{cells, headings};
use crate::column::{Notes, keys};
use crate::error::invalid;
use crate::table::Candidate;
use crate::{is_missing, limits};

/// The most rows that names and units take up.
const HEAD_ROWS: usize = 4;

/// Whether the text has an environment, or starts with bare rows such as `a & b \\`.
pub(super) fn is_latex(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let mut lines = head.split(['\n', '\r']).map(str::trim);
    let starts = [r"\begin{", r"\documentclass", r"\startdata"];
    let is_row = |line: &str| line.contains('&') && line.ends_with(r"\\");
    lines
        .clone()
        .any(|line| starts.iter().any(|start| line.starts_with(start)))
        || head.starts_with('\\') && head.contains(r"\begin{")
        || lines
            .find(|line| !line.starts_with(['%', '\\']) && !line.is_empty())
            .is_some_and(is_row)
}

pub(super) fn tables(source: &str) -> io::Result<Vec<Candidate>> {
    let file_bytes = source.len() as u64;
    let source = without_comments(source);
    let (mut tokens, mut tables) = (Tokens(&source), Vec::new());
    while tokens.any(|token| token == r"\begin") {
        let name = tokens.argument();
        let arguments = match name {
            "tabular" | "longtable" | "longtable*" | "supertabular" | "deluxetable"
            | "deluxetable*" => 1,
            "tabular*" | "tabularx" | "tabulary" => 2,
            _ => continue,
        };
        tokens.drop_arguments(arguments);
        let inside = environment(&mut tokens)
            .ok_or_else(|| invalid!("the LaTeX table is cut short: its {name} never ends"))?;
        let body = match name.starts_with("deluxe") {
            true => deluxetable(inside, file_bytes),
            false => table(rows::split(inside)?, None, file_bytes),
        };
        tables.extend(body?.map(|body| body.candidate(name.into())));
        limits::check(tables.len(), limits::TABLES, "tables")?;
    }
    if !source.contains(r"\begin") && !source.contains(r"\documentclass") {
        let body = match source.contains(r"\startdata") {
            true => deluxetable(&source, file_bytes),
            false => table(rows::split(&source)?, None, file_bytes),
        };
        tables.extend(body?.map(|body| body.candidate(String::new())));
    }
    if tables.is_empty() {
        return Err(invalid!(
            "the file is LaTeX without a tabular or a deluxetable"
        ));
    }
    Ok(tables)
}

/// Takes what lies before the `\end` of the environment that has begun.
fn environment<'a>(tokens: &mut Tokens<'a>) -> Option<&'a str> {
    let (inside, mut depth) = (tokens.0, 0);
    tokens.find(|token| {
        depth += i64::from(*token == r"\begin") - i64::from(*token == r"\end");
        depth < 0
    })?;
    Some(&inside[..inside.len() - tokens.0.len() - r"\end".len()])
}

fn deluxetable(inside: &str, file_bytes: u64) -> io::Result<Option<Body>> {
    let (preamble, data) = (inside.split_once(r"\startdata"))
        .and_then(|(preamble, rest)| Some((preamble, rest.split_once(r"\enddata")?.0)))
        .ok_or_else(|| invalid!(r"the deluxetable lacks \startdata or \enddata"))?;
    let head = preamble
        .split_once(r"\tablehead")
        .map(|(_, rest)| Tokens(rest).argument());
    let mut rows = rows::split(head.unwrap_or_default())?;
    let head_rows = rows.len();
    rows.extend(rows::split(data)?);
    table(rows, Some(head_rows), file_bytes)
}

/// The text in each column. A cell that spans several stands in the first, or `in_each`.
fn texts(row: &Row, width: usize, in_each: bool) -> Vec<String> {
    let mut texts = Vec::new();
    for (cell, span) in &row.cells {
        let text = Some(plain(cell))
            .filter(|text| text != "...")
            .unwrap_or_default();
        let others = if in_each { text.clone() } else { String::new() };
        texts.push(text);
        texts.resize(texts.len() + span - 1, others);
    }
    texts.resize(width, String::new());
    texts
}

/// Whether a row only numbers the columns: `(1) & (2) & (3)`.
fn is_numbering(cells: &[String]) -> bool {
    let is_own = |(cell, number): (&String, usize)| *cell == format!("({number})");
    cells.iter().zip(1..).all(is_own)
}

/// The head ends at the first rule. Without one it is the first row, and any units under it.
fn count_head(rows: &[Row], lines: &[Vec<String>]) -> usize {
    let rule = (1..rows.len().min(HEAD_ROWS + 1)).find(|&at| rows[at].is_under_rule);
    let below: Vec<_> = lines[rule.unwrap_or(0)..]
        .iter()
        .take(60)
        .map(Vec::as_slice)
        .collect();
    let columns = Columns::of(&below);
    let is_head = |cells: &Vec<String>| !columns.is_row(cells) || is_numbering(cells);
    match (rule, lines) {
        (Some(1), _) => 1,
        (Some(rule), _) if lines[1..rule].iter().all(is_head) => rule,
        (_, [first, ..]) if !(is_head(first) || lines.len() == 1 && rows[0].is_under_rule) => 0,
        (_, [_, units, _, ..]) if columns.are_units(units) || is_bracketed(units) => 2,
        _ => 1,
    }
}

fn is_bracketed(cells: &[String]) -> bool {
    let mut filled = cells.iter().filter(|cell| !cell.is_empty()).peekable();
    filled.peek().is_some()
        && filled
            .all(|cell| cell.starts_with(['(', '[']) && !has_figure(std::slice::from_ref(cell)))
}

/// Each column's name is what the rows of the head say of it. A last row may hold the units.
fn fields(head: &[Row], width: usize) -> Vec<Field> {
    let mut lines: Vec<_> = head.iter().map(|row| texts(row, width, true)).collect();
    lines.retain(|cells| !is_numbering(cells));
    let has_names = lines.len() > 1;
    let are_units = |cells: &mut Vec<String>| {
        let units = cells
            .iter()
            .filter(|cell| headings::is_unit(cell) || cell.starts_with(['(', '[']));
        let filled = cells.iter().filter(|cell| !is_missing(cell));
        has_names && 2 * units.count() >= filled.count()
    };
    let mut units = lines.pop_if(are_units).unwrap_or_default();
    for unit in units
        .iter_mut()
        .filter(|unit| unit.starts_with('[') && unit.ends_with(']'))
    {
        *unit = unit[1..unit.len() - 1].into();
    }
    let has_scripts = (head.iter().flat_map(|row| &row.cells)).any(|(cell, _)| cell.contains('$'));
    let field = |at: usize| {
        let tied = match head {
            [only] if only.cells.len() == width => only.cells[at].0.split_once("~["),
            _ => None,
        };
        if let Some((name, unit)) = tied
            && let Some(unit) = plain(unit).strip_suffix(']')
        {
            return Field::new(plain(name), DataType::Null, true).noting(keys::UNIT, unit);
        }
        let parts: Vec<_> = lines.iter().map(|cells| cells[at].as_str()).collect();
        let heading = parts.join(" ");
        headings::field(&match has_scripts {
            true => heading.trim().replace(['{', '}'], ""),
            false => heading.trim().into(),
        })
    };
    let units: Vec<_> = units
        .iter()
        .map(|unit| unit.replace(['{', '}'], ""))
        .collect();
    with_units((0..width).map(field).collect(), &units)
}

fn table(
    mut rows: Vec<Row>,
    mut head_rows: Option<usize>,
    file_bytes: u64,
) -> io::Result<Option<Body>> {
    let Some(width) = rows.iter().map(Row::width).max() else {
        return Ok(None);
    };
    limits::check(width, limits::COLUMNS, "columns")?;
    limits::check(
        width.saturating_mul(rows.len()),
        limits::LATEX_CELLS,
        "cells in a LaTeX table",
    )?;
    let spanned = rows.iter().flat_map(|row| &row.cells);
    let bytes = spanned.map(|(cell, span)| cell.len() * span).sum();
    limits::check(bytes, limits::DOCUMENT_BYTES, "bytes of LaTeX")?;
    // One cell across the table is a title or a note. A rule above it counts for the next row.
    let is_title = |row: &Row| matches!(row.cells[..], [(_, 2..)]);
    head_rows = head_rows.map(|count| rows[..count].iter().filter(|row| !is_title(row)).count());
    let mut has_rule = false;
    rows.retain_mut(|row| {
        row.is_under_rule |= has_rule;
        has_rule = row.is_under_rule && is_title(row);
        !is_title(row)
    });
    if rows.is_empty() {
        return Ok(None);
    }
    let mut lines: Vec<_> = rows.iter().map(|row| texts(row, width, false)).collect();
    let head_rows = head_rows.unwrap_or_else(|| count_head(&rows, &lines));
    let fields = fields(&rows[..head_rows], width);
    let numbering = lines
        .get(head_rows)
        .is_some_and(|cells| width > 1 && is_numbering(cells));
    let lines = &mut lines[head_rows + usize::from(numbering)..];
    let spread = |(at, field)| {
        let cells = lines.iter_mut().map(|cells| std::mem::take(&mut cells[at]));
        measure::spread(field, cells.collect())
    };
    let (fields, mut columns): (Vec<_>, Vec<Vec<_>>) =
        fields.into_iter().enumerate().flat_map(spread).unzip();
    let row = |at: usize| {
        Ok(columns
            .iter_mut()
            .map(|cells| std::mem::take(&mut cells[at]))
            .collect())
    };
    cells::body(fields, (0..lines.len()).map(row), file_bytes).map(Some)
}
