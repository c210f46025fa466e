#![doc = include_str!("../README.md")]

mod cells;
mod chance;
mod error;
mod groups;
mod index;
mod matcher;
mod overlap;
mod pairs;
mod params;
mod probability;
mod search;
mod sky;
mod summary;

pub use error::Error;
pub use groups::{Group, SelfMatch, connected, pair_groups, self_match};
pub use matcher::{Matcher, Matches, crossmatch};
pub use pairs::Pair;
pub use params::{Find, Params, Probability, Side};
pub use sky::{Positions, displaced, offset_arcsec, separation_arcsec};
pub use summary::{Counts, Summary};
