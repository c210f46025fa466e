//! `population`: the shares of the column-density classes against luminosity and redshift.

mod columns;
mod report;
mod selection;
mod sentences;
mod step;

pub(crate) use step::Options;
