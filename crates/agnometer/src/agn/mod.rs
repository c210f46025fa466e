//! `agn`: each source's luminosities, dust and column from one posterior, with its report and simulation.

mod columns;
mod report;
mod sentences;
mod sides;
pub(crate) mod simulate;
mod step;

pub(crate) use step::Options;
