#![doc = include_str!("../README.md")]

mod bat;
pub mod census;
mod class;
mod error;
mod estimate;
mod estimator;
pub mod formulas;
pub mod grid;
mod label;

pub mod mid_infrared;
mod model;
mod names;
mod noise;
mod observable;
mod pile_up;
pub mod posterior;
mod prior;
mod scores;
pub mod silver;
pub mod simulate;
mod soft_xrays;
mod source;
mod spectrum;
mod status;

pub use class::Class;
pub use error::Error;
pub use estimate::{Estimate, Limit, Luminosity};
pub use estimator::{Estimator, Method, Settings};
pub use label::Label;
pub use model::Model;
pub use noise::LIKELIHOOD_SUFFIX;
pub use observable::{AssumedSpectrum, BandResult, Detector, Kev, Kind, Observable, Response};
pub use prior::Prior;
pub use scores::{Reliability, Scores, Selection};
pub use source::{Catalog, Measurement, Source};
pub use status::Status;

/// The most kinds of measurement that the posterior combines.
pub(crate) const MAX_OBSERVABLES: usize = 96;
