//! The crate's error type.

/// Why bytes could not be read as a model.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes do not start as a model file does.
    #[error("this is not an agnometer model file; `agnometer train` makes one")]
    NotAModel,
    /// The checksum does not match.
    #[error(
        "the model file is damaged or cut short (its checksum does not match); copy or train it again"
    )]
    Damaged,
    /// The envelope or the parameters have a version that this release does not know.
    #[error(
        "the model file comes from a newer release: its {part} has version {found} and this release reads up to {supported}; upgrade agnometer"
    )]
    Newer {
        /// Which of the two is newer.
        part: &'static str,
        /// The file's version.
        found: u32,
        /// The newest version that can be read.
        supported: u32,
    },
    /// The file holds a model for another job.
    #[error("the file holds a model of kind {found:?}, but kind {expected:?} is needed here")]
    WrongKind {
        /// The file's kind.
        found: String,
        /// The kind that was asked for.
        expected: &'static str,
    },
    /// The checksum matches, but the contents are not a model of the stated kind.
    #[error("the model file's contents are not valid: {0}")]
    Invalid(String),
}
