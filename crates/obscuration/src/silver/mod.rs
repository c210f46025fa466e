//! The linear regression of Silver et al. (2023), on their features or any others.
//!
//! A [`Sample`] holds a catalogue's features and labels, [`Params::fit`] gives a [`Model`], and
//! [`Holdout`] repeats the paper's tests.

mod features;
mod fit;
mod holdout;
mod missing;
mod predict;

pub use features::{Derived, Features, PAPER_FEATURES};
pub use fit::{Params, Sample};
pub use holdout::Holdout;
pub use missing::{Feature, Missing};
pub use predict::{Model, Predictor};
