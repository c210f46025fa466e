#![doc = include_str!("../README.md")]

mod answer;
mod draws;
mod estimator;
mod link;
mod mixture;
mod simulate;
mod status;

pub use answer::Answer;
pub use draws::Draw;
pub use estimator::{Estimator, Memory, Source};
pub use simulate::{Agn, Simulator};
pub use status::Status;
