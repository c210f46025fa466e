//! Tables that pass from one step to a later one, or between a run and its caller.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, BufReader, BufWriter, Read, Seek, SeekFrom},
    sync::{Arc, Mutex, PoisonError},
};

use arrow_array::RecordBatch;
use arrow_ipc::{reader::StreamReader, writer::StreamWriter};
use arrow_schema::{ArrowError, SchemaRef};

use crate::{Error, Result};

/// A table held in memory.
#[derive(Debug, Clone)]
pub struct MemoryTable {
    /// Its columns and header.
    pub schema: SchemaRef,
    /// Its rows.
    pub batches: Vec<RecordBatch>,
}

impl MemoryTable {
    /// The same with only the column types that files have, which is all that steps read.
    pub(crate) fn plain(&self) -> io::Result<Self> {
        let schema = catalog_io::plain_schema(&self.schema)?;
        let batches = self
            .batches
            .iter()
            .map(|batch| catalog_io::plain_batch(batch, &schema))
            .collect::<io::Result<_>>()?;
        Ok(Self { schema, batches })
    }
}

/// A finished table: in memory, or in a temporary file without a name so that memory stays flat.
#[derive(Clone)]
pub(crate) enum Stored {
    Memory(MemoryTable),
    Spooled {
        schema: SchemaRef,
        rows: u64,
        file: Arc<Mutex<File>>,
    },
}

/// The finished tables of a run, by slot.
#[derive(Default)]
pub(crate) struct Store(Mutex<HashMap<usize, Stored>>);

impl Store {
    pub(crate) fn put(&self, slot: usize, table: Stored) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(slot, table);
    }

    pub(crate) fn put_memory(&self, slot: usize, table: MemoryTable) {
        self.put(slot, Stored::Memory(table));
    }

    pub(crate) fn get(&self, slot: usize) -> Option<Stored> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&slot)
            .cloned()
    }

    pub(crate) fn memory(&self, slot: usize) -> Option<MemoryTable> {
        match self.get(slot)? {
            Stored::Memory(table) => Some(table),
            Stored::Spooled { .. } => None,
        }
    }
}

pub(crate) type Batches = Box<dyn Iterator<Item = Result<RecordBatch>> + Send>;

/// The most rows that a table from memory hands on at once.
const BATCH_ROWS: usize = 1 << 16;

impl Stored {
    pub(crate) fn schema(&self) -> SchemaRef {
        match self {
            Self::Memory(MemoryTable { schema, .. }) | Self::Spooled { schema, .. } => {
                schema.clone()
            }
        }
    }

    pub(crate) fn rows(&self) -> u64 {
        match self {
            Self::Memory(table) => table
                .batches
                .iter()
                .map(|batch| batch.num_rows() as u64)
                .sum(),
            Self::Spooled { rows, .. } => *rows,
        }
    }

    /// Reads the columns with these indices, from the first row.
    pub(crate) fn read(&self, columns: Vec<usize>) -> Result<Batches> {
        Ok(match self {
            Self::Memory(table) => {
                let pieces = table.batches.clone().into_iter().flat_map(|batch| {
                    let rows = batch.num_rows();
                    (0..rows)
                        .step_by(BATCH_ROWS)
                        .map(move |start| batch.slice(start, BATCH_ROWS.min(rows - start)))
                });
                Box::new(pieces.map(move |batch| batch.project(&columns).map_err(spool_error)))
            }
            Self::Spooled { file, .. } => {
                let from_start = BufReader::new(SharedFile {
                    file: file.clone(),
                    offset: 0,
                });
                let reader = StreamReader::try_new(from_start, None).map_err(spool_error)?;
                Box::new(reader.map(move |batch| {
                    batch
                        .and_then(|batch| batch.project(&columns))
                        .map_err(spool_error)
                }))
            }
        })
    }
}

/// A table on its way into the store.
pub(crate) enum Keeper {
    Memory(MemoryTable),
    Spool(SchemaRef, Box<StreamWriter<BufWriter<File>>>),
}

impl Keeper {
    pub(crate) fn new(schema: SchemaRef, in_memory: bool) -> Result<Self> {
        if in_memory {
            return Ok(Self::Memory(MemoryTable {
                schema,
                batches: Vec::new(),
            }));
        }
        let file = tempfile::tempfile().map_err(|cause| spool_error(cause.into()))?;
        let writer = StreamWriter::try_new_buffered(file, &schema).map_err(spool_error)?;
        Ok(Self::Spool(schema, Box::new(writer)))
    }

    pub(crate) fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        match self {
            Self::Memory(table) => table.batches.push(batch.clone()),
            Self::Spool(_, writer) => writer.write(batch).map_err(spool_error)?,
        }
        Ok(())
    }

    pub(crate) fn finish(self, rows: u64) -> Result<Stored> {
        match self {
            Self::Memory(table) => Ok(Stored::Memory(table)),
            Self::Spool(schema, writer) => {
                let file = writer.into_inner().map_err(spool_error)?.into_inner();
                let file = file.map_err(|cause| spool_error(cause.into_error().into()))?;
                Ok(Stored::Spooled {
                    schema,
                    rows,
                    file: Arc::new(Mutex::new(file)),
                })
            }
        }
    }
}

fn spool_error(cause: ArrowError) -> Error {
    Error::data(
        std::env::temp_dir().display(),
        format!("a table between steps could not be kept here ({cause}); TMPDIR sets the folder"),
    )
}

/// One of several readers of a file, each with its own place in it.
struct SharedFile {
    file: Arc<Mutex<File>>,
    offset: u64,
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.offset))?;
        let count = file.read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}
