#![doc = include_str!("../README.md")]

mod galactic;
mod map;

pub use map::{Frame, Lookup, PixelOrder, SkyMap};

/// Values that do not make a sky map.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The number of values fits no HEALPix resolution.
    #[error(
        "a full-sky HEALPix map has 12 x NSIDE^2 values, NSIDE being a power of 2; this one has {0}"
    )]
    PixelCount(usize),
}
