//! What a fitted model says about the source's brightness.

use xray_model::{Band, ERG_PER_KEV, EnergyGrid, torus::layout::LINE_BINS_KEV};

use crate::{
    SpectralModel,
    interval::Region,
    model::{CUTOFF, Evaluator, LINE_ENERGY, LINE_NORM, Model, NORM, PHOTON_INDEX, TABLE_SCALE},
    problem::Problem,
};

/// A flux or count rate of the best fit, with its 90 % interval; NaN where the model cannot say.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flux {
    /// The best fit's.
    pub value: f64,
    /// The least and the greatest that the data allow.
    pub interval: [f64; 2],
}

impl Flux {
    /// No number.
    pub const UNKNOWN: Self = Self {
        value: f64::NAN,
        interval: [f64::NAN; 2],
    };
}

/// Fluxes in erg/s/cm² at the time of the first spectrum.
#[derive(Debug, Clone, PartialEq)]
pub struct Fluxes {
    /// Observed 0.5-2 keV, with all absorption.
    pub soft: Flux,
    /// Observed 2-10 keV.
    pub hard: Flux,
    /// Observed 14-195 keV, at the time of the first spectrum to reach above 20 keV.
    pub very_hard: Flux,
    /// The power law alone, with no absorption, over observed 2-10 keV.
    pub intrinsic: Flux,
    /// Rest-frame 2-10 keV without the Milky Way's absorption. Times 4π D_L² it is a luminosity.
    pub rest_frame: Flux,
    /// The power law alone over rest-frame 2-10 keV.
    pub rest_frame_intrinsic: Flux,
    /// What each of [`FitParams::predict`](crate::FitParams::predict) would measure.
    pub predicted: Vec<Flux>,
    /// The rest-frame equivalent width in keV of the line, or of the built-in torus's iron Kα.
    pub line_width_kev: f64,
}

/// Bins of energy, and the weight of each one's photons in a measurement.
struct Gauge(EnergyGrid, Vec<f64>);

impl Gauge {
    fn energy_flux([lo, hi]: [f64; 2], bins: usize) -> Self {
        let grid = EnergyGrid::logarithmic(lo, hi, bins);
        let weights = grid.centres_kev().map(|kev| ERG_PER_KEV * kev).collect();
        Self(grid, weights)
    }

    fn band(band: &Band) -> Self {
        let bins = EnergyGrid::standard().bins_kev()[band.bins()].to_vec();
        let grid = EnergyGrid::new(bins).expect("part of a grid is a grid");
        Self(grid, band.weights().to_vec())
    }

    fn read(&self, photons: &[f64]) -> f64 {
        self.1.iter().zip(photons).map(|(w, n)| w * n).sum()
    }
}

impl Fluxes {
    pub(crate) fn new(problem: &Problem, region: &Region) -> Self {
        let (model, redshift, nh_gal) = (&problem.model, problem.redshift, problem.nh_gal);
        let measure = |gauge: Gauge, nh_gal: f64, spectrum: usize| {
            let bins = gauge.0.bins_kev();
            let range = [bins[0][0], bins[bins.len() - 1][1]];
            if model.settings.table_short_of(range, redshift).is_some() {
                return Flux::UNKNOWN;
            }
            let mut evaluator = Evaluator::new(model, &gauge.0, redshift, nh_gal);
            region.span(model, |values| {
                gauge.read(&evaluator.photons(model, values, model.constant(spectrum, values)))
            })
        };
        let observed =
            |kev, nh_gal, spectrum| measure(Gauge::energy_flux(kev, 400), nh_gal, spectrum);
        let intrinsic = |kev| {
            if model.kind == SpectralModel::Table {
                return Flux::UNKNOWN;
            }
            let gauge = Gauge::energy_flux(kev, 100);
            let evaluator = Evaluator::new(model, &gauge.0, redshift, 0.0);
            region.span(model, |values| gauge.read(&evaluator.power_law(values)))
        };
        let very_hard = (problem.datasets.iter()).position(|data| data.energy_kev()[1] > 20.0);
        let rest = [2.0, 10.0].map(|energy| energy / (1.0 + redshift));
        Self {
            soft: observed([0.5, 2.0], nh_gal, 0),
            hard: observed([2.0, 10.0], nh_gal, 0),
            very_hard: very_hard.map_or(Flux::UNKNOWN, |index| {
                observed([14.0, 195.0], nh_gal, index)
            }),
            intrinsic: intrinsic([2.0, 10.0]),
            rest_frame: observed(rest, 0.0, 0),
            rest_frame_intrinsic: intrinsic(rest),
            predicted: (model.settings.predict.iter())
                .map(|band| measure(Gauge::band(band), nh_gal, 0))
                .collect(),
            line_width_kev: equivalent_width_kev(model, &model.values(&region.best)),
        }
    }
}

pub(crate) fn equivalent_width_kev(model: &Model, values: &[f64]) -> f64 {
    const SLICE_KEV: f64 = 1e-3;
    let (photons, from_kev) = if let Some(torus) = model.torus(values) {
        let light = torus.reprocess(values[PHOTON_INDEX], values[CUTOFF]);
        let k_alpha: f64 = light.fluorescence().take(3).map(|(_, n)| n).sum();
        // The torus's continuum cannot be had without its line, save just beside it.
        (
            values[NORM] * values[TABLE_SCALE] * k_alpha,
            LINE_BINS_KEV[2][1],
        )
    } else if model.kind == SpectralModel::Complex {
        (values[LINE_NORM], values[LINE_ENERGY] - 0.5 * SLICE_KEV)
    } else {
        return f64::NAN;
    };
    let slice = EnergyGrid::logarithmic(from_kev, from_kev + SLICE_KEV, 1);
    let mut no_line = values.to_vec();
    no_line[LINE_NORM] = 0.0;
    SLICE_KEV * photons / Evaluator::new(model, &slice, 0.0, 0.0).photons(model, &no_line, 1.0)[0]
}
