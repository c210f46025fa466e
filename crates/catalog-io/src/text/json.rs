//! JSON records: a list of objects, or one object after another.

use std::io;

use arrow_schema::{DataType, Field};
use indexmap::IndexMap;
use serde_json::value::RawValue;

use super::body::Body;
use super::cells;
use crate::error::invalid;
use crate::input::Input;
use crate::limits;

/// An object whose values are still as they were written, so that no digit is lost.
type Object<'a> = IndexMap<String, &'a RawValue>;

/// The members under which web services put their records.
const WRAPPERS: [&str; 5] = ["data", "rows", "records", "results", "sources"];

/// Whether the text starts like JSON, perhaps under a comment, for which it is then refused.
pub(super) fn is_json(head: &[u8]) -> bool {
    let is_comment = |line: &&[u8]| matches!(line, [b'/', b'/' | b'*', ..] | [b'#' | b'`', ..]);
    let lines = head.split(|&byte| byte == b'\n').skip_while(is_comment);
    let mut marks = lines.flatten().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some(b'['), Some(b'{' | b'[' | b']')) | (Some(b'{'), Some(b'"'))
    )
}

fn not_records() -> io::Error {
    invalid!(
        r#"the file is JSON, but not a list of records such as [{{"ra": 1.5, "dec": 2}}]; pandas writes one with orient="records""#
    )
}

fn damaged(cause: serde_json::Error) -> io::Error {
    invalid!("the JSON is damaged or cut short: {cause}")
}

/// Python writes `NaN` and `Infinity`, which JSON lacks. They become `null` and `1e999`.
fn in_strict_json(text: &str) -> String {
    let (mut strict, mut copied) = (String::with_capacity(text.len()), 0);
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (at, byte) in text.bytes().enumerate() {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        for (word, value) in [("NaN", "null"), ("Infinity", "1e999")] {
            if !is_quoted && at >= copied && text.as_bytes()[at..].starts_with(word.as_bytes()) {
                strict.extend([&text[copied..at], value]);
                copied = at + word.len();
            }
        }
    }
    strict + &text[copied..]
}

fn records(text: &str) -> io::Result<Vec<&RawValue>> {
    let values = serde_json::Deserializer::from_str(text).into_iter();
    let values: Vec<&RawValue> = values.collect::<Result<_, _>>().map_err(damaged)?;
    let [only] = values[..] else {
        return Ok(values);
    };
    let list = match serde_json::from_str::<Object>(only.get()) {
        Err(_) => only,
        Ok(object) => match WRAPPERS.iter().find_map(|key| object.get(*key)) {
            Some(list) if list.get().starts_with('[') => list,
            _ if (object.values()).all(|value| value.get().starts_with(['[', '{'])) => {
                return Err(not_records());
            }
            _ => return Ok(values),
        },
    };
    serde_json::from_str(list.get()).map_err(|_| not_records())
}

/// The values of a record that are not null, with those of an inner object named `outer.inner`.
fn flatten<'a>(
    record: &'a RawValue,
    prefix: &str,
    visit: &mut dyn FnMut(String, &'a str) -> io::Result<()>,
) -> io::Result<()> {
    limits::check(
        prefix.matches('.').count(),
        limits::NESTING,
        "levels of nesting",
    )?;
    limits::check(prefix.len(), 1024, "bytes in a name")?;
    let object: Object = serde_json::from_str(record.get()).map_err(|_| not_records())?;
    for (key, value) in object {
        match value.get() {
            text if text.starts_with('{') => flatten(value, &format!("{prefix}{key}."), visit)?,
            text => visit(format!("{prefix}{key}"), text)?,
        }
    }
    Ok(())
}

pub(super) fn body(input: &Input, text: &str) -> io::Result<Body> {
    let text = in_strict_json(text);
    let records = records(&text)?;
    // For each column, whether it has strings and whether it has other values.
    let mut columns = IndexMap::<String, (bool, bool)>::new();
    for record in &records {
        flatten(record, "", &mut |name, value| {
            let seen = columns.entry(name).or_default();
            seen.0 |= value.starts_with('"');
            seen.1 |= !value.starts_with('"') && value != "null";
            limits::check(columns.len(), limits::COLUMNS, "columns")
        })?;
    }
    if columns.is_empty() {
        return Err(invalid!("the JSON holds no records"));
    }
    let row = |record: &&RawValue| {
        let mut cells = vec![String::new(); columns.len()];
        flatten(record, "", &mut |name, value| {
            cells[columns.get_index_of(&name).unwrap_or_default()] = match value {
                "null" => String::new(),
                "1e999" | "-1e999" => value.replace("1e999", "inf"),
                _ if value.starts_with('"') => serde_json::from_str(value).map_err(damaged)?,
                _ => value.into(),
            };
            Ok(())
        })?;
        Ok(cells)
    };
    let field = |(name, seen): (&String, _)| match seen {
        &(true, false) => Field::new(name, DataType::Utf8, true),
        _ => Field::new(name, DataType::Null, true),
    };
    let fields = columns.iter().map(field).collect();
    cells::body(fields, records.iter().map(row), input.len())
}
