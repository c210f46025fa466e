#![doc = include_str!("../README.md")]

mod check;
mod columns;
mod config;
mod context;
mod driver;
mod error;
mod files;
mod page;
mod plan;
mod request;
mod scan;
mod source;
mod summary;
mod tables;
pub mod values;

pub use check::{Checker, Given, ReportOptions};
pub use columns::{ResultColumns, extended};
pub use config::Pipeline;
pub use context::Context;
pub use driver::{Collect, Job, TASK_ROWS};
pub use error::{Blame, Error, Mistake, Result};
pub use files::{OutputFile, absolute_text, write_file};
pub use page::*;
pub use plan::{Outcome, Plan};
pub use request::{Command, Program, Request, Step, StepOptions};
pub use summary::{Observer, StatusCount, Summary};
pub use tables::*;
