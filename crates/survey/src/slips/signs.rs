//! A sign of a slip: a sum of log fluxes that lies outside its range in most rows.

use std::fmt;

use super::{Place, Series};

/// From this many rows on, a table is a sample.
pub(super) const SAMPLE: usize = 5;
/// Fewer rows than this speak for a table only if they are half of it.
const QUORUM: usize = 10;

/// A weighted sum of a row's log fluxes, and the range in which most rows must have it.
pub(super) struct Sign {
    /// Each series with its weight.
    pub(super) terms: Vec<(usize, f64)>,
    /// The lower and the upper median.
    medians: [f64; 2],
    bounds: [f64; 2],
    /// What it means to lie below the range, and above it.
    words: [String; 2],
}

impl Sign {
    /// How far most rows would lie outside the range with `shifts` added to the log fluxes.
    pub(super) fn excess(&self, shifts: &[f64]) -> f64 {
        let shift: f64 = self
            .terms
            .iter()
            .map(|&(index, weight)| weight * shifts[index])
            .sum();
        let ([low, high], [lower, upper]) = (self.bounds, self.medians);
        (low - upper - shift).max(lower + shift - high).max(0.0)
    }
}

impl fmt::Display for Sign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "in most rows {}",
            self.words[usize::from(self.medians[0] > self.bounds[1])]
        )
    }
}

/// A table's detections, and the signs found in them so far.
pub(super) struct Signs<'a> {
    pub(super) series: &'a [Series],
    pub(super) redshift: &'a [f64],
    /// The bands from blue to red, each with its wavelength in microns.
    pub(super) bands: Vec<(usize, f64)>,
    found: Vec<Sign>,
}

pub(super) fn all(series: &[Series], redshift: &[f64]) -> Vec<Sign> {
    let bands = series
        .iter()
        .enumerate()
        .filter_map(|(index, series)| match &series.place {
            Place::Band(band, _) => Some((index, band.wavelength_aa() / 1e4)),
            Place::Kev(_) => None,
        });
    let mut bands: Vec<_> = bands
        .filter(|(index, _)| series[*index].log_flux.iter().any(|flux| flux.is_finite()))
        .collect();
    bands.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut signs = Signs {
        series,
        redshift,
        bands,
        found: Vec::new(),
    };
    signs.add_all();
    signs.found
}

impl Signs<'_> {
    /// Adds the sum of `terms` and `offset`, which is NaN for a row that is not to be judged.
    /// `bounds` gives the range for a number of rows.
    pub(super) fn add(
        &mut self,
        terms: &[(usize, f64)],
        offset: impl Fn(usize) -> f64,
        bounds: impl Fn(usize) -> [f64; 2],
        words: impl Fn(&[String], f64) -> [String; 2],
    ) {
        let rows = self.redshift.len();
        let sum = |row: usize| {
            let terms = terms
                .iter()
                .map(|&(index, weight)| weight * self.series[index].log_flux[row]);
            terms.sum::<f64>() + offset(row)
        };
        let mut sums: Vec<_> = (0..rows).map(sum).filter(|sum| sum.is_finite()).collect();
        let count = sums.len();
        if count == 0 || (count < QUORUM && 2 * count < rows) {
            return;
        }
        let medians = [(count - 1) / 2, count / 2]
            .map(|at| *sums.select_nth_unstable_by(at, f64::total_cmp).1);
        let names = terms
            .iter()
            .map(|&(index, _)| format!("`{}`", self.series[index].name()));
        let words = words(&names.collect::<Vec<_>>(), medians[0]);
        self.found.push(Sign {
            terms: terms.to_vec(),
            medians,
            bounds: bounds(count),
            words,
        });
    }
}
