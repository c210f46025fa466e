#![doc = include_str!("../README.md")]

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
