//! The tables that steps read and write: how users name them, and how their rows flow.

mod mapping;
mod options;
mod run;
mod sink;
mod store;
mod stream;

pub use mapping::{Mapping, Vocabulary};
pub(crate) use options::NamedTable;
pub use options::{Input, InputOptions, Origin, Output, OutputOptions, ReadingOptions, expand};
pub(crate) use run::Run;
pub use sink::Sink;
pub use store::MemoryTable;
pub(crate) use store::Store;
pub use stream::{Stream, with_schema};
