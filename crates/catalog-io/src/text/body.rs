//! The rows of a text table: a first pass checks and types them, and later passes parse them.

use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use arrow_schema::Field;
use rayon::prelude::*;

use super::lines::place;
use super::parse::CellParser;
use super::split::{Ending, Record, Separator, Span, Splitter, is_newline};
use super::typing::{Evidence, uses_decimal_commas};
use crate::error::{excerpt, invalid};
use crate::input::Input;
use crate::limits;
use crate::table::{Candidate, Chunk, Chunks, Rows, Table, in_parallel};

const BLOCK_BYTES: usize = 1 << 20;

/// A text table whose header has been read.
pub(super) struct Body {
    pub(super) input: Input,
    /// From the first row to the end of the last.
    pub(super) bytes: Range<u64>,
    pub(super) separator: Separator,
    /// The columns. The type `Null` leaves the choice to the cells.
    pub(super) fields: Vec<Field>,
    /// What each column's missing value looks like, where the header says.
    pub(super) nulls: Vec<String>,
    pub(super) header: Vec<(String, String)>,
    /// Whether a spreadsheet may have had a hand in it.
    pub(super) is_plain: bool,
}

/// What one thread learnt in the first pass.
struct Survey {
    evidence: Vec<Evidence>,
    blocks: Vec<Range<u64>>,
    rows: u64,
    failure: Option<(u64, io::Error)>,
}

impl Body {
    /// A table of a format that declares its columns.
    pub(super) fn new(
        input: &Input,
        bytes: Range<u64>,
        separator: Separator,
        fields: Vec<Field>,
    ) -> Self {
        Self {
            input: input.clone(),
            bytes,
            separator,
            fields,
            nulls: Vec::new(),
            header: Vec::new(),
            is_plain: false,
        }
    }

    pub(super) fn candidate(self, name: String) -> Candidate {
        let columns = self
            .fields
            .iter()
            .map(|field| field.name().clone())
            .collect();
        Candidate {
            name,
            columns,
            open: Box::new(|| self.open()),
        }
    }

    fn open(mut self) -> io::Result<Table> {
        self.nulls.resize(self.fields.len(), String::new());
        let next = Mutex::new(self.bytes.start);
        let mut surveys: Vec<_> = match (self.bytes.end - self.bytes.start) as usize / BLOCK_BYTES {
            0 => vec![self.survey(&next)],
            more => (0..rayon::current_num_threads().min(more + 1))
                .into_par_iter()
                .map(|_| self.survey(&next))
                .collect(),
        };
        let failures = surveys
            .iter_mut()
            .filter_map(|survey| survey.failure.take());
        if let Some((_, cause)) = failures.min_by_key(|(offset, _)| *offset) {
            return Err(cause);
        }
        let mut evidence = vec![Evidence::default(); self.fields.len()];
        for survey in &surveys {
            evidence
                .iter_mut()
                .zip(&survey.evidence)
                .for_each(|(all, part)| all.merge(*part));
        }
        let row_count = Some(surveys.iter().map(|survey| survey.rows).sum());
        let mut blocks: Vec<_> = surveys
            .into_iter()
            .flat_map(|survey| survey.blocks)
            .collect();
        blocks.sort_unstable_by_key(|block| block.start);

        let commas = self.is_plain
            && uses_decimal_commas(&evidence, self.separator == Separator::Byte(b';'));
        let mut parsers = Vec::new();
        for ((field, seen), null) in self.fields.iter_mut().zip(&evidence).zip(&self.nulls) {
            field.set_data_type(seen.data_type(field.data_type(), commas));
            parsers.push(CellParser {
                decimal_comma: commas && seen.has_commas(),
                unguard: self.is_plain,
                ..CellParser::new(field.data_type().clone()).with_null(null)
            });
        }
        let (fields, header) = (self.fields.clone(), self.header.clone());
        Ok(Table {
            fields,
            header,
            row_count,
            rows: Arc::new(Typed {
                body: self,
                blocks,
                parsers,
            }),
        })
    }

    /// Takes blocks from `next` until there are none left or one is bad.
    fn survey(&self, next: &Mutex<u64>) -> Survey {
        let evidence = vec![Evidence::default(); self.fields.len()];
        let mut survey = Survey {
            evidence,
            blocks: Vec::new(),
            rows: 0,
            failure: None,
        };
        let (mut buffer, mut spans) = (Vec::new(), Vec::new());
        let lock = || next.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let mut position = lock();
            let start = *position;
            if start >= self.bytes.end {
                return survey;
            }
            let length = self.read_block(start, &mut buffer);
            *position = length
                .as_ref()
                .map_or(self.bytes.end, |&length| start + length as u64);
            drop(position);
            let outcome = length.and_then(|length| {
                survey.blocks.push(start..start + length as u64);
                let text = &buffer[..length];
                self.each_row(text, start, true, &mut spans, |spans| {
                    for ((span, seen), null) in
                        spans.iter().zip(&mut survey.evidence).zip(&self.nulls)
                    {
                        let cell = span.cell(text).trimmed();
                        if null.is_empty() || cell != null.as_bytes() {
                            seen.see(cell);
                        }
                    }
                    survey.rows += 1;
                    spans.clear();
                })
            });
            if let Err(cause) = outcome {
                *lock() = self.bytes.end;
                survey.failure = Some((start, cause));
            }
        }
    }

    /// Reads whole records from `start` into `buffer`, and returns their length.
    fn read_block(&self, start: u64, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let left = (self.bytes.end - start) as usize;
        // Short lines of a wide fixed-width table cost far more memory than bytes.
        let mut size = match self.separator {
            Separator::Fixed(ref columns) => {
                (16 * BLOCK_BYTES / columns.len().max(1)).min(BLOCK_BYTES)
            }
            _ => BLOCK_BYTES,
        };
        loop {
            buffer.resize(size.min(left), 0);
            self.input.read_at(start, buffer)?;
            match if size >= left {
                left
            } else {
                self.separator.whole_records(buffer)
            } {
                0 if size >= limits::LINE_BYTES => {
                    return Err(invalid!(
                        "{} exceeds the limit of {} bytes in a line; is a quotation mark left open?",
                        place(&self.input, start),
                        limits::LINE_BYTES
                    ));
                }
                0 => size = (4 * size).min(limits::LINE_BYTES),
                length => return Ok(length),
            }
        }
    }

    /// Appends each row's cells to `spans` and calls `visit`, leaving out blank lines and comments.
    fn each_row(
        &self,
        text: &[u8],
        offset: u64,
        warn: bool,
        spans: &mut Vec<Span>,
        mut visit: impl FnMut(&mut Vec<Span>),
    ) -> io::Result<()> {
        let (mut splitter, expected) = (Splitter::new(text, &self.separator), self.fields.len());
        let mut before = spans.len();
        while let Some(record) = splitter.next_record(spans) {
            let (line, cells) = (&text[record.bytes.clone()], &spans[before..]);
            let here = || place(&self.input, offset + record.bytes.start as u64);
            let is_void = |span: &Span| span.is_void(text);
            let is_whole = cells
                .get(expected..)
                .is_some_and(|extra| extra.iter().all(is_void));
            let is_blank = record.ending != Ending::OpenQuote
                && cells.iter().all(is_void)
                && (self.is_plain || cells.len() < expected.max(2));
            if is_blank || self.is_comment(line, is_whole) {
                spans.truncate(before);
            } else if record.ending == Ending::OpenQuote
                && line.iter().any(|&byte| is_newline(byte))
            {
                return Err(invalid!("{}: a quotation mark is never closed", here()));
            } else if record.ending != Ending::Newline && self.is_cut(text, &record, cells.len()) {
                if warn {
                    tracing::warn!(
                        "the last line is unterminated and incomplete, so the file was probably cut short; left out: {}",
                        excerpt(line)
                    );
                }
                spans.truncate(before);
            } else if is_whole {
                if warn && record.ending != Ending::Newline {
                    tracing::warn!(
                        "the last line is unterminated; if the file was cut short, its last value is incomplete"
                    );
                }
                spans.truncate(before + expected);
                visit(spans);
            } else {
                return Err(invalid!(
                    "{} has {} cells where the table has {expected} columns: {}",
                    here(),
                    cells.len(),
                    excerpt(line)
                ));
            }
            before = spans.len();
        }
        Ok(())
    }

    /// Between separators, a line that starts with `#` but has all its cells is a row: `#12` may
    /// be a name, and `#N/A` a missing one.
    fn is_comment(&self, line: &[u8], is_whole: bool) -> bool {
        let may_be_row = || match self.separator {
            Separator::Byte(_) => is_whole && self.fields.len() > 1 && !line.starts_with(b"# "),
            Separator::Blanks => false,
            Separator::Fixed(_) => true,
        };
        line.trim_ascii_start().starts_with(b"#") && !may_be_row()
    }

    /// Whether an unterminated last line is visibly incomplete.
    fn is_cut(&self, text: &[u8], record: &Record, cells: usize) -> bool {
        match &self.separator {
            // Where trailing blanks are trimmed, earlier lines show which lengths are natural.
            Separator::Fixed(_)
                if text[..record.bytes.start]
                    .split(|&byte| is_newline(byte))
                    .any(|line| line.len() == record.bytes.len()) =>
            {
                false
            }
            Separator::Fixed(columns) => columns.iter().zip(&self.fields).any(|(column, field)| {
                let is_number = field.data_type().is_numeric();
                record.bytes.len()
                    < if is_number {
                        column.end
                    } else {
                        column.start + 1
                    }
            }),
            _ => record.ending == Ending::OpenQuote || cells < self.fields.len(),
        }
    }
}

struct Typed {
    body: Body,
    blocks: Vec<Range<u64>>,
    parsers: Vec<CellParser>,
}

impl Rows for Typed {
    fn read(self: Arc<Self>, columns: Vec<usize>) -> Chunks {
        in_parallel(self.blocks.len(), move |index| {
            let (body, block) = (&self.body, &self.blocks[index]);
            let text = body
                .input
                .up_to(block.start, (block.end - block.start) as usize)?;
            let (mut spans, mut rows) = (Vec::with_capacity(text.len() / 4), 0);
            body.each_row(&text, block.start, false, &mut spans, |_| rows += 1)?;
            let parse = |&column: &usize| {
                let span = |row: usize| spans[row * body.fields.len() + column];
                self.parsers[column]
                    .parse((0..rows).map(|row| span(row).cell(&text)))
                    .map_err(|bad| {
                        let line = place(&body.input, block.start + span(bad.row).start() as u64);
                        bad.located(line, body.fields[column].name())
                    })
            };
            Ok(Chunk {
                rows,
                columns: columns.iter().map(parse).collect::<io::Result<_>>()?,
            })
        })
    }
}
