//! Fitting the prior to a sample of quasars.

use impute::{Component, Measurement, Mixture, MixtureParams};
use rayon::prelude::*;
use regress::{median, quantiles};

use super::{FEATURES, GRID, NODES, Prior, redshift_measurement};
use crate::integral::LOG_5100_AA;

use crate::{Error, Observation};

const MIN_SOURCES: usize = 30;

/// Larger samples are thinned to about this; more would change nothing.
const MAX_SOURCES: usize = 12_000;

/// Sources that justify one more component, and the most components. On 750 quasars a second one
/// gains nothing in cross-validation.
const SOURCES_PER_COMPONENT: usize = 4000;
const MAX_COMPONENTS: usize = 3;

/// Sources on which the scatter is fitted.
const SCATTER_SOURCES: usize = 2000;

/// Catalogues without a spectrum's line strengths scatter at least this much.
const MIN_SCATTER_DEX: f64 = 0.012;

/// A rough quasar and a rough scatter, which nodes that no band reaches will keep.
#[rustfmt::skip]
const ROUGH_SED: [f64; NODES] = [
    45.2, 45.3, 45.4, 45.4, 45.35, 45.3, 45.2, 45.1, 45.0, 44.95, 45.0, 45.1, 45.15, 45.2, 45.3,
];
#[rustfmt::skip]
const ROUGH_SCATTER_DEX: [f64; NODES] = [
    0.2, 0.15, 0.06, 0.03, 0.02, 0.02, 0.02, 0.03, 0.04, 0.03, 0.03, 0.02, 0.02, 0.03, 0.05,
];

impl Prior {
    /// Fits the prior to at least 30 sources, whatever bands each has.
    pub fn fit(observations: &[Observation], seed: u64) -> Result<Self, Error> {
        if observations.len() < MIN_SOURCES {
            return Err(Error::TooFewSources {
                found: observations.len(),
                needed: MIN_SOURCES,
            });
        }
        let sample = thinned(observations.iter().collect(), MAX_SOURCES);
        let start = broad_start();
        let mut params = MixtureParams {
            components: 1,
            iterations: 50,
            tolerance: 1e-3,
            shrinkage: 12.0,
            seed,
        };
        let mut prior = Self {
            mixture: vec![start.clone()].try_into()?,
            scatter_dex: ROUGH_SCATTER_DEX,
            log_stretch: [0.0, 1.0],
            mean_seds: [ROUGH_SED; 2],
            level_dex: [-3.0, 3.0],
            log_l5100: [0.0; 2],
            log_bluest_aa: 0.0,
        };
        let few = thinned(sample.clone(), SCATTER_SOURCES);
        for round in 0..3 {
            prior.mixture = params.fit_measured(&start, &prior.training_rows(&few, round > 0))?;
            for _ in 0..3 {
                prior.update_scatter(&prior.training_rows(&few, true));
            }
        }
        params.components = (sample.len() / SOURCES_PER_COMPONENT).clamp(1, MAX_COMPONENTS);
        prior.mixture = params.fit_measured(&start, &prior.training_rows(&sample, true))?;
        prior.describe(&sample);
        prior.validate()?;
        Ok(prior)
    }

    /// Each source's measurements, its redshift last. With `screened`, wild bands are left out.
    fn training_rows(&self, sample: &[&Observation], screened: bool) -> Vec<Vec<Measurement>> {
        let row = |observation: &&Observation| {
            let mut row: Vec<_> = if screened {
                let mut fit = self.fit_to((*observation).clone());
                fit.reject_wild_bands();
                self.band_measurements(&fit.observation).collect()
            } else {
                self.band_measurements(observation).collect()
            };

            row.push(redshift_measurement(observation.log_stretch));
            row
        };
        sample.par_iter().map(row).collect()
    }

    /// One fixed-point step towards the scatter of greatest likelihood, at which the bands' squared
    /// pulls add up to their expected values.
    fn update_scatter(&mut self, rows: &[Vec<Measurement>]) {
        // Worth a few bands, so that a node without data stays as it is.
        const INERTIA: f64 = 300.0;
        let (mut seen, mut expected) = ([INERTIA; NODES], [INERTIA; NODES]);
        for row in rows {
            let conditional = self.mixture.condition(row);
            for (band, out) in row[..row.len() - 1].iter().zip(conditional.left_out()) {
                let precision = 1.0 / out.variance;
                // Beyond 4 sigma a band counts no further.
                band.add_to(
                    &mut seen,
                    (out.residual * precision).powi(2).min(16.0 * precision),
                );
                band.add_to(&mut expected, precision);
            }
        }
        for (node, scatter) in self.scatter_dex.iter_mut().enumerate() {
            let step = (seen[node] / expected[node]).clamp(0.5, 2.0);
            *scatter = (*scatter * step.powf(0.75)).clamp(MIN_SCATTER_DEX, 0.5);
        }
    }

    /// Records the reach of the training sample.
    fn describe(&mut self, sample: &[&Observation]) {
        let reach = |values: Vec<f64>| quantiles(&values, [0.002, 0.998]);

        self.log_stretch = reach(sample.iter().map(|source| source.log_stretch).collect());
        self.mean_seds = self.log_stretch.map(|end| mean_sed_at(&self.mixture, end));
        let (mut levels, mut log_l5100, mut bluest) = (Vec::new(), Vec::new(), Vec::new());
        for source in sample {
            let fit = self.screen((*source).clone());
            let bands: Vec<_> = self.band_measurements(&fit.observation).collect();
            levels.push(self.level(fit.standing.log_stretch, &bands));
            log_l5100.push(fit.predicted(LOG_5100_AA));
            bluest.push(source.log_coverage_aa().0 + source.log_stretch);
        }
        // The extremes are partly luck, of variability and noise.
        self.level_dex = quantiles(&levels, [0.025, 0.975]);
        self.log_l5100 = reach(log_l5100);
        self.log_bluest_aa = median(&bluest);
    }
}

fn thinned(sample: Vec<&Observation>, most: usize) -> Vec<&Observation> {
    let kept = sample.len().min(most);
    (0..kept).map(|i| sample[i * sample.len() / kept]).collect()
}

fn mean_sed_at(mixture: &Mixture<FEATURES>, log_stretch: f64) -> [f64; NODES] {
    let conditional = mixture.condition(&[redshift_measurement(log_stretch)]);
    std::array::from_fn(|node| conditional.mean()[node])
}

/// SEDs of any brightness whose shapes vary smoothly (a Matern 3/2 process) about a rough one.
fn broad_start() -> Component {
    const BRIGHTNESS_DEX: f64 = 0.4;
    const SHAPE_DEX: f64 = 0.15;
    const SMOOTHNESS_DEX: f64 = 0.26;
    let cell = |index: usize| match (index / FEATURES, index % FEATURES) {
        (NODES, NODES) => 0.01,
        (NODES, _) | (_, NODES) => 0.0,
        (i, j) => {
            let distance = (GRID.log_aa[i] - GRID.log_aa[j]).abs() / SMOOTHNESS_DEX;
            let shape = SHAPE_DEX.powi(2) * (1.0 + distance) * (-distance).exp();
            BRIGHTNESS_DEX.powi(2) + shape + if i == j { 1e-4 } else { 0.0 }
        }
    };
    Component {
        weight: 1.0,
        mean: ROUGH_SED.into_iter().chain([0.35]).collect(),
        covariance: (0..FEATURES * FEATURES).map(cell).collect(),
    }
}
