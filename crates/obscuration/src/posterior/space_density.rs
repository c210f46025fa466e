//! How common AGN are by luminosity, column and redshift (Ueda et al. 2014).
//!
//! Luminosities are intrinsic, in rest 2-10 keV, and written as ln(L / 1e44 erg/s).

use std::f32::consts::LN_10;

use super::{Population, luminosity::Implied};
use crate::{
    Class,
    grid::{self, CELLS, Lanes},
};

/// The log luminosity in erg/s that the others are relative to.
pub(super) const LOG_UNIT: f64 = 44.0;
/// Fainter than 1e41 erg/s the function has no data, and is held level.
const FAINTEST: f32 = -3.0 * LN_10;
const BRIGHTEST: f32 = 5.0 * LN_10;
/// What a fit to nearby AGN changes in the published shares fades out by this redshift.
const NEARBY_REDSHIFT: f32 = 0.5;

/// ln of the number of Compton-thin AGN per volume and dex, up to a constant, and the slope of its
/// double power law.
#[inline(always)]
pub(super) fn ln_density(ln_lx: Lanes, redshift: f32) -> (Lanes, Lanes) {
    const SLOPES: [f32; 2] = [0.96, 2.71];
    let x = ln_lx.max(FAINTEST).min(BRIGHTEST);
    let above = |log_lx: f32| x - (log_lx - LOG_UNIT as f32) * LN_10;
    let bend = (above(43.97) * (SLOPES[1] - SLOPES[0])).floored_exp() + 1.0;
    let local = above(43.97) * -SLOPES[0] - bend.ln();
    let slope = bend.recip() * (SLOPES[1] - SLOPES[0]) - SLOPES[1];

    // The density rises up to one redshift, falls gently up to a second and steeply beyond.
    let now = Lanes::all(simd::rough_ln(1.0 + redshift));
    let first = turn(above(44.61), 1.86, 0.29).min(now);
    let second = if redshift > 3.0 {
        turn(above(45.67), 3.0, -0.1).min(now)
    } else {
        now
    };
    let rise = x * (0.84 / LN_10) + 4.78;
    let evolution = rise * first - (second - first) * 1.5 - (now - second) * 6.2;
    (local + evolution, slope + first * (0.84 / LN_10))
}

/// The function is taken as a power law over no more than this variance of ln L.
const WIDEST: f32 = 0.5;

/// The same logarithm over an uncertain luminosity, in a quick approximation. Faint AGN outnumber
/// bright ones, so this also lowers that luminosity. A variance that is `common` to all sources does not.
#[inline(always)]
pub(super) fn ln_density_over(luminosity: &mut Implied, common: f32, redshift: f32) -> Lanes {
    let (ln_density, slope) = ln_density(luminosity.intrinsic, redshift);
    let shift = slope * (luminosity.variance - common).max(0.0).min(WIDEST);
    luminosity.intrinsic += shift;
    luminosity.observed += shift.0[0];
    ln_density + slope * shift * 0.5
}

/// The density itself, summed over an uncertain luminosity, which becomes that of the AGN found.
/// A census needs this, since it adds up an error of each source thousands of times.
#[simd::vectorised]
pub(super) fn density_over(luminosity: &mut Implied, redshift: f32) -> Lanes {
    let sigma = luminosity.variance.sqrt();
    let centre = (ln_density(luminosity.intrinsic, redshift).1 * sigma).max(-2.0);
    let [mut total, mut first, mut second] = [Lanes::ZERO; 3];
    for step in -3..=3 {
        let x = centre + 1.1 * step as f32;
        let weight =
            (ln_density(luminosity.intrinsic + x * sigma, redshift).0 - x * x * 0.5).floored_exp();
        (total, first, second) = (total + weight, first + weight * x, second + weight * x * x);
    }
    let mean = first / total;
    luminosity.intrinsic += mean * sigma;
    luminosity.variance = luminosity.variance * (second / total - mean * mean).max(0.05);
    total
}

/// The share of Compton-thin AGN that lie above 1e22 cm^-2, with changes to its level and slope.
#[inline(always)]
fn absorbed_share(ln_lx: Lanes, redshift: f32, offset: f32, tilt: f32) -> Lanes {
    let at_pivot = offset + 0.43 * simd::rough_exp(0.48 * simd::rough_ln(1.0 + redshift.min(2.0)));
    ((ln_lx * (1.0 / LN_10) + 0.25) * (tilt - 0.24) + at_pivot)
        .max(0.2)
        .min(0.84)
}

/// The share of the AGN below 1e24 cm^-2 that lie above 1e22, by Ueda et al. (2014).
///
/// ```
/// let share = obscuration::posterior::published_absorbed_share(43.75, 0.0);
/// assert!((share - 0.43).abs() < 1e-5);
/// ```
pub fn published_absorbed_share(log_lx: f64, redshift: f64) -> f64 {
    let ln_lx = Lanes::all((log_lx - LOG_UNIT) as f32 * LN_10);
    absorbed_share(ln_lx, redshift as f32, 0.0, 0.0).0[0].into()
}

/// ln(1 + z) at which the evolution turns, for this ln of the luminosity over a pivot's.
#[inline(always)]
fn turn(above: Lanes, highest: f32, power: f32) -> Lanes {
    ((above.min(0.0) * power).exp() * highest + 1.0).ln()
}

/// The number of AGN in each cell for each Compton-thin one.
#[derive(Debug, Clone)]
pub(super) struct Columns {
    /// The cells' shares of the unobscured AGN.
    unobscured: Lanes,
    /// Their numbers for each AGN with log N_H from 22 to 24.
    absorbed: Lanes,
    /// What nearby AGN add to those, and to the absorbed share and its slope.
    nearby_absorbed: Lanes,
    nearby_share: [f32; 2],
}

impl Columns {
    /// Surveys hardly tell columns below 1e22 apart, so these are spread as in the training sample.
    pub(super) fn new(trained: &[f64; CELLS], population: &Population) -> Self {
        /// AGN from 23 to 24 for each one from 22 to 23.
        const RATIO: f64 = 1.7;
        let per_dex = [0.0, 1.0 / (1.0 + RATIO), RATIO / (1.0 + RATIO), 0.5];
        // The last cell holds the columns from 25 to 26.
        let dex = |cell| match cell == CELLS - 1 {
            true => 1.0,
            false => grid::width(cell),
        };
        let all_unobscured = Class::shares(trained)[0];
        let absorbed = grid::lanes(|cell| per_dex[Class::index_of_cell(cell)] * dex(cell));
        let is_thick = grid::lanes(|cell| f64::from(grid::centre(cell) > Class::EDGES[2]));
        Self {
            unobscured: grid::lanes(|cell| match Class::index_of_cell(cell) {
                0 => trained[cell] / all_unobscured,
                _ => 0.0,
            }),
            absorbed,
            nearby_absorbed: absorbed
                * is_thick
                * (10f32.powf(population.log_thick_ratio as f32) - 1.0),
            nearby_share: [
                population.absorbed_offset as f32,
                population.absorbed_tilt as f32,
            ],
        }
    }

    #[inline(always)]
    pub(super) fn at(&self, ln_lx: Lanes, redshift: f32) -> Lanes {
        let nearness = (1.0 - redshift / NEARBY_REDSHIFT).max(0.0);
        let [offset, tilt] = self.nearby_share;
        let absorbed = absorbed_share(ln_lx, redshift, offset * nearness, tilt * nearness);
        self.unobscured
            + (self.absorbed + self.nearby_absorbed * nearness - self.unobscured) * absorbed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(log_lx: f32) -> Lanes {
        Lanes::all((log_lx - 44.0) * LN_10)
    }

    #[test]
    fn densities_are_those_of_the_published_formula() {
        // Worked from the formula in powers, in units of its 2.91e-6 per Mpc^3 and dex.
        for (log_lx, redshift, expected) in [
            (42.0, 0.0, 7.781e+01),
            (44.0, 0.5, 3.054e+00),
            (43.0, 2.0, 2.334e+01),
            (45.5, 4.5, 3.921e-03),
        ] {
            let found = ln_density(at(log_lx), redshift).0.0[0].exp();
            assert!((found / expected - 1.0).abs() < 2e-3, "{log_lx}: {found}");
        }
    }

    #[test]
    fn as_many_are_compton_thick_as_absorbed() {
        let cells =
            Columns::new(&[1.0 / CELLS as f64; CELLS], &Population::default()).at(at(43.75), 0.0);
        let shares = Class::shares(&cells.0.map(f64::from));
        for (found, expected) in shares.into_iter().zip([0.57, 0.1593, 0.2707, 0.43]) {
            assert!((found - expected).abs() < 1e-4, "{shares:?}");
        }
    }
}
