//! `decompose`: a nucleus, its dust and its host galaxy, fitted together.
//!
//! A band sees the sum of a nucleus and a host. Each is a [`Family`]: a normal distribution over
//! log nu L_nu, with a level and a few axes of shape. The unknowns are those numbers, in standard
//! deviations, and the dust's E(B-V).
//!
//! The posterior has several peaks, so it is cut into hypotheses: each class of host with each of six
//! ranges of dust, with a jet, and with no nucleus. Those of one host fill the lanes of a vector.
//! Each is solved by Gauss-Newton steps and weighted by its Laplace evidence.

mod answer;
mod curves;
mod draw;
mod dust;
mod equations;
mod expectation;
mod family;
mod luminosity;
mod population;
mod quantiles;
mod refit;
mod response;
mod solve;
mod summary;

pub use answer::{AgnType, Decomposed, Interval, Parts};
pub use dust::DUST_CELLS;
pub use expectation::{Nuclei, Solved};
pub(crate) use expectation::{revise, solved};
pub use family::{Draw, Family, grid_aa};
pub use population::Population;
pub(crate) use solve::Solver;
pub(crate) use summary::Decomposer;
