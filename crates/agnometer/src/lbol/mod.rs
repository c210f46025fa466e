//! `lbol`: each quasar's bolometric luminosity, with its report, training and simulation.

mod absorbers;
pub(crate) mod columns;
mod job;
mod methods;
pub(crate) mod photometry;
mod plot;
mod read;
mod report;
pub(crate) mod sentences;
pub(crate) mod show;
pub(crate) mod simulate;
mod step;
pub(crate) mod train;

pub(crate) use read::readiness;
pub use read::{QuasarColumns, Quasars};
pub(crate) use step::Options;
