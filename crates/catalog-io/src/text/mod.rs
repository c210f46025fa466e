//! Tables written as lines of text.
//!
//! Each format only finds its header and says where the cells lie. Splitting, typing, missing
//! values and parsing are the same for all of them.

mod body;
mod cds;
mod content;
mod delimited;
pub(crate) mod ecsv;
mod grid;
pub(crate) mod headings;
mod ipac;
mod lines;
pub(crate) mod number;
pub(crate) mod parse;
pub(crate) mod render;
mod sample;
mod scan;
mod separator;
mod split;
mod spreadsheet;
mod typing;
mod units;
mod writer;
mod yaml;

use std::io;
use std::path::Path;

pub(crate) use writer::Writer;

use crate::input::Input;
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
