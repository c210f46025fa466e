//! An open input: its columns, and its rows in batches.

use std::{
    fmt,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef};
use catalog_io::{ReadOptions, Source, TableReader};
use spelling::name_key;

use super::{
    Input, Mapping, Origin, Store, Vocabulary, expand,
    store::{Batches, Stored},
};
use crate::{Blame, Error, Result};

/// An open input. Opening reads no rows, and the rows can be read any number of times.
pub struct Stream {
    /// The file or the table's name, for messages.
    pub label: String,
    /// What a paper would call it: its file without folders, or the file that it was drawn from.
    pub description: String,
    /// Every column, and the header.
    pub schema: SchemaRef,
    /// The number of rows, where that is known in advance.
    pub rows: Option<u64>,
    /// What the user says of its columns.
    pub mapping: Mapping,
    /// Whether the values need not be tested against what their columns are taken for.
    trusted: bool,
    content: Content,
}

enum Content {
    /// The first file, open, and the rest, which are opened one at a time.
    Files {
        first: Mutex<TableReader>,
        rest: Vec<PathBuf>,
        options: ReadOptions,
    },
    Stored(Stored),
}

impl Stream {
    pub(crate) fn open(
        input: &Input,
        store: &Store,
        vocabulary: &dyn Vocabulary,
        trusted: bool,
    ) -> Result<Self> {
        let (schema, rows, content) = match &input.origin {
            Origin::Stored(slot) => {
                let table = store
                    .get(*slot)
                    .ok_or_else(|| Error::data(&input.label, "the step made no table"))?;
                (table.schema(), Some(table.rows()), Content::Stored(table))
            }
            Origin::Files { paths, table } => {
                let mut rest: Vec<_> = paths.iter().flat_map(|path| expand(path)).collect();
                let options = ReadOptions {
                    table: *table,
                    wanted: vocabulary.known_names(&input.mapping),
                };
                let first = TableReader::open(&Source::from_argument(rest.remove(0)), &options)?;
                (
                    first.schema(),
                    first.row_count().filter(|_| rest.is_empty()),
                    Content::Files {
                        first: first.into(),
                        rest,
                        options,
                    },
                )
            }
        };
        Ok(Self {
            label: input.label.clone(),
            description: match (&input.ancestor, &input.origin) {
                (Some(file), Origin::Files { .. }) => file.clone(),
                (Some(file), Origin::Stored(_)) => format!("the {file} sample"),
                (None, _) => "the sample".to_owned(),
            },
            schema,
            rows,
            trusted,
            mapping: input.mapping.clone(),
            content,
        })
    }

    /// The names of its columns.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        let fields = self.schema.fields().iter();
        fields.map(|field| field.name().as_str())
    }

    /// The index of the column of this name, or else of one that is spelt like it.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        let alike = || {
            self.names()
                .position(|other| name_key(other) == name_key(name))
        };
        self.schema.index_of(name).ok().or_else(alike)
    }

    /// The error for a `problem` with this table.
    pub fn blame(&self, problem: impl ToString) -> Error {
        Error::data(&self.label, problem)
    }

    /// All rows, with all columns.
    pub fn batches(&self) -> Result<Batches> {
        self.read((0..self.schema.fields().len()).collect())
    }

    /// All rows, with only the columns of these names.
    pub fn batches_of<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Result<Batches> {
        let mut columns: Vec<_> = names
            .into_iter()
            .filter_map(|name| self.schema.index_of(name).ok())
            .collect();
        columns.sort_unstable();
        columns.dedup();
        self.read(columns)
    }

    /// The first rows, for checking what the columns hold before any output is begun.
    pub fn sample(&self) -> Result<RecordBatch> {
        const ROWS: usize = 2048;
        let first = if self.trusted {
            None
        } else {
            self.batches()?.next().transpose()?
        };
        Ok(first.map_or_else(
            || RecordBatch::new_empty(self.schema.clone()),
            |batch| batch.slice(0, batch.num_rows().min(ROWS)),
        ))
    }

    fn read(&self, columns: Vec<usize>) -> Result<Batches> {
        let (first, rest, options) = match &self.content {
            Content::Stored(table) => return table.read(columns),
            Content::Files {
                first,
                rest,
                options,
            } => {
                let first = first.lock().unwrap_or_else(PoisonError::into_inner);
                (first.reopen(), rest.clone(), options.clone())
            }
        };
        let schema = self.schema.clone();
        let open = move |path: PathBuf| {
            let reader = TableReader::open(&Source::from_argument(&path), &options)?;
            difference(&schema, &reader.schema()).map_or(Ok(reader), |problem| {
                Err(Error::data(path.display(), problem))
            })
        };
        let readers = std::iter::once(Ok(first)).chain(rest.into_iter().map(open));
        let chosen = Arc::new(self.schema.project(&columns).in_data(self)?);
        Ok(Box::new(readers.flat_map(move |reader| -> Batches {
            let chosen = chosen.clone();
            match reader.and_then(|mut reader| Ok(reader.select(&columns).map(|()| reader)?)) {
                Err(error) => Box::new(std::iter::once(Err(error))),
                Ok(reader) => {
                    Box::new(reader.map(move |batch| Ok(with_schema(&chosen, &batch?, Vec::new()))))
                }
            }
        })))
    }
}

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.label)
    }
}

/// The columns of `batch` and then `more`, under `schema`, whose types they have.
pub fn with_schema(
    schema: &SchemaRef,
    batch: &RecordBatch,
    more: Vec<arrow_array::ArrayRef>,
) -> RecordBatch {
    let columns = batch.columns().iter().cloned().chain(more).collect();
    let options = arrow_array::RecordBatchOptions::new().with_row_count(Some(batch.num_rows()));
    RecordBatch::try_new_with_options(schema.clone(), columns, &options)
        .expect("the columns have the schema's types")
}

/// Why a later file cannot follow the first, if it cannot.
fn difference(first: &Schema, later: &Schema) -> Option<String> {
    let describe = |schema: &Schema, index: usize| {
        schema
            .fields()
            .get(index)
            .map_or("missing".to_owned(), |field| {
                let unit = field
                    .metadata()
                    .get(catalog_io::keys::UNIT)
                    .map(|unit| format!(" in {unit}"));
                format!(
                    "`{}` ({}{})",
                    field.name(),
                    field.data_type(),
                    unit.unwrap_or_default()
                )
            })
    };
    (0..first.fields().len().max(later.fields().len())).find_map(|index| {
        let (expected, found) = (describe(first, index), describe(later, index));
        (expected != found).then(|| {
            format!("column {} is {found} here but {expected} in the first file; files read as one table need the same columns", index + 1)
        })
    })
}
