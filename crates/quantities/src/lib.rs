#![doc = include_str!("../README.md")]

pub mod constants;
mod cosmology;
mod designation;
mod error;
mod position;
mod typed;
mod unit;

pub use cosmology::Cosmology;
pub use designation::Designation;
pub use error::Error;
pub use position::{Position, parse_dec, parse_ra};
pub use typed::{Angle, Spectral, SpectralRange};
pub use unit::{Conversion, Kind, MagnitudeSystem, Unit};
