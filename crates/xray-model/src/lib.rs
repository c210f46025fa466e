//! X-ray spectra of active galactic nuclei.

pub mod steffen;
