//! Fits of X-ray spectra for the column density of the gas that hides an AGN.
//!
//! A [`Selection`] turns each spectrum, with its response and background, into a [`Dataset`].
//! [`FitParams::fit`] then fits one or more of them together, and the [`Fit`] holds the
//! parameters with their 90 % intervals, the fluxes, the residuals and each [`Status`] that applies.

mod curve;
mod dataset;
mod error;
mod fit;
mod fluxes;
mod folding;
mod grouping;
mod interval;
mod minimise;
mod model;
mod params;
mod problem;
mod search;
pub mod simulate;
mod statistic;
mod status;

pub use curve::{Curve, Point};
pub use dataset::{Channels, Dataset, Selection};
pub use error::Error;
pub use fit::{Estimate, Fit};
pub use fluxes::Fluxes;
pub use grouping::Grouping;
pub use model::{ColumnUnit, SpectralModel, Table, TableColumn};
pub use params::FitParams;
pub use statistic::Statistic;
pub use status::Status;
