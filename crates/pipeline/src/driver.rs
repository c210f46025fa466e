//! The one driver: it streams a table through a job that adds columns to every row.

use arrow_array::RecordBatch;
use rayon::prelude::*;
use status::{Flags, Status};

use crate::{Chapter, Context, Output, Result, ResultColumns, Stream, Summary, extended};

/// The usual [`Job::task_rows`]: few enough that their columns stay in a thread's cache.
pub const TASK_ROWS: usize = 2048;

/// Batches are not joined beyond this.
const JOINED_BYTES: usize = 3 << 20;

/// A step made ready for one open table, to which it adds columns.
pub trait Job: Sync {
    /// What it finds for one row.
    type Row: Send + Sync;

    /// The table.
    fn stream(&self) -> &Stream;
    /// Reads and estimates each row of `batch`. It is called for pieces of the table on all threads.
    fn estimate(&self, batch: &RecordBatch) -> Vec<Self::Row>;
    /// Every doubt about a row.
    fn flags(row: &Self::Row) -> Flags<impl Status>;
    /// The columns that the results become.
    fn columns(&self) -> ResultColumns<Self::Row>;
    /// What is wrong with each impossible cell of a batch of one row.
    fn bad_cells(&self, row: &RecordBatch) -> Vec<String>;

    /// The model in words, for the table's header.
    fn model(&self) -> Option<&str> {
        None
    }

    /// The most rows that are estimated together.
    fn task_rows(&self) -> usize {
        TASK_ROWS
    }

    /// The most rows whose results are held together.
    fn batch_rows(&self) -> usize {
        usize::MAX
    }
}

/// Gathers a job's part of a report while the table streams past.
pub trait Collect<Row>: Send {
    /// Sees each batch with its results, in order.
    fn visit(&mut self, batch: &RecordBatch, rows: &[Row]);
    /// Draws what was seen.
    fn finish(self) -> Chapter;
}

impl Context<'_> {
    /// Writes every row of the job's table with its new columns, and counts the statuses into
    /// `summary`. Reading and writing overlap with the estimates. If there is to be a report,
    /// `collector` is given the sources to plot.
    pub fn add_columns<J: Job, C: Collect<J::Row>>(
        &self,
        job: &J,
        output: &Output,
        summary: &mut Summary,
        collector: impl FnOnce(&[String]) -> C,
    ) -> Result<()> {
        let (stream, columns, task_rows) = (job.stream(), job.columns(), job.task_rows());
        let schema = extended(&stream.schema, columns.fields());
        let mut sink = self.create(output, schema, job.model())?;
        let mut collector = self.reporting().map(collector);
        self.observer.start(&self.title, stream.rows);
        let mut write = |(batch, rows): (RecordBatch, Vec<J::Row>)| {
            if let Some(collector) = &mut collector {
                collector.visit(&batch, &rows);
            }
            rows.iter().for_each(|row| summary.count(J::flags(row)));
            summary.note_bad_cells(&batch, |row| job.bad_cells(row));
            self.observer.advance(rows.len() as u64);
            sink.write_extended(&batch, columns.arrays(&rows))
        };
        let compute = |batch: RecordBatch| {
            let rows = batch.num_rows();
            let starts = (0..rows).into_par_iter().step_by(task_rows);
            let results = starts
                .flat_map_iter(|start| {
                    job.estimate(&batch.slice(start, task_rows.min(rows - start)))
                })
                .collect();
            (batch, results)
        };

        let mut batches = joined(stream.batches()?).flat_map(|batch| cut(batch, job.batch_rows()));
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
        let rows = sink.finish()?;
        if let Some(collector) = collector {
            self.report(|_| collector.finish());
        }
        summary.set_rows(rows, rows);
        Ok(())
    }
}

/// A batch in pieces of at most `rows`.
fn cut(batch: Result<RecordBatch>, rows: usize) -> Vec<Result<RecordBatch>> {
    match batch {
        Ok(batch) if batch.num_rows() > rows => {
            let piece = |start: usize| Ok(batch.slice(start, rows.min(batch.num_rows() - start)));
            (0..batch.num_rows()).step_by(rows).map(piece).collect()
        }
        whole => vec![whole],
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
