//! A fit cell by cell, for those who join it to other measurements or to other sources.

use std::f32::consts::{LN_10, LOG10_E};

use status::Flags;

use super::{
    Fit, Given, Predictor, Scratch, changes,
    space_density::{self, LOG_UNIT},
    weigh,
};
use crate::{Measurement, Source, Status, grid::Lanes};

/// For each cell, a normal distribution over log10 of the intrinsic 2-10 keV luminosity in erg/s.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Luminosities {
    /// The means.
    pub means: Lanes,
    /// The variances.
    pub variances: Lanes,
}

impl Luminosities {
    #[inline(always)]
    fn from_ln(means: Lanes, variances: Lanes) -> Self {
        Self {
            means: means * LOG10_E + LOG_UNIT as f32,
            variances: variances * (LOG10_E * LOG10_E),
        }
    }
}

/// A posterior over the column, as it was when the source was seen, and the luminosity.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cellwise {
    /// The probability of each cell.
    pub probability: Lanes,
    /// None without a detected flux or a distance.
    pub luminosities: Option<Luminosities>,
}

/// One source as a [`census`](crate::census) counts it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Counted {
    /// Its redshift.
    pub redshift: f64,
    /// The probability of each cell and its luminosity, given the one flux that selected the source.
    pub(crate) prior: Option<(Lanes, Luminosities)>,
    /// The same given all that is known of it.
    pub(crate) posterior: (Lanes, Luminosities),
}

impl Fit {
    /// Whether an X-ray flux was detected, at a known distance.
    pub fn has_flux(&self) -> bool {
        self.evidence.distance.is_some_and(|at| at.epoch.is_some())
    }

    /// The likelihood of each true column, as a share of the best.
    pub fn likelihood(&self) -> Lanes {
        self.weighed.likelihood * self.weighed.likelihood.largest().recip()
    }

    /// The probability of each true column, and the luminosities at which the luminosity function is read.
    fn counted(&self, redshift: f32) -> (Lanes, Luminosities) {
        let (probability, mut implied) = (
            self.weighed.prior() * self.weighed.likelihood,
            self.weighed.implied,
        );
        if let Some(monitored) = self.likelihood.monitored {
            implied = monitored;
            space_density::density_over(&mut implied, redshift);
        }
        (
            probability * probability.sum().recip(),
            Luminosities::from_ln(implied.intrinsic, implied.variance),
        )
    }
}

impl Predictor {
    /// The same with the luminosity function in full, as a [`census`](crate::census) needs it.
    pub fn for_census(mut self) -> Self {
        self.cells.is_for_census = true;
        Self {
            weigher: self.weigher.for_census(),
            ..self
        }
    }

    /// What a census needs of a source, or why it cannot be counted.
    ///
    /// A census without an area must know which flux selected the sources. `selecting` lists the
    /// observables by that claim, and the first one that this source has is taken.
    pub fn counted(
        &self,
        source: Source<'_>,
        selecting: &[usize],
        scratch: &mut Scratch,
    ) -> Result<Counted, Status> {
        let given = Given {
            always_answers: true,
            ..Given::default()
        };
        let fit = self.fit(source, given, scratch).map_err(Flags::status)?;
        let redshift = match fit.evidence.distance {
            _ if source.redshift <= 0.0 => return Err(Status::ZeroRedshift),
            Some(distance) if fit.has_flux() => distance.redshift,
            _ => return Err(Status::TooFewMeasurements),
        };
        let mut prior = None;
        if let Some(&index) = selecting
            .iter()
            .find(|&&index| source.measurements[index].value > 0.0)
        {
            let Measurement { value, error, .. } = source.measurements[index];
            let measurements = &mut vec![Measurement::MISSING; source.measurements.len()];
            // A weak flux would otherwise be read as a limit.
            measurements[index] = Measurement::new(
                value,
                if error > 0.4 * value {
                    0.4 * value
                } else {
                    error
                },
            );
            let selected = self.fit(
                Source {
                    measurements,
                    ..source
                },
                given,
                scratch,
            );
            prior = Some(selected.map_err(Flags::status)?.counted(redshift));
        }
        Ok(Counted {
            redshift: redshift.into(),
            prior,
            posterior: fit.counted(redshift),
        })
    }

    /// A fit's posterior in each cell.
    #[inline(always)]
    pub fn cellwise(&self, fit: &Fit) -> Cellwise {
        let implied = &fit.weighed.implied;
        Cellwise {
            probability: self.weigher.seen_given(&fit.weighed, Lanes::all(1.0)),
            luminosities: (fit.evidence.distance).map(
                #[inline(always)]
                |_| Luminosities::from_ln(implied.intrinsic, implied.variance),
            ),
        }
    }

    /// Takes in other measurements: `gain` is their likelihood in each cell, up to a factor, and
    /// `luminosities` are what they leave of the fit's.
    pub fn revise(&self, fit: &mut Fit, gain: Lanes, luminosities: Option<Luminosities>) {
        if let Some(Luminosities { means, variances }) = luminosities {
            fit.weighed.implied.intrinsic = (means - LOG_UNIT as f32) * LN_10;
            fit.weighed.implied.variance = variances * (LN_10 * LN_10);
        }
        weigh::revise(&self.weigher, &mut fit.weighed, &gain);
    }

    /// The number of AGN in each cell, for each volume and dex of luminosity, up to a factor.
    pub(crate) fn space_density(&self, log_lx: f64, redshift: f64) -> Lanes {
        let (ln_lx, redshift) = (
            Lanes::all((log_lx - LOG_UNIT) as f32 * LN_10),
            redshift as f32,
        );
        let density = space_density::ln_density(ln_lx, redshift).0.floored_exp();
        density * self.weigher.by_column(ln_lx, redshift)
    }

    /// The chance that a source of each true column is detected, from that of each column seen.
    pub(crate) fn by_true_column(&self, seen: Lanes) -> Lanes {
        changes::by_true_cell(seen, self.cells.population.changing_share as f32)
    }

    /// The luminosities that a source's one flux implies at a luminosity area of 1 cm^2, for each
    /// range of the light that gets round the absorber, with that range's share.
    pub(crate) fn luminosities_of(
        &self,
        source: Source<'_>,
    ) -> Result<Vec<(f32, Luminosities)>, Flags<Status>> {
        /// So far away, the host's light does not count.
        const LOG_AREA: f64 = 64.0;
        let given = Given {
            log_area_cm2: Some(LOG_AREA),
            always_answers: true,
            ..Given::default()
        };
        let scratch = &mut Scratch::default();
        let fit = self.fit(source, given, scratch)?;
        let nearby = |means: Lanes, variances| {
            Luminosities::from_ln(means - LOG_AREA as f32 * LN_10, variances)
        };
        if let Some(implied) = fit.likelihood.monitored {
            return Ok(vec![(1.0, nearby(implied.intrinsic, implied.variance))]);
        }
        let branches = self.cells.branches.iter().zip(&scratch.branches);
        Ok(branches
            .map(|(branch, (_, implied))| {
                (
                    branch.ln_weight.exp(),
                    nearby(implied.intrinsic, implied.variance),
                )
            })
            .collect())
    }
}
