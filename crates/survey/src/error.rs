//! The crate's error type.

/// The result of giving columns a meaning.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a table's columns cannot be used. The caller adds the table's name.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// No preset has this name.
    #[error("there is no survey `{name}`; {hint}")]
    UnknownSurvey {
        /// The name given.
        name: String,
        /// The nearest name, or all of them.
        hint: String,
    },
    /// A mapping's left side is not one of our column names.
    #[error("`{name}` is not a column that agnometer reads; {hint}")]
    UnknownName {
        /// The name given.
        name: String,
        /// The nearest name, or all of them.
        hint: String,
    },
    /// The table lacks a column that was asked for by name.
    #[error("there is no column `{name}`; {hint}")]
    NoColumn {
        /// The name given.
        name: String,
        /// The nearest name, or all of them.
        hint: String,
    },
    /// A column is ambiguous, or cannot be what it is taken for.
    #[error("column `{column}`: {problem}")]
    Column {
        /// The column, as the table names it.
        column: String,
        /// What is wrong, and the fix.
        problem: String,
    },
    /// The table lacks something that the job needs.
    #[error("{0}")]
    Missing(String),
}

impl Error {
    pub(crate) fn column(column: impl ToString, problem: impl ToString) -> Self {
        Self::Column {
            column: column.to_string(),
            problem: problem.to_string(),
        }
    }
}
