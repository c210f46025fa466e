#![doc = include_str!("../README.md")]

mod average;
mod cut_flow;
mod duplicates;
mod error;
mod expression;
mod join;
mod keys;
mod names;
mod ruined;
mod sort;

pub use average::{Measurement, weighted_mean};
pub use cut_flow::{Cut, CutFlow};
pub use duplicates::BestRows;
pub use error::{Error, Result};
pub use expression::{Expression, Lookup};
pub use join::{Join, JoinKind};
pub use keys::{KeyMatcher, KeyMatches, KeyRules};
pub use names::{appended_schema, renamed};
pub use ruined::KeyCheck;
pub use sort::Sorter;
