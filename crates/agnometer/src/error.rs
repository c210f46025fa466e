//! What can go wrong while a plan is checked or run.

use std::path::PathBuf;

/// The result of checking or running a plan.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a plan was refused or stopped. Each message is complete: it names the cause and the fix.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An option is wrong.
    #[error(transparent)]
    Option(#[from] Mistake),
    /// A pipeline file is wrong. The text quotes the file and line.
    #[error("{0}")]
    Config(String),
    /// A table could not be read or written.
    #[error(transparent)]
    Table(#[from] catalog_io::Error),
    /// Another file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The content of a table or model does not allow the job.
    #[error("{origin}: {problem}")]
    Data {
        /// The file or table.
        origin: String,
        /// What is wrong with it.
        problem: String,
    },
    /// A selection or join could not be carried out.
    #[error(transparent)]
    Operation(#[from] table_ops::Error),
    /// A match outgrew a limit.
    #[error(transparent)]
    Match(#[from] crossmatch::Error),
    /// The observer asked for the run to stop.
    #[error("stopped before the end; unfinished outputs were discarded")]
    Cancelled,
}

impl Error {
    /// Whether the system failed to read or write a file, as opposed to its content being wrong.
    pub fn is_from_system(&self) -> bool {
        use catalog_io::Error::{Exists, Read, Write};
        matches!(
            self,
            Self::File { .. } | Self::Table(Read { .. } | Write { .. } | Exists { .. })
        )
    }

    pub(crate) fn data(origin: impl ToString, problem: impl ToString) -> Self {
        Self::Data {
            origin: origin.to_string(),
            problem: problem.to_string(),
        }
    }

    pub(crate) fn file(path: impl Into<PathBuf>, cause: std::io::Error) -> Self {
        Self::File {
            path: path.into(),
            cause,
        }
    }
}

/// A wrong option, found before any work starts.
#[derive(Debug, thiserror::Error)]
#[error("option `{key}`: {problem}")]
pub struct Mistake {
    /// The option's name, as a pipeline file spells it.
    pub key: String,
    /// What is wrong, and the likely fix.
    pub problem: String,
    /// Whether it names a file that does not exist.
    pub missing_file: bool,
}

impl Mistake {
    pub(crate) fn new(key: &str, problem: impl ToString) -> Self {
        Self {
            missing_file: false,
            key: key.to_owned(),
            problem: problem.to_string(),
        }
    }
}
