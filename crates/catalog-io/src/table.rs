//! What a format provides to the reader.

use std::io;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::Field;
use rayon::prelude::*;

/// Consecutive rows of the chosen columns.
pub(crate) struct Chunk {
    pub(crate) rows: usize,
    pub(crate) columns: Vec<ArrayRef>,
}

pub(crate) type Chunks = Box<dyn Iterator<Item = io::Result<Chunk>> + Send>;

/// An open table, which can be read any number of times.
pub(crate) struct Table {
    pub(crate) fields: Vec<Field>,
    pub(crate) header: Vec<(String, String)>,
    pub(crate) row_count: Option<u64>,
    pub(crate) rows: Arc<dyn Rows>,
}

/// The rows of a [`Table`].
pub(crate) trait Rows: Send + Sync {
    /// Reads the columns with these indices from the first row on.
    fn read(self: Arc<Self>, columns: Vec<usize>) -> Chunks;
}

/// One of the tables of a file, known well enough to choose among them.
pub(crate) struct Candidate {
    pub(crate) name: String,
    pub(crate) columns: Vec<String>,
    pub(crate) open: Box<dyn FnOnce() -> io::Result<Table>>,
}

impl Candidate {
    /// A table that took no further work to open.
    #[cfg(feature = "parquet")]
    pub(crate) fn ready(name: String, table: Table) -> Self {
        let columns = table
            .fields
            .iter()
            .map(|field| field.name().clone())
            .collect();
        Self {
            name,
            columns,
            open: Box::new(|| Ok(table)),
        }
    }
}

/// Decodes `count` independent chunks in order, `per_thread` at a time on each thread.
pub(crate) fn in_parallel(
    count: usize,
    per_thread: usize,
    decode: impl Fn(usize) -> io::Result<Chunk> + Send + Sync + 'static,
) -> Chunks {
    let wave = (per_thread * rayon::current_num_threads()).min(32);
    Box::new((0..count).step_by(wave).flat_map(move |first| {
        match count - first {
            1 => vec![decode(first)],
            left => (first..first + left.min(wave))
                .into_par_iter()
                .map(&decode)
                .collect(),
        }
    }))
}
