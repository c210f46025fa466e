#![doc = include_str!("../README.md")]

mod bound;
pub mod constants;
mod cosmology;
mod designation;
mod error;
mod frame;
mod position;
mod typed;
mod unit;
mod xray_name;

pub use bound::Bound;
pub use cosmology::Cosmology;
pub use designation::Designation;
pub use error::Error;
pub use frame::{Frame, ICRS_TO_GALACTIC};
pub use position::{MINUS_SIGNS, Position, RA_RANGE_DEG, parse_dec, parse_ra};
pub use typed::{Angle, Spectral, SpectralRange};
pub use unit::{Conversion, Kind, MagnitudeSystem, Unit};
pub use xray_name::{UnclearName, XrayName, XrayQuantity};
