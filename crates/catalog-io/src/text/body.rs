//! The rows of a text table: a first pass checks and types them, and later passes parse them.

use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use arrow_schema::{DataType, Field};
use rayon::prelude::*;

use super::grid::Grid;
use super::labels;
use super::lines::place;
use super::parse::{Cell, CellParser};
use super::scan::NonDigits;
use super::split::Separator;
use super::typing::{Evidence, uses_decimal_commas};
use crate::column::{Notes, keys};
use crate::error::invalid;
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
    warning: Option<String>,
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
        if self.starts_with_labels()? {
            self.fields[0].set_data_type(DataType::Utf8);
        }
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
        for warning in surveys.iter().filter_map(|survey| survey.warning.as_ref()) {
            tracing::warn!("{warning}");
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
        // The declared types stay as they are, since later passes must find the same rows by them.
        let (mut fields, mut parsers) = (self.fields.clone(), Vec::new());
        for ((field, seen), null) in fields.iter_mut().zip(&evidence).zip(&self.nulls) {
            field.set_data_type(seen.data_type(field.data_type(), commas));
            let mut parser = CellParser::new(field.data_type().clone())
                .with_null(null)
                .among(self.fields.iter());
            (parser.decimal_comma, parser.unguard) = (commas && seen.has_commas(), self.is_plain);
            parsers.push(parser);
        }
        if commas {
            self.report_decimal_commas(&fields, &evidence);
        }
        let header = self.header.clone();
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

    /// Whether the first column, where labels usually stand, has some that a number would merge.
    fn starts_with_labels(&self) -> io::Result<bool> {
        let is_open =
            |field: &Field| field.data_type().is_null() && field.note(keys::UNIT).is_none();
        if self.bytes.is_empty() || !self.fields.first().is_some_and(is_open) {
            return Ok(false);
        }
        let (mut text, mut grid) = (Vec::new(), Grid::default());
        let length = self.read_block(self.bytes.start, &mut text)?;
        grid.fill(self, &text[..length], self.bytes.start)?;
        let cells = grid.column(0, &text).map(Cell::trimmed);
        Ok(labels::would_merge(cells))
    }

    /// Says where commas were guessed to be decimal marks, and where they could not be read so.
    fn report_decimal_commas(&self, fields: &[Field], evidence: &[Evidence]) {
        let names = |is_listed: fn(bool, &Evidence) -> bool| {
            let listed = (fields.iter().zip(evidence))
                .filter(|(field, seen)| is_listed(field.data_type().is_numeric(), seen));
            let names: Vec<_> = listed.map(|(field, _)| field.name().as_str()).collect();
            (!names.is_empty()).then(|| names.join(", "))
        };
        if self.separator != Separator::Byte(b';')
            && let Some(names) = names(|is_numeric, seen| is_numeric && seen.has_commas())
        {
            tracing::warn!("commas are read as decimal marks (1,5 as 1.5) in: {names}");
        }
        if let Some(names) = names(|is_numeric, seen| !is_numeric && seen.has_unsure_commas()) {
            tracing::warn!(
                "cells such as 1,234 stay text, because not all others are numbers with decimal commas, in: {names}"
            );
        }
    }

    /// Takes blocks from `next` until there are none left or one is bad.
    fn survey(&self, next: &Mutex<u64>) -> Survey {
        let evidence = vec![Evidence::default(); self.fields.len()];
        let mut survey = Survey {
            evidence,
            blocks: Vec::new(),
            rows: 0,
            warning: None,
            failure: None,
        };
        let (mut buffer, mut grid, mut non_digits) =
            (Vec::new(), Grid::default(), NonDigits::default());
        let are_labels: Vec<_> = self.fields.iter().map(labels::is_named_so).collect();
        let mut odd = Vec::new();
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
                grid.fill(self, text, start)?;
                non_digits.scan(text);
                let has_list = survey.evidence.iter().any(Evidence::is_settled)
                    && grid.find_odd(self, text, &mut odd);
                let block = Block {
                    grid: &grid,
                    text,
                    non_digits: &non_digits,
                    odd: has_list.then_some(&odd),
                };
                see_block(&block, &mut survey.evidence, &self.nulls, &are_labels);
                survey.rows += grid.rows as u64;
                survey.warning = grid.warning.take();
                Ok(())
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
}

/// What the first pass knows of a block.
struct Block<'a> {
    grid: &'a Grid,
    text: &'a [u8],
    non_digits: &'a NonDigits,
    /// The cells that may be other than plain numbers, if they are known.
    odd: Option<&'a [u32]>,
}

/// Adds a block to the evidence, in strips of rows that stay in the cache. Of a settled column only
/// the odd cells are looked at.
#[simd::vectorised(avx2)]
fn see_block(block: &Block<'_>, evidence: &mut [Evidence], nulls: &[String], are_labels: &[bool]) {
    const STRIP_ROWS: usize = 64;
    let &Block {
        grid,
        text,
        non_digits,
        odd,
    } = block;
    let columns = evidence.len();
    let is_skipped: Vec<_> = (evidence.iter().zip(are_labels))
        .map(|(seen, is_label)| odd.is_some() && seen.is_settled() && !is_label)
        .collect();
    for &cell in odd.unwrap_or_default() {
        let (row, column) = (cell as usize / columns, cell as usize % columns);
        if is_skipped[column] {
            let cell = std::iter::once(grid.span(row, column));
            evidence[column].see(cell, text, non_digits, &nulls[column]);
        }
    }
    let others: Vec<_> = (0..columns).filter(|&column| !is_skipped[column]).collect();
    for first in (0..grid.rows).step_by(STRIP_ROWS) {
        for &column in &others {
            let cells = (first..grid.rows.min(first + STRIP_ROWS)).map(
                #[inline(always)]
                |row| grid.span(row, column),
            );
            match are_labels[column] {
                true => evidence[column].see_labels(cells, text, non_digits),
                false => evidence[column].see(cells, text, non_digits, &nulls[column]),
            }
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
        let spare: Mutex<Vec<(Vec<u8>, Grid)>> = Mutex::default();
        in_parallel(self.blocks.len(), 6, move |index| {
            let (body, block) = (&self.body, &self.blocks[index]);
            let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
            let (mut text, mut grid) = spare().pop().unwrap_or_default();
            text.resize((block.end - block.start) as usize, 0);
            body.input.read_at(block.start, &mut text)?;
            grid.fill(body, &text, block.start)?;
            let rows = grid.rows;
            let parse = |&column: &usize| {
                self.parsers[column]
                    .parse(grid.column(column, &text))
                    .map_err(|bad| {
                        let line = place(
                            &body.input,
                            block.start + grid.span(bad.row, column).start() as u64,
                        );
                        bad.located(line, body.fields[column].name())
                    })
            };
            let columns = columns.iter().map(parse).collect::<io::Result<_>>()?;
            spare().push((text, grid));
            Ok(Chunk { rows, columns })
        })
    }
}
