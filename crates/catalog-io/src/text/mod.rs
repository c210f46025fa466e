//! Tables written as lines of text.
//!
//! Each format only finds its header and says where the cells lie. Splitting, typing, missing
//! values and parsing are the same for all of them.

mod body;
mod delimited;
mod headings;
mod lines;
pub(crate) mod number;
pub(crate) mod parse;
pub(crate) mod render;
mod sample;
mod split;
mod spreadsheet;
mod typing;
mod writer;

use std::io;

pub(crate) use writer::Writer;

use crate::input::Input;
use crate::table::Candidate;

pub(crate) fn tables(input: &Input) -> io::Result<Vec<Candidate>> {
    let start = if input.head(3)? == "\u{feff}".as_bytes() {
        3
    } else {
        0
    };
    delimited::tables(input, start..input.len())
}
