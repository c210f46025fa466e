//! The columns that identify rows.

use arrow_array::{ArrayRef, RecordBatch};
use pipeline::{Blame, Result, Stream};
use survey::{Layout, View};
use table_ops::KeyCheck;

/// A table's key columns, which are checked as they are read.
pub(crate) struct Keys<'s> {
    stream: &'s Stream,
    pub(crate) views: Vec<View>,
}

impl<'s> Keys<'s> {
    /// The columns of these names, as they would be copied.
    pub(crate) fn new(stream: &'s Stream, layout: &Layout, names: &[String]) -> Result<Self> {
        let copy = |name: &String| layout.copy(name).in_data(stream);
        let views = names.iter().map(copy).collect::<Result<_>>()?;
        Ok(Self { stream, views })
    }

    /// The table's names of the columns that [`Self::reader`] needs.
    pub(crate) fn fields(&self) -> impl Iterator<Item = &str> {
        self.views.iter().flat_map(View::fields)
    }

    /// Gives the keys of each batch in turn, and fails at one that is ruined.
    pub(crate) fn reader(&self) -> impl FnMut(&RecordBatch) -> Result<Vec<ArrayRef>> {
        let check = |view: &View| KeyCheck::new(view.field.name());
        let mut checks: Vec<_> = self.views.iter().map(check).collect();
        move |batch| {
            let columns = self.views.iter().zip(&mut checks).map(|(view, check)| {
                let cells = view.read(batch);
                check.push(&cells).map(|()| cells).in_data(self.stream)
            });
            columns.collect()
        }
    }
}
