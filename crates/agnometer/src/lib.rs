#![doc = include_str!("../README.md")]

mod augment;
mod check;
mod columns;
mod config;
mod context;
mod cosmology;
mod error;
mod foregrounds;
mod models;
mod plan;
mod report;
mod request;
mod scan;
mod steps;
mod summary;
mod tables;
mod values;

pub use config::Pipeline;
pub use error::{Error, Mistake, Result};
pub use plan::{Outcome, Plan};
pub use request::{Request, commands};
pub use summary::{Observer, StatusCount, Summary};
pub use table_ops::{Cut, CutFlow};
pub use tables::MemoryTable;
pub use values::pair;
