//! Cells of a workbook, JSON or LaTeX as tab-separated text, so that they take the path of all text.

use std::io::{self, Write};

use arrow_schema::Field;

use super::body::Body;
use super::split::Separator;
use crate::input::Input;

pub(super) const SEPARATOR: Separator = Separator::Byte(b'\t');

/// Writes a line, with quotes around each cell that needs them or that `must_quote`.
pub(super) fn write_line(
    out: &mut dyn Write,
    cells: impl IntoIterator<Item = impl AsRef<str>>,
    must_quote: bool,
) -> io::Result<()> {
    for (index, cell) in cells.into_iter().enumerate() {
        let cell = cell.as_ref();
        out.write_all(if index > 0 { b"\t" } else { b"" })?;
        if (must_quote && index == 0) || cell.contains(['"', '\t', '\n', '\r']) {
            write!(out, "\"{}\"", cell.replace('"', "\"\""))?;
        } else {
            out.write_all(cell.as_bytes())?;
        }
    }
    out.write_all(b"\n")
}

/// The table that has these columns and `rows`, which came from a file of `file_bytes`.
pub(super) fn body(
    fields: Vec<Field>,
    mut rows: impl Iterator<Item = io::Result<Vec<String>>>,
    file_bytes: u64,
) -> io::Result<Body> {
    // A quoted first cell keeps a row from being taken for a comment or a blank line.
    let text = Input::unpacked(file_bytes, |out| {
        rows.try_for_each(|cells| write_line(out, cells?, true))
    })?;
    Ok(Body::new(&text, 0..text.len(), SEPARATOR, fields))
}
