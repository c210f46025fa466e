//! The tables that steps read and write: how users name them, and how their rows flow.

mod options;
mod sink;
mod store;
mod stream;

pub(crate) use options::{
    Input, InputOptions, NamedTable, Origin, Output, OutputOptions, ReadingOptions, expand,
};
pub(crate) use sink::Sink;
pub use store::MemoryTable;
pub(crate) use store::Store;
pub(crate) use stream::{Stream, with_schema};
