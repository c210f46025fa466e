//! The crate's error type.

use crate::Absorber;

/// Why a grid or a band cannot be built.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The band is empty or reaches beyond the energies that can be measured.
    #[error("the band {lo_kev}-{hi_kev} keV is not within the {min_kev}-{max_kev} keV of {what}")]
    BandOutOfRange {
        /// Lower edge asked for.
        lo_kev: f64,
        /// Upper edge asked for.
        hi_kev: f64,
        /// Lowest energy available.
        min_kev: f64,
        /// Highest energy available.
        max_kev: f64,
        /// The instrument or model that sets the range.
        what: &'static str,
    },
    /// An energy bin is reversed, negative, not finite or out of order.
    #[error("energy bin {number} ({lo_kev:.4e} to {hi_kev:.4e} keV) is not part of a rising grid")]
    BadBin {
        /// The bin's position, counted from 1.
        number: usize,
        /// Its lower edge.
        lo_kev: f64,
        /// Its upper edge.
        hi_kev: f64,
    },
    /// An effective area is negative, not finite, zero everywhere or of the wrong length.
    #[error("the effective area must have one finite value per energy bin, not all zero")]
    BadArea,
    /// A name that no absorber has.
    #[error("unknown absorber `{0}`; choose from {names}", names = Absorber::ALL.map(Absorber::name).join(", "))]
    UnknownAbsorber(String),
}
