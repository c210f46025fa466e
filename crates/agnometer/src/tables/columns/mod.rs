//! Columns that steps name, compute and choose.

mod choice;
mod formula;
mod positions;
mod projection;

pub(crate) use choice::Choice;
pub(crate) use formula::{Formula, copies, expression};
pub(crate) use positions::{PositionColumns, position_names};
pub(crate) use projection::Projection;
