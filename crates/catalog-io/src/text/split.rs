//! Finding the records and cells in a block of text.

use std::ops::Range;

use super::parse::{Cell, Quoting};
use super::scan::marks;

/// What divides a line into cells.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
    /// The positions that each column occupies.
    Fixed(Vec<Range<usize>>),
}

/// Where a cell lies in its block, which is far shorter than 2 GiB.
#[derive(Clone, Copy)]
pub(super) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    const QUOTED: u32 = 1 << 31;

    #[inline]
    pub(super) fn bare(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    fn quoted(open: usize, close: usize) -> Self {
        Self {
            start: (open as u32 + 1) | Self::QUOTED,
            end: close as u32,
        }
    }

    #[inline]
    pub(super) fn start(self) -> usize {
        (self.start & !Self::QUOTED) as usize
    }

    #[inline]
    pub(super) fn cell(self, text: &[u8]) -> Cell<'_> {
        let quoting = if self.start & Self::QUOTED == 0 {
            Quoting::Bare
        } else {
            Quoting::Doubled
        };
        Cell {
            bytes: &text[self.start()..self.end as usize],
            quoting,
        }
    }

    /// Whether it holds nothing, not even a pair of quotes.
    pub(super) fn is_void(self, text: &[u8]) -> bool {
        self.start & Self::QUOTED == 0 && self.cell(text).trimmed().is_empty()
    }
}

/// How a record ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Newline,
    EndOfText,
    /// The text, or a line that begins with `#`, ended inside quotes.
    OpenQuote,
}

/// One line, or several if a quoted cell runs on.
pub(super) struct Record {
    pub(super) bytes: Range<usize>,
    pub(super) ending: Ending,
}

enum Quote {
    ClosedAt(usize),
    /// More text follows the closing mark, so both marks are part of a bare cell.
    Literal,
    Open,
}

pub(super) fn is_newline(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// Where the line at `start` ends, if it begins with `#`. It may be a comment, so no quotation mark
/// in it reaches the next line.
#[inline]
fn end_of_hashed_line(text: &[u8], start: usize) -> Option<usize> {
    let line = &text[start..];
    let first = line.iter().find(|byte| !matches!(byte, b' ' | b'\t'));
    (first == Some(&b'#'))
        .then(|| start + memchr::memchr2(b'\n', b'\r', line).unwrap_or(line.len()))
}

impl Separator {
    fn ends_cell(&self, byte: u8) -> bool {
        is_newline(byte)
            || match self {
                Self::Byte(separator) => byte == *separator,
                _ => byte == b' ' || byte == b'\t',
            }
    }

    /// What becomes of a quotation mark at the start of a cell.
    fn quote(&self, text: &[u8], open: usize) -> Quote {
        let mut from = open + 1;
        loop {
            let Some(found) = memchr::memchr(b'"', &text[from..]) else {
                return Quote::Open;
            };
            let close = from + found;
            if text.get(close + 1) != Some(&b'"') {
                let next = text[close + 1..]
                    .iter()
                    .find(|&&byte| byte != b' ' || self.ends_cell(byte));
                return match next {
                    Some(&byte) if !self.ends_cell(byte) => Quote::Literal,
                    _ => Quote::ClosedAt(close),
                };
            }
            from = close + 2;
        }
    }

    /// The length of the complete records at the start of `text`, which more text follows.
    pub(super) fn whole_records(&self, text: &[u8]) -> usize {
        let after_last_line = |range: Range<usize>| {
            memchr::memrchr2(b'\n', b'\r', &text[range.clone()]).map(|at| range.start + at + 1)
        };
        let (mut whole, mut from) = (0, 0);
        while !matches!(self, Self::Fixed(_))
            && let Some(open) = memchr::memchr(b'"', &text[from..]).map(|found| from + found)
        {
            let line = after_last_line(from..open);
            whole = line.unwrap_or(whole);
            if (line.is_some() || from == 0)
                && let Some(end) = end_of_hashed_line(text, whole)
            {
                from = end;
                continue;
            }
            let before = text[..open]
                .iter()
                .rfind(|&&byte| byte != b' ' || self.ends_cell(byte));
            from = open + 1;
            if before.is_none_or(|&byte| self.ends_cell(byte)) {
                match self.quote(text, open) {
                    Quote::ClosedAt(close) => from = close + 1,
                    Quote::Literal => {}
                    Quote::Open => return whole,
                }
            }
        }
        after_last_line(from..text.len()).unwrap_or(whole)
    }
}

/// Splits a block into records, finding the bytes that matter 64 at a time.
pub(super) struct Splitter<'a> {
    text: &'a [u8],
    separator: &'a Separator,
    position: usize,
    /// One bit for each separator, line end or quote not yet visited in `text[base..base + 64]`.
    marks: u64,
    base: usize,
}

impl<'a> Splitter<'a> {
    pub(super) fn new(text: &'a [u8], separator: &'a Separator) -> Self {
        let mut splitter = Self {
            text,
            separator,
            position: 0,
            marks: 0,
            base: 0,
        };
        splitter.look_from(0);
        splitter
    }

    #[inline]
    fn look_from(&mut self, base: usize) {
        let separators = match self.separator {
            Separator::Byte(byte) => [*byte; 2],
            _ => *b" \t",
        };
        self.base = base;
        self.marks = marks(self.text, base, separators);
    }

    /// The position of the next mark. The end of the text counts as one.
    #[inline]
    fn next_mark(&mut self) -> usize {
        while self.marks == 0 {
            self.look_from(self.base + 64);
        }
        let at = self.base + self.marks.trailing_zeros() as usize;
        self.marks &= self.marks - 1;
        at
    }

    /// Appends the cells of the next record to `spans`. An empty line is a record too.
    pub(super) fn next_record(&mut self, spans: &mut Vec<Span>) -> Option<Record> {
        let (text, first) = (self.text, self.position);
        if first >= text.len() {
            return None;
        }
        let (end, is_open) = match self.separator {
            Separator::Fixed(columns) => (fixed_cells(text, first, columns, spans), false),
            Separator::Blanks => self.delimited_cells::<true>(spans),
            Separator::Byte(_) => self.delimited_cells::<false>(spans),
        };
        self.position = end + 1;
        let ending = match (is_open, end < text.len()) {
            (true, _) => Ending::OpenQuote,
            (_, true) => Ending::Newline,
            _ => Ending::EndOfText,
        };
        Some(Record {
            bytes: first..end,
            ending,
        })
    }

    /// Returns where the record ends, and whether that is inside quotes.
    fn delimited_cells<const BLANKS: bool>(&mut self, spans: &mut Vec<Span>) -> (usize, bool) {
        let (text, mut start) = (self.text, self.position);
        let (mut may_open, mut reach) = (true, None);
        loop {
            let mut at = self.next_mark();
            let mut byte = text.get(at).copied().unwrap_or(b'\n');
            if byte != b'"' {
                if !BLANKS || at > start {
                    spans.push(Span::bare(start, at));
                }
            } else if std::mem::take(&mut may_open)
                && text[start..at].iter().all(|&byte| byte == b' ')
            {
                let end = *reach.get_or_insert_with(|| {
                    end_of_hashed_line(text, self.position).unwrap_or(text.len())
                });
                match self.separator.quote(&text[..end], at) {
                    Quote::Literal => continue,
                    Quote::Open => {
                        self.look_from(text.len().min(end + 1));
                        return (end, true);
                    }
                    Quote::ClosedAt(close) => {
                        spans.push(Span::quoted(at, close));
                        self.look_from(close + 1);
                        at = self.next_mark();
                        byte = text.get(at).copied().unwrap_or(b'\n');
                    }
                }
            } else {
                continue;
            }
            if is_newline(byte) {
                return (at, false);
            }
            (start, may_open) = (at + 1, true);
        }
    }
}

/// Returns where the line ends. Positions count characters, as whoever aligned them did.
fn fixed_cells(
    text: &[u8],
    first: usize,
    columns: &[Range<usize>],
    spans: &mut Vec<Span>,
) -> usize {
    let length = memchr::memchr2(b'\n', b'\r', &text[first..]).unwrap_or(text.len() - first);
    let line = &text[first..first + length];
    let characters: Option<Vec<usize>> = (!line.is_ascii())
        .then(|| {
            Some(
                str::from_utf8(line)
                    .ok()?
                    .char_indices()
                    .map(|(at, _)| at)
                    .collect(),
            )
        })
        .flatten();
    let offset = |position: usize| match &characters {
        Some(starts) => first + starts.get(position).copied().unwrap_or(length),
        None => first + position.min(length),
    };
    if !line.trim_ascii().is_empty() {
        spans.extend(
            columns
                .iter()
                .map(|column| Span::bare(offset(column.start), offset(column.end))),
        );
        // A value that overruns the last column is kept whole.
        if let Some(last) = spans.last_mut() {
            let beyond = text[last.end as usize..first + length].iter();
            last.end += beyond.take_while(|byte| !b" \t|".contains(byte)).count() as u32;
        }
    }
    first + length
}
