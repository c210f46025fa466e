//! Rows in order of their keys.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, RecordBatch, StringArray, UInt64Array, cast::AsArray};
use arrow_schema::SortOptions;
use arrow_select::{concat::concat, interleave::interleave_record_batch, take::take};
use rayon::prelude::*;

use crate::Result;

/// The most rows in one batch of the result.
const BATCH_ROWS: usize = 1 << 14;

/// Sorts a stream of rows. Equal rows keep their order, and missing keys come last.
///
/// It holds every row, or with `top` about twice that many and one batch.
pub struct Sorter {
    top: usize,
    batches: Vec<RecordBatch>,
    /// The first row of each batch, and then the number of rows.
    starts: Vec<usize>,
    /// For each key, whether it descends and its cells in pieces.
    keys: Vec<(bool, Vec<ArrayRef>)>,
}

impl Sorter {
    /// A sorter that keeps the first `top` rows, or all.
    pub fn new(top: Option<usize>) -> Self {
        Self {
            top: top.unwrap_or(usize::MAX),
            batches: Vec::new(),
            starts: vec![0],
            keys: Vec::new(),
        }
    }

    /// Takes the next rows and their keys, each with whether it descends.
    pub fn push(&mut self, rows: RecordBatch, keys: &[(ArrayRef, bool)]) -> Result<()> {
        if rows.num_rows() == 0 {
            return Ok(());
        }
        let parts = keys.iter().flat_map(|(cells, descends)| {
            comparable(cells)
                .into_iter()
                .map(|cells| (cells, *descends))
        });
        for (index, (cells, descends)) in parts.enumerate() {
            if index == self.keys.len() {
                self.keys.push((descends, Vec::new()));
            }
            self.keys[index].1.push(cells);
        }
        self.hold(rows);
        if self.rows() / 2 > self.top {
            let order = self.order()?;
            let batches = self.gather(&order).collect::<Result<Vec<_>>>()?;
            let order = UInt64Array::from_iter_values(order.iter().map(|&row| row as u64));
            for (_, pieces) in &mut self.keys {
                pieces[0] = take(&pieces[0], &order, None)?;
            }
            (self.batches, self.starts) = (Vec::new(), vec![0]);
            batches.into_iter().for_each(|batch| self.hold(batch));
        }
        Ok(())
    }

    /// Hands the sorted rows to `emit`.
    pub fn finish<E: From<crate::Error>>(
        mut self,
        mut emit: impl FnMut(&RecordBatch) -> Result<(), E>,
    ) -> Result<(), E> {
        let order = self.order()?;
        self.gather(&order).try_for_each(|batch| emit(&batch?))
    }

    fn rows(&self) -> usize {
        self.starts[self.batches.len()]
    }

    fn hold(&mut self, batch: RecordBatch) {
        self.starts.push(self.rows() + batch.num_rows());
        self.batches.push(batch);
    }

    /// The rows to keep, in order. It leaves each key in one piece.
    fn order(&mut self) -> Result<Vec<usize>> {
        let mut comparators = Vec::new();
        for (descending, pieces) in &mut self.keys {
            let whole = concat(&pieces.iter().map(AsRef::as_ref).collect::<Vec<_>>())?;
            let options = SortOptions::new(*descending, false);
            comparators.push(arrow_cmp::make_comparator(&whole, &whole, options)?);
            *pieces = vec![whole];
        }
        let compare = |a: &usize, b: &usize| {
            let mut orders = comparators.iter().map(|compare| compare(*a, *b));
            orders
                .find(|order| *order != Ordering::Equal)
                .unwrap_or(a.cmp(b))
        };
        let mut order: Vec<usize> = (0..self.rows()).collect();
        if order.len() > self.top {
            order.select_nth_unstable_by(self.top, compare);
            order.truncate(self.top);
        }
        order.par_sort_unstable_by(compare);
        Ok(order)
    }

    fn gather(&self, order: &[usize]) -> impl Iterator<Item = Result<RecordBatch>> {
        let batches: Vec<_> = self.batches.iter().collect();
        order.chunks(BATCH_ROWS).map(move |rows| {
            let place = |&row: &usize| {
                let batch = self.starts.partition_point(|&start| start <= row) - 1;
                (batch, row - self.starts[batch])
            };
            let places: Vec<_> = rows.iter().map(place).collect();
            Ok(interleave_record_batch(&batches, &places)?)
        })
    }
}

/// The arrays by which cells are compared, with NaN and blank text as null. Text goes first by the
/// number that it spells, so that 9 is before 10 in a column that also holds words.
fn comparable(cells: &ArrayRef) -> Vec<ArrayRef> {
    let numbers = || {
        let values = catalog_io::numbers(cells, None).values;
        // Adding zero makes -0 equal to 0.
        catalog_io::number_array(values.into_iter().map(|value| value + 0.0).collect())
    };
    match cells.as_string_opt::<i32>() {
        Some(texts) => {
            let trimmed = texts
                .iter()
                .map(|text| Some(text?.trim()).filter(|text| !text.is_empty()));
            vec![numbers(), Arc::new(trimmed.collect::<StringArray>())]
        }
        None if cells.data_type().is_floating() => vec![numbers()],
        None => vec![cells.clone()],
    }
}
