//! The commands that assemble a sample, and say what a table holds.

pub(crate) mod blends;
mod columns;
pub(crate) mod convert;
pub(crate) mod inspect;
pub(crate) mod matching;
pub(crate) mod select;
pub(crate) mod unique;
