//! The crate's error type.

/// Why an imputer could not be fitted or applied.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The values do not make whole rows.
    #[error("{values} values do not make whole rows of {features} features")]
    Shape {
        /// Number of values given.
        values: usize,
        /// Features in a row.
        features: usize,
    },
}
