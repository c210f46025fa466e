#![doc = include_str!("../README.md")]

mod absorption;
mod band;
pub mod components;
mod error;
mod facts;
mod frame;
mod grid;
mod instrument;
mod packed;
mod spectrum;
pub mod steffen;
pub mod torus;
pub mod two_kev;

pub use absorption::{Absorber, compton_cross_section_cm2};
pub use band::{Band, Photons, hardness_ratio};
pub use components::{HotGas, Line};
pub use error::Error;
pub use facts::{Facts, Sampling};
pub use frame::Frame;
pub use grid::EnergyGrid;
pub use instrument::Instrument;
pub use spectrum::Spectrum;
pub use torus::Torus;

/// One keV in erg.
pub const ERG_PER_KEV: f64 = 1.602_176_634e-9;
/// The electron's rest energy in keV.
pub const ELECTRON_KEV: f64 = 510.999;
