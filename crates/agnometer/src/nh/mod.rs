//! `nh`: each AGN's absorbing column density, with its report and training.

mod assumptions;
pub(crate) mod columns;
mod job;
pub(crate) mod plot;
mod read;
pub(crate) mod report;
pub(crate) mod sentences;
pub(crate) mod show;
mod step;
pub(crate) mod train;
mod usage;
pub(crate) mod xrays;

pub(crate) use read::readiness;
pub use read::{AgnColumns, Agns};
pub(crate) use step::{Options, check_prior, prior_text};
