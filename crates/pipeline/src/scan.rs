//! Passes over a table's rows, with progress and the chance to cancel.

use std::ops::Range;

use arrow_array::RecordBatch;

use crate::{
    Result, Summary,
    context::Context,
    tables::{Output, Stream},
};

impl Context<'_> {
    /// Hands `visit` each batch with the columns of these names, while the next batch is read.
    pub fn scan<'n>(
        &self,
        stream: &Stream,
        names: impl IntoIterator<Item = &'n str>,
        mut visit: impl FnMut(&RecordBatch) -> Result<()> + Send,
    ) -> Result<()> {
        self.observer
            .start(&format!("reading {}", stream.label), stream.rows);
        let mut batches = stream.batches_of(names)?;
        let mut next = batches.next();
        while let Some(batch) = next.transpose()? {
            self.go_on()?;
            let visited;
            (visited, next) = rayon::join(|| visit(&batch), || batches.next());
            visited?;
            self.observer.advance(batch.num_rows() as u64);
        }
        Ok(())
    }

    /// A second pass over a table of `count` rows: each whole batch, with the rows that it holds.
    pub fn scan_rows(
        &self,
        stream: &Stream,
        count: usize,
        mut visit: impl FnMut(&RecordBatch, Range<usize>) -> Result<()> + Send,
    ) -> Result<()> {
        let mut end = 0;
        self.scan(stream, stream.names(), |batch| {
            end += batch.num_rows();
            if end > count {
                return Err(table_ops::Error::Changed.into());
            }
            visit(batch, end - batch.num_rows()..end)
        })
    }

    /// Writes the rows of `stream` that are `kept`.
    pub fn write_rows(
        &self,
        stream: &Stream,
        kept: &[bool],
        output: &Output,
        summary: &mut Summary,
    ) -> Result<()> {
        let mut sink = self.create(output, stream.schema.as_ref().clone(), None)?;
        self.scan_rows(stream, kept.len(), |batch, rows| {
            let passed =
                arrow_select::filter::filter_record_batch(batch, &kept[rows].to_vec().into());
            sink.write(&passed.map_err(table_ops::Error::from)?)
        })?;
        summary.set_rows(kept.len() as u64, sink.finish()?);
        Ok(())
    }
}
