//! The crate's error type.

/// Why a band, a unit, a range or an absorber table cannot be used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A band's wavelength is not a positive number.
    #[error("band {band}: the wavelength must be a positive number, not {wavelength_aa} A")]
    Wavelength {
        /// The band's name.
        band: String,
        /// The wavelength given.
        wavelength_aa: f64,
    },
    /// A filter curve is malformed.
    #[error("band {band}: the filter curve {problem}")]
    Curve {
        /// The band's name.
        band: String,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// A plain magnitude in a band that has no system of its own.
    #[error(
        "band {band} has no magnitude system of its own: say whether its magnitudes are AB ({band}_ab) or Vega ({band}_vega)"
    )]
    UnknownSystem {
        /// The band's name.
        band: String,
    },
    /// A Vega value in a band whose Vega zero point is not known.
    #[error("band {band} has no Vega zero point: give its AB minus Vega offset, or AB magnitudes")]
    UnknownVegaOffset {
        /// The band's name.
        band: String,
    },
    /// An integration range that is empty or reaches beyond 30 um to 100 keV.
    #[error(
        "the range {0} A to {1} A must have two different ends between 30 um (40000 A) and 100 keV (1.24 A)"
    )]
    Range(f64, f64),
    /// A row of an absorber table is malformed.
    #[error("row {row} of the absorber table {problem}")]
    Absorbers {
        /// The row, counted from 1.
        row: usize,
        /// What is wrong with it.
        problem: &'static str,
    },
}
