//! The versioned, self-describing envelope around a fitted model.
//!
//! | part | content |
//! |---|---|
//! | line 1 | `agnometer model 1`: the envelope's version |
//! | line 2 | the [`Header`] as JSON |
//! | body | the parameters as MessagePack, with named fields |
//! | last 32 bytes | SHA-256 of all that comes before |
//!
//! Readers skip fields that they do not know, so a field with a `#[serde(default)]` can be added freely. When an older
//! reader would get a wrong answer by skipping it, raise [`Kind::version`].

mod envelope;
mod error;
mod header;
pub mod packed;

pub use envelope::{decode, encode, read_header};
pub use error::Error;
pub use header::{Header, Kind, TrainingData, checksum};
