#![doc = include_str!("../README.md")]

mod axis;
mod binning;
mod figure;
mod layer;
mod numbers;
mod page;
mod style;
mod svg;
mod text;

pub use axis::Axis;
pub use binning::Bins;
pub use figure::{Figure, Panel};
pub use layer::Layer;
pub use page::{Page, Source, Table};
pub use style::{Colour, Marker};
pub use text::{Text, count, fixed, significant};

#[cfg(test)]
mod tests;
