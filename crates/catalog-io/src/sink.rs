//! Where bytes go.

use std::fmt;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::AtomicFile;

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
    Gzip(Box<GzEncoder<AtomicFile>>),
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
                true => Self::Gzip(Box::new(GzEncoder::new(file, Compression::new(3)))),
                false => Self::File(file),
            },
        )
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        match self {
            Self::File(file) => file.publish(),
            Self::Gzip(encoder) => encoder.finish()?.publish(),
            Self::Stdout(mut stdout) => stdout.flush(),
        }
    }

    fn stream(&mut self) -> &mut dyn Write {
        match self {
            Self::File(file) => file,
            Self::Gzip(encoder) => encoder,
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
