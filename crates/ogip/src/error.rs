//! The crate's error type.

use std::path::PathBuf;

/// Why a file cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file cannot be read or written as FITS.
    #[cfg(feature = "files")]
    #[error(transparent)]
    Fits(#[from] catalog_io::Error),
    /// The file is FITS, but not what the OGIP format demands.
    #[error("{}: {problem}", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// Two files do not belong together.
    #[error("{} does not go with {}: {problem}", first.display(), second.display())]
    Mismatch {
        /// The file that was added.
        first: PathBuf,
        /// The file that it was added to.
        second: PathBuf,
        /// How they differ.
        problem: String,
    },
}

impl Error {
    pub(crate) fn invalid(path: impl Into<PathBuf>, problem: impl ToString) -> Self {
        Self::Invalid {
            path: path.into(),
            problem: problem.to_string(),
        }
    }

    pub(crate) fn mismatch(
        first: impl Into<PathBuf>,
        second: impl Into<PathBuf>,
        problem: impl ToString,
    ) -> Self {
        Self::Mismatch {
            first: first.into(),
            second: second.into(),
            problem: problem.to_string(),
        }
    }
}
