//! The table that a list of pairs makes of two tables.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, RecordBatch, RecordBatchOptions, UInt64Array, new_null_array};
use arrow_schema::{Field, Schema, SchemaRef};
use arrow_select::{interleave::interleave, take::take};
use crossmatch::{Pair, Side};
use rayon::prelude::*;

use crate::names::{appended_schema, renamed};
use crate::{Error, Result};

/// The most rows in one batch of the result.
const BATCH_ROWS: usize = 1 << 16;

/// Which rows a join gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum JoinKind {
    /// The pairs.
    #[default]
    Inner,
    /// The pairs and the left rows without a partner.
    Left,
    /// The pairs and the right rows without a partner.
    Right,
    /// The pairs and all rows without a partner.
    Outer,
    /// The left rows without a partner, in their own columns.
    Anti,
    /// The right rows without a partner, in their own columns.
    RightAnti,
    /// All rows without a partner.
    Unmatched,
}

impl JoinKind {
    /// Whether the result has the pairs.
    pub fn has_pairs(self) -> bool {
        matches!(self, Self::Inner | Self::Left | Self::Right | Self::Outer)
    }

    fn has_unmatched(self, side: Side) -> bool {
        match side {
            Side::Left => matches!(
                self,
                Self::Left | Self::Outer | Self::Anti | Self::Unmatched
            ),
            Side::Right => matches!(
                self,
                Self::Right | Self::Outer | Self::RightAnti | Self::Unmatched
            ),
        }
    }

    /// Whether the result has the columns of the table on `side`.
    pub fn has_columns(self, side: Side) -> bool {
        self.has_pairs() || self.has_unmatched(side)
    }
}

/// A join, ready to be streamed.
///
/// The result follows the left table's order; right rows without a partner come last. Only the
/// right rows that are in a pair are held in memory.
pub struct Join<'p> {
    kind: JoinKind,
    pairs: &'p [Pair],
    /// One row for each pair.
    details: Vec<ArrayRef>,
    schema: SchemaRef,
    /// The result's number of left and of right columns.
    widths: [usize; 2],
}

/// The right rows that are in a pair.
struct Held {
    /// Pieces of each column. The first piece is one null, for rows without a partner.
    columns: Vec<Vec<ArrayRef>>,
    /// For each pair, its piece and the row in that piece.
    places: Vec<(usize, usize)>,
}

impl<'p> Join<'p> {
    /// A join on `pairs`, which are in left-row order. `details` are columns with a row for each
    /// pair. A right column whose name is taken gets `suffix`; left columns keep their names.
    pub fn new(
        kind: JoinKind,
        pairs: &'p [Pair],
        [left, right]: [&Schema; 2],
        suffix: &str,
        details: Vec<(Field, ArrayRef)>,
    ) -> Self {
        let fields = |schema: &Schema, side| -> Vec<Field> {
            let shown = schema.fields().iter().filter(|_| kind.has_columns(side));
            shown
                .map(|field| field.as_ref().clone().with_nullable(true))
                .collect()
        };
        let (left_fields, right_fields) = (fields(left, Side::Left), fields(right, Side::Right));
        let widths = [left_fields.len(), right_fields.len()];
        let right_fields = renamed(&right_fields, &left_fields, suffix);
        let (added, details): (Vec<_>, _) =
            details.into_iter().filter(|_| kind.has_pairs()).unzip();
        let all = appended_schema(&[left_fields, right_fields].concat(), &added);
        let header = if kind.has_columns(Side::Left) {
            left.metadata()
        } else {
            right.metadata()
        };
        Self {
            kind,
            pairs,
            details,
            schema: Arc::new(Schema::new_with_metadata(all, header.clone())),
            widths,
        }
    }

    /// The columns of the result: the left table's, the right table's, then the details.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// Streams the result to `emit`. `open` starts a new reading of a table.
    pub fn run<E: From<Error>, Batches: Iterator<Item = Result<RecordBatch, E>>>(
        &self,
        mut open: impl FnMut(Side) -> Result<Batches, E>,
        mut emit: impl FnMut(RecordBatch) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut by_right: Vec<(u64, usize)> =
            self.pairs.iter().map(|pair| pair.right).zip(0..).collect();
        by_right.par_sort_unstable();
        let mut held = Held {
            columns: self
                .nulls(self.widths[0], self.widths[1], 1)
                .map(|null| vec![null])
                .collect(),
            places: vec![(0, 0); self.pairs.len()],
        };
        if self.kind.has_pairs() {
            scan(
                open(Side::Right)?,
                &by_right,
                |entry| entry.0,
                |batch, first_row, _, entries| Ok(held.add(batch, first_row, entries)?),
            )?;
        }
        if self.kind.has_columns(Side::Left) {
            scan(
                open(Side::Left)?,
                self.pairs,
                |pair| pair.left,
                |batch, first_row, first_pair, pairs| {
                    let rows = self.rows_of_left(batch.num_rows(), first_row, first_pair, pairs);
                    rows.chunks(BATCH_ROWS)
                        .try_for_each(|rows| emit(self.left_batch(batch, rows, &held)?))
                },
            )?;
        }
        drop(held);
        if self.kind.has_unmatched(Side::Right) {
            scan(
                open(Side::Right)?,
                &by_right,
                |entry| entry.0,
                |batch, first_row, _, entries| {
                    emit(self.unmatched_right_batch(batch, first_row, entries)?)
                },
            )?;
        }
        Ok(())
    }

    /// The result's rows for one left batch: each a row of the batch and perhaps a pair's number.
    fn rows_of_left(
        &self,
        count: usize,
        first_row: u64,
        first_pair: usize,
        pairs: &[Pair],
    ) -> Vec<(u64, Option<u64>)> {
        let mut pairs = pairs.iter().zip(first_pair as u64..).peekable();
        let mut rows = Vec::new();
        for row in 0..count as u64 {
            let mut matched = false;
            while let Some((_, number)) = pairs.next_if(|(pair, _)| pair.left == first_row + row) {
                matched = true;
                rows.extend(self.kind.has_pairs().then_some((row, Some(number))));
            }
            rows.extend((!matched && self.kind.has_unmatched(Side::Left)).then_some((row, None)));
        }
        rows
    }

    fn left_batch(
        &self,
        batch: &RecordBatch,
        rows: &[(u64, Option<u64>)],
        held: &Held,
    ) -> Result<RecordBatch> {
        let left_rows = UInt64Array::from_iter_values(rows.iter().map(|row| row.0));
        let pairs: UInt64Array = rows.iter().map(|row| row.1).collect();
        let places: Vec<_> = pairs
            .iter()
            .map(|pair| pair.map_or((0, 0), |pair| held.places[pair as usize]))
            .collect();
        let left = batch
            .columns()
            .par_iter()
            .map(|column| take(column, &left_rows, None));
        let right = held.columns.par_iter().map(|pieces| {
            interleave(
                &pieces
                    .iter()
                    .map(|piece| piece.as_ref())
                    .collect::<Vec<&dyn Array>>(),
                &places,
            )
        });
        let details = self
            .details
            .par_iter()
            .map(|column| take(column, &pairs, None));
        self.batch(
            left.chain(right).chain(details).collect::<Result<_, _>>()?,
            rows.len(),
        )
    }

    fn unmatched_right_batch(
        &self,
        batch: &RecordBatch,
        first_row: u64,
        matched: &[(u64, usize)],
    ) -> Result<RecordBatch> {
        let mut unmatched = vec![true; batch.num_rows()];
        matched
            .iter()
            .for_each(|(row, _)| unmatched[(row - first_row) as usize] = false);
        let right = arrow_select::filter::filter_record_batch(batch, &unmatched.into())?;
        let [left_width, right_width] = self.widths;
        let columns = (self.nulls(0, left_width, right.num_rows()))
            .chain(right.columns().iter().cloned())
            .chain(self.nulls(
                left_width + right_width,
                self.details.len(),
                right.num_rows(),
            ));
        self.batch(columns.collect(), right.num_rows())
    }

    /// Empty cells for `count` of the result's columns, from the `first` on.
    fn nulls(&self, first: usize, count: usize, rows: usize) -> impl Iterator<Item = ArrayRef> {
        self.schema.fields()[first..first + count]
            .iter()
            .map(move |field| new_null_array(field.data_type(), rows))
    }

    fn batch(&self, columns: Vec<ArrayRef>, rows: usize) -> Result<RecordBatch> {
        let options = RecordBatchOptions::new().with_row_count(Some(rows));
        Ok(RecordBatch::try_new_with_options(
            self.schema(),
            columns,
            &options,
        )?)
    }
}

impl Held {
    /// Keeps the rows of `batch` that `entries` name, each a right row and a pair's number.
    fn add(&mut self, batch: &RecordBatch, first_row: u64, entries: &[(u64, usize)]) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let piece = self.columns.first().map_or(0, Vec::len);
        let mut rows = Vec::new();
        for same_row in entries.chunk_by(|a, b| a.0 == b.0) {
            same_row
                .iter()
                .for_each(|&(_, pair)| self.places[pair] = (piece, rows.len()));
            rows.push(same_row[0].0 - first_row);
        }
        let rows = UInt64Array::from(rows);
        for (pieces, column) in self.columns.iter_mut().zip(batch.columns()) {
            pieces.push(take(column, &rows, None)?);
        }
        Ok(())
    }
}

/// Hands each batch to `visit` with its first row, and the entries that fall in it with the number
/// of the first. `entries` are in order of `row`.
fn scan<T, E: From<Error>>(
    batches: impl Iterator<Item = Result<RecordBatch, E>>,
    entries: &[T],
    row: impl Fn(&T) -> u64,
    mut visit: impl FnMut(&RecordBatch, u64, usize, &[T]) -> Result<(), E>,
) -> Result<(), E> {
    let (mut first_row, mut first_entry) = (0, 0);
    for batch in batches {
        let batch = batch?;
        let end_row = first_row + batch.num_rows() as u64;
        let end_entry = entries.partition_point(|entry| row(entry) < end_row);
        visit(
            &batch,
            first_row,
            first_entry,
            &entries[first_entry..end_entry],
        )?;
        (first_row, first_entry) = (end_row, end_entry);
    }
    if first_entry < entries.len() {
        Err(Error::Changed.into())
    } else {
        Ok(())
    }
}
