//! The cells of a block of text, by row and column, without its blank lines and comments.

use std::io;

use super::body::Body;
use super::lines::{nul_byte, place};
use super::parse::Cell;
use super::ruler;
use super::scan::{cell_starts, odd_cells};
use super::split::{Ending, Record, Separator, Span, Splitter, is_newline};
use crate::error::{excerpt, invalid};

/// Where the cells of a block are. Its buffers serve one block after another.
#[derive(Default)]
pub(super) struct Grid {
    pub(super) rows: usize,
    columns: usize,
    /// In a regular block, cell `i` starts at `starts[i]` and ends one byte before the next.
    starts: Vec<u32>,
    /// In any other block, the cells row by row.
    spans: Vec<Span>,
    is_regular: bool,
    /// What to tell the user about an unterminated last line.
    pub(super) warning: Option<String>,
}

impl Grid {
    /// Splits `text`, which starts at `offset` in the file.
    pub(super) fn fill(&mut self, body: &Body, text: &[u8], offset: u64) -> io::Result<()> {
        self.columns = body.fields.len();
        self.is_regular =
            matches!(body.separator, Separator::Byte(byte) if self.fill_regular(text, byte));
        if !self.is_regular {
            self.fill_any(body, text, offset)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn span(&self, row: usize, column: usize) -> Span {
        let cell = row * self.columns + column;
        match self.is_regular {
            true => Span::bare(
                self.starts[cell] as usize,
                self.starts[cell + 1] as usize - 1,
            ),
            false => self.spans[cell],
        }
    }

    /// The cells of a column, from the `text` that was split.
    #[inline(always)]
    pub(super) fn column<'a>(
        &self,
        column: usize,
        text: &'a [u8],
    ) -> impl Iterator<Item = Cell<'a>> + Clone {
        (0..self.rows).map(
            #[inline(always)]
            move |row| self.span(row, column).cell(text),
        )
    }

    /// Lists the [`odd_cells`], counted row by row, if the block is regular. It says whether it is.
    pub(super) fn find_odd(&self, body: &Body, text: &[u8], odd: &mut Vec<u32>) -> bool {
        odd.clear();
        if let (true, &Separator::Byte(byte)) = (self.is_regular, &body.separator) {
            odd_cells(text, byte, &self.starts, odd);
        }
        self.is_regular
    }

    /// The fast way, for a block in which every line is a whole row without quotes. It says whether
    /// the block was one.
    fn fill_regular(&mut self, text: &[u8], separator: u8) -> bool {
        let Some((cells, lines)) = cell_starts(text, separator, &mut self.starts) else {
            return false;
        };
        (self.rows, self.is_regular) = (lines, true);
        let is_row = |row: usize| {
            let mut cells = (0..self.columns).map(|column| self.span(row, column));
            text[self.starts[(row + 1) * self.columns] as usize - 1] == b'\n'
                && !text[self.starts[row * self.columns] as usize..]
                    .trim_ascii_start()
                    .starts_with(b"#")
                && !cells.all(|span| span.is_void(text))
        };
        text.last() == Some(&b'\n')
            && cells == self.rows * self.columns
            && (0..self.rows).all(is_row)
    }

    /// Whether the cell just split is shorter than those above it, which are many and all alike.
    fn ends_short(&self, text: &[u8]) -> bool {
        let length = |row| self.span(row, self.columns - 1).cell(text).trimmed().len();
        self.rows >= 5
            && length(self.rows) < length(0)
            && (1..self.rows).all(|row| length(row) == length(0))
    }

    fn fill_any(&mut self, body: &Body, text: &[u8], offset: u64) -> io::Result<()> {
        if body.is_plain
            && let Some(at) = memchr::memchr(0, text)
        {
            return Err(nul_byte(&body.input, offset + at as u64));
        }
        let (mut splitter, columns) = (Splitter::new(text, &body.separator), self.columns);
        self.rows = 0;
        self.spans.clear();
        while let Some(record) = splitter.next_record(&mut self.spans) {
            let (line, cells) = (
                &text[record.bytes.clone()],
                &self.spans[self.rows * columns..],
            );
            let here = || place(&body.input, offset + record.bytes.start as u64);
            let is_void = |span: &Span| span.is_void(text);
            let is_whole = cells
                .get(columns..)
                .is_some_and(|extra| extra.iter().all(is_void));
            let is_blank = record.ending != Ending::OpenQuote
                && cells.iter().all(is_void)
                && (body.is_plain || cells.len() < columns.max(2));
            let is_open = record.ending == Ending::OpenQuote;
            let ruled = match &body.separator {
                Separator::Fixed(columns) if body.is_plain => Some(columns),
                _ => None,
            };
            let is_rule = body.is_plain && (!is_whole || ruled.is_some()) && ruler::is_drawn(line);
            if is_blank || is_rule || is_comment(body, line, is_whole || is_open) {
            } else if ruled.is_some_and(|ruled| !ruler::fits(&String::from_utf8_lossy(line), ruled))
            {
                return Err(invalid!(
                    "{} does not keep to the columns that the dashes mark: {}",
                    here(),
                    excerpt(line)
                ));
            } else if is_open && record.bytes.end < text.len() {
                return Err(invalid!(
                    "{} starts with # and leaves a quotation mark open; start a comment with \"# \", or put the first cell of a row in quotes",
                    here()
                ));
            } else if is_open && line.iter().any(|&byte| is_newline(byte)) {
                return Err(invalid!("{}: a quotation mark is never closed", here()));
            } else if record.ending != Ending::Newline && is_cut(body, text, &record, cells.len()) {
                self.warning = Some(format!(
                    "the last line is unterminated and incomplete, as if the file was cut short, and is left out: {}",
                    excerpt(line)
                ));
            } else if is_whole {
                if record.ending != Ending::Newline && self.ends_short(text) {
                    self.warning = Some("the last line is unterminated, and its last value is shorter than all the others: was the file cut short?".into());
                }
                self.rows += 1;
            } else {
                let has_no_names = body.fields.iter().all(|field| field.name().is_empty());
                return Err(invalid!(
                    "{} has {} cells where the table has {columns} columns: {}{}",
                    here(),
                    cells.len(),
                    excerpt(line),
                    if has_no_names {
                        "; a fixed-width CDS table needs its ReadMe in the same folder"
                    } else {
                        ""
                    }
                ));
            }
            self.spans.truncate(self.rows * columns);
        }
        Ok(())
    }
}

/// Between separators, a line that starts with `#` but has all its cells is a row: `#12` may be a
/// name, and `#N/A` a missing one.
fn is_comment(body: &Body, line: &[u8], is_whole: bool) -> bool {
    let may_be_row = || match body.separator {
        Separator::Byte(_) => is_whole && body.fields.len() > 1 && !line.starts_with(b"# "),
        Separator::Blanks => false,
        Separator::Fixed(_) => !(body.is_plain && line.starts_with(b"# ")),
    };
    line.trim_ascii_start().starts_with(b"#") && !may_be_row()
}

/// Whether an unterminated last line is visibly incomplete.
fn is_cut(body: &Body, text: &[u8], record: &Record, cells: usize) -> bool {
    let Separator::Fixed(columns) = &body.separator else {
        return record.ending == Ending::OpenQuote || cells < body.fields.len();
    };
    // Where trailing blanks are trimmed, earlier lines show which lengths are natural.
    let (length, mut earlier) = (
        record.bytes.len(),
        text[..record.bytes.start].split(|&byte| is_newline(byte)),
    );
    let misses = |(column, field): (&std::ops::Range<usize>, &arrow_schema::Field)| {
        length
            < if field.data_type().is_numeric() {
                column.end
            } else {
                column.start + 1
            }
    };
    columns.iter().zip(&body.fields).any(misses) && !earlier.any(|line| line.len() == length)
}
