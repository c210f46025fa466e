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

/// The luminosity function is taken as a power law over no more than this variance of ln L.
const WIDEST: f32 = 0.5;
/// Below 14 keV this share of the prior ignores the luminosity function. It stands for sources that
/// were chosen by other light, such as the infrared, and for errors in the function itself.
const OTHERWISE_SELECTED: f32 = 0.1;

/// A prior made ready for any source.
#[derive(Debug, Clone)]
pub(super) struct Weigher {
    fixed: [f64; CELLS],
    /// For the population's prior, which replaces the fixed one wherever there is a flux.
    columns: Option<Columns>,
    changing_share: f32,
}

/// One source under a prior.
#[derive(Debug, Clone)]
pub(super) struct Weighed {
    /// The likelihood of each true column.
    pub(super) likelihood: Lanes,
    /// Its prior, up to a factor, if that is the source's own.
    own_prior: Option<Lanes>,
    /// The part of the prior that does not come from the luminosity function.
    by_column: Lanes,
    /// The likelihood of each column seen, times the luminosity function.
    seen: Lanes,
    implied: Implied,
}

impl Weighed {
    /// The prior of each true column, up to a factor.
    pub(super) fn prior(&self) -> Lanes {
        self.own_prior.unwrap_or(self.by_column)
    }
}

impl Weigher {
    pub(super) fn new(
        prior: Prior,
        trained: &[f64; CELLS],
        population: &Population,
    ) -> Result<Self, Error> {
        let columns = || Columns::new(trained, population);
        Ok(Self {
            fixed: prior.cells(trained)?,
            columns: (prior == Prior::Population).then(columns),
            changing_share: population.changing_share as f32,
        })
    }

    /// Under the population's prior, each cell counts by the space density of AGN with that column
    /// and with the luminosity that it implies.
    #[inline(always)]
    pub(super) fn apply(&self, fit: &Likelihood, distance: Option<Distance>) -> Weighed {
        let likelihood = changes::by_true_cell(fit.seen, self.changing_share);
        let mut implied = fit.implied;
        let Some((columns, distance)) = self.columns.as_ref().zip(distance) else {
            return Weighed {
                likelihood,
                own_prior: None,
                by_column: grid::lanes(|cell| self.fixed[cell]),
                seen: fit.seen,
                implied,
            };
        };
        // The spectra were fitted to sources that a monitor selected. Given its flux, they already
        // hold what the steepness of the luminosity function does to the other measurements.
        let counted = fit.monitored.unwrap_or(implied.intrinsic);
        let (mut ln_density, slope) = space_density::ln_density(counted, distance.redshift);
        if fit.monitored.is_none() {
            // Faint AGN outnumber bright ones, so an uncertain luminosity is more likely the lower.
            let shift = slope * implied.variance.min(WIDEST);
            ln_density += slope * shift * 0.5;
            implied.intrinsic += shift;
        }
        let by_column = columns.at(
            fit.monitored.unwrap_or(implied.intrinsic),
            distance.redshift,
        );
        let density = (ln_density - ln_density.largest()).floored_exp();
        let mean = (density * by_column).sum() / by_column.sum();
        let other = if fit.monitored.is_some() {
            0.0
        } else {
            OTHERWISE_SELECTED
        };
        let seen = fit.seen * (density * ((1.0 - other) / mean) + other);
        let gain = changes::by_true_cell(seen, self.changing_share) / likelihood;
        Weighed {
            likelihood,
            own_prior: Some(gain * by_column),
            by_column,
            seen,
            implied,
        }
    }

    /// The source's prior as shares of the cells.
    #[inline(always)]
    pub(super) fn prior(&self, weighed: &Weighed) -> [f64; CELLS] {
        match weighed.own_prior {
            Some(own) => crate::prior::normalised(grid::doubled(own)),
            None => self.fixed,
        }
    }

    /// The probability of each column seen, given the true one's lying in these cells.
    #[inline(always)]
    fn seen_given(&self, weighed: &Weighed, allowed: Lanes) -> Lanes {
        let prior = changes::by_seen_cell(weighed.by_column * allowed, self.changing_share);
        let weights = weighed.seen * prior;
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
                Some(_) => log_lx((weights * weighed.implied.observed).sum()),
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
