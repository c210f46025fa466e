#![doc = include_str!("../README.md")]

mod augment;
mod check;
mod columns;
mod config;
mod context;
mod cosmology;
mod error;
mod files;
mod foregrounds;
mod models;
mod one_source;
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
pub use files::write_file;
pub use models::Model;
pub use plan::{Given, Outcome, Plan};
pub use request::{Request, commands};
pub use summary::{Observer, StatusCount, Summary};
pub use table_ops::{Cut, CutFlow};
pub use tables::MemoryTable;
pub use values::pair;
