#![doc = include_str!("../README.md")]

mod envelope;
mod error;
mod header;
pub mod packed;

pub use envelope::{decode, encode, read_header};
pub use error::Error;
pub use header::{Header, Kind, TrainingData, checksum};
