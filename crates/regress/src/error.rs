//! The crate's error type.

/// Why a fit or a split is not possible.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two inputs disagree in length.
    #[error("{what}: expected {expected} values, got {found}")]
    Length {
        /// The input that is too long or too short.
        what: &'static str,
        /// The length that the other inputs imply.
        expected: usize,
        /// Its length.
        found: usize,
    },
    /// There are no rows or no features.
    #[error("there is nothing to fit: {rows} rows of {features} features")]
    Empty {
        /// Rows given.
        rows: usize,
        /// Features in a row.
        features: usize,
    },
    /// A row holds NaN, an infinity, or an uncertainty that is not positive.
    #[error("the row at index {row} has {what}")]
    BadRow {
        /// Index of the row, from 0.
        row: usize,
        /// What is wrong with it.
        what: &'static str,
    },
    /// A setting is outside its range.
    #[error("{name} must be {range}, not {value}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// What is allowed.
        range: &'static str,
        /// What was given.
        value: f64,
    },
    /// A split would leave a part empty.
    #[error("{groups} independent rows cannot be split into {parts} parts")]
    TooFewGroups {
        /// Distinct groups of rows.
        groups: usize,
        /// Parts asked for.
        parts: usize,
    },
    /// The decomposition failed, as it does when squares of the values overflow.
    #[error("the values are too large to square; rescale them")]
    Overflow,
}

/// Fails unless `found` is `expected`.
pub(crate) fn require_length(
    what: &'static str,
    expected: usize,
    found: usize,
) -> Result<(), Error> {
    if expected == found {
        return Ok(());
    }
    Err(Error::Length {
        what,
        expected,
        found,
    })
}
