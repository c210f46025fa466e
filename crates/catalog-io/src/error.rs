//! The crate's error type.
//!
//! Parsers do not know which file they read: they return an [`io::Error`], made by [`invalid!`]
//! for bad content, and the public types add the name.

use std::io;

/// The result of reading or writing a table.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a table could not be read or written. Every message is complete on its own.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system could not deliver the file.
    #[error("cannot read {file}: {cause}")]
    Read {
        /// The file's name.
        file: String,
        /// What the system reported.
        cause: io::Error,
    },
    /// The file is damaged, is not a table, or exceeds one of the [limits](crate::limits).
    #[error("{file}: {problem}")]
    Invalid {
        /// The file's name.
        file: String,
        /// What is wrong, and where.
        problem: String,
    },
    /// The file has several tables, and the options single out none.
    #[error("{file} holds {} tables; choose one by its number:\n{}", tables.len(), tables.join("\n"))]
    WhichTable {
        /// The file's name.
        file: String,
        /// One line about each table.
        tables: Vec<String>,
    },
    /// The output could not be written.
    #[error("cannot write {file}: {cause}")]
    Write {
        /// The file's name.
        file: String,
        /// What the system reported, or what the format cannot hold.
        cause: io::Error,
    },
    /// The output exists, and replacing it was not asked for.
    #[error("{file} already exists")]
    Exists {
        /// The file's name.
        file: String,
    },
    /// The output's extension names no format that can be written.
    #[error(
        "cannot tell which format to write from the name {file}; \
         end it in .fits, .csv, .tsv, .txt, .ecsv, .vot, .parquet or .tex"
    )]
    UnknownFormat {
        /// The file's name.
        file: String,
    },
}

impl Error {
    /// Whether the reader of our output went away, as `head` does. That is no failure.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe)
    }

    pub(crate) fn reading(file: impl ToString, cause: io::Error) -> Self {
        let file = file.to_string();
        match cause.kind() {
            io::ErrorKind::InvalidData => Self::Invalid {
                file,
                problem: cause.to_string(),
            },
            _ => Self::Read { file, cause },
        }
    }

    pub(crate) fn writing(file: impl ToString, cause: io::Error) -> Self {
        let file = file.to_string();
        match cause.kind() {
            io::ErrorKind::AlreadyExists => Self::Exists { file },
            _ => Self::Write { file, cause },
        }
    }
}

/// An [`io::Error`] that describes bad content, formatted like `format!`.
macro_rules! invalid {
    ($($message:tt)*) => {
        std::io::Error::new(std::io::ErrorKind::InvalidData, format!($($message)*))
    };
}
pub(crate) use invalid;

/// The start of a user's text, quoted and with control characters escaped, for a message.
pub(crate) fn excerpt(text: &[u8]) -> String {
    const SHOWN: usize = 60;
    let start = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
    format!("{start:?}{}", if text.len() > SHOWN { "..." } else { "" })
}
