//! Data against model, in bins broad enough to plot and to judge the fit by.

use std::path::PathBuf;

use crate::{
    Dataset,
    grouping::{combine, runs},
    statistic::{Bin, chi_squared_tail},
};

/// One bin of a [`Curve`]. Rates are in counts/s/keV.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Point {
    /// The bin's lower and upper edge.
    pub energy_kev: [f64; 2],
    /// The observed rate, less the background.
    pub rate: f64,
    /// Its one-sigma error.
    pub error: f64,
    /// The model's rate.
    pub model: f64,
    /// Data minus model in sigmas: the signed root of the bin's part of the statistic.
    pub residual: f64,
}

/// One spectrum and the model fitted to it.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    /// The spectrum's file.
    pub path: PathBuf,
    /// Its bins, in the order of its channels.
    pub points: Vec<Point>,
    /// The parts that add up to the model, each with its name and its rate in every bin. A model
    /// of one part lists none.
    pub components: Vec<(&'static str, Vec<f64>)>,
}

/// With this many expected counts in a bin, C and W are distributed as χ².
const LEAST_COUNTS: f64 = 10.0;

impl Curve {
    /// Poisson counts go into about 2 N^0.4 bins of equal expectation, the number at which a χ²
    /// test has most power (Mann & Wald 1942). Bins with Gaussian errors stay as they are.
    pub(crate) fn new(
        data: &Dataset,
        model: &[f64],
        components: Vec<(&'static str, Vec<f64>)>,
    ) -> Self {
        let expected = |index: usize| model[index] + data.bins[index].foreign();
        let total: f64 = (0..model.len()).map(expected).sum();
        let target = (0.5 * total.powf(0.6)).max(LEAST_COUNTS);
        let mut so_far = 0.0;
        let runs = runs(model.len(), |index, opens| {
            so_far = expected(index) + if opens { 0.0 } else { so_far };
            data.statistic.is_gaussian() || so_far >= target
        });
        let bins: Vec<Bin> = runs
            .iter()
            .map(|run| combine(&data.bins[run.clone()]))
            .collect();
        let merged = |counts: &[f64], index: usize| counts[runs[index].clone()].iter().sum::<f64>();
        let per_count =
            |bin: &Bin| (data.exposure_s * (bin.energy_kev[1] - bin.energy_kev[0])).recip();
        let point = |(index, bin): (usize, &Bin)| {
            let counts = merged(model, index);
            let poisson = bin.counts.max(1.0) + bin.scale * bin.scale * bin.background;
            let variance = if data.statistic.is_gaussian() {
                bin.variance
            } else {
                poisson
            };
            Point {
                energy_kev: bin.energy_kev,
                rate: per_count(bin) * bin.net(),
                error: per_count(bin) * variance.sqrt(),
                model: per_count(bin) * counts,
                residual: bin
                    .deviance(data.statistic, counts)
                    .max(0.0)
                    .sqrt()
                    .copysign(bin.net() - counts),
            }
        };
        let rates = |(name, counts): (_, Vec<f64>)| {
            (
                name,
                bins.iter()
                    .enumerate()
                    .map(|(index, bin)| per_count(bin) * merged(&counts, index))
                    .collect(),
            )
        };
        Self {
            path: data.path.clone(),
            points: bins.iter().enumerate().map(point).collect(),
            components: components.into_iter().map(rates).collect(),
        }
    }
}

/// The chance of residuals as large as these if the model is right; NaN if there are too few.
pub(crate) fn goodness(curves: &[Curve], fitted_parameters: usize) -> f64 {
    let residuals = || {
        curves
            .iter()
            .flat_map(|curve| &curve.points)
            .map(|point| point.residual)
    };
    match residuals().count().saturating_sub(fitted_parameters) {
        0 => f64::NAN,
        freedom => chi_squared_tail(
            residuals().map(|residual| residual * residual).sum(),
            freedom,
        ),
    }
}
