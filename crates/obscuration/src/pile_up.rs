//! Pile-up: Chandra counts photons that arrive together as one.

use crate::{Kind, Measurement, Observable};

/// How badly Chandra's detector would pile up: from 0 to 1 as the brightest flux below 14 keV
/// goes from 5e-13 to 5e-12 erg/s/cm^2.
pub(crate) fn severity(observables: &[Observable], measurements: &[Measurement]) -> f32 {
    const ONSET: f64 = 5e-13;
    let is_soft_flux = |observable: &Observable| {
        matches!(observable.kind, Kind::Flux { .. }) && !observable.is_bat()
    };
    let fluxes = measurements
        .iter()
        .zip(observables)
        .filter(|pair| is_soft_flux(pair.1));
    (fluxes.map(|pair| pair.0.value).fold(ONSET, f64::max) / ONSET)
        .log10()
        .min(1.0) as f32
}

/// How many dex of its flux Chandra loses to pile-up, and also the scatter of that loss. A listed
/// flux stalls near 1e-12 erg/s/cm^2 however bright the source, so the loss is full from there.
pub(crate) fn loss_dex(severity: f32) -> f64 {
    0.4 * f64::from(severity / 0.3).min(1.0)
}
