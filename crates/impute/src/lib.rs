//! Fills gaps in rows of numbers. Rows are row-major slices and a gap is NaN.

mod error;
mod knn;

pub use error::Error;
pub use knn::{Knn, KnnParams};
