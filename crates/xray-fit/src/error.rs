//! The crate's error type.

use std::path::PathBuf;

/// Why a fit cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The spectrum, response and background do not belong together.
    #[error(transparent)]
    Files(#[from] ogip::Error),
    /// A spectrum or a table cannot be used as asked.
    #[error("{}: {problem}", path.display())]
    Unusable {
        /// Its file.
        path: PathBuf,
        /// What stands in the way.
        problem: String,
    },
    /// A setting is out of range, or contradicts another.
    #[error("{0}")]
    Setting(String),
}

impl Error {
    pub(crate) fn unusable(path: impl Into<PathBuf>, problem: impl Into<String>) -> Self {
        Self::Unusable {
            path: path.into(),
            problem: problem.into(),
        }
    }
}
