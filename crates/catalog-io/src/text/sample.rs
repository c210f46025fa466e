//! The first lines of delimited text, split into cells.

use std::io;
use std::ops::Range;

use super::lines::{Lines, nul_byte};
use super::number;
use super::separator::{cell_counts, commonest, likeliest_separator};
use super::split::{Ending, Separator, Span, Splitter};
use crate::input::Input;
use crate::limits;

const SAMPLED_LINES: usize = 60;
/// Fewer lines will do once they have this many bytes.
const SAMPLED_BYTES: usize = 1 << 20;

/// A record that is neither blank nor a comment. Offsets count from the start of the sample.
pub(super) struct Row {
    pub(super) cells: Vec<String>,
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) is_terminated: bool,
}

pub(super) struct Comment {
    pub(super) text: String,
    pub(super) start: usize,
    pub(super) end: usize,
}

pub(super) struct Sample {
    pub(super) separator: Separator,
    pub(super) rows: Vec<Row>,
    pub(super) comments: Vec<Comment>,
    /// The commonest number of cells.
    width: usize,
}

impl Row {
    pub(super) fn is_number(cell: &str) -> bool {
        number::float::<f64>(cell.as_bytes(), true).is_some_and(f64::is_finite)
    }

    pub(super) fn is_rule(cell: &str) -> bool {
        cell.bytes().all(|byte| byte == b'-' || byte == b'=')
    }

    pub(super) fn has_numbers(&self) -> bool {
        self.cells.iter().any(|cell| Self::is_number(cell))
    }

    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// Whether it has numbers, and no word above a number in the `later` rows.
    pub(super) fn is_data_like(&self, later: &[Row]) -> bool {
        let count = |is_counted: &dyn Fn(usize, &str) -> bool| {
            self.cells
                .iter()
                .enumerate()
                .filter(|(at, cell)| is_counted(*at, cell))
                .count()
        };
        let is_numeric_below = |at: usize| {
            later.is_empty()
                || later
                    .iter()
                    .any(|row| row.cells.get(at).is_some_and(|cell| Self::is_number(cell)))
        };
        let numbers = count(&|_, cell| Self::is_number(cell));
        let names = count(&|at, cell| {
            !Self::is_number(cell) && !number::is_missing(cell) && is_numeric_below(at)
        });
        numbers > 0 && (names == 0 || (later.is_empty() && numbers >= names))
    }
}

impl Sample {
    pub(super) fn take(input: &Input, bytes: Range<u64>) -> io::Result<Self> {
        let (mut lines, mut comments) = (Lines::new(input, bytes.clone()), Vec::new());
        let (mut rows, mut row_bytes, mut length) = (0, 0, 0);
        let mut announced = None;
        while rows < SAMPLED_LINES
            && (rows < 3 || row_bytes < SAMPLED_BYTES)
            && let Some(line) = lines.read()?
        {
            let (start, end) = (
                (line.start - bytes.start) as usize,
                (line.end - bytes.start) as usize,
            );
            length = end;
            limits::check(length, limits::HEADER_BYTES, "bytes of header")?;
            if line.text.contains('\0') {
                return Err(nul_byte(input, line.start));
            }
            if let (0, [b's', b'e', b'p', b'=', byte]) = (start, line.text.as_bytes()) {
                announced = Some(Separator::Byte(*byte)).filter(|_| b",;|\t".contains(byte));
            } else if line.text.trim_start().starts_with('#') {
                comments.push(Comment {
                    text: line.text,
                    start,
                    end,
                });
                limits::check(
                    comments.len(),
                    10 * limits::COLUMNS,
                    "comment lines above the rows",
                )?;
            } else if !line.text.trim().is_empty() {
                (rows, row_bytes) = (rows + 1, row_bytes + end - start);
            }
        }
        // Blanked, so that a quotation mark in a comment cannot swallow the header.
        let mut text = input.up_to(bytes.start, length)?;
        comments
            .iter()
            .for_each(|comment| text[comment.start..comment.end].fill(b'\n'));
        if announced.is_some() {
            text[..5].fill(b'\n');
        }
        let separator = announced.unwrap_or_else(|| likeliest_separator(&text, &comments));
        let (width, _) = commonest(&cell_counts(&text, &separator));
        limits::check(width, limits::COLUMNS, "columns")?;
        Ok(Self {
            rows: split(&text, &separator),
            separator,
            comments,
            width,
        })
    }

    /// Whether VizieR's `#Column` lines describe the table.
    pub(super) fn is_vizier(&self) -> bool {
        let described =
            |comment: &Comment| Some(comment.text.strip_prefix("#Column\t")?.contains('\t'));
        self.comments
            .iter()
            .any(|comment| described(comment) == Some(true))
    }

    /// The first row that spans the table; those above it are titles.
    pub(super) fn first_full_row(&self) -> Option<usize> {
        let is_full = |(at, row): &(usize, &Row)| {
            let later = &self.rows[at + 1..];
            let is_empty_beyond =
                |row: &Row, width| row.cells.iter().skip(width).all(String::is_empty);
            let fits = is_empty_beyond(row, self.width)
                && (row.cells.len() >= self.width
                    || later
                        .iter()
                        .all(|other| is_empty_beyond(other, row.cells.len())));
            // A spreadsheet pads a title with separators; the real header then follows.
            let is_title = (row.filled() == 1 || row.filled() * 2 < self.width)
                && !row.is_data_like(later)
                && (0..later.len())
                    .find(|&next| later[next].filled() * 2 > self.width)
                    .is_some_and(|next| {
                        later[next].filled() > row.filled() && !later[next].has_numbers()
                    });
            fits && !is_title
        };
        self.rows.iter().enumerate().find(is_full).map(|(at, _)| at)
    }

    /// The columns under a header, without those that only a trailing separator makes.
    pub(super) fn width_of(&self, header: &Row) -> usize {
        let is_used = |at: &usize| {
            self.rows
                .iter()
                .any(|row| row.cells.get(*at).is_some_and(|cell| !cell.is_empty()))
        };
        (0..header.cells.len().min(self.width))
            .rfind(is_used)
            .map_or(1, |last| last + 1)
    }

    /// The cells of a comment. Between blanks, a bracket holds words together: `ra(deg J2000)`.
    pub(super) fn commented_cells(&self, comment: &Comment) -> Vec<String> {
        let text = comment.text.trim_start().trim_start_matches('#');
        let cells = split(text.as_bytes(), &self.separator)
            .pop()
            .map(|row| row.cells)
            .unwrap_or_default();
        if self.separator != Separator::Blanks || cells.len() == self.width {
            return cells;
        }
        let (mut joined, mut depth) = (Vec::<String>::new(), 0);
        for cell in cells {
            let change = cell.matches(['(', '[']).count() as isize
                - cell.matches([')', ']']).count() as isize;
            match joined.last_mut() {
                Some(last) if depth > 0 || cell.starts_with(['(', '[']) => {
                    last.extend([" ", &cell])
                }
                _ => joined.push(cell),
            }
            depth += change;
        }
        joined
    }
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
            start: bytes.start,
            end: bytes.end + 1,
            is_terminated: bytes.end < text.len(),
        });
    });
    rows
}
