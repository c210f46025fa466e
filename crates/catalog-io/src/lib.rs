//! Astronomical table files as streams of Arrow record batches.
//!
//! [`TableReader`] recognises a file by its content and [`TableWriter`] picks a format by
//! extension. Both work in bounded memory.
//!
//! Columns are `Boolean`, integers, `Float32`, `Float64`, `Utf8`, or a `FixedSizeList` or `List`
//! of one of these. A missing float is null or NaN; [`numbers`] makes both NaN. Field metadata
//! holds the keys in [`keys`], and schema metadata holds the file's header.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

mod atomic;
mod big_endian;
mod column;
mod error;
pub mod fits;
mod format;
mod input;
pub mod limits;
mod masks;
#[cfg(feature = "parquet")]
mod parquet;
mod plain;
mod reader;
mod sink;
mod table;
mod text;
mod values;
mod votable;
mod writer;

pub use atomic::AtomicFile;
pub use column::keys;
pub use error::{Error, Result};
pub use format::Format;
pub use input::Source;
pub use reader::{ReadOptions, TableReader};
pub use sink::Destination;
pub use text::headings::with_unit_in_heading;
pub use text::number::{is_missing, parse_number};
pub use values::{Numbers, numbers, text};
pub use writer::{TableWriter, WriteOptions, plain_batch, plain_schema};
