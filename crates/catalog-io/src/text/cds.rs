//! Fixed-width tables with a byte-by-byte description: at their top, as the AAS journals publish
//! them, or in a ReadMe beside them, as the CDS does.

use std::io;
use std::ops::Range;
use std::path::Path;

use arrow_schema::{DataType, Field};

use super::body::Body;
use super::lines::Lines;
use super::split::Separator;
use crate::column::{Notes, keys};
use crate::error::invalid;
use crate::input::Input;
use crate::{Source, limits};

const TITLE: &str = "byte-by-byte description";

/// What follows the title on the first line of a description.
fn after_title(line: &str) -> Option<&str> {
    let (start, rest) = line.split_at_checked(TITLE.len())?;
    (start.eq_ignore_ascii_case(TITLE) || start.eq_ignore_ascii_case("byte-per-byte description"))
        .then_some(rest)
}

pub(super) fn has_own_description(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let mut lines = head.split(['\n', '\r']);
    lines.clone().any(|line| after_title(line).is_some())
        || (head.starts_with("Title:") && lines.any(|line| line.starts_with("Authors:")))
}

fn is_rule(line: &str) -> bool {
    let line = line.trim_end();
    line.len() >= 20 && line.bytes().all(|byte| byte == b'-' || byte == b'=')
}

pub(super) fn described_inside(input: &Input, bytes: Range<u64>) -> io::Result<Body> {
    let mut lines = Lines::new(input, bytes.clone());
    loop {
        let line = lines.header_line("the byte-by-byte description")?;
        if line.text.starts_with("File Summary:") {
            return Err(invalid!(
                "this ReadMe describes tables but is not one; name a data file beside it"
            ));
        } else if after_title(&line.text).is_some() {
            break;
        }
    }
    let (columns, mut start) = columns(&mut lines)?;
    while let Some(line) = lines.read()? {
        if line.text.starts_with("Note") && line.text.contains(':') {
            start = loop {
                let line = lines.header_line("the end of the notes")?;
                if is_rule(&line.text) {
                    break line.end;
                }
            };
        } else if !line.text.trim().is_empty() {
            break;
        }
    }
    body(input, start..bytes.end, columns)
}

/// The table, if a ReadMe in its folder describes it. `J_table1.dat` may have a `J_ReadMe`.
pub(super) fn described_beside(
    input: &Input,
    bytes: Range<u64>,
    path: &Path,
) -> io::Result<Option<Body>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    for split in std::iter::once(0).chain(name.match_indices(['_', '-']).map(|(at, _)| at + 1)) {
        let (prefix, name) = name.split_at(split);
        for readme in ["ReadMe", "ReadMe.txt", "README", "readme"] {
            let readme = path.with_file_name(format!("{prefix}{readme}"));
            if !readme.is_file() {
                continue;
            }
            let found = columns_of(name, &readme)
                .map_err(|cause| invalid!("in {}: {cause}", readme.display()))?;
            if let Some(columns) = found {
                tracing::debug!("the columns are described in {}", readme.display());
                return body(input, bytes, columns).map(Some);
            }
        }
    }
    Ok(None)
}

fn columns_of(file: &str, readme: &Path) -> io::Result<Option<Vec<Column>>> {
    // An unreadable ReadMe may have nothing to do with this file.
    let Ok(readme) = Input::open(&Source::Path(readme.into())) else {
        return Ok(None);
    };
    let mut lines = Lines::new(&readme, 0..readme.len());
    while let Ok(Some(line)) = lines.read() {
        let names = after_title(&line.text)
            .and_then(|rest| rest.split_once(':'))
            .unwrap_or_default()
            .1;
        let is_ours =
            |pattern| glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(file));
        if names.split([' ', ',']).any(is_ours) {
            return Ok(Some(columns(&mut lines)?.0));
        }
    }
    Ok(None)
}

struct Column {
    bytes: Range<usize>,
    field: Field,
    explanation: String,
}

/// Reads a description from below its title, and says where it ends.
fn columns(lines: &mut Lines) -> io::Result<(Vec<Column>, u64)> {
    let mut columns = Vec::<Column>::new();
    loop {
        let line = lines.header_line("the end of the byte-by-byte description")?;
        match (Column::parse(&line.text), columns.last_mut()) {
            (Some(column), _) => columns.push(column),
            (None, Some(_)) if is_rule(&line.text) => return Ok((columns, line.end)),
            (None, Some(last)) => last.explanation.extend([" ", line.text.trim()]),
            (None, None) => {}
        }
        limits::check(columns.len(), limits::COLUMNS, "columns")?;
    }
}

impl Column {
    /// Parses a line such as `  49- 53  F5.2  mag  Icmag  ?=- Cousins I magnitude`.
    fn parse(line: &str) -> Option<Self> {
        fn word(text: &str) -> (&str, &str) {
            text.trim_start()
                .split_once(char::is_whitespace)
                .unwrap_or((text.trim_start(), ""))
        }
        fn position(text: &str) -> Option<(usize, &str)> {
            let text = text.trim_start();
            let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
            Some((digits.parse().ok()?, rest))
        }
        let (first, rest) = position(line)?;
        let (last, rest) = rest
            .trim_start()
            .strip_prefix('-')
            .map_or(Some((first, rest)), position)?;
        let (format, rest) = word(rest);
        let (unit, rest) = word(rest);
        let (label, explanation) = word(rest);
        let data_type = match format.as_bytes() {
            [b'I', b'0'..=b'9', ..] => DataType::Int64,
            [b'F' | b'E' | b'D', b'0'..=b'9', ..] => DataType::Float64,
            [b'A' | b'a', b'0'..=b'9', ..] => DataType::Utf8,
            // A repeated format, such as 3I2, stays as it is written.
            [b'1'..=b'9', .., b'0'..=b'9'] if format.contains(['A', 'I', 'F', 'E']) => {
                DataType::Utf8
            }
            _ => return None,
        };
        let unless_dashes = |text| if text == "---" { "" } else { text };
        let field = Field::new(unless_dashes(label), data_type, true)
            .noting(keys::UNIT, unless_dashes(unit));
        ((1..=last).contains(&first) && !label.is_empty()).then(|| Self {
            bytes: first - 1..last,
            field,
            explanation: explanation.trim().into(),
        })
    }
}

/// Splits `*[0/90]?=-99 Text` into the null value and the text.
fn null_and_text(explanation: &str) -> (&str, &str) {
    let mut text = explanation.trim_start_matches('*');
    if text.starts_with(['[', ']']) {
        let limits = text[1..].find(['[', ']']).map_or(0, |close| close + 2);
        text = Some(&text[limits..])
            .filter(|rest| rest.trim_start().starts_with('?'))
            .unwrap_or(text)
            .trim_start();
    }
    match text.strip_prefix("?=") {
        Some(rest) => rest.split_once(' ').unwrap_or((rest, "")),
        None => ("", text.trim_start_matches('?')),
    }
}

fn body(input: &Input, bytes: Range<u64>, columns: Vec<Column>) -> io::Result<Body> {
    let width = columns
        .iter()
        .map(|column| column.bytes.end)
        .max()
        .unwrap_or_default();
    limits::check(width, limits::LINE_BYTES, "bytes in a line")?;
    limits::check_overlap(columns.iter().map(|column| column.bytes.len()), width)?;
    let separator = Separator::Fixed(columns.iter().map(|column| column.bytes.clone()).collect());
    let (nulls, fields) = (columns.into_iter())
        .map(|column| {
            let (null, text) = null_and_text(&column.explanation);
            (
                null.trim_matches('"').to_owned(),
                column.field.noting(keys::DESCRIPTION, text),
            )
        })
        .unzip();
    Ok(Body {
        nulls,
        ..Body::new(input, bytes, separator, fields)
    })
}
