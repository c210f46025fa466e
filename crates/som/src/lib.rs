//! A self-organising map on a rectangular lattice: [`SomParams`] -> `fit` -> [`Som`] -> `predict`.
//!
//! Rows are row-major `f64` slices, and a gap is NaN. Distances are Euclidean, between z-scored rows.

mod error;
mod lattice;
mod map;
mod members;
mod quality;
mod scaling;
mod search;
mod train;

pub use error::Error;
pub use lattice::Lattice;
pub use map::Som;
pub use members::Members;
pub use quality::{Quality, WELL_SAMPLED};
pub use train::SomParams;
