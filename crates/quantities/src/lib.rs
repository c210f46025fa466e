#![doc = include_str!("../README.md")]

mod bound;
pub mod constants;
mod cosmology;
mod designation;
mod error;
mod position;
mod typed;
mod unit;
mod xray_name;

pub use bound::Bound;
pub use cosmology::Cosmology;
pub use designation::Designation;
pub use error::Error;
pub use position::{Position, parse_dec, parse_ra};
pub use typed::{Angle, Spectral, SpectralRange};
pub use unit::{Conversion, Kind, MagnitudeSystem, Unit};
pub use xray_name::{UnclearName, XrayName, XrayQuantity};
