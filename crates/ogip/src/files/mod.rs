//! All that reads or writes a file.

mod background;
mod cfitsio;
mod fits;
mod keywords;
mod matrix;
mod name;
mod record;
mod response;
mod spectrum;
mod table;
mod table_model;
mod write;
