//! `--report`: one page that says what a run did, and shows it.
//!
//! A step hands in a [`Chapter`] of figures and methods. The page adds what every step has (its
//! summary and settings), and is saved with a folder of its figures.

mod chapter;
mod compose;
mod methods;
mod numbers;
mod parts;
mod place;
mod shortlist;

pub use chapter::Chapter;
pub(crate) use compose::Record;
pub use numbers::{Distribution, Numbers};
pub use parts::{FEWEST_TO_DRAW, has_any, pairs, percent, with_interval};
pub(crate) use place::PagePlace;
pub use shortlist::{Listed, Ranking, Shortlist, Shown, is_simulated};
