//! Streaming a table through a step that adds columns to every row.

use arrow_array::RecordBatch;
use arrow_schema::{Field, Schema};
use rayon::prelude::*;
use survey::ResultColumns;

use crate::{
    Result,
    context::Context,
    tables::{Output, Stream, with_schema},
};

/// The usual [`Augment::task_rows`]: few enough that their columns stay in a thread's cache.
pub(crate) const TASK_ROWS: usize = 2048;

/// Batches are not joined beyond this.
const JOINED_BYTES: usize = 3 << 20;

/// A job that adds columns to a table.
pub(crate) struct Augment<'a, T> {
    pub(crate) stream: &'a Stream,
    pub(crate) output: &'a Output,
    pub(crate) columns: &'a ResultColumns<T>,
    /// The model's description, for the header.
    pub(crate) model: Option<&'a str>,
    /// The most rows that are computed together.
    pub(crate) task_rows: usize,
}

impl<T: Send + Sync> Augment<'_, T> {
    /// Writes every row with its new columns, and returns the number of rows.
    ///
    /// `compute` gives one result a row, for pieces of the table on all threads. `visit` then sees
    /// each batch with its results, in order. Reading and writing overlap with both.
    pub(crate) fn run(
        &self,
        context: &Context,
        compute: impl Fn(&RecordBatch) -> Vec<T> + Sync,
        mut visit: impl FnMut(&RecordBatch, &[T]) + Send,
    ) -> Result<u64> {
        let mut sink = context.create(
            self.output,
            extended(&self.stream.schema, self.columns.fields()),
            self.model,
        )?;
        context.observer.start(&context.title(), self.stream.rows);
        let mut write = |(batch, results): (RecordBatch, Vec<T>)| {
            visit(&batch, &results);
            context.observer.advance(results.len() as u64);
            sink.write(&with_schema(
                &sink.schema,
                &batch,
                self.columns.arrays(&results),
            ))
        };
        let task_rows = self.task_rows;
        let compute = |batch: RecordBatch| {
            let rows = batch.num_rows();
            let starts = (0..rows).into_par_iter().step_by(task_rows);
            let results = starts
                .flat_map_iter(|start| compute(&batch.slice(start, task_rows.min(rows - start))))
                .collect();
            (batch, results)
        };

        let mut batches = joined(self.stream.batches()?);
        let mut done = batches.next().transpose()?.map(compute);
        let mut next = batches.next().transpose()?;
        while let Some(batch) = next {
            let finished = done.take();
            let (computed, moved) = rayon::join(
                || compute(batch),
                || {
                    finished
                        .map(&mut write)
                        .transpose()
                        .and_then(|_| batches.next().transpose())
                },
            );
            (done, next) = (Some(computed), moved?);
        }
        done.map(write).transpose()?;
        sink.finish()
    }
}

/// Joins small batches, such as those of text, so that each has work for several threads.
fn joined(
    mut batches: impl Iterator<Item = Result<RecordBatch>>,
) -> impl Iterator<Item = Result<RecordBatch>> {
    std::iter::from_fn(move || {
        let (mut parts, mut rows, mut bytes) = (Vec::new(), 0, 0);
        while rows < 4 * TASK_ROWS
            && bytes < JOINED_BYTES
            && let Some(batch) = batches.next()
        {
            let Ok(batch) = batch else { return Some(batch) };
            (rows, bytes) = (
                rows + batch.num_rows(),
                bytes + batch.get_array_memory_size(),
            );
            parts.push(batch);
        }
        if parts.len() < 2 {
            return parts.pop().map(Ok);
        }
        let whole = arrow_select::concat::concat_batches(parts[0].schema_ref(), &parts);
        Some(whole.map_err(|cause| table_ops::Error::from(cause).into()))
    })
}

/// The input's columns and then `added`. An input column that bears a new name gets `_in`.
pub(crate) fn extended(input: &Schema, added: &[Field]) -> Schema {
    let kept: Vec<Field> = input
        .fields()
        .iter()
        .map(|field| field.as_ref().clone())
        .collect();
    Schema::new_with_metadata(
        table_ops::appended_schema(&kept, added),
        input.metadata.clone(),
    )
}
