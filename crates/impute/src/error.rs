//! The crate's error type.

/// Why an imputer could not be fitted or applied.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No neighbours were asked for.
    #[error("the number of neighbours must be at least 1")]
    NoNeighbours,
    /// A feature is missing from every donor.
    #[error("no donor has a value for the feature at index {feature}")]
    NoDonor {
        /// Index of the feature, from 0.
        feature: usize,
    },
    /// The table of donors is beyond the limits of the search.
    #[error("{rows} donors of {features} features are too many: the limits are 4e9 and 128")]
    TooManyDonors {
        /// Donors given.
        rows: usize,
        /// Features in a row.
        features: usize,
    },
    /// A value is infinite.
    #[error("the row at index {row} is infinite at index {feature}; mark a gap with NaN")]
    InfiniteValue {
        /// Index of the row, from 0.
        row: usize,
        /// Index of the feature, from 0.
        feature: usize,
    },
    /// The values do not make whole rows.
    #[error("{values} values do not make whole rows of {features} features")]
    Shape {
        /// Number of values given.
        values: usize,
        /// Features in a row.
        features: usize,
    },
    /// A mixture cannot have this many components.
    #[error("a mixture of {components} components cannot be fitted to {rows} rows")]
    Components {
        /// Components asked for.
        components: usize,
        /// Rows given.
        rows: usize,
    },
    /// A mixture's shrinkage is not positive.
    #[error("the shrinkage must be a positive number, not {0}")]
    Shrinkage(f64),
    /// A mixture's numbers do not describe a distribution.
    #[error(
        "a mixture needs components of its own size, with positive weights and proper covariances"
    )]
    ImproperMixture,
}
