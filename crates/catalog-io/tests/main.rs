//! The library's tests. What users meet through the command is tested in the workspace's `tests/`.

mod support;

mod declared;
mod documents;
mod fits;
mod frames;
mod limits;
mod parquet;
mod round_trip;
mod text;
mod tiles;
mod votable;
