//! IPAC tables: keywords behind backslashes, then names, types, units and nulls between bars.

use std::io;
use std::ops::Range;

use arrow_schema::{DataType, Field};

use super::body::Body;
use super::lines::Lines;
use super::split::Separator;
use crate::column::{Notes, keys};
use crate::error::invalid;
use crate::input::Input;
use crate::limits;

/// The table, or `None` if the bars turn out to be separators of plain text.
pub(super) fn body(input: &Input, bytes: Range<u64>) -> io::Result<Option<Body>> {
    let mut lines = Lines::new(input, bytes.clone());
    let (mut header, mut barred, mut start) = (Vec::new(), Vec::new(), bytes.start);
    while let Some(line) = lines.read()? {
        if line.text.starts_with('|') && barred.len() <= 4 {
            barred.push(line.text.trim_end().to_owned());
        } else if let (Some(text), true) = (line.text.strip_prefix('\\'), barred.is_empty()) {
            let keyword = text.split_once('=').filter(|_| !text.starts_with(' '));
            header.extend(keyword.map(|(key, value)| {
                (
                    key.trim().into(),
                    value.trim().trim_matches(['\'', '"']).into(),
                )
            }));
        } else if !line.text.trim().is_empty() {
            break;
        }
        start = line.end;
        limits::check(start as usize, limits::HEADER_BYTES, "bytes of header")?;
    }
    let cells = |row: usize| {
        let text = barred.get(row).map_or("", |text| &text[1..]);
        text.split('|').map(str::trim).chain(std::iter::repeat(""))
    };
    let bars: Vec<usize> = (barred.first().into_iter())
        .flat_map(|names| {
            names
                .chars()
                .enumerate()
                .filter(|(_, c)| *c == '|')
                .map(|(at, _)| at)
        })
        .collect();
    limits::check(bars.len().saturating_sub(1), limits::COLUMNS, "columns")?;
    let types: Option<Vec<_>> = cells(1)
        .take(bars.len().saturating_sub(1))
        .map(data_type)
        .collect();
    let has_keywords = input.up_to(bytes.start, 1)? == b"\\";
    // Markdown has a rule where IPAC has types, and bars around its rows too.
    let is_rule = |line: &String| line.contains('-') && line.chars().all(|c| "|- ".contains(c));
    if !has_keywords && barred.len() > 2 && is_rule(&barred[1]) {
        return Ok(None);
    }
    let types = match types {
        Some(types)
            if !types.is_empty()
                && barred.len() <= 4
                && barred.iter().all(|line| line.ends_with('|')) =>
        {
            types
        }
        _ if has_keywords => {
            return Err(invalid!(
                "the IPAC header lacks complete lines of names and types between bars"
            ));
        }
        _ => return Ok(None),
    };
    let fields = (cells(0).zip(types).zip(cells(2)))
        .map(|((name, data_type), unit)| {
            Field::new(name.trim_matches('-'), data_type, true).noting(keys::UNIT, unit)
        })
        .collect();
    // Nothing should stand under a bar. What does is a number too wide for the column on its right.
    let separator = Separator::Fixed(bars.windows(2).map(|pair| pair[0]..pair[1]).collect());
    let nulls = cells(3).take(bars.len() - 1).map(str::to_owned).collect();
    Ok(Some(Body {
        header,
        nulls,
        ..Body::new(input, start..bytes.end, separator, fields)
    }))
}

/// Type names may be shortened to any length.
fn data_type(name: &str) -> Option<DataType> {
    let name = name.trim_matches('-').to_lowercase();
    let is = |names: &[&str]| names.iter().any(|full| full.starts_with(&name));
    if name.is_empty() {
        Some(DataType::Null)
    } else if is(&["integer", "long"]) {
        Some(DataType::Int64)
    } else if is(&["double", "float", "real"]) {
        Some(DataType::Float64)
    } else {
        is(&["char", "date"]).then_some(DataType::Utf8)
    }
}
