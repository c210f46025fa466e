//! A simulated sky of AGN, with shares of the classes that are drawn at random.

use anyhow::Result;
use obscuration::simulate::{Agn, Simulator};
use quantities::{Cosmology, constants::TYPICAL_NH_GAL_CM2};
use rand::{Rng, RngExt};
use rand_distr::{Distribution, weighted::WeightedIndex};

/// Sources this many dex below the deepest limit, even without absorption, are not drawn.
const MARGIN_DEX: f64 = 1.1;

pub(super) struct Sky {
    /// From 10 to 50 % are Compton-thick.
    pub(super) shares: [f64; 4],
    /// Each dex of the column, from 20 on.
    columns: WeightedIndex<f64>,
    places: Vec<([f64; 2], f64)>,
    pick: WeightedIndex<f64>,
}

impl Sky {
    /// For a survey whose faintest flux is `deepest`.
    pub(super) fn new(rng: &mut impl Rng, redshift: [f64; 2], deepest: f64) -> Result<Self> {
        let (thick, beyond_25) = (rng.random_range(0.1..0.5), rng.random_range(0.25..0.75));
        let others: [f64; 3] = [
            rng.random_range(1.0..3.0),
            rng.random_range(0.5..1.5),
            rng.random_range(0.7..2.0),
        ];
        let [a, b, c] = others.map(|weight| weight * (1.0 - thick) / others.iter().sum::<f64>());
        let places = places(redshift, deepest);
        Ok(Self {
            shares: [a, b, c, thick],
            columns: WeightedIndex::new([
                0.6 * a,
                0.4 * a,
                b,
                c,
                thick * (1.0 - beyond_25),
                thick * beyond_25,
            ])?,
            pick: WeightedIndex::new(places.iter().map(|place| place.1))?,
            places,
        })
    }

    /// One more source, whether or not it would be detected.
    pub(super) fn agn(&self, simulator: &Simulator, rng: &mut impl Rng) -> Agn {
        let [redshift, log_lx] = self.places[self.pick.sample(rng)].0;
        let log_nh = (20.0 + self.columns.sample(rng) as f64 + rng.random::<f64>()).min(25.1);
        let truth = Agn {
            ra: 0.0,
            dec: 0.0,
            redshift,
            nh_gal: TYPICAL_NH_GAL_CM2,
            log_nh,
            log_lx,
            photon_index: f64::NAN,
            measurements: Vec::new(),
        };
        simulator.observe(rng, truth)
    }
}

/// AGN for each volume and dex up to z = 1.5, by the formula of Ueda et al. (2014).
fn space_density(log_lx: f64, redshift: f64) -> f64 {
    let ratio = 10f64.powf(log_lx - 43.97);
    let turn = 1.86 * 10f64.powf(0.29 * (log_lx - 44.61).min(0.0));
    let rise = (1.0 + redshift.min(turn)).powf(4.78 + 0.84 * (log_lx - 44.0));
    rise * ((1.0 + redshift.max(turn)) / (1.0 + turn)).powf(-1.5)
        / (ratio.powf(0.96) + ratio.powf(2.71))
}

/// A grid of redshifts and luminosities, each with its number of AGN.
fn places([near, far]: [f64; 2], deepest: f64) -> Vec<([f64; 2], f64)> {
    const STEPS: usize = 100;
    let cosmology = Cosmology::default();
    let redshift = |step: f64| near * (far / near).powf(step / STEPS as f64);
    let volume = |step: f64| {
        (cosmology.luminosity_distance_mpc(redshift(step)) / (1.0 + redshift(step))).powi(3)
    };
    let shell = |step: usize| {
        let (z, volume) = (
            redshift(step as f64 + 0.5),
            volume(step as f64 + 1.0) - volume(step as f64),
        );
        let faintest = deepest.log10() - MARGIN_DEX + cosmology.log_luminosity_area_cm2(z);
        let luminosities = (0..140)
            .map(|at| 40.025 + 0.05 * f64::from(at))
            .filter(move |&log_lx| log_lx > faintest);
        luminosities.map(move |log_lx| ([z, log_lx], volume * space_density(log_lx, z)))
    };
    (0..STEPS).flat_map(shell).collect()
}
