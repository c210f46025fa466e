//! Headers, read line by line. LF, CRLF and a bare CR all end a line.

use std::io::{self, BufRead, BufReader};
use std::ops::Range;

use crate::error::invalid;
use crate::input::{Input, Stream};
use crate::limits;

/// A line without its ending. Bytes that are not UTF-8 show as U+FFFD.
pub(super) struct Line {
    pub(super) text: String,
    pub(super) start: u64,
    /// Where the next line starts.
    pub(super) end: u64,
}

pub(super) struct Lines {
    stream: BufReader<Stream>,
    start: u64,
    offset: u64,
}

impl Lines {
    pub(super) fn new(input: &Input, range: Range<u64>) -> Self {
        Self {
            start: range.start,
            offset: range.start,
            stream: BufReader::with_capacity(32 << 10, input.stream(range)),
        }
    }

    pub(super) fn read(&mut self) -> io::Result<Option<Line>> {
        let (start, mut bytes) = (self.offset, Vec::new());
        loop {
            let buffer = self.stream.fill_buf()?;
            let length = memchr::memchr2(b'\n', b'\r', buffer).unwrap_or(buffer.len());
            let (ending, is_over) = (buffer.get(length).copied(), buffer.is_empty());
            bytes.extend_from_slice(&buffer[..length]);
            limits::check(bytes.len(), limits::LINE_BYTES, "bytes in a line")?;
            self.skip(length + usize::from(ending.is_some()));
            if ending == Some(b'\r') && self.stream.fill_buf()?.first() == Some(&b'\n') {
                self.skip(1);
            }
            if ending.is_some() || is_over {
                let text = String::from_utf8_lossy(&bytes).into_owned();
                return Ok((self.offset > start).then_some(Line {
                    text,
                    start,
                    end: self.offset,
                }));
            }
        }
    }

    /// The next line of a header that must go on until `awaited`.
    pub(super) fn header_line(&mut self, awaited: &str) -> io::Result<Line> {
        limits::check(
            (self.offset - self.start) as usize,
            limits::HEADER_BYTES,
            "bytes of header",
        )?;
        self.read()?
            .ok_or_else(|| invalid!("the file ends before {awaited}"))
    }

    fn skip(&mut self, count: usize) {
        self.stream.consume(count);
        self.offset += count as u64;
    }
}

/// "line N", for the line that holds the byte at `offset`. It reads the file up to there.
pub(super) fn place(input: &Input, offset: u64) -> String {
    let (mut lines, mut number) = (Lines::new(input, 0..input.len()), 1);
    while lines
        .read()
        .is_ok_and(|line| line.is_some_and(|line| line.end <= offset))
    {
        number += 1;
    }
    format!("line {number}")
}

/// The refusal of text that has a NUL byte in the line at `offset`.
pub(super) fn nul_byte(input: &Input, offset: u64) -> io::Error {
    invalid!(
        "{} has a NUL byte: the file is damaged, or UTF-16 without a byte-order mark, or in a binary format other than FITS and Parquet",
        place(input, offset)
    )
}
