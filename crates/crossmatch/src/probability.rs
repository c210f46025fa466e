//! The probability that a candidate is the true counterpart.
//!
//! A left source has a counterpart in the right catalogue with probability `Q`. Its offset is a
//! circular Gaussian, with density `f`; all other right sources are a Poisson field of density
//! `rho`. Candidate `j` is then the counterpart with probability
//!
//! ```text
//! p_j = (Q f_j / rho) / (Q sum_k f_k / rho + 1 - Q F)
//! ```
//!
//! where `F` is the part of the Gaussian inside the match radius: the reliability of Sutherland &
//! Saunders (1992) without magnitudes. `rho` is marginalised given the count around the source,
//! under a gamma prior fitted to the counts around all of them, so it follows real crowding and not
//! the noise of small counts. `Q` is the value that best explains all sources together.

use std::f64::consts::PI;

use crate::pairs::Candidate;
use crate::params::Tolerance;
use crate::{Positions, Side};

/// No pair of positions is trusted beyond this, which keeps the Gaussian finite.
const LEAST_ERROR_ARCSEC: f64 = 1e-4;

/// The variance of each coordinate of the offset between two measurements, in arcsec^2.
pub(crate) fn variance(error: f64, other_error: f64) -> f64 {
    (error * error + other_error * other_error).max(LEAST_ERROR_ARCSEC.powi(2))
}

/// The probability per arcsec^2 of finding the true counterpart at this separation.
pub(crate) fn offset_density(separation_arcsec: f64, variance: f64) -> f64 {
    (-0.5 * separation_arcsec.powi(2) / variance).exp() / (2.0 * PI * variance)
}

/// What is gathered about the catalogues while they are matched.
#[derive(Clone, Default)]
pub(crate) struct Evidence {
    counterpart_share: Option<f64>,
    /// For each left row; NaN where it is not usable.
    left_errors: Vec<f64>,
    /// For each left row, the right sources within the density radius.
    density_counts: Vec<u32>,
    right_error_sum: f64,
    right_rows: u64,
}

/// What is known about one left source.
struct Field<'a> {
    candidates: &'a mut [Candidate],
    count: f64,
    match_area: f64,
    /// `F`.
    enclosed: f64,
}

impl Evidence {
    pub(crate) fn new(counterpart_share: Option<f64>) -> Self {
        Self {
            counterpart_share,
            ..Self::default()
        }
    }

    pub(crate) fn add_errors(&mut self, positions: &Positions, side: Side) {
        for row in 0..positions.len() {
            match (side, positions.get(row).map(|source| source.error_arcsec)) {
                (Side::Left, error) => self.left_errors.push(error.unwrap_or(f64::NAN)),
                (Side::Right, Some(error)) => {
                    self.right_error_sum += error;
                    self.right_rows += 1;
                }
                (Side::Right, None) => {}
            }
        }
        self.density_counts.resize(self.left_errors.len(), 0);
    }

    pub(crate) fn set_density_count(&mut self, left_row: u64, count: u32) {
        self.density_counts[left_row as usize] = count;
    }

    /// Turns each cost from `-f` into `-p`, and returns `Q`. The candidates are in left-row order.
    pub(crate) fn weigh(&self, candidates: &mut [Candidate], tolerance: &Tolerance) -> f64 {
        let area = PI * tolerance.search_arcsec(0.0, 0.0).powi(2);
        let mut fields = self.fields(candidates, tolerance);
        let (shape, rate) = density_prior(&fields, area);
        let mut gains = Vec::with_capacity(fields.len());
        for field in &mut fields {
            // One of the sources counted is the counterpart under the hypothesis being weighed.
            let density = (shape + field.count - 1.0) / (rate + area);
            field.candidates.iter_mut().for_each(|c| c.cost /= density);
            let ratio_sum: f64 = field.candidates.iter().map(|c| -c.cost).sum();
            gains.push(ratio_sum - field.enclosed);
        }
        let share = self
            .counterpart_share
            .unwrap_or_else(|| likeliest_share(&gains));
        for (field, gain) in fields.iter_mut().zip(gains) {
            field
                .candidates
                .iter_mut()
                .for_each(|c| c.cost *= share / (1.0 + share * gain));
        }
        share
    }

    fn fields<'a>(&self, mut rest: &'a mut [Candidate], tolerance: &Tolerance) -> Vec<Field<'a>> {
        let right_error = self.right_error_sum / self.right_rows.max(1) as f64;
        let rows = (0u64..).zip(self.left_errors.iter().zip(&self.density_counts));
        rows.filter(|(_, (error, _))| !error.is_nan())
            .map(|(row, (&error, &count))| {
                let own = rest.iter().take_while(|c| c.pair.left == row).count();
                let radius = tolerance.match_arcsec(error, right_error);
                Field {
                    candidates: rest.split_off_mut(..own).unwrap_or_default(),
                    count: f64::from(count),
                    match_area: PI * radius * radius,
                    enclosed: -(-0.5 * radius * radius / variance(error, right_error)).exp_m1(),
                }
            })
            .collect()
    }
}

/// Shape and rate of the gamma distribution of field densities, by moments. Only the rings outside
/// the match radius are used, as they hold no counterparts.
fn density_prior(fields: &[Field], area: f64) -> (f64, f64) {
    let rings = || {
        fields
            .iter()
            .map(|f| (f.count - f.candidates.len() as f64, area - f.match_area))
    };
    let count: f64 = rings().map(|(count, _)| count).sum();
    let ring_area: f64 = rings().map(|(_, area)| area).sum();
    let mean = (count + 0.5) / ring_area.max(0.5 * area);
    let scatter: f64 = rings()
        .map(|(count, area)| (count - mean * area).powi(2))
        .sum();
    let variance = (scatter - count) / rings().map(|(_, area)| area * area).sum::<f64>();
    // The mean itself rests on `count` sources, so the prior is never sharper than that.
    let sharpest = count + 0.5;
    let shape = if variance > 0.0 {
        (mean * mean / variance).clamp(0.5, sharpest)
    } else {
        sharpest
    };
    (shape, shape / mean)
}

/// The `Q` that maximises `Q (1 - Q) prod(1 + Q gain)`. The first two factors keep a handful of
/// sources from claiming that all of them, or none, have a counterpart.
fn likeliest_share(gains: &[f64]) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..32 {
        let share: f64 = 0.5 * (low + high);
        let slope: f64 = gains.iter().map(|gain| gain / (1.0 + share * gain)).sum();
        if slope + 1.0 / share - 1.0 / (1.0 - share) > 0.0 {
            low = share;
        } else {
            high = share;
        }
    }
    0.5 * (low + high)
}
