#![doc = include_str!("../README.md")]

mod choice;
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

pub use self::status::Status;
pub use curve::{Curve, Point};
pub use dataset::{Channels, Dataset, Merging, Preparation, Selection};
pub use error::Error;
pub use fit::{Estimate, Fit};
pub use fluxes::{Flux, Fluxes};
pub use grouping::Grouping;
pub use model::{ColumnUnit, SpectralModel, Table, TableColumn};
pub use params::FitParams;
pub use statistic::Statistic;
