#![doc = include_str!("../README.md")]

mod error;
#[cfg(feature = "files")]
mod files;
mod matrix;
mod response;
mod setup;
mod spectrum;
mod table_model;

pub use error::Error;
pub use matrix::Matrix;
pub use response::{Area, Response};
pub use setup::Setup;
pub use spectrum::{Correction, Spectrum};
pub use table_model::{TableModel, TableParameter};
