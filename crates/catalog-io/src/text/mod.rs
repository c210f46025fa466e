//! Tables written as lines of text.
//!
//! Each format only finds its header and says where the cells lie. Splitting, typing, missing
//! values and parsing are the same for all of them.

mod body;
mod cds;
mod cells;
mod decimal;
mod delimited;
pub(crate) mod ecsv;
mod grid;
mod header;
pub(crate) mod headings;
mod ipac;
mod json;
mod labels;
pub(crate) mod latex;
mod lines;
pub(crate) mod number;
pub(crate) mod parse;
pub(crate) mod render;
mod ruler;
mod sample;
mod scan;
mod separator;
mod sextractor;
mod split;
mod spreadsheet;
pub(crate) mod typing;
#[cfg(feature = "xlsx")]
pub(crate) mod workbook;
mod writer;
mod yaml;

use std::io;
use std::path::Path;

pub(crate) use writer::Writer;

use crate::error::invalid;
use crate::input::Input;
use crate::limits;
use crate::table::Candidate;

/// The tables in a text file. Its `path`, if it has one, may lead to a CDS ReadMe.
pub(crate) fn tables(input: &Input, path: Option<&Path>) -> io::Result<Vec<Candidate>> {
    let start = if input.head(3)? == "\u{feff}".as_bytes() {
        3
    } else {
        0
    };
    let (bytes, head) = (start..input.len(), input.up_to(start, 64 << 10)?);
    let head = head.trim_ascii_start();
    let document = |format: &str| {
        let what = format!("bytes of {format}; save the table as CSV or Parquet");
        limits::check(input.len() as usize, limits::DOCUMENT_BYTES, &what)?;
        String::from_utf8(input.up_to(start, limits::DOCUMENT_BYTES)?)
            .map_err(|_| invalid!("the {format} is not UTF-8 text; save the file as UTF-8"))
    };
    let body = if head.starts_with(ecsv::SIGNATURE.as_bytes()) {
        Some(ecsv::body(input, bytes.clone())?)
    } else if cds::has_own_description(head) {
        Some(cds::described_inside(input, bytes.clone())?)
    } else if let Some(body) = path
        .map(|path| cds::described_beside(input, bytes.clone(), path))
        .transpose()?
        .flatten()
    {
        Some(body)
    } else if json::is_json(head) {
        Some(json::body(input, &document("JSON")?)?)
    } else if latex::is_latex(head) {
        return latex::tables(&document("LaTeX")?);
    } else if matches!(head, [b'\\' | b'|', ..]) {
        ipac::body(input, bytes.clone())?
    } else {
        None
    };
    match body {
        Some(body) => Ok(vec![body.candidate(String::new())]),
        None => delimited::tables(input, bytes),
    }
}
