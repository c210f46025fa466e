//! VOTable (IVOA Recommendation 1.4): TABLEDATA, BINARY and BINARY2.

mod binary;
mod column;
mod repair;
mod tabledata;
mod writer;
mod xml;

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use writer::Writer;

use self::column::Column;
use self::xml::{Piece, Xml};
use crate::column::{Notes, keys};
use crate::error::invalid;
use crate::input::Input;
use crate::table::{Candidate, Chunk, Chunks, Rows, Table};
use crate::{frame, limits};

/// A batch ends once it has this many bytes or rows.
const BATCH_BYTES: usize = 2 << 20;
const BATCH_ROWS: usize = 1 << 14;

pub(crate) fn is_xml(head: &[u8]) -> bool {
    let head = head
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(head)
        .trim_ascii_start();
    let starts = |start: &[u8]| {
        head.get(..start.len())
            .is_some_and(|found| found.eq_ignore_ascii_case(start))
    };
    [
        &b"<?"[..],
        b"<!",
        b"<VOTABLE",
        b"<vot:",
        b"<html",
        b"<table",
    ]
    .into_iter()
    .any(starts)
}

#[derive(Default, Clone)]
enum Data {
    #[default]
    None,
    Text(Range<u64>),
    Binary {
        bytes: Range<u64>,
        has_null_flags: bool,
    },
}

/// One `TABLE` element.
#[derive(Default)]
struct Described {
    id: String,
    /// Whether a later table has taken its columns.
    is_template: bool,
    name: String,
    columns: Vec<Column>,
    header: Vec<(String, String)>,
    data: Data,
}

/// The frame and epoch of each `COOSYS`, by its `ID`.
type Systems = HashMap<String, (String, String)>;

impl Described {
    fn candidate(self, input: &Input, systems: &Arc<Systems>) -> Candidate {
        let (input, systems) = (input.clone(), systems.clone());
        let names = self
            .columns
            .iter()
            .map(|column| column.field.name().clone());
        Candidate {
            name: self.name.clone(),
            columns: names.collect(),
            open: Box::new(move || self.open(input, &systems)),
        }
    }

    fn open(self, input: Input, systems: &Systems) -> io::Result<Table> {
        let Self {
            columns,
            header,
            data,
            ..
        } = self;
        let untyped = columns.iter().find(|column| column.element.is_null());
        if let (Some(column), Data::Binary { .. }) = (untyped, &data) {
            return Err(invalid!(
                "column {} has no datatype, which binary rows need",
                column.field.name()
            ));
        }
        let table = VoTable {
            input,
            columns,
            data,
        }
        .repaired()?;
        let field = |column: &Column| match systems.get(&column.reference) {
            Some((frame, epoch)) if !column.reference.is_empty() => (column.field.clone())
                .noting(keys::FRAME, frame)
                .noting(keys::EPOCH, epoch),
            _ => column.field.clone(),
        };
        let mut fields: Vec<_> = table.columns.iter().map(field).collect();
        // A document's only system holds even if no column refers to it.
        if let (1, Some((frame, _))) = (systems.len(), systems.values().next()) {
            frame::note_throughout(&mut fields, frame);
        }
        Ok(Table {
            fields,
            header,
            row_count: None,
            rows: Arc::new(table),
        })
    }
}

pub(crate) fn tables(input: &Input) -> io::Result<Vec<Candidate>> {
    let input = xml::in_utf8(input)?;
    let (tables, systems) = scan(&input)?;
    let systems = Arc::new(systems);
    let is_table = |table: &Described| {
        !(table.columns.is_empty() || table.is_template && matches!(table.data, Data::None))
    };
    let tables = tables.into_iter().filter(is_table);
    Ok(tables
        .map(|table| table.candidate(&input, &systems))
        .collect())
}

/// Walks the whole document, stepping over the rows.
fn scan(input: &Input) -> io::Result<(Vec<Described>, Systems)> {
    let mut systems = Systems::new();
    let mut xml = Xml::new(input, 0..input.len());
    let (mut path, mut tables, mut table) = (
        Vec::<String>::new(),
        Vec::<Described>::new(),
        Described::default(),
    );
    let (mut description, mut skipped, mut copied) = (String::new(), 0, 0);
    loop {
        limits::check(
            (xml.offset() - skipped) as usize,
            limits::HEADER_BYTES,
            "bytes of header",
        )?;
        let tag = match xml.read(&mut description)? {
            Piece::Start(tag) => tag,
            Piece::Finished => return Err(invalid!("the VOTable is cut short")),
            Piece::End => {
                match (
                    path.pop().unwrap_or_default().as_str(),
                    path.last().map(String::as_str),
                ) {
                    (_, None) => return Ok((tables, systems)),
                    ("TABLE", _) => tables.push(std::mem::take(&mut table)),
                    ("DESCRIPTION", Some("FIELD")) => {
                        let text = description
                            .lines()
                            .map(str::trim)
                            .collect::<Vec<_>>()
                            .join(" ");
                        if let Some(column) = table.columns.last_mut() {
                            column.field = column.field.clone().noting(keys::DESCRIPTION, &text);
                        }
                    }
                    _ => {}
                }
                limits::check(tables.len(), limits::TABLES, "tables")?;
                continue;
            }
        };
        description.clear();
        let mut rows = |xml: &mut Xml| {
            xml.skip_content(&tag)
                .inspect(|bytes| skipped += bytes.end - bytes.start)
        };
        match (tag.name(), path.last().map(String::as_str)) {
            ("VOTABLE", None) => {}
            (html, None) if html.eq_ignore_ascii_case("html") || html == "table" => {
                return Err(invalid!(
                    "the file is HTML: a document of the kind <{html}>, not a VOTable"
                ));
            }
            (other, None) => {
                return Err(invalid!(
                    "this is a document of the kind <{other}>, not a VOTable"
                ));
            }
            ("TABLE", _) => {
                table = Described {
                    id: tag.get("ID").into(),
                    name: tag.get("name").into(),
                    ..Described::default()
                };
                if !tag.get("ref").is_empty() {
                    let template = (tables.iter_mut().find(|other| other.id == tag.get("ref")))
                        .ok_or_else(|| {
                            invalid!(
                                "a TABLE refers to {:?}, which no earlier one is",
                                tag.get("ref")
                            )
                        })?;
                    template.is_template = true;
                    table.columns = template.columns.clone();
                    copied += table.columns.len();
                    limits::check(
                        copied,
                        10 * limits::COLUMNS,
                        "columns in tables that refer to others",
                    )?;
                }
            }
            ("COOSYS", _) => {
                let frame = frame::named(tag.get("system"), tag.get("equinox"));
                systems.insert(tag.get("ID").into(), (frame, tag.get("epoch").into()));
            }
            ("FIELD", Some("TABLE")) => table.columns.push(Column::new(&tag)?),
            ("VALUES", Some("FIELD")) => table
                .columns
                .last_mut()
                .into_iter()
                .for_each(|column| column.null = tag.get("null").into()),
            ("PARAM", Some("TABLE")) => table
                .header
                .push((tag.get("name").into(), tag.get("value").into())),
            ("INFO", _) if tag.get("name") == "QUERY_STATUS" => match tag.get("value") {
                "ERROR" => {
                    xml.read(&mut description)?;
                    return Err(invalid!(
                        "the archive reports that the query failed: {}",
                        description.trim()
                    ));
                }
                "OVERFLOW" => tracing::warn!(
                    "the archive stopped at its row limit, so the table is incomplete"
                ),
                _ => {}
            },
            ("TABLEDATA", _) => table.data = Data::Text(rows(&mut xml)?),
            ("STREAM", Some(kind @ ("BINARY" | "BINARY2")))
                if tag.get("encoding") == "base64" && tag.get("href").is_empty() =>
            {
                table.data = Data::Binary {
                    bytes: rows(&mut xml)?,
                    has_null_flags: kind == "BINARY2",
                };
            }
            ("STREAM", _) => {
                return Err(invalid!(
                    "its rows are in another file or in embedded FITS; only TABLEDATA and base64 BINARY or BINARY2 can be read"
                ));
            }
            _ => {}
        }
        path.push(tag.name().into());
        limits::check(path.len(), limits::NESTING, "levels of nesting")?;
        limits::check(table.columns.len(), limits::COLUMNS, "columns")?;
    }
}

#[derive(Clone)]
struct VoTable {
    input: Input,
    columns: Vec<Column>,
    data: Data,
}

impl Rows for VoTable {
    fn read(self: Arc<Self>, chosen: Vec<usize>) -> Chunks {
        match &self.data {
            Data::None => Box::new(std::iter::empty()),
            Data::Text(bytes) => {
                let mut xml = Xml::new(&self.input, bytes.clone());
                batches(move |first_row| {
                    tabledata::batch(&mut xml, &self.columns, &chosen, first_row)
                })
            }
            &Data::Binary {
                ref bytes,
                has_null_flags,
            } => {
                let mut stream = binary::decoded(self.input.stream(bytes.clone()));
                batches(move |first_row| {
                    binary::batch(
                        &mut stream,
                        has_null_flags,
                        &self.columns,
                        &chosen,
                        first_row,
                    )
                })
            }
        }
    }
}

/// Calls `next` with the number of the next row until it finds none.
fn batches(mut next: impl FnMut(usize) -> io::Result<Chunk> + Send + 'static) -> Chunks {
    let mut row = 1;
    Box::new(std::iter::from_fn(move || match next(row) {
        Ok(chunk) if chunk.rows == 0 => None,
        chunk => Some(chunk.inspect(|chunk| row += chunk.rows)),
    }))
}
