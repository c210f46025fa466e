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
    #[error(
        "the join finds more than {limit} pairs, and {rows} rows of the shorter table have the key `{key}`; \
         leave out the rows with a placeholder name, or keep only the first partner of each row"
    )]
    TooManyPairs {
        /// Pairs allowed.
        limit: usize,
        /// The key with which the limit was passed.
        key: String,
        /// The indexed rows that have it.
        rows: usize,
    },
    /// A key no longer tells its rows apart.
    #[error(
        "column `{column}` cannot identify rows: `{cell}` in row {row} {cause}; \
         export the table again with this column as text, or use another column"
    )]
    RuinedKey {
        /// The key column.
        column: String,
        /// The row, from 1.
        row: usize,
        /// What it holds.
        cell: String,
        /// What happened to it.
        cause: &'static str,
    },
    /// A table had fewer rows on a second reading than on the first.
    #[error("a table changed while it was being read")]
    Changed,
    /// Arrow refused to build a column.
    #[error("the result could not be built: {0}")]
    Arrow(#[from] arrow_schema::ArrowError),
}
