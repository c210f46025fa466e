//! What several jobs share. It knows no job.

mod cosmology;
mod duplicates;
mod foregrounds;
mod instruments;
pub(crate) mod limits;
mod literature;
mod meaning;
mod models;
mod one_source;
pub(crate) mod sentences;
pub(crate) mod simulation;
mod training;

pub(crate) use cosmology::CosmologyOptions;
pub(crate) use duplicates::{Duplicates, Identifiers};
pub(crate) use foregrounds::{ForegroundPlan, GalacticOptions};
pub use instruments::Instruments;
pub(crate) use literature::WORKS;
pub use meaning::may_read;
pub(crate) use meaning::{
    Surveys, check_slips, layout, layout_of, note_surveys, note_unread_bands, values_or_nan,
};
pub use models::Model;
pub(crate) use models::{ModelChoice, posterior_of};
pub(crate) use one_source::{OneSource, OneSourceOptions, compare_with_table};
pub(crate) use training::{ModelOutput, ModelOutputOptions, check_folds};
