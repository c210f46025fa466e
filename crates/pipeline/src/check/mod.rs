//! Finding mistakes in options before any work starts.

mod checker;
mod page;

pub(crate) use checker::Scope;
pub use checker::{Checker, Given};
pub use page::ReportOptions;
