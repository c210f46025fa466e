//! Streaming a FITS table whose row count, string widths and null values are not known in advance.
//!
//! The first rows are held in memory and decide the layout. While later rows fit it they go
//! straight to the file, whose header is corrected at the end. Once one does not, or if the output
//! cannot be revisited, the rows wait in a temporary file until the layout is final.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek, Write};
use std::path::PathBuf;

use arrow_array::RecordBatch;
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::SchemaRef;
use tempfile::SpooledTempFile;

use super::BLOCK_BYTES;
use super::encode::RowEncoder;
use super::layout::Layout;
use crate::TableReader;
use crate::column::Shape;
use crate::input::{Input, SPOOL_MEMORY_BYTES};
use crate::sink::Sink;
use crate::writer::Encoder;

/// Rows are encoded and written about this many bytes at a time.
const WRITE_BYTES: usize = 2 << 20;

pub(crate) struct Writer {
    sink: Sink,
    schema: SchemaRef,
    layout: Layout,
    state: State,
}

enum State {
    Holding {
        batches: Vec<RecordBatch>,
        bytes: usize,
    },
    Direct(Output),
    /// `early` is a complete FITS file with the rows that were written directly.
    Spooling {
        early: Option<File>,
        spool: Box<StreamWriter<BufWriter<File>>>,
    },
}

/// The data unit, in a fixed layout.
struct Output {
    encoder: RowEncoder,
    heap: SpooledTempFile,
    bytes: usize,
}

impl Output {
    fn new(layout: &Layout, sink: &Sink) -> Self {
        Self {
            encoder: RowEncoder::new(layout.slots()),
            heap: SpooledTempFile::new_in(SPOOL_MEMORY_BYTES, scratch_folder(sink)),
            bytes: 0,
        }
    }

    fn write(&mut self, batch: &RecordBatch, sink: &mut Sink) -> io::Result<()> {
        let step = (WRITE_BYTES / self.encoder.row_bytes().max(1)).max(1);
        for first in (0..batch.num_rows()).step_by(step) {
            let part = batch.slice(first, step.min(batch.num_rows() - first));
            let (rows, heap) = self.encoder.encode(&part);
            sink.write_all(rows)?;
            self.heap.write_all(heap)?;
            self.bytes += rows.len() + heap.len();
        }
        Ok(())
    }

    fn finish(&mut self, sink: &mut Sink) -> io::Result<()> {
        self.heap.rewind()?;
        io::copy(&mut self.heap, sink)?;
        sink.write_all(&[0; BLOCK_BYTES][..self.bytes.next_multiple_of(BLOCK_BYTES) - self.bytes])
    }
}

/// Beside the output, where there is room for it; the system's folder may live in memory.
fn scratch_folder(sink: &Sink) -> PathBuf {
    sink.folder().map_or_else(std::env::temp_dir, PathBuf::from)
}

impl Writer {
    pub(crate) fn new(sink: Sink, schema: SchemaRef) -> io::Result<Self> {
        let state = State::Holding {
            batches: Vec::new(),
            bytes: 0,
        };
        Ok(Self {
            sink,
            layout: Layout::new(&schema)?,
            schema,
            state,
        })
    }

    fn spooling(&self, early: Option<File>) -> io::Result<State> {
        let file = BufWriter::new(tempfile::tempfile_in(scratch_folder(&self.sink))?);
        let spool = StreamWriter::try_new(file, &self.schema).map_err(from_arrow)?;
        Ok(State::Spooling {
            early,
            spool: Box::new(spool),
        })
    }

    /// Passes on a batch that the layout has seen.
    fn place(&mut self, batch: &RecordBatch) -> io::Result<()> {
        match &mut self.state {
            State::Direct(output) => output.write(batch, &mut self.sink),
            State::Spooling { spool, .. } => spool.write(batch).map_err(from_arrow),
            State::Holding { batches, bytes } => {
                batches.push(batch.clone());
                *bytes += batch.get_array_memory_size();
                if *bytes < 2 * SPOOL_MEMORY_BYTES {
                    return Ok(());
                }
                let held = std::mem::take(batches);
                let has_heap = self
                    .layout
                    .slots()
                    .iter()
                    .any(|slot| slot.shape == Shape::Variable);
                self.state = if self.sink.folder().is_some() && !has_heap {
                    self.layout.leave_room();
                    self.sink.write_head(&self.layout.headers())?;
                    State::Direct(Output::new(&self.layout, &self.sink))
                } else {
                    self.spooling(None)?
                };
                held.iter().try_for_each(|batch| self.place(batch))
            }
        }
    }
}

impl Encoder for Writer {
    fn write(&mut self, batch: &RecordBatch) -> io::Result<()> {
        let before = self.layout.clone();
        self.layout.widen(batch)?;
        if let State::Direct(output) = &mut self.state
            && output.encoder.slots != self.layout.slots()
        {
            output.finish(&mut self.sink)?;
            self.sink.correct_head(&before.headers())?;
            let early = self.sink.start_again()?;
            self.state = self.spooling(Some(early))?;
        }
        self.place(batch)
    }

    fn finish(self: Box<Self>) -> io::Result<Sink> {
        let Self {
            mut sink,
            layout,
            state,
            ..
        } = *self;
        let batches: Box<dyn Iterator<Item = io::Result<RecordBatch>>> = match state {
            State::Direct(mut output) => {
                output.finish(&mut sink)?;
                sink.correct_head(&layout.headers())?;
                return Ok(sink);
            }
            State::Holding { batches, .. } => Box::new(batches.into_iter().map(Ok)),
            State::Spooling { early, spool } => {
                let spool = spool.into_inner().map_err(from_arrow)?;
                let mut file = spool.into_inner().map_err(|error| error.into_error())?;
                file.rewind()?;
                let late = StreamReader::try_new(BufReader::new(file), None).map_err(from_arrow)?;
                let early = early.map(read_back).transpose()?.into_iter().flatten();
                Box::new(
                    early
                        .map(|batch| batch.map_err(io::Error::other))
                        .chain(late.map(|batch| batch.map_err(from_arrow))),
                )
            }
        };
        sink.write_all(&layout.headers())?;
        let mut output = Output::new(&layout, &sink);
        for batch in batches {
            output.write(&batch?, &mut sink)?;
        }
        output.finish(&mut sink)?;
        Ok(sink)
    }
}

fn read_back(file: File) -> io::Result<TableReader> {
    let input = Input::from_file(file)?;
    Ok(TableReader::new(
        "the rows written so far".into(),
        super::scan(&input)?[1].table(&input)?,
    ))
}

fn from_arrow(error: arrow_schema::ArrowError) -> io::Error {
    match error {
        arrow_schema::ArrowError::IoError(_, cause) => cause,
        other => io::Error::other(other),
    }
}
