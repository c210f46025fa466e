//! What can go wrong in a table operation.

/// The result of a table operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation was refused or stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An expression cannot be read, or asks for something its columns do not allow.
    #[error("in `{text}`: {problem}")]
    Expression {
        /// The expression as it was typed.
        text: String,
        /// What is wrong, and the likely fix.
        problem: String,
    },
    /// A join by name would hold too many pairs.
    #[error("the join finds more than {0} pairs; look for a placeholder name that many rows share")]
    TooManyPairs(usize),
    /// A table had fewer rows on a second reading than on the first.
    #[error("a table changed while it was being read")]
    Changed,
    /// Arrow refused to build a column.
    #[error("the result could not be built: {0}")]
    Arrow(#[from] arrow_schema::ArrowError),
}
