#![doc = include_str!("../README.md")]

mod band;
mod builtin;
mod correct;
mod curve;
mod error;
pub mod extinction;
mod flux;
pub mod host;
pub mod igm;
pub mod lines;
mod range;
mod redshift_grid;
mod spectrum;

pub use band::{Band, MagnitudeSystem};
pub use correct::{Correction, Corrections, Corrector, Sightline};
pub use error::Error;
pub use flux::{Calibration, FluxUnit, Photometry};
pub use igm::Igm;
pub use range::Range;
pub use redshift_grid::MAX_REDSHIFT;
pub use simd::{exp10, log10, log10_each};
pub use spectrum::{GRID_STEP_DEX, Point, Sed, Segment};

/// Slope of the mean quasar continuum, f_nu ~ nu^alpha (Vanden Berk et al. 2001).
pub(crate) const MEAN_ALPHA_NU: f64 = -0.44;

/// The cells of each row of an embedded CSV table, without its header. Text and blanks are NaN.
fn embedded_rows(csv: &'static str) -> impl Iterator<Item = Vec<f64>> {
    let number = |cell: &str| cell.parse().unwrap_or(f64::NAN);
    csv.lines()
        .skip(1)
        .map(move |line| line.split(',').map(number).collect())
}
