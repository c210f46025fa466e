//! Transmission averaged through a filter.

use super::Igm;
use crate::MEAN_ALPHA_NU;
use crate::curve::Curve;
use crate::redshift_grid::Place;

/// Scatter of ln T between sight lines per unit of depth. The forest's many clouds average out
/// across a band; the continuum is set by a few thick ones.
const LINE_SCATTER: f64 = 0.15;
const CONTINUUM_SCATTER: f64 = 0.8;

/// One band's mean transmission at each source redshift.
#[derive(Debug)]
pub(crate) struct BandTransmission {
    /// For the mean continuum slope.
    mean: Vec<f64>,
    /// Its derivative by the slope alpha_nu.
    per_alpha: Vec<f64>,
    /// Its spread between sight lines, as half the 16-84 % range.
    scatter: Vec<f64>,
}

impl BandTransmission {
    pub(crate) fn new(curve: &Curve, igm: &Igm, stretches: &[f64]) -> Self {
        let zeros = vec![0.0; stretches.len()];
        let (mut mean, mut per_alpha, mut scatter) = (zeros.clone(), zeros.clone(), zeros);
        let samples = curve.samples(MEAN_ALPHA_NU);
        let centre: f64 = samples.iter().map(|(w, weight)| weight * w.ln()).sum();
        for (wavelength_aa, weight) in samples {
            let offset = centre - wavelength_aa.ln();
            let depths = igm.optical_depths(wavelength_aa, stretches);
            for (node, depth) in depths.iter().enumerate() {
                let arriving = weight * depth.transmission();
                mean[node] += arriving;
                per_alpha[node] += arriving * offset;
                scatter[node] +=
                    arriving * (LINE_SCATTER * depth.lines + CONTINUUM_SCATTER * depth.continuum);
            }
        }
        Self {
            mean,
            per_alpha,
            scatter,
        }
    }

    /// The mean transmission and its scatter between sight lines.
    #[inline(always)]
    pub(crate) fn at(&self, redshift: Place, alpha_nu: f64) -> (f64, f64) {
        let tilt = (alpha_nu - MEAN_ALPHA_NU) * redshift.read(&self.per_alpha);
        let mean = (redshift.read(&self.mean) + tilt).max(0.0);
        (mean, redshift.read(&self.scatter))
    }
}
