#![doc = include_str!("../README.md")]

mod error;
mod ks;
mod linear;
mod precision;
mod principal;
mod pseudo_inverse;
mod rank;
mod scores;
mod split;
mod summary;

pub use error::Error;
pub use ks::{KsTest, ks_two_sample};
pub use linear::{LinearModel, LinearParams};
pub use precision::Precision;
pub use principal::{PrincipalAxis, principal_axes};
pub use rank::{pearson, spearman};
pub use scores::Scores;
pub use split::{Folds, Split};
pub use summary::{Spread, mean, median, quantile, quantiles, std_dev};
