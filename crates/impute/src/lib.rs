//! Fills gaps in rows of numbers. Rows are row-major slices and a gap is NaN.

mod error;

pub use error::Error;
