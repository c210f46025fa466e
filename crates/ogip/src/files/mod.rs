//! All that reads or writes a file.

mod fits;
mod response;
mod spectrum;
mod spectrum_source;
mod table_model;
mod write;
