//! Apache Parquet: one file, or a folder of files with the same columns.

mod folder;
mod writer;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchReader};
use arrow_schema::{Field, Schema};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder};
use parquet::file::reader::{ChunkReader, Length};
pub(crate) use writer::Writer;

use self::folder::Part;
use crate::column::{Notes, keys};
use crate::error::invalid;
use crate::input::{Input, Stream};
use crate::table::{Candidate, Chunk, Chunks, Rows, Table};
use crate::text::ecsv::Description;
use crate::{plain, votable};

/// Where astropy keeps units and the header, as the YAML of ECSV.
const ASTROPY_KEY: &str = "table_meta_yaml";
/// Where the VOParquet convention keeps them, as a VOTable without rows.
const VOTABLE_KEY: &str = "IVOA.VOTable-Parquet.content";

impl Length for Input {
    fn len(&self) -> u64 {
        Input::len(self)
    }
}

impl ChunkReader for Input {
    type T = io::BufReader<Stream>;

    fn get_read(&self, start: u64) -> parquet::errors::Result<Self::T> {
        Ok(io::BufReader::new(self.stream(start..self.len())))
    }

    fn get_bytes(&self, start: u64, length: usize) -> parquet::errors::Result<bytes::Bytes> {
        match self.up_to(start, length)? {
            bytes if bytes.len() == length => Ok(bytes.into()),
            _ => Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
        }
    }
}

/// Runs the Parquet library, which panics on some damaged files.
fn guarded<T, E: std::fmt::Display>(call: impl FnOnce() -> Result<T, E>) -> io::Result<T> {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(outcome) => {
            outcome.map_err(|cause| invalid!("the Parquet file is damaged or cut short ({cause})"))
        }
        Err(_) => Err(invalid!("the Parquet file is damaged")),
    }
}

fn footer(input: &Input) -> io::Result<ArrowReaderMetadata> {
    guarded(|| ArrowReaderMetadata::load(input, Default::default()))
}

pub(crate) fn file(input: Input) -> io::Result<Vec<Candidate>> {
    table(vec![Part::Whole(input)], Vec::new())
}

pub(crate) fn folder(path: &Path) -> io::Result<Vec<Candidate>> {
    let (parts, partition_fields) = folder::parts(path)?;
    table(parts, partition_fields)
}

fn table(parts: Vec<Part>, mut partition_fields: Vec<Field>) -> io::Result<Vec<Candidate>> {
    let (mut first, mut row_count) = (None::<(Arc<Schema>, Vec<Vec<Field>>)>, 0u64);
    for part in &parts {
        let footer = part
            .open()
            .and_then(|input| footer(&input))
            .map_err(|cause| part.blame(cause))?;
        let groups = footer.metadata().row_groups().iter();
        row_count = groups.fold(row_count, |count, group| {
            count.saturating_add(group.num_rows().max(0) as u64)
        });
        let roots: Vec<_> = footer
            .schema()
            .fields()
            .iter()
            .map(|field| plain::fields(field))
            .collect::<io::Result<_>>()?;
        let outline = |roots: &[Vec<Field>]| -> Vec<_> {
            roots
                .iter()
                .flatten()
                .map(|field| (field.name().clone(), field.data_type().clone()))
                .collect()
        };
        if outline(
            &first
                .get_or_insert_with(|| (footer.schema().clone(), roots.clone()))
                .1,
        ) != outline(&roots)
        {
            return Err(part.blame(invalid!(
                "its columns differ from those of the first file in the folder"
            )));
        }
    }
    let (schema, roots) = first.ok_or_else(|| invalid!("it is a folder without Parquet files"))?;
    let mut origins: Vec<_> = (roots.iter().enumerate())
        .flat_map(|(root, members)| {
            (0..members.len()).map(move |member| Origin::Stored { root, member })
        })
        .collect();
    let mut fields = roots.concat();
    for (level, field) in partition_fields.drain(..).enumerate() {
        if !fields.iter().any(|stored| stored.name() == field.name()) {
            origins.push(Origin::Partition { level });
            fields.push(field);
        }
    }
    let header = annotate(&mut fields, &schema);
    let rows = Arc::new(Dataset {
        parts,
        origins,
        fields: fields.clone(),
    });
    Ok(vec![Candidate::ready(
        String::new(),
        Table {
            fields,
            header,
            row_count: Some(row_count),
            rows,
        },
    )])
}

/// Copies the notes that other programs keep in the file's metadata, and returns its header.
fn annotate(fields: &mut [Field], schema: &Schema) -> Vec<(String, String)> {
    let astropy = schema
        .metadata()
        .get(ASTROPY_KEY)
        .and_then(|yaml| Description::parse(yaml).ok());
    let (mut described, mut header) = astropy
        .map(|found| (found.fields, found.header))
        .unwrap_or_default();
    let document = schema
        .metadata()
        .get(VOTABLE_KEY)
        .map(|xml| Input::Memory(xml.as_bytes().into()));
    let table = document.and_then(|xml| (votable::tables(&xml).ok()?.pop()?.open)().ok());
    described.extend(table.into_iter().flat_map(|table| table.fields));
    let described: std::collections::HashMap<_, _> = described
        .iter()
        .map(|field| (field.name(), field))
        .collect();
    for field in fields {
        for key in [keys::UNIT, keys::DESCRIPTION, keys::UCD, keys::FRAME] {
            let note = described
                .get(field.name())
                .and_then(|other| other.note(key));
            *field = field.clone().noting(key, note.unwrap_or_default());
        }
    }
    let is_bookkeeping = |key: &str| {
        [ASTROPY_KEY, "pandas", "IVOA.", "table::", "ARROW:"]
            .iter()
            .any(|start| key.starts_with(start))
    };
    let own = schema
        .metadata()
        .iter()
        .filter(|(key, _)| !is_bookkeeping(key));
    header.extend(own.map(|(key, value)| (key.clone(), value.clone())));
    header
}

/// Where a column's values are.
#[derive(Clone, Copy)]
enum Origin {
    /// In one of the plain columns that a top-level Parquet column stands for.
    Stored { root: usize, member: usize },
    /// In the name of a folder, such as `field=COSMOS`.
    Partition { level: usize },
}

struct Dataset {
    parts: Vec<Part>,
    origins: Vec<Origin>,
    fields: Vec<Field>,
}

impl Rows for Dataset {
    fn read(self: Arc<Self>, columns: Vec<usize>) -> Chunks {
        Box::new((0..self.parts.len()).flat_map(move |part| {
            let dataset = self.clone();
            let chunks = self.clone().read_part(part, columns.clone());
            let chunks = chunks.unwrap_or_else(|cause| Box::new(std::iter::once(Err(cause))));
            chunks.map(move |chunk| chunk.map_err(|cause| dataset.parts[part].blame(cause)))
        }))
    }
}

impl Dataset {
    fn read_part(self: Arc<Self>, part: usize, columns: Vec<usize>) -> io::Result<Chunks> {
        let stored = |&column: &usize| match self.origins[column] {
            Origin::Stored { root, .. } => Some(root),
            Origin::Partition { .. } => None,
        };
        let mut roots: Vec<_> = columns.iter().filter_map(stored).collect();
        roots.sort_unstable();
        roots.dedup();
        let input = self.parts[part].open()?;
        let builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(input.clone(), footer(&input)?);
        let mask = ProjectionMask::roots(builder.parquet_schema(), roots.iter().copied());
        let batch_rows = ((1 << 19) / self.fields.len().max(1)).clamp(256, 1 << 16);
        let mut reader = guarded(|| {
            builder
                .with_projection(mask)
                .with_batch_size(batch_rows)
                .build()
        })?;
        let schema = reader.schema();
        let chunk = move |batch: RecordBatch| {
            let plain = schema
                .fields()
                .iter()
                .zip(batch.columns())
                .map(|(field, array)| plain::columns(field.name(), array));
            let plain: Vec<_> = plain.collect::<io::Result<_>>()?;
            let column = |&column: &usize| -> ArrayRef {
                match self.origins[column] {
                    Origin::Stored { root, member } => plain
                        [roots.partition_point(|&other| other < root)][member]
                        .1
                        .clone(),
                    Origin::Partition { level } => {
                        self.parts[part].partition(level, &self.fields[column], batch.num_rows())
                    }
                }
            };
            Ok(Chunk {
                rows: batch.num_rows(),
                columns: columns.iter().map(column).collect(),
            })
        };
        let batches = std::iter::from_fn(move || guarded(|| reader.next().transpose()).transpose());
        Ok(Box::new(batches.map(move |batch| batch.and_then(&chunk))))
    }
}
