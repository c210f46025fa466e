//! FITS files: their header keywords, and their tables.
//!
//! cfitsio parses and formats header cards, and decodes the Rice code. It is never given a file
//! or a file name, because it treats names as commands and inflates gzip in memory. Rows are
//! decoded and encoded here.

mod ascii;
mod binary;
mod cards;
mod cfitsio;
mod columns;
mod encode;
mod form;
mod header;
mod layout;
mod storage;
mod tiles;
mod writer;

use std::io;
use std::sync::Arc;

pub use header::Header;
pub(crate) use writer::Writer;

use crate::error::invalid;
use crate::input::Input;
use crate::table::{Candidate, Table};
use crate::text::ecsv::Description;
use crate::{Error, Result, Source, TableReader, frame, limits};

pub(crate) const SIGNATURE: &[u8] = b"SIMPLE  =";
/// Stands before the keywords of the primary header among a table's own.
const PRIMARY: &str = "primary.";
const BLOCK_BYTES: usize = 2880;

/// Rows are read and filled this many bytes at a time, so that every column finds them in the cache.
const CACHED_BYTES: usize = 256 << 10;

/// A FITS file, gzipped or not, seen as its header-and-data units.
pub struct FitsFile {
    name: String,
    input: Input,
    hdus: Vec<Hdu>,
}

impl FitsFile {
    /// Reads every header, and checks that the file holds the data that they announce.
    pub fn open(source: &Source) -> Result<Self> {
        let _span = tracing::warn_span!("reading", file = %source).entered();
        let failed = |cause| Error::reading(source, cause);
        let input = Input::open(source).map_err(failed)?;
        let hdus = scan(&input).map_err(failed)?;
        Ok(Self {
            name: source.to_string(),
            input,
            hdus,
        })
    }

    /// The units in file order; the first is the primary.
    pub fn hdus(&self) -> &[Hdu] {
        &self.hdus
    }

    /// The table in `hdus()[index]`.
    pub fn table(&self, index: usize) -> Result<TableReader> {
        let table = match self.hdus.get(index).filter(|hdu| hdu.is_table()) {
            Some(hdu) => hdu.table(&self.input),
            None => Err(invalid!("HDU {index} is not a table")),
        };
        let table = table.map_err(|cause| Error::reading(&self.name, cause))?;
        Ok(TableReader::new(self.name.clone(), table))
    }
}

/// A header and the place of its data.
#[derive(Debug, Clone)]
pub struct Hdu {
    header: Header,
    data_start: u64,
    data_bytes: u64,
}

impl Hdu {
    /// Its `EXTNAME`, or an empty string.
    pub fn name(&self) -> &str {
        self.header.text("EXTNAME").unwrap_or_default()
    }

    /// Its keywords.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Whether it is a binary or an ASCII table.
    pub fn is_table(&self) -> bool {
        matches!(
            self.header.text("XTENSION"),
            Some("BINTABLE" | "A3DTABLE" | "TABLE")
        ) && self.header.text("ZIMAGE") != Some("T")
    }

    fn table(&self, input: &Input) -> io::Result<Table> {
        if self.header.text("ZTABLE") == Some("T") {
            let (unpacked, data) = tiles::unpack(self, input)?;
            return unpacked.table(&data);
        }
        let rows = columns::RowArea::of(self, input)?;
        let row_count = Some(rows.count);
        let (mut fields, rows) = match self.header.text("XTENSION") {
            Some("TABLE") => ascii::open(&self.header, rows)?,
            _ => binary::open(self, rows)?,
        };
        if let Some(Ok(astropy)) = (self.header.astropy_yaml().as_deref()).map(Description::parse) {
            fields = (fields.into_iter().map(|field| astropy.with_frame(field))).collect();
        }
        Ok(Table {
            fields,
            header: self.header.descriptive_entries(),
            row_count,
            rows,
        })
    }
}

pub(crate) fn tables(input: &Input) -> io::Result<Vec<Candidate>> {
    let hdus = scan(input)?;
    // Keywords that describe the primary's own data would mislead without it.
    let mut primary = hdus[0].header.descriptive_entries();
    primary.retain(|(key, _)| !["BSCALE", "BZERO", "BLANK", "BUNIT"].contains(&key.as_str()));
    primary.retain(|_| hdus[0].header.text("VOTMETA").is_none());
    let primary = Arc::new(primary);
    let candidate = |hdu: Hdu| {
        let (input, primary) = (input.clone(), primary.clone());
        let count = columns::count(&hdu.header)?;
        Ok(Candidate {
            name: hdu.name().to_owned(),
            columns: (1..=count)
                .map(|n| hdu.header.of_column("TTYPE", n).to_owned())
                .collect(),
            open: Box::new(move || {
                let mut table = hdu.table(&input)?;
                for frame in [frame::of_header(&table.header), frame::of_header(&primary)] {
                    frame::note_throughout(&mut table.fields, &frame);
                }
                let entries = primary.iter().cloned();
                (table.header)
                    .extend(entries.map(|(key, value)| (format!("{PRIMARY}{key}"), value)));
                Ok(table)
            }),
        })
    };
    hdus.into_iter()
        .filter(Hdu::is_table)
        .map(candidate)
        .collect()
}

fn scan(input: &Input) -> io::Result<Vec<Hdu>> {
    if input.head(SIGNATURE.len())? != SIGNATURE {
        return Err(invalid!("this is not a FITS file"));
    }
    let (mut hdus, mut offset, mut header_bytes) = (Vec::new(), 0, 0);
    loop {
        let in_hdu = |cause: io::Error| invalid!("HDU {}: {cause}", hdus.len());
        let (header, length) = Header::read(input, offset).map_err(in_hdu)?;
        let data_start = offset + length as u64;
        let data_bytes = data_bytes(&header).map_err(in_hdu)?;
        let present = input.len() - data_start;
        if data_bytes > present {
            return Err(in_hdu(invalid!(
                "the file is cut short: the header announces {data_bytes} bytes of data, \
                 but {present} follow"
            )));
        }
        hdus.push(Hdu {
            header,
            data_start,
            data_bytes,
        });
        header_bytes += length;
        limits::check(header_bytes, limits::HEADER_BYTES, "bytes of header")?;
        limits::check(hdus.len(), limits::TABLES, "HDUs")?;
        offset = data_start + data_bytes.next_multiple_of(BLOCK_BYTES as u64);
        if offset > input.len() {
            tracing::warn!("the FITS file ends inside a block: it may have been cut short");
        }
        // The standard allows other records after the last extension.
        let next = input.up_to(offset, 8)?;
        if next.is_empty() || !b"XTENSION".starts_with(&next) {
            return Ok(hdus);
        }
    }
}

/// The size of a data unit (FITS Standard 4.0, sections 4.4.1 and 6.1).
fn data_bytes(header: &Header) -> io::Result<u64> {
    let axes = header.size("NAXIS")?;
    if axes == 0 {
        return Ok(0);
    }
    let first = if header.text("GROUPS") == Some("T") {
        2
    } else {
        1
    };
    let mut elements = 1u64;
    for axis in first..=axes {
        elements = elements.saturating_mul(header.size(&format!("NAXIS{axis}"))?);
    }
    let optional = |key, default| header.text(key).map_or(Ok(default), |_| header.size(key));
    let bits = header
        .integer("BITPIX")
        .ok_or_else(|| invalid!("BITPIX is missing"))?;
    Ok((elements.saturating_add(optional("PCOUNT", 0)?))
        .saturating_mul(optional("GCOUNT", 1)?)
        .saturating_mul(bits.unsigned_abs() / 8))
}
