//! A quasar's absorption-corrected luminosity at rest 2 keV, from a catalogue's band fluxes.
//!
//! As in Chen et al. (2025, section 2.4), the source is a power law of fixed index behind the
//! Milky Way's column and its own. The ratio of a soft and a hard band gives its own column; with
//! one band, that column is taken to be zero.
//!
//! An [`Estimator`] chooses each source's bands, and [`Pair`] or [`from_band`] solves for them.

mod bands;
mod estimator;
mod solver;

pub use bands::{FluxBand, HIGHEST_KEV};
pub use estimator::{Estimate, Estimator, Settings, Status};
pub use solver::{Continuum, PHOTON_INDEX, Pair, Probe, from_band};
