//! The files of X-ray spectroscopy: spectra (PHA; OGIP memo 92-007), responses (RMF, ARF and
//! RSP; 92-002) and XSPEC table models (92-009).
//!
//! Counts in channel c = exposure × Σᵢ areaᵢ × matrix(i, c) × photonsᵢ, over energy bins i.

mod error;
#[cfg(feature = "files")]
mod files;
mod matrix;
mod response;
mod spectrum;
mod table_model;

pub use error::Error;
pub use matrix::Matrix;
pub use response::{Area, Response};
pub use spectrum::Spectrum;
pub use table_model::{TableModel, TableParameter};
