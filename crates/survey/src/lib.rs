#![doc = include_str!("../README.md")]

mod band_names;
mod claim;
mod column;
mod coordinates;
mod error;
mod fields;
mod galactic;
mod layout;
mod mapped;
mod mapping;
mod marks;
mod photometry;
mod positions;
mod preset;
mod redshift;
mod rule;
mod scale;
mod slips;
mod stated;
mod view;
mod vocabulary;

pub use band_names::Convention;
pub use column::{Column, Values};
pub use error::{Error, Result};
pub use galactic::{Foreground, ForegroundChoice, ForegroundOrigin};
pub use layout::Layout;
pub use mapping::Mapping;
pub use photometry::BandColumn;
pub use positions::Positions;
pub use preset::{AssumedSpectrum, Preset};
pub use stated::units_that_matter;
pub use view::View;
pub use vocabulary::{Kind, System};
