//! How many AGN there are of each class and luminosity, and how many of them a survey detects.

use quantities::{Cosmology, constants::TYPICAL_NH_GAL_CM2};

use super::{
    factors::Rows,
    groups::{GROUPS, by_group},
};
use crate::{
    Error, Measurement, Observable, Prior, Source,
    grid::{self, Lanes},
    posterior::{Model, Predictor},
};

/// The log luminosities, in erg/s, over which AGN are counted.
pub(super) const LOG_LX: [f64; 2] = [38.0, 48.0];
const LOG_LX_STEP: f64 = 0.08;
const REDSHIFT_STEPS: usize = 40;
/// A curve is taken in steps of this width in log flux.
const FLUX_STEP_DEX: f64 = 0.06;

/// The area of sky over which a survey would detect a source, against the source's flux.
#[derive(Debug, Clone)]
pub struct Area {
    /// For the one observable of the curve.
    predictor: Predictor,
    /// A flux in the middle of the curve.
    flux: f64,
    /// No flux up to this one is detected anywhere.
    faintest: f64,
    /// log10 of a flux over that one, and the area that is gained there.
    steps: Vec<(f32, f32)>,
}

impl Area {
    /// A curve of fluxes or count rates, each with its area in any one unit. Between its points it is
    /// straight in log flux. It is zero below the faintest, and level above the brightest.
    pub fn new(
        model: &Model,
        cosmology: Cosmology,
        observable: &Observable,
        curve: &[[f64; 2]],
    ) -> Result<Self, Error> {
        if observable.kev().is_none() {
            return Err(Error::BadCurve(
                "its first column must be a flux or a count rate",
            ));
        }
        if !curve
            .iter()
            .all(|&[flux, area]| flux > 0.0 && area >= 0.0 && (flux + area).is_finite())
        {
            return Err(Error::BadCurve(
                "each row needs a flux above 0 and an area of 0 or more",
            ));
        }
        let mut points: Vec<[f64; 2]> = curve
            .iter()
            .map(|&[flux, area]| [flux.log10(), area])
            .collect();
        points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        let widest = points
            .iter()
            .fold(0.0, |widest: f64, point| widest.max(point[1]));
        let (Some(&[faintest, _]), true) = (
            points.first(),
            points.last().is_some_and(|last| last[1] > 0.5 * widest),
        ) else {
            return Err(Error::BadCurve("the area must rise with the flux"));
        };
        let area_at = |log_flux: f64| match points.partition_point(|point| point[0] <= log_flux) {
            above if above == points.len() => points[above - 1][1],
            above => {
                let ([x0, y0], [x1, y1]) = (points[above - 1], points[above]);
                y0 + (y1 - y0) * (log_flux - x0) / (x1 - x0)
            }
        };
        let middle = points
            .iter()
            .find(|point| point[1] >= 0.5 * widest)
            .map_or(faintest, |point| point[0]);
        let span = points[points.len() - 1][0] - faintest;
        let count = (span / FLUX_STEP_DEX).ceil().clamp(1.0, 200.0);
        let width = span / count;
        let step = |step: usize| {
            let end = faintest + width * step as f64;
            let (at, before) = match step {
                0 => (end, 0.0),
                _ => (end - 0.5 * width, area_at((end - width).max(faintest))),
            };
            (
                (at - middle) as f32,
                ((area_at(end) - before) / widest) as f32,
            )
        };
        Ok(Self {
            predictor: model
                .predictor(std::slice::from_ref(observable), Prior::Trained, cosmology)?
                .for_census(),
            flux: 10f64.powf(middle),
            faintest: 10f64.powf(
                points
                    .iter()
                    .take_while(|point| point[1] == 0.0)
                    .last()
                    .map_or(faintest, |point| point[0]),
            ) * (1.0 - 1e-6),
            steps: (0..=count as usize)
                .map(step)
                .filter(|step| step.1 != 0.0)
                .collect(),
        })
    }

    /// Whether the survey could have detected this flux. A census must be given only such sources.
    pub fn reaches(&self, flux: f64) -> bool {
        flux > self.faintest
    }

    /// At one redshift, the share of the area in which each cell is detected, given log of its
    /// luminosity over the luminosity area.
    fn at(&self, redshift: f64) -> Result<impl Fn(f32) -> Lanes, Error> {
        let measurements = &[Measurement::new(self.flux, 1e-3 * self.flux)];
        let source = Source {
            redshift,
            nh_gal: TYPICAL_NH_GAL_CM2,
            measurements,
        };
        let branches = (self.predictor.luminosities_of(source))
            .map_err(|_| Error::BadCurve("its fluxes are not in erg/s/cm2"))?;
        Ok(move |log_flux: f32| {
            let mut covered = Lanes::ZERO;
            for (share, needed) in &branches {
                let steepness = needed.variances.sqrt().recip();
                for &(offset, gained) in &self.steps {
                    covered += grid::share_below(log_flux - offset, needed.means, steepness)
                        * (share * gained);
                }
            }
            self.predictor.by_true_column(covered)
        })
    }
}

/// The prior's number of AGN for each factor, up to one constant, between two redshifts. With an
/// area, the number that is detected follows, and both are for one detected source.
pub(super) fn numbers(
    predictor: &Predictor,
    area: Option<&Area>,
    edges: &[f64],
    [near, far]: [f64; 2],
) -> Result<(Vec<f64>, Option<Vec<f64>>), Error> {
    let cosmology = predictor.cosmology();
    let ends: Vec<f64> = [LOG_LX[0]]
        .iter()
        .chain(edges)
        .chain(&[LOG_LX[1]])
        .copied()
        .collect();
    let mut sums = [(); 2].map(|()| vec![0.0; GROUPS * (ends.len() - 1)]);
    // The steps crowd at low redshift, where faint AGN are seen.
    let redshift = |step: f64| near + (far - near) * (step / REDSHIFT_STEPS as f64).powi(3);
    let volume = |z: f64| match z > 0.0 {
        true => (cosmology.luminosity_distance_mpc(z) / (1.0 + z)).powi(3),
        false => 0.0,
    };
    for step in (0..REDSHIFT_STEPS).map(|step| step as f64) {
        let (z, shell) = (
            redshift(step + 0.5),
            volume(redshift(step + 1.0)) - volume(redshift(step)),
        );
        let (covered, log_area) = (
            area.map(|area| area.at(z)).transpose()?,
            cosmology.log_luminosity_area_cm2(z),
        );
        for (bin, &[low, high]) in ends.array_windows().enumerate() {
            let count = ((high - low) / LOG_LX_STEP).ceil();
            for log_lx in
                (0..count as usize).map(|at| low + (high - low) * (at as f64 + 0.5) / count)
            {
                let density = predictor.space_density(log_lx, z);
                let seen = covered
                    .as_ref()
                    .map(|covered| density * covered((log_lx - log_area) as f32));
                for (sums, cells) in sums
                    .iter_mut()
                    .zip([Some(density), seen].into_iter().flatten())
                {
                    for (sum, number) in sums[GROUPS * bin..].iter_mut().zip(by_group(cells)) {
                        *sum += f64::from(number) * shell * (high - low) / count;
                    }
                }
            }
        }
    }
    let [all, detected] = sums;
    let total: f64 = detected.iter().sum();
    let per_source = |numbers: Vec<f64>| numbers.iter().map(|number| number / total).collect();
    match area {
        Some(_) if total > 0.0 => Ok((per_source(all), Some(per_source(detected)))),
        Some(_) => Err(Error::BadCurve(
            "no AGN in a bin of redshift is as bright as its fluxes",
        )),
        None => Ok((all, None)),
    }
}

/// The prior's shares of the detected sources, as one row. `placed` is the mean of the sources'
/// posteriors under that prior.
///
/// A bin that the survey hardly reaches is seen only through the tails of the noise, which no area
/// describes well. It is taken to be at least as easy to see as the sources imply, or its factors
/// could grow without bound to explain them.
pub(super) fn detected(shares: &[f64], placed: &[f64]) -> Rows {
    const HARDLY_REACHED: f64 = 0.02;
    let mut row = Rows::new(shares.len());
    for (shares, placed) in shares.chunks(GROUPS).zip(placed.chunks(GROUPS)) {
        let is_reached = shares.iter().sum::<f64>() > HARDLY_REACHED;
        let least = |placed: &f64| if is_reached { 0.0 } else { placed.max(1e-7) };
        row.extend(
            shares
                .iter()
                .zip(placed)
                .map(|(share, placed)| share.max(least(placed)) as f32),
        );
    }
    row
}
