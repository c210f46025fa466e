//! `nh`: each AGN's absorbing column density, with its report, training and simulation.

mod assumptions;
mod columns;
mod job;
mod plot;
mod read;
mod report;
mod sentences;
pub(crate) mod show;
pub(crate) mod simulate;
mod step;
pub(crate) mod train;
mod xrays;

pub(crate) use read::readiness;
pub use read::{AgnColumns, Agns};
pub(crate) use step::Options;
