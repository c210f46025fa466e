//! Columns that steps name, compute and choose.

mod choice;
mod formula;
mod keys;
mod positions;
mod projection;
mod sort_key;

pub(crate) use choice::Choice;
pub(crate) use formula::{Formula, expression};
pub(crate) use keys::Keys;
pub(crate) use positions::{PositionColumns, position_names};
pub(crate) use projection::Projection;
pub(crate) use sort_key::SortKey;
