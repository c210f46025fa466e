//! Simulated AGN of known column, drawn from a model's population.

mod light;
mod observer;

use std::f64::consts::LN_10;

use quantities::Cosmology;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{ChiSquared, Distribution, StandardNormal};
use rayon::prelude::*;
use xray_model::Sampling;

pub use observer::{Depth, Observer};

use crate::spectrum::{CUTOFF_KEV, CUTOFF_SCATTER_PER_KEV};
use crate::{
    Catalog, Error, Kind, Label, Measurement, Observable, Source, grid, mid_infrared, pile_up,
    posterior::{
        self, MAX_REDSHIFT, MID_INFRARED_DIMMING, MID_INFRARED_SLOPE_SCATTER, burial,
        large_change_dex, thickness,
    },
};
use light::Light;

/// Settings of a simulation.
///
/// | setting | default | meaning |
/// |---|---|---|
/// | `seed` | 0 | the same seed gives the same sources |
/// | `redshift` | 0.005 to 0.15 | drawn evenly, within 0 to 10 |
/// | `counts` | 50 to 2000 | per focusing instrument, drawn evenly in the logarithm |
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Params {
    /// Seed of the random numbers.
    pub seed: u64,
    /// Lowest and highest redshift.
    pub redshift: [f64; 2],
    /// Fewest and most counts.
    pub counts: [f64; 2],
    /// The cosmology that turns luminosities into fluxes.
    pub cosmology: Cosmology,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            seed: 0,
            redshift: [0.005, 0.15],
            counts: [50.0, 2000.0],
            cosmology: Cosmology::default(),
        }
    }
}

/// One simulated source.
#[derive(Debug, Clone, PartialEq)]
pub struct Agn {
    /// Right ascension in degrees.
    pub ra: f64,
    /// Declination in degrees.
    pub dec: f64,
    /// Redshift.
    pub redshift: f64,
    /// The Galactic column in cm^-2, drawn at random and unrelated to the position.
    pub nh_gal: f64,
    /// The true log N_H.
    pub log_nh: f64,
    /// log of the 2-10 keV luminosity before absorption, in erg/s, when the first instrument other
    /// than a monitor saw it.
    pub log_lx: f64,
    /// The photon index of its continuum.
    pub photon_index: f64,
    /// One measurement for each observable.
    pub measurements: Vec<Measurement>,
}

impl Agn {
    /// log of nu L_nu at rest 2 keV before absorption, for a power law of its index.
    pub fn log_l2kev(&self) -> f64 {
        self.log_lx
            - xray_model::components::power_law_integral(
                self.photon_index - 1.0,
                5f64.sqrt().ln(),
                5f64.ln(),
            )
            .log10()
    }

    /// What an estimator may know of it.
    pub fn source(&self) -> Source<'_> {
        Source {
            redshift: self.redshift,
            nh_gal: self.nh_gal,
            measurements: &self.measurements,
        }
    }
}

/// Draws sources, each of which depends only on the seed and its own number.
#[derive(Debug, Clone)]
pub struct Simulator {
    model: posterior::Model,
    params: Params,
    observables: Vec<Observable>,
    observer: Observer,
}

fn normal(rng: &mut impl Rng) -> f64 {
    StandardNormal.sample(rng)
}

fn between(rng: &mut impl Rng, [lo, hi]: [f64; 2]) -> f64 {
    lo + (hi - lo) * rng.random::<f64>()
}

impl Simulator {
    /// Prepares to draw from a model's population and prior, and to measure these observables.
    pub fn new(
        model: &posterior::Model,
        observables: &[Observable],
        params: &Params,
    ) -> Result<Self, Error> {
        model.validate()?;
        let ([near, far], [fewest, most]) = (params.redshift, params.counts);
        for (name, value, range, allowed) in [
            ("min_redshift", near, 0.0..=MAX_REDSHIFT, "from 0 to 10"),
            (
                "max_redshift",
                far,
                near..=MAX_REDSHIFT,
                "from the lowest redshift to 10",
            ),
            ("min_counts", fewest, 1.0..=1e9, "from 1 to 1e9"),
            (
                "max_counts",
                most,
                fewest..=1e9,
                "from the fewest counts to 1e9",
            ),
        ] {
            if !range.contains(&value) {
                return Err(Error::BadSetting {
                    name,
                    value,
                    allowed,
                });
            }
        }
        Ok(Self {
            model: model.clone(),
            params: *params,
            observables: observables.to_vec(),
            observer: Observer::new(observables)?,
        })
    }

    /// The first sources as a catalogue, with their true columns.
    pub fn catalog(&self, count: usize) -> (Catalog, Vec<Label>) {
        let sources: Vec<Agn> = (0..count)
            .into_par_iter()
            .map(|index| self.agn(index as u64))
            .collect();
        let mut catalog = Catalog::new(self.observables.clone());
        sources.iter().for_each(|agn| catalog.push(agn.source()));
        (
            catalog,
            sources.iter().map(|agn| Label::new(agn.log_nh)).collect(),
        )
    }

    /// One source.
    pub fn agn(&self, index: u64) -> Agn {
        let rng = &mut ChaCha8Rng::seed_from_u64(self.params.seed);
        rng.set_stream(index);
        let (ra, dec) = (
            between(rng, [0.0, 360.0]),
            between(rng, [-1.0, 1.0]).asin().to_degrees(),
        );
        let redshift = between(rng, self.params.redshift).max(1e-3);
        let nh_gal = 10f64.powf(20.5 + 0.3 * normal(rng));
        let log_nh = grid::quantile(&self.model.prior, rng.random());
        // Luminosities rise with distance as in surveys: Seyferts nearby, quasars far away.
        let log_lx = 44.7 + 1.5 * (redshift / (redshift + 0.3)).log10() + 0.35 * normal(rng);
        self.observe(
            rng,
            Agn {
                ra,
                dec,
                redshift,
                nh_gal,
                log_nh,
                log_lx,
                photon_index: f64::NAN,
                measurements: Vec::new(),
            },
        )
    }

    /// Gives a source of known column and luminosity a spectrum, and measures it.
    pub fn observe(&self, rng: &mut impl Rng, truth: Agn) -> Agn {
        let Agn {
            redshift,
            nh_gal,
            log_nh,
            log_lx,
            ..
        } = truth;
        let population = &self.model.population;
        let log_area = self.params.cosmology.log_luminosity_area_cm2(redshift);
        let depth = Depth {
            counts: between(rng, self.params.counts.map(f64::ln)).exp(),
            bat_snr: between(rng, [1.8, 3.5]).exp(),
        };

        // One factor on every scatter turns Gaussians into a Student distribution.
        let freedom = population.tail_freedom;
        let spread =
            ChiSquared::new(freedom).map_or(1.0, |chi| (freedom / chi.sample(rng)).sqrt().min(3.0));
        let mut typical =
            self.typical_light(rng, log_nh, spread, Light::new(redshift, nh_gal, 0.0));
        let mut first_change = Some(spread * population.variability * normal(rng));
        let log_continuum = log_lx
            - population.log_unabsorbed(log_nh, typical.scattered, typical.reflection)
            - burial(log_nh) * population.burial_scatter * normal(rng)
            - first_change.unwrap_or_default();
        typical.flux = 10f64.powf(log_continuum - log_area);
        let mut measurements = vec![Measurement::MISSING; self.observables.len()];
        for epoch in &self.observer.epochs {
            let mut light = typical;
            let mut draw = |scatter: f64| spread * scatter * normal(rng);
            if epoch.example.is_bat() {
                light.flux *= 10f64.powf(population.bat_offset);
            } else {
                light.flux *= 10f64.powf(
                    first_change
                        .take()
                        .unwrap_or_else(|| draw(population.variability)),
                );
                light.photon_index += draw(population.photon_index_variability);
                light.nh *= 10f64.powf(
                    draw(population.column_variability)
                        * f64::from(epoch.example.detector().is_some()),
                );
            }
            if epoch.example.is_sampled(Sampling::Archival) {
                light.flux *=
                    10f64.powf(population.rosat_offset + draw(population.rosat_variability));
            } else if !epoch.example.is_bat() {
                light.flux *= 10f64.powf(draw(epoch.example.calibration_dex()));
            }
            let pile_up_draw = 1.0 + draw(1.0);
            let scatter_dex = spread * population.band_scatter;
            let mut observe = |light: &Light, measurements: &mut [Measurement]| {
                let photons = light.photons(epoch.bins.clone());
                epoch.observe(&photons, depth, scatter_dex, rng, measurements);
            };
            observe(&light, &mut measurements);
            let severity = pile_up::severity(&self.observables, &measurements);
            if severity > 0.0 && epoch.example.piles_up() {
                light.flux /= 10f64.powf(pile_up::loss_dex(severity) * pile_up_draw.max(0.0));
                light.photon_index -= f64::from(severity) * population.pile_up * pile_up_draw;
                observe(&light, &mut measurements);
            }
        }

        let implied_log_lx = log_continuum
            + population.mid_infrared_offset
            + spread * population.mid_infrared_scatter * normal(rng);
        let log_f6um = mid_infrared::stern_log_l6um(implied_log_lx) - log_area;
        let dimming = f64::from(MID_INFRARED_DIMMING) * thickness(log_nh)
            + f64::from(MID_INFRARED_SLOPE_SCATTER) * normal(rng);
        for (measurement, observable) in measurements.iter_mut().zip(&self.observables) {
            if let Kind::Wise(band) = observable.kind {
                const ERROR: f64 = 0.03;
                let rest_um = mid_infrared::WAVELENGTH_UM[band] / (1.0 + redshift);
                let log_flux = log_f6um + mid_infrared::log_template(rest_um)
                    - dimming * (12.0 / rest_um).log10().max(0.0);
                let mjy = (LN_10 * log_flux + ERROR * normal(rng)).exp()
                    / mid_infrared::nu_f_nu(band, 1.0);
                *measurement = Measurement::new(mjy, ERROR * mjy);
            }
        }
        Agn {
            measurements,
            photon_index: typical.photon_index,
            ..truth
        }
    }

    /// Draws what all epochs of a source share.
    fn typical_light(&self, rng: &mut impl Rng, log_nh: f64, spread: f64, bare: Light) -> Light {
        let population = &self.model.population;
        let changes = rng.random::<f64>() < population.changing_share;
        let leaks = rng.random::<f64>() < population.leaky_share;
        let log_nh = if log_nh <= grid::FLOOR {
            grid::typical_log_nh(0)
        } else {
            log_nh
        };
        let log_nh = log_nh
            + if changes {
                large_change_dex(log_nh) * normal(rng)
            } else {
                0.0
            };
        let mut draw = |mean: f64, scatter: f64| mean + spread * scatter * normal(rng);
        let log_scattered =
            population.mean_log_scattered(log_nh) + if leaks { population.leak_dex } else { 0.0 };
        let reflector = 10f64.powf(draw(0.0, population.reflection_scatter));
        Light {
            photon_index: draw(
                population.mean_photon_index(log_nh),
                population.photon_index_scatter,
            ),
            cutoff_shift_per_kev: draw(0.0, CUTOFF_SCATTER_PER_KEV).max(-1.0 / CUTOFF_KEV),
            nh: 10f64.powf(log_nh + population.torus_shift(log_nh)),
            scattered: 10f64
                .powf(draw(log_scattered, population.scattered_scatter))
                .min(1.0),
            reflection: reflector * 10f64.powf(population.mean_log_reflection(log_nh)),
            torus: (grid::cell_of(log_nh), reflector * population.torus),
            reflection_in_view: population.reflection_in_view,
            soft_excess: 10f64.powf(draw(
                population.log_soft_excess,
                population.soft_excess_scatter,
            )),
            plasma: 10f64.powf(population.log_plasma),
            ..bare
        }
    }
}
