//! Reading a table of any format.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchOptions};
use arrow_schema::{Metadata, Schema, SchemaRef};

use crate::column::with_distinct_names;
use crate::error::invalid;
use crate::input::Input;
use crate::table::{Candidate, Chunks, Rows, Table};
use crate::{Error, Result, Source, fits, frame, limits, masks, text, votable};

/// Which of a file's tables to read.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// The table's number, counting from 1.
    pub table: Option<usize>,
    /// Column names, in any letter case. Without a number, the one table that has the most of them
    /// is read. They do not limit the columns: [`TableReader::select`] does.
    pub wanted: Vec<String>,
}

/// A table, as an iterator over record batches.
///
/// Batches are never empty, their sizes do not depend on the number of threads, and an error ends
/// the iteration.
pub struct TableReader {
    file: String,
    rows: Arc<dyn Rows>,
    row_count: Option<u64>,
    all_columns: SchemaRef,
    schema: SchemaRef,
    selected: Vec<usize>,
    chunks: Option<Chunks>,
}

impl TableReader {
    /// Opens a table, whose format is recognised from its content.
    ///
    /// Text is read through once here, so that each column's type holds for every row.
    pub fn open(source: &Source, options: &ReadOptions) -> Result<Self> {
        let _span = tracing::warn_span!("reading", file = %source).entered();
        let failed = |cause| Error::reading(source, cause);
        let mut tables = find_tables(source).map_err(failed)?;
        if tables.is_empty() {
            return Err(failed(invalid!("the file holds no table")));
        }
        let index = choose(&tables, options, source)?;
        if tables.len() > 1 && options.table.is_none() {
            tracing::warn!(
                "of its {} tables, this one has most of the columns needed, and is read: {}",
                tables.len(),
                describe((index, &tables[index])).trim()
            );
        }
        let chosen = tables.swap_remove(index);
        limits::check(chosen.columns.len(), limits::COLUMNS, "columns").map_err(failed)?;
        let table = (chosen.open)().map_err(failed)?;
        Ok(Self::new(source.to_string(), masks::view(table)))
    }

    pub(crate) fn new(file: String, mut table: Table) -> Self {
        frame::note_throughout(&mut table.fields, &frame::of_header(&table.header));
        let header: Metadata = table.header.into_iter().collect();
        let schema = Arc::new(Schema::new_with_metadata(
            with_distinct_names(table.fields),
            header,
        ));
        Self {
            file,
            rows: table.rows,
            row_count: table.row_count,
            selected: (0..schema.fields().len()).collect(),
            all_columns: schema.clone(),
            schema,
            chunks: None,
        }
    }

    /// The columns that each batch will have, and the file's header.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// The number of rows, which is known in advance for every format but VOTable.
    pub fn row_count(&self) -> Option<u64> {
        self.row_count
    }

    /// Decodes only these columns of [`schema`](Self::schema), in this order, from the first row.
    pub fn select(&mut self, columns: &[usize]) -> Result<()> {
        let schema = self.schema.project(columns);
        self.schema = Arc::new(schema.map_err(|e| Error::reading(&self.file, invalid!("{e}")))?);
        self.selected = columns
            .iter()
            .map(|&column| self.selected[column])
            .collect();
        self.chunks = None;
        Ok(())
    }

    /// Another reader of the same table, at its first row and with all columns.
    ///
    /// It costs nothing, and works for standard input too.
    pub fn reopen(&self) -> Self {
        Self {
            file: self.file.clone(),
            rows: self.rows.clone(),
            row_count: self.row_count,
            all_columns: self.all_columns.clone(),
            schema: self.all_columns.clone(),
            selected: (0..self.all_columns.fields().len()).collect(),
            chunks: None,
        }
    }
}

impl Iterator for TableReader {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = || self.rows.clone().read(self.selected.clone());
        let chunks = self.chunks.get_or_insert_with(start);
        let chunk = chunks.find(|chunk| !chunk.as_ref().is_ok_and(|chunk| chunk.rows == 0))?;
        let batch = chunk.and_then(|chunk| {
            let options = RecordBatchOptions::new().with_row_count(Some(chunk.rows));
            RecordBatch::try_new_with_options(self.schema.clone(), chunk.columns, &options)
                .map_err(io::Error::other)
        });
        if batch.is_err() {
            self.chunks = Some(Box::new(std::iter::empty()));
        }
        Some(batch.map_err(|cause| Error::reading(&self.file, cause)))
    }
}

/// Files that people may take for tables, by their first bytes.
const OTHER_FORMATS: [(&[u8], &str); 22] = [
    (b"PK\x03\x04", "a workbook or a zip archive; save it as CSV"),
    (
        b"\xd0\xcf\x11\xe0",
        "an old or a password-protected workbook (.xls); save it as .xlsx or CSV",
    ),
    (b"\x89HDF", "HDF5; save it as FITS or Parquet"),
    (b"CDF\x01", "netCDF; save it as FITS or Parquet"),
    (b"#ASDF ", "ASDF; save it as FITS or Parquet"),
    (b"ARROW1", "Arrow IPC (Feather); save it as Parquet"),
    (b"\x93NUMPY", "a NumPy array; save it as FITS or Parquet"),
    (
        b"\x80\x04\x95",
        "a Python pickle; save it as FITS or Parquet",
    ),
    (
        b"\x80\x05\x95",
        "a Python pickle; save it as FITS or Parquet",
    ),
    (
        b"SQLite format 3",
        "an SQLite database; export a table as CSV",
    ),
    (b"SR\0\x04", "an IDL save file; save it as FITS"),
    (b"MATLAB 5", "a MATLAB file; save it as CSV"),
    (b"RDX3\n", "R data; save it as CSV or Parquet"),
    (
        b"%PDF-",
        "a PDF; look for the journal's machine-readable table, or its LaTeX",
    ),
    (b"{\\rtf", "rich text (RTF); save it as plain text"),
    (b"\x89PNG", "a PNG image"),
    (b"#K ", "a DAOPHOT table; save it as FITS or ECSV"),
    (b"BZh91AY", "compressed with bzip2; unpack it"),
    (b"\xfd7zXZ", "compressed with xz; unpack it"),
    (b"7z\xbc\xaf", "a 7-Zip archive; unpack it"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it"),
    (b"\x1f\x8b", "gzipped twice; unpack it"),
];

fn find_tables(source: &Source) -> io::Result<Vec<Candidate>> {
    let path = if let Source::Path(path) = source {
        Some(path.as_path())
    } else {
        None
    };
    #[cfg(feature = "parquet")]
    if let Some(folder) = path.filter(|path| path.is_dir()) {
        return crate::parquet::folder(folder);
    }
    let input = Input::open(source)?;
    let head = input.head(4096)?;
    #[cfg(feature = "parquet")]
    if head.starts_with(b"PAR1\x15") {
        return crate::parquet::file(input);
    }
    #[cfg(feature = "xlsx")]
    if head.starts_with(b"PK\x03\x04") {
        return text::workbook::tables(&input);
    }
    let tables = if head.is_empty() {
        return Err(invalid!("the file is empty"));
    } else if let Some((_, kind)) = OTHER_FORMATS
        .iter()
        .find(|(start, _)| head.starts_with(start))
    {
        return Err(invalid!("the file is {kind}"));
    } else if head.get(257..262) == Some(b"ustar") && head[..257].contains(&0) {
        return Err(invalid!("the file is a tar archive; unpack it"));
    } else if head.starts_with(fits::SIGNATURE) {
        fits::tables(&input)?
    } else if votable::is_xml(&head) {
        votable::tables(&input)?
    } else {
        text::tables(&input, path)?
    };
    Ok(tables)
}

fn choose(tables: &[Candidate], options: &ReadOptions, source: &Source) -> Result<usize> {
    let wanted: HashSet<_> = options
        .wanted
        .iter()
        .map(|name| name.to_lowercase())
        .collect();
    let score = |table: &Candidate| {
        table
            .columns
            .iter()
            .filter(|name| wanted.contains(&name.to_lowercase()))
            .count()
    };
    let best = tables.iter().map(score).max();
    let leaders: Vec<_> = (0..tables.len())
        .filter(|&i| Some(score(&tables[i])) == best)
        .collect();
    let listing = || tables.iter().enumerate().map(describe).collect::<Vec<_>>();
    match (options.table, &leaders[..]) {
        (Some(number), _) if (1..=tables.len()).contains(&number) => Ok(number - 1),
        (Some(number), _) => Err(Error::Invalid {
            file: source.to_string(),
            problem: format!(
                "there is no table {number}; it holds:\n{}",
                listing().join("\n")
            ),
        }),
        (None, &[only]) => Ok(only),
        (None, _) => Err(Error::WhichTable {
            file: source.to_string(),
            tables: listing(),
        }),
    }
}

fn describe((index, table): (usize, &Candidate)) -> String {
    const SHOWN: usize = 6;
    let count = table.columns.len();
    let names = table.columns[..count.min(SHOWN)].join(", ");
    let more = if count > SHOWN { ", ..." } else { "" };
    let line = format!("{} ({count} columns: {names}{more})", table.name);
    format!(
        "  {}: {}",
        index + 1,
        line.trim().replace(char::is_control, " ")
    )
}
