//! `l2kev`: each quasar's absorption-corrected luminosity at rest 2 keV, from X-ray band fluxes.

mod job;
mod sentences;
mod step;

pub(crate) use step::Options;
