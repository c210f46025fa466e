//! What can go wrong while a plan is checked or run.

use std::{fmt::Display, path::PathBuf};

/// The result of checking or running a plan.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a plan was refused or stopped. Each message is complete: it names the cause and the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option is wrong.
    #[error(transparent)]
    Option(#[from] Mistake),
    /// A pipeline file is wrong. The text quotes the file and line.
    #[error("{0}")]
    Config(String),
    /// A table could not be read or written.
    #[error("{}", with_advice(.0))]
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
    /// A library that a step called has failed.
    #[error(transparent)]
    Step(Box<dyn std::error::Error + Send + Sync>),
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

    /// Passes on a library's error, whose message is complete.
    pub fn step(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Step(Box::new(cause))
    }

    /// The `problem` with the content of the file or table `origin`.
    pub fn data(origin: impl ToString, problem: impl ToString) -> Self {
        Self::Data {
            origin: origin.to_string(),
            problem: problem.to_string(),
        }
    }

    /// What the system said of the file at `path`.
    pub fn file(path: impl Into<PathBuf>, cause: std::io::Error) -> Self {
        Self::File {
            path: path.into(),
            cause,
        }
    }
}

/// A table's error, with the option that would help.
fn with_advice(error: &catalog_io::Error) -> String {
    let text = error.to_string();
    match error {
        catalog_io::Error::Exists { .. } => text + "; use --overwrite to replace it",
        catalog_io::Error::WhichTable { .. } => text + "\ngive it as --table N",
        _ => text,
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
    /// The `problem` with option `key`.
    pub fn new(key: &str, problem: impl ToString) -> Self {
        Self {
            missing_file: false,
            key: key.to_owned(),
            problem: problem.to_string(),
        }
    }
}

/// Says where the fault behind a library's error lies.
pub trait Blame<T> {
    /// It lies in option `key`.
    fn in_option(self, key: &str) -> Result<T, Mistake>;
    /// It lies in the content of this table or file.
    fn in_data(self, origin: impl Display) -> Result<T>;
}

impl<T, E: Display> Blame<T> for Result<T, E> {
    fn in_option(self, key: &str) -> Result<T, Mistake> {
        self.map_err(|cause| Mistake::new(key, cause))
    }

    fn in_data(self, origin: impl Display) -> Result<T> {
        self.map_err(|cause| Error::data(origin, cause))
    }
}

/// Returns a [`Mistake`] in option `key`, whose problem is written as for `format!`.
#[macro_export]
macro_rules! refuse {
    ($key:expr, $($problem:tt)+) => {
        return Err($crate::Mistake::new($key, format!($($problem)+)).into())
    };
}
