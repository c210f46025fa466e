#![doc = include_str!("../README.md")]

mod axis;
mod binning;
mod figure;
mod latex;
mod layer;
mod numbers;
mod page;
mod style;
mod svg;
mod text;
mod work;

pub use axis::Axis;
pub use binning::Bins;
pub use figure::{Figure, Panel};
pub use layer::Layer;
pub use page::{Page, Source, Table};
pub use style::{Colour, Marker};
pub use text::{Text, count, fixed, significant};
pub use work::Work;

#[cfg(test)]
mod tests;
