#![doc = include_str!("../README.md")]

mod atomic;
mod big_endian;
mod column;
mod error;
pub mod fits;
mod format;
mod frame;
mod gzip;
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
pub use column::{described, keys};
pub use error::{Error, Result};
pub use format::Format;
pub use input::Source;
pub use reader::{ReadOptions, TableReader};
pub use sink::Destination;
pub use text::headings::with_unit_in_heading;
pub use text::number::{is_missing, parse_number};
pub use values::{Numbers, number_array, numbers, text};
pub use writer::{TableWriter, WriteOptions, plain_batch, plain_schema};
