//! The first lines of delimited text, split into cells.

use std::io;
use std::ops::Range;

use super::lines::{Lines, nul_byte};
use super::ruler;
use super::separator::{commonest_count, likeliest_separator};
use super::split::{Ending, Separator, Span, Splitter};
use crate::input::Input;
use crate::limits;

const SAMPLED_LINES: usize = 60;
/// Fewer lines will do once they have this many bytes.
const SAMPLED_BYTES: usize = 1 << 20;

/// A record or a comment. Offsets count from the start of the sample.
pub(super) struct Row {
    pub(super) cells: Vec<String>,
    pub(super) text: String,
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) is_terminated: bool,
}

pub(super) struct Sample {
    pub(super) separator: Separator,
    pub(super) rows: Vec<Row>,
    pub(super) comments: Vec<Row>,
    /// The commonest number of cells.
    width: usize,
    /// The width without the columns that only a trailing separator makes.
    pub(super) used: usize,
    is_vizier: bool,
}

impl Row {
    /// Dashes under the names. Markdown's may be short, and have colons that align the columns.
    pub(super) fn is_rule(&self) -> bool {
        let is_drawn = |cell: &String| cell.bytes().all(|byte| b"-=+: ".contains(&byte));
        let is_markdown = self.text.starts_with('|') && self.text.contains('-');
        self.cells.iter().all(is_drawn)
            && (is_markdown || self.cells.iter().any(|cell| cell.len() > 2))
    }

    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// Whether it looks like a title that a spreadsheet has padded with separators.
    pub(super) fn is_sparse(&self) -> bool {
        let is_first_alone = self.extent() == 1 && self.cells.len() > 1;
        is_first_alone || self.filled() * 2 < self.cells.len()
    }

    fn extent(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.is_empty());
        last.map_or(0, |last| last + 1)
    }
}

impl Sample {
    /// The `separator` is found from the lines, unless it is known.
    pub(super) fn take(
        input: &Input,
        bytes: Range<u64>,
        mut separator: Option<Separator>,
    ) -> io::Result<Self> {
        let (mut lines, mut hashed, mut others) =
            (Lines::new(input, bytes.clone()), vec![], vec![]);
        let (mut text, mut row_bytes) = (Vec::new(), 0);
        while others.len() < SAMPLED_LINES
            && (others.len() < 3 || row_bytes < SAMPLED_BYTES)
            && let Some(mut line) = lines.read()?
        {
            if line.text.contains('\0') {
                return Err(nul_byte(input, line.start));
            }
            let (offset, length) = (line.start, (line.end - line.start) as usize);
            (line.start, line.end) = (line.start - bytes.start, line.end - bytes.start);
            limits::check(line.end as usize, limits::HEADER_BYTES, "bytes of header")?;
            match line.text.trim_start().as_bytes() {
                [b's', b'e', b'p', b'=', byte] if text.is_empty() => {
                    separator = b",;|\t".contains(byte).then_some(Separator::Byte(*byte));
                }
                [b'#', ..] => hashed.push(line),
                [] => {}
                _ => {
                    text.extend(input.up_to(offset, length)?);
                    row_bytes += length;
                    others.push(line);
                    continue;
                }
            }
            // Blanked, so that a quotation mark in a comment cannot swallow the header.
            text.resize(text.len() + length, b'\n');
            limits::check(
                hashed.len(),
                10 * limits::COLUMNS,
                "comment lines above the rows",
            )?;
        }
        if let (None, Some((columns, header))) = (&separator, ruler::find(&others)) {
            text[..header as usize].fill(b'\n');
            separator = Some(columns);
        }
        let separator = separator.unwrap_or_else(|| likeliest_separator(&text, &hashed));
        let (width, _) = commonest_count(&text, &separator);
        limits::check(width, limits::COLUMNS, "columns")?;
        let rows = split(&text, &separator);
        let extents = rows.iter().map(Row::extent);
        let comments: Vec<_> = (hashed.iter())
            .map(|line| Row {
                cells: commented_cells(&line.text, &separator, width),
                text: line.text.trim_start().into(),
                start: line.start as usize,
                end: line.end as usize,
                is_terminated: true,
            })
            .collect();
        let is_column = |text: &str| text.starts_with("#Column\t") && text[8..].contains('\t');
        Ok(Self {
            used: extents.filter(|extent| *extent <= width).max().unwrap_or(0),
            is_vizier: comments.iter().any(|comment| is_column(&comment.text)),
            rows,
            separator,
            comments,
            width,
        })
    }

    /// Whether VizieR's `#Column` lines describe the table.
    pub(super) fn is_vizier(&self) -> bool {
        self.is_vizier
    }

    /// Whether a line has a cell for each column, as a title or a rule has not.
    pub(super) fn is_full(&self, row: &Row) -> bool {
        row.cells.len() >= self.used && row.extent() <= self.width && !row.is_rule()
    }
}

/// The cells of a comment. Between blanks, a bracket holds words together: `ra(deg J2000)`.
fn commented_cells(comment: &str, separator: &Separator, width: usize) -> Vec<String> {
    if matches!(separator, Separator::Fixed(_)) {
        return Vec::new();
    }
    let text = comment.trim_start().trim_start_matches('#');
    let cells = split(text.as_bytes(), separator).pop();
    let cells = cells.map(|row| row.cells).unwrap_or_default();
    if *separator != Separator::Blanks || cells.len() == width {
        return cells;
    }
    let (mut joined, mut depth) = (Vec::<String>::new(), 0);
    for cell in cells {
        let count = |brackets| cell.matches::<[char; 2]>(brackets).count() as isize;
        let change = count(['(', '[']) - count([')', ']']);
        match joined.last_mut() {
            Some(last) if depth > 0 || cell.starts_with(['(', '[']) => last.extend([" ", &cell]),
            _ => joined.push(cell),
        }
        depth += change;
    }
    joined
}

/// Calls `visit` with each record that is not blank. A last one that may be cut short counts only
/// if it is also the first or second.
pub(super) fn each_record(
    text: &[u8],
    separator: &Separator,
    mut visit: impl FnMut(&[Span], Range<usize>),
) {
    let (mut splitter, mut spans, mut seen) = (Splitter::new(text, separator), Vec::new(), 0);
    while let Some(record) = splitter.next_record(&mut spans) {
        if !spans.iter().all(|span| span.is_void(text))
            && (record.ending == Ending::Newline || seen < 2)
        {
            visit(&spans, record.bytes);
            seen += 1;
        }
        spans.clear();
    }
}

pub(super) fn split(text: &[u8], separator: &Separator) -> Vec<Row> {
    let mut rows = Vec::new();
    each_record(text, separator, |spans, bytes| {
        let cells = spans
            .iter()
            .take(limits::COLUMNS + 1)
            .map(|span| span.cell(text).text());
        let cells = cells
            .map(|text| text.map_or("\u{fffd}".into(), |text| text.trim().to_owned()))
            .collect();
        rows.push(Row {
            cells,
            text: String::from_utf8_lossy(&text[bytes.clone()]).into_owned(),
            start: bytes.start,
            end: bytes.end + 1,
            is_terminated: bytes.end < text.len(),
        });
    });
    rows
}
