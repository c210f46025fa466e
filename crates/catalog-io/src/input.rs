//! Where bytes come from. Whatever the source, parsers see plain bytes at known offsets.

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use tempfile::{SpooledData, SpooledTempFile};

use crate::error::invalid;
use crate::limits;

/// A stream longer than this goes to an unnamed temporary file instead of memory.
pub(crate) const SPOOL_MEMORY_BYTES: usize = 16 << 20;

/// Where a table is read from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    /// A file, or a folder of Parquet files. The name is taken literally.
    Path(PathBuf),
    /// Standard input.
    Stdin,
    /// The content of a file, already in memory.
    Bytes(Arc<[u8]>),
}

impl Source {
    /// The source that a command-line argument names: `-` is standard input.
    pub fn from_argument(path: impl AsRef<Path>) -> Self {
        match path.as_ref() {
            path if path.as_os_str() == "-" => Self::Stdin,
            path => Self::Path(path.into()),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(f),
            Self::Stdin => f.write_str("standard input"),
            Self::Bytes(_) => f.write_str("table in memory"),
        }
    }
}

/// Uncompressed bytes that any number of threads can read at any offset.
///
/// Files are read, not mapped: a mapping grows the resident set, and kills the process if the file
/// shrinks.
#[derive(Clone)]
pub(crate) enum Input {
    File(Arc<File>, u64),
    Memory(Arc<[u8]>),
}

impl Input {
    /// Opens a source, inflating gzip and turning UTF-16 into UTF-8.
    pub(crate) fn open(source: &Source) -> io::Result<Self> {
        let mut input = match source {
            Source::Path(path) => Self::from_file(File::open(path)?)?,
            Source::Stdin => Self::spool(io::stdin().lock())?,
            Source::Bytes(bytes) => Self::Memory(bytes.clone()),
        };
        if input.head(2)? == [0x1f, 0x8b] {
            input = input.inflate()?;
        }
        if matches!(input.head(2)?[..], [0xff, 0xfe] | [0xfe, 0xff]) {
            input = input.transcode(None)?;
        }
        Ok(input)
    }

    pub(crate) fn from_file(file: File) -> io::Result<Self> {
        match file.metadata()? {
            about if about.is_file() => Ok(Self::File(Arc::new(file), about.len())),
            _ => Self::spool(file),
        }
    }

    fn spool(mut stream: impl Read) -> io::Result<Self> {
        let mut spool = SpooledTempFile::new(SPOOL_MEMORY_BYTES);
        let mut buffer = vec![0; 128 << 10];
        loop {
            match stream.read(&mut buffer) {
                Ok(0) => break,
                Ok(count) => spool.write_all(&buffer[..count]).map_err(no_room)?,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
        }
        Self::from_spool(spool)
    }

    fn from_spool(spool: SpooledTempFile) -> io::Result<Self> {
        match spool.into_inner() {
            SpooledData::InMemory(bytes) => Ok(Self::Memory(bytes.into_inner().into())),
            SpooledData::OnDisk(file) => Self::from_file(file),
        }
    }

    /// What `unpack` makes of a file of `file_bytes`, unless that grows out of proportion.
    pub(crate) fn unpacked(
        file_bytes: u64,
        unpack: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let mut out = BufWriter::new(Unpacked {
            spool: SpooledTempFile::new(SPOOL_MEMORY_BYTES),
            produced: 0,
            file_bytes,
        });
        unpack(&mut out)?;
        Self::from_spool(out.into_inner()?.spool)
    }

    /// The text in UTF-8, from `encoding` or else from what its byte-order mark says.
    pub(crate) fn transcode(
        &self,
        encoding: Option<&'static encoding_rs::Encoding>,
    ) -> io::Result<Self> {
        Self::spool(
            DecodeReaderBytesBuilder::new()
                .encoding(encoding)
                .build(self.stream(0..self.len())),
        )
    }

    fn inflate(&self) -> io::Result<Self> {
        let compressed = BufReader::with_capacity(64 << 10, self.stream(0..self.len()));
        Self::spool(Inflater {
            decoder: MultiGzDecoder::new(compressed),
            produced: 0,
        })
    }

    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::File(_, len) => *len,
            Self::Memory(bytes) => bytes.len() as u64,
        }
    }

    /// Fills `buffer` from `offset`.
    pub(crate) fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(buffer.len() as u64) > self.len() {
            return Err(invalid!(
                "the file is cut short: it ends after {} bytes",
                self.len()
            ));
        }
        match self {
            Self::File(file, _) => read_exact_at(file, buffer, offset),
            Self::Memory(bytes) => {
                buffer.copy_from_slice(&bytes[offset as usize..][..buffer.len()]);
                Ok(())
            }
        }
    }

    /// The `count` bytes from `offset`, or as many as there are.
    pub(crate) fn up_to(&self, offset: u64, count: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.len().saturating_sub(offset).min(count as u64) as usize];
        self.read_at(offset.min(self.len()), &mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn head(&self, count: usize) -> io::Result<Vec<u8>> {
        self.up_to(0, count)
    }

    pub(crate) fn stream(&self, range: Range<u64>) -> Stream {
        Stream {
            input: self.clone(),
            range,
        }
    }
}

#[cfg(unix)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let mut done = 0;
    while done < buffer.len() {
        let at = offset + done as u64;
        match std::os::windows::fs::FileExt::seek_read(file, &mut buffer[done..], at)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => done += count,
        }
    }
    Ok(())
}

/// A range of an [`Input`], read from front to back.
pub(crate) struct Stream {
    input: Input,
    range: Range<u64>,
}

impl Stream {
    /// The offset of the next byte.
    pub(crate) fn position(&self) -> u64 {
        self.range.start
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.range.end.saturating_sub(self.range.start);
        let count = left.min(buffer.len() as u64) as usize;
        self.input.read_at(self.range.start, &mut buffer[..count])?;
        self.range.start += count as u64;
        Ok(count)
    }
}

/// Positions are those of the whole input.
impl Seek for Stream {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(step) => self.range.end.checked_add_signed(step),
            SeekFrom::Current(step) => self.range.start.checked_add_signed(step),
        };
        self.range.start = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.range.start)
    }
}

fn no_room(cause: io::Error) -> io::Error {
    io::Error::other(format!("no room to unpack it (set TMPDIR): {cause}"))
}

struct Unpacked {
    spool: SpooledTempFile,
    produced: u64,
    file_bytes: u64,
}

impl Write for Unpacked {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.produced += bytes.len() as u64;
        limits::check_growth(self.produced, self.file_bytes)?;
        self.spool.write_all(bytes).map_err(no_room)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.spool.flush()
    }
}

/// A gzip stream that stops when it grows out of proportion.
struct Inflater {
    decoder: MultiGzDecoder<BufReader<Stream>>,
    produced: u64,
}

impl Read for Inflater {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (self.decoder.read(buffer))
            .map_err(|cause| invalid!("the gzip stream is damaged or cut short ({cause})"))?;
        self.produced += count as u64;
        let consumed = self.decoder.get_ref().get_ref().position();
        limits::check_growth(self.produced, consumed)?;
        Ok(count)
    }
}
