//! What can go wrong in a match.

/// A match that was set up wrongly or outgrew a limit.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Neither a radius nor a number of standard deviations was given.
    #[error("a match needs a radius, or positional errors and a number of sigmas")]
    NoTolerance,
    /// The radius is not an angle on the sphere.
    #[error("the match radius must be from 0 to 180 degrees, not {0} arcsec")]
    Radius(f64),
    /// The number of standard deviations is not positive.
    #[error("the number of sigmas must be a positive number, not {0}")]
    Sigmas(f64),
    /// The circle in which the density is counted does not surround the match radius.
    #[error(
        "the density radius ({0} arcsec) must exceed the match radius and be below 180 degrees"
    )]
    DensityRadius(f64),
    /// The share of sources with a counterpart is not a probability.
    #[error("the share of sources with a counterpart must be between 0 and 1, not {0}")]
    CounterpartShare(f64),
    /// The slices of a [`Positions`](crate::Positions) differ in length.
    #[error("right ascensions, declinations and errors must be equally many")]
    Lengths,
    /// The indexed side has too many rows.
    #[error("the smaller table has {rows} rows, and at most {limit} can be indexed; split it")]
    TooManyRows {
        /// Rows given.
        rows: usize,
        /// Rows allowed.
        limit: usize,
    },
    /// More pairs would have to be held or weighed than the limit allows.
    #[error(
        "the match finds more than {0} pairs; use a smaller radius, or look for a placeholder \
         position that many rows share"
    )]
    TooManyPairs(usize),
    /// The tree library refused the positions.
    #[error("the positions could not be indexed: {0}")]
    Index(String),
}
