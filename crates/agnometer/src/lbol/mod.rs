//! `lbol`: each quasar's bolometric luminosity, with its report, training and simulation.

mod absorbers;
pub(crate) mod columns;
mod job;
mod methods;
pub(crate) mod photometry;
pub(crate) mod plot;
mod read;
pub(crate) mod report;
pub(crate) mod sentences;
pub(crate) mod show;
pub(crate) mod simulate;
mod step;
pub(crate) mod train;

pub(crate) use read::readiness;
pub use read::{QuasarColumns, Quasars};
pub(crate) use step::Options;
