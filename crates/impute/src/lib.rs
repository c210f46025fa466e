#![doc = include_str!("../README.md")]

mod error;
mod knn;
mod mixture;

pub use error::Error;
pub use knn::{Knn, KnnParams};
pub use mixture::{
    Component, Conditional, Factor, LeftOut, Measurement, Mixture, MixtureParams, Number,
    ROWS_AT_ONCE,
};

/// Fails unless the values make whole rows without an infinity.
fn require_rows(values: &[f64], features: usize) -> Result<(), Error> {
    if features == 0 || !values.len().is_multiple_of(features) {
        return Err(Error::Shape {
            values: values.len(),
            features,
        });
    }
    match values.iter().position(|value| value.is_infinite()) {
        Some(at) => Err(Error::InfiniteValue {
            row: at / features,
            feature: at % features,
        }),
        None => Ok(()),
    }
}
