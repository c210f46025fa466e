//! Where bytes go.

use std::fmt;
use std::fs::File;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};

use crate::AtomicFile;
use crate::gzip::GzipFile;

/// Where a table is written to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Destination {
    /// A file, which is gzipped if its name ends in `.gz`. The name is taken literally.
    Path(PathBuf),
    /// Standard output.
    Stdout,
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(f),
            Self::Stdout => f.write_str("standard output"),
        }
    }
}

/// An open [`Destination`].
pub(crate) enum Sink {
    File(AtomicFile),
    Gzip(Box<GzipFile>),
    Stdout(BufWriter<Stdout>),
}

impl Sink {
    pub(crate) fn open(destination: &Destination, overwrite: bool) -> io::Result<Self> {
        let Destination::Path(path) = destination else {
            return Ok(Self::Stdout(BufWriter::new(io::stdout())));
        };
        let file = AtomicFile::start(path, overwrite)?;
        Ok(
            match path
                .extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("gz"))
            {
                true => Self::Gzip(Box::new(GzipFile::start(file)?)),
                false => Self::File(file),
            },
        )
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        match self {
            Self::File(file) => file.publish(),
            Self::Gzip(file) => file.publish(),
            Self::Stdout(mut stdout) => stdout.flush(),
        }
    }

    /// The folder of a file whose head can be corrected, and which can be started again.
    pub(crate) fn folder(&self) -> Option<&Path> {
        let file = match self {
            Self::File(file) => file,
            Self::Gzip(gzip) => gzip.file(),
            Self::Stdout(_) => return None,
        };
        file.is_seekable().then(|| file.folder())
    }

    /// Writes the first bytes so that they can be corrected.
    pub(crate) fn write_head(&mut self, head: &[u8]) -> io::Result<()> {
        match self {
            Self::Gzip(file) => file.write_head(head),
            _ => self.write_all(head),
        }
    }

    /// Replaces the head by one of the same length.
    pub(crate) fn correct_head(&mut self, head: &[u8]) -> io::Result<()> {
        match self {
            Self::File(file) => file.correct(0, head),
            Self::Gzip(file) => file.correct_head(head),
            Self::Stdout(_) => Err(io::ErrorKind::NotSeekable.into()),
        }
    }

    /// Begins afresh, and hands over what was written so far as a plain file without a name.
    pub(crate) fn start_again(&mut self) -> io::Result<File> {
        match self {
            Self::File(file) => std::mem::replace(file, file.another()?).into_file(),
            Self::Gzip(file) => file.start_again(),
            Self::Stdout(_) => Err(io::ErrorKind::NotSeekable.into()),
        }
    }

    fn stream(&mut self) -> &mut dyn Write {
        match self {
            Self::File(file) => file,
            Self::Gzip(file) => file,
            Self::Stdout(stdout) => stdout,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream().flush()
    }
}
