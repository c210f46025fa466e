//! The shares of the four classes in bins of luminosity and redshift, from each source's likelihood.
//!
//! The number of AGN in a range of the column and a bin of luminosity is the prior's, times a factor that is
//! fitted. Each bin of redshift has its own factors. A source counts in every class and bin that its
//! likelihood allows, so no median is ever put in a bin.
//!
//! Without an area, nothing says how many AGN a bin should hold. Sources then share their factors
//! with those of a like observed luminosity, which does not depend on the column.

mod factors;
mod groups;
mod selection;

use std::ops::Range;

use rayon::prelude::*;

use crate::{
    Class, Error,
    grid::{self, Lanes},
    posterior::{self, Counted, Luminosities, MAX_REDSHIFT, Predictor},
};
use factors::{Rows, Sample};
use groups::{GROUPS, by_group, sum_of};
pub use selection::Area;

/// The most bins of luminosity, and of redshift.
pub const MOST_BINS: usize = 14;
const CLASSES: usize = Class::ALL.len();

/// The edges of the bins.
#[derive(Debug, Clone, PartialEq)]
pub struct Bins {
    log_lx: Vec<f64>,
    redshift: Vec<f64>,
}

impl Bins {
    /// `log_lx` is log10 of the intrinsic 2-10 keV luminosity in erg/s. Both lists must rise.
    pub fn new(log_lx: &[f64], redshift: &[f64]) -> Result<Self, Error> {
        for (name, edges, [least, most]) in [
            ("lx_bins", log_lx, selection::LOG_LX),
            ("z_bins", redshift, [0.0, MAX_REDSHIFT]),
        ] {
            let rises = edges.is_sorted_by(|a, b| a + 1e-3 <= *b);
            let is_within = edges.iter().all(|edge| (least..=most).contains(edge));
            if !(rises && is_within && (2..=MOST_BINS + 1).contains(&edges.len())) {
                return Err(Error::BadBins { name, least, most });
            }
        }
        Ok(Self {
            log_lx: log_lx.to_vec(),
            redshift: redshift.to_vec(),
        })
    }

    /// The number of factors in a bin of redshift. The sources below and above the edges have their own.
    fn factors(&self) -> usize {
        GROUPS * (self.log_lx.len() + 1)
    }
}

/// The lower end of a 68 % interval, the median and the upper end.
pub type Share = [f64; 3];

/// What a census finds in one bin.
#[derive(Debug, Clone, PartialEq)]
pub struct Bin {
    /// Its edges in redshift.
    pub redshift: [f64; 2],
    /// Its edges in log luminosity.
    pub log_lx: [f64; 2],
    /// The sum over sources of their probability of lying in it.
    pub sources: f64,
    /// The mean redshift of those sources.
    pub mean_redshift: f64,
    /// The share of each of [`Class::ALL`].
    pub classes: [Share; CLASSES],
    /// The share above 1e22 cm^-2.
    pub obscured: Share,
    /// The same among those below 1e24 cm^-2, as Ueda et al. (2014) count it.
    pub absorbed: Share,
}

impl Bin {
    /// The share that Ueda et al. (2014) give for [`absorbed`](Self::absorbed), at the middle luminosity.
    pub fn published_absorbed(&self) -> f64 {
        posterior::published_absorbed_share(
            0.5 * (self.log_lx[0] + self.log_lx[1]),
            self.mean_redshift,
        )
    }
}

/// Sources gathered for a census.
#[derive(Debug)]
pub struct Census<'a> {
    predictor: &'a Predictor,
    bins: Bins,
    area: Option<Area>,
    /// For each bin of redshift: with an area one stratum, and else one for each bin of luminosity.
    slices: Vec<Vec<Stratum>>,
}

/// Sources that share their factors.
#[derive(Debug, Clone)]
struct Stratum {
    redshifts: Vec<f32>,
    posteriors: Rows,
    /// Only without an area.
    priors: Rows,
}

impl<'a> Census<'a> {
    /// For sources that were fitted by this predictor, which comes from [`Predictor::for_census`].
    ///
    /// With an area the shares are those of all AGN, and without one those of the detected sources.
    pub fn new(predictor: &'a Predictor, bins: Bins, area: Option<Area>) -> Self {
        let rows = Rows::new(bins.factors());
        let stratum = Stratum {
            redshifts: Vec::new(),
            posteriors: rows.clone(),
            priors: rows,
        };
        let slice = vec![
            stratum;
            if area.is_some() {
                1
            } else {
                bins.log_lx.len() + 1
            }
        ];
        Self {
            slices: vec![slice; bins.redshift.len() - 1],
            predictor,
            bins,
            area,
        }
    }

    /// Adds a source. Returns false if it lies outside the bins of redshift, or if neither an area nor
    /// a flux says how it was selected.
    pub fn add(&mut self, source: &Counted) -> bool {
        // The source's redshift has single precision.
        let above = self
            .bins
            .redshift
            .partition_point(|&edge| edge as f32 <= source.redshift as f32);
        let Some(slice) = above
            .checked_sub(1)
            .and_then(|bin| self.slices.get_mut(bin))
        else {
            return false;
        };
        let stratum = match (&self.area, &source.prior) {
            (Some(_), _) => 0,
            (None, Some(prior)) => {
                let unabsorbed = f64::from(prior.1.means.0[0]);
                let stratum = self.bins.log_lx.partition_point(|&edge| edge <= unabsorbed);
                spread(prior, &self.bins.log_lx, &mut slice[stratum].priors);
                stratum
            }
            (None, None) => return false,
        };
        let slice = &mut slice[stratum];
        slice.redshifts.push(source.redshift as f32);
        spread(&source.posterior, &self.bins.log_lx, &mut slice.posteriors);
        true
    }

    /// Fits the shares. Returns the bins, by rising redshift and within that by rising luminosity,
    /// and all of them together.
    pub fn finish(&self) -> Result<(Vec<Bin>, Bin), Error> {
        let Bins { log_lx, redshift } = &self.bins;
        let slices = self.slices.par_iter().zip(redshift.par_windows(2));
        let fitted: Vec<_> = slices
            .map(|(slice, edges)| self.fit(slice, [edges[0], edges[1]]))
            .collect();
        let fitted = fitted.into_iter().collect::<Result<Vec<_>, _>>()?;
        let bin = |slices: Range<usize>, bins: Range<usize>| {
            let (fitted, own) = (
                &fitted[slices.clone()],
                GROUPS * (bins.start + 1)..GROUPS * (bins.end + 1),
            );
            let total = |of: &dyn Fn(&Fitted) -> &Vec<f64>, classes: Range<usize>| -> f64 {
                fitted
                    .iter()
                    .flatten()
                    .map(|stratum| sum_of(&of(stratum)[own.clone()], classes.clone()))
                    .sum()
            };
            let share = |classes: Range<usize>, among: usize| {
                let ratio = |draw| {
                    total(&|it| &it.draws[draw], classes.clone())
                        / total(&|it| &it.draws[draw], 0..among)
                };
                regress::quantiles(
                    &(0..factors::DRAWS).map(ratio).collect::<Vec<_>>(),
                    [0.1587, 0.5, 0.8413],
                )
            };
            // An empty sum is minus zero.
            let sources = total(&|it| &it.sources, 0..CLASSES).abs();
            Bin {
                redshift: [redshift[slices.start], redshift[slices.end]],
                log_lx: [log_lx[bins.start], log_lx[bins.end]],
                sources,
                mean_redshift: total(&|it| &it.redshifts, 0..CLASSES) / sources,
                classes: std::array::from_fn(|class| share(class..class + 1, CLASSES)),
                obscured: share(1..CLASSES, CLASSES),
                absorbed: share(1..CLASSES - 1, CLASSES - 1),
            }
        };
        let (slices, bins) = (0..fitted.len(), 0..log_lx.len() - 1);
        let pairs = slices
            .clone()
            .flat_map(|slice| bins.clone().map(move |at| (slice, at)));
        Ok((
            pairs
                .map(|(slice, at)| bin(slice..slice + 1, at..at + 1))
                .collect(),
            bin(slices, bins),
        ))
    }

    fn fit(&self, slice: &[Stratum], redshift: [f64; 2]) -> Result<Vec<Fitted>, Error> {
        if slice.iter().all(|stratum| stratum.redshifts.is_empty()) {
            return Ok(Vec::new());
        }
        let (all, detected) = selection::numbers(
            self.predictor,
            self.area.as_ref(),
            &self.bins.log_lx,
            redshift,
        )?;
        let centre: Vec<f64> = all.chunks(GROUPS).flat_map(groups::evened).collect();
        let fit = |(
            index,
            Stratum {
                redshifts,
                posteriors,
                priors,
            },
        ): (usize, &Stratum)| {
            // Strata are added draw by draw, so each has its own random numbers.
            let seed = redshift[0].to_bits() ^ index as u64;
            let (best, mut draws): (_, Vec<Vec<f64>>) = if let Some(shares) = &detected {
                let placed = posteriors.shared_out(&vec![1.0; all.len()], 1, |_| {
                    (redshifts.len() as f32).recip()
                });
                let detected = &selection::detected(shares, &placed);
                let (best, draws) = Sample::new(posteriors, detected, &centre)?.draws(seed)?;
                let intrinsic = |draw: &Vec<f64>| {
                    let scale = redshifts.len() as f64 / detected.mean_ln(draw).exp();
                    draw.iter()
                        .zip(&all)
                        .map(|(factor, number)| factor * number * scale)
                        .collect()
                };
                (best, draws.iter().map(intrinsic).collect())
            } else {
                let (own, folded) = (
                    &centre[GROUPS * index..][..GROUPS],
                    [posteriors, priors].map(Rows::folded),
                );
                let (best, draws) = Sample::new(&folded[0], &folded[1], own)?.draws(seed)?;
                let tiled = |factors: &Vec<f64>| factors.repeat(all.len() / GROUPS);
                let (best, draws) = (tiled(&best), draws.iter().map(tiled));
                let draws =
                    priors.expected(&best, &posteriors.shared_out(&best, 1, |_| 1.0), draws);
                (best, draws)
            };
            groups::add_errors(&mut draws, detected.is_some(), redshifts.len(), seed);
            let sources = posteriors.shared_out(&best, 1, |_| 1.0);
            Ok(Fitted {
                draws,
                sources,
                redshifts: posteriors.shared_out(&best, 1, |row| redshifts[row]),
            })
        };
        let strata = slice
            .par_iter()
            .enumerate()
            .filter(|(_, stratum)| !stratum.redshifts.is_empty());
        strata.map(fit).collect::<Vec<_>>().into_iter().collect()
    }
}

/// One stratum. Each list has a number for each factor.
struct Fitted {
    /// Draws of the number of AGN: all of them if there is an area, and else the detected ones.
    draws: Vec<Vec<f64>>,
    /// The sums of the sources' probabilities, and of those times their redshifts.
    sources: Vec<f64>,
    redshifts: Vec<f64>,
}

/// Adds a row that shares a distribution among the groups and bins.
#[simd::vectorised]
fn spread(distribution: &(Lanes, Luminosities), edges: &[f64], rows: &mut Rows) {
    let (probability, Luminosities { means, variances }) = *distribution;
    let (steepness, mut below) = (variances.sqrt().recip(), Lanes::ZERO);
    for &edge in edges {
        let next = grid::share_below(edge as f32, means, steepness);
        rows.extend(by_group(probability * (next - below)));
        below = next;
    }
    rows.extend(by_group(probability * (-below + 1.0)));
}
