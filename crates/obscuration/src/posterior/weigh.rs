//! What a prior makes of one source's likelihood and luminosities.

use std::f64::consts::LN_10;

use super::{
    Population, changes,
    likelihood::Likelihood,
    luminosity::{Distance, Implied},
    space_density::{self, Columns, LOG_UNIT},
};
use crate::{
    Error, Luminosity, Prior,
    grid::{self, CELLS, Lanes},
};

/// Below 14 keV this share of the prior ignores the luminosity function. It stands for sources that
/// were chosen by other light, such as the infrared, and for errors in the function itself.
const OTHERWISE_SELECTED: f32 = 0.1;

/// A prior made ready for any source.
#[derive(Debug, Clone)]
pub(super) struct Weigher {
    fixed: [f64; CELLS],
    /// For the population's prior, which replaces the fixed one wherever there is a flux.
    columns: Option<Columns>,
    /// Whether the luminosity function counts in full, and with the fixed shares.
    is_for_census: bool,
    changing_share: f32,
}

/// One source under a prior.
#[derive(Debug, Clone)]
pub(super) struct Weighed {
    /// The likelihood of each true column.
    pub(super) likelihood: Lanes,
    /// The part of the prior that does not come from the luminosity function.
    by_column: Lanes,
    /// The part that does, if any, for each column seen and for each true one.
    density: Option<[Lanes; 2]>,
    /// The likelihood of each column seen.
    seen: Lanes,
    pub(super) implied: Implied,
}

impl Weighed {
    /// The prior of each true column, up to a factor.
    #[inline(always)]
    pub(super) fn prior(&self) -> Lanes {
        match self.density {
            Some([_, density]) => self.by_column * density,
            None => self.by_column,
        }
    }
}

/// Under the population's prior, each cell counts by the space density of AGN with that column
/// and with the luminosity that it implies.
#[simd::vectorised]
pub(super) fn weigh(
    weigher: &Weigher,
    fit: &Likelihood,
    distance: Option<Distance>,
    branches: &[(Lanes, Implied)],
) -> Weighed {
    let Some(distance) = distance.filter(|_| weigher.is_for_census || weigher.columns.is_some())
    else {
        return weigher.weighed(fit.seen, weigher.fixed(), None, fit.implied);
    };
    // The spectra were fitted to sources that a monitor selected. Given its flux, they already
    // hold what the steepness of the luminosity function does to the other measurements.
    let mut counted = fit.monitored.unwrap_or(fit.implied);
    let ln_density = match (fit.monitored, weigher.is_for_census) {
        (Some(_), false) => space_density::ln_density(counted.intrinsic, distance.redshift).0,
        (None, false) => {
            space_density::ln_density_over(&mut counted, distance.calibration, distance.redshift)
        }
        (Some(_), true) => space_density::density_over(&mut counted, distance.redshift).ln(),
        // A census cannot take the branches for one normal distribution.
        (None, true) => {
            let [mut before, mut after] = [Lanes::ZERO; 2];
            let mut found = Vec::with_capacity(branches.len());
            for &(weight, mut implied) in branches {
                let counted = weight * space_density::density_over(&mut implied, distance.redshift);
                (before, after) = (before + weight, after + counted);
                found.push((counted, implied));
            }
            counted = Implied::mixed(&found).1;
            (after / before).ln()
        }
    };
    let implied = if fit.monitored.is_some() {
        fit.implied
    } else {
        counted
    };
    let other = OTHERWISE_SELECTED * f32::from(fit.monitored.is_none() && !weigher.is_for_census);
    let by_column = weigher.by_column(counted.intrinsic, distance.redshift);
    let density = (ln_density - ln_density.largest()).floored_exp();
    let mean = (density * by_column).sum() / by_column.sum();
    let density = density * ((1.0 - other) / mean) + other;
    weigher.weighed(fit.seen, by_column, Some(density), implied)
}

/// Multiplies the likelihood of each column seen by `gain`.
#[simd::vectorised]
pub(super) fn revise(weigher: &Weigher, weighed: &mut Weighed, gain: &Lanes) {
    let (seen, density) = (weighed.seen * *gain, weighed.density.map(|both| both[0]));
    let seen = (seen * seen.largest().recip()).max(1e-20);
    *weighed = weigher.weighed(seen, weighed.by_column, density, weighed.implied);
}

impl Weigher {
    pub(super) fn new(
        prior: Prior,
        trained: &[f64; CELLS],
        population: &Population,
    ) -> Result<Self, Error> {
        let is_population = prior == Prior::Population;
        Ok(Self {
            fixed: prior.cells(trained)?,
            columns: is_population.then(|| Columns::new(trained, population)),
            is_for_census: false,
            changing_share: population.changing_share as f32,
        })
    }

    /// The same with the luminosity function in full. A census measures how the shares change with
    /// luminosity and redshift, so here they are everywhere those of a typical source.
    pub(super) fn for_census(self) -> Self {
        let typical = self.by_column(Lanes::ZERO, 0.5);
        Self {
            fixed: crate::prior::normalised(grid::doubled(typical)),
            columns: None,
            is_for_census: true,
            ..self
        }
    }

    #[inline(always)]
    fn fixed(&self) -> Lanes {
        grid::lanes(
            #[inline(always)]
            |cell| self.fixed[cell],
        )
    }

    /// How common each column is among AGN of a luminosity.
    #[inline(always)]
    pub(super) fn by_column(&self, ln_lx: Lanes, redshift: f32) -> Lanes {
        match &self.columns {
            Some(columns) => columns.at(ln_lx, redshift),
            None => self.fixed(),
        }
    }

    #[inline(always)]
    fn weighed(
        &self,
        seen: Lanes,
        by_column: Lanes,
        density: Option<Lanes>,
        implied: Implied,
    ) -> Weighed {
        let likelihood = changes::by_true_cell(seen, self.changing_share);
        let mut weighed = Weighed {
            likelihood,
            by_column,
            density: None,
            seen,
            implied,
        };
        if let Some(density) = density {
            let counted = changes::by_true_cell(seen * density, self.changing_share);
            weighed.density = Some([density, counted / likelihood]);
        }
        weighed
    }

    /// The source's prior as shares of the cells.
    #[inline(always)]
    pub(super) fn prior(&self, weighed: &Weighed) -> [f64; CELLS] {
        match weighed.density {
            Some(_) => crate::prior::normalised(grid::doubled(weighed.prior())),
            None => self.fixed,
        }
    }

    /// The probability of each column seen, given the true one's lying in these cells.
    #[inline(always)]
    pub(super) fn seen_given(&self, weighed: &Weighed, allowed: Lanes) -> Lanes {
        let prior = changes::by_seen_cell(weighed.by_column * allowed, self.changing_share);
        let mut weights = weighed.seen * prior;
        if let Some([density, _]) = weighed.density {
            weights = weights * density;
        }
        (weights * weights.sum().recip()).max(1e-12)
    }

    #[inline(always)]
    pub(super) fn luminosity(&self, weighed: &Weighed, distance: Distance) -> Luminosity {
        let weights = self.seen_given(weighed, Lanes::all(1.0));
        let log_lx = |ln_lx: f32| LOG_UNIT + f64::from(ln_lx) / LN_10;
        let [lo, median, hi] =
            grid::interval(weights, weighed.implied.intrinsic, weighed.implied.variance);
        Luminosity {
            log_lx: log_lx(median),
            log_lx_lo: log_lx(lo),
            log_lx_hi: log_lx(hi),
            log_lx_observed: match distance.epoch {
                // This rests on the typical spectrum, and the intrinsic one on the source's own.
                Some(_) => log_lx((weights * weighed.implied.observed).sum().min(median)),
                None => f64::NAN,
            },
        }
    }

    /// ln of the density of a known log luminosity, for a source with a known column. The tails are
    /// a Student distribution's, since some published luminosities are far off.
    #[inline(always)]
    pub(super) fn ln_density_of(&self, log_lx: f64, weighed: &Weighed, allowed: Lanes) -> f64 {
        let Implied {
            intrinsic,
            variance,
            ..
        } = weighed.implied;
        let gap = intrinsic - (LN_10 * (log_lx - LOG_UNIT)) as f32;
        let ln_density = (gap * gap / variance * 0.125 + 1.0).ln() * -4.5;
        let density = ln_density.floored_exp() / variance.sqrt();
        f64::from((self.seen_given(weighed, allowed) * density).sum()).ln()
    }
}
