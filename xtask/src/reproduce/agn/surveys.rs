//! Simulated flux-limited surveys, each with shares of its own, through `population`'s census.

use anyhow::{Context, Result};
use obscuration::{
    Class, Model, Prior,
    census::{Area, Bin, Bins, Census},
    posterior::{Given, Scratch},
    simulate::{Agn, Params, Simulator},
};
use quantities::{Cosmology, constants::TYPICAL_NH_GAL_CM2};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, weighted::WeightedIndex};
use rayon::prelude::*;

use super::share;
use crate::{
    bat_agn::observables,
    reproduce::{Finding, Origin, Study},
};

const EACH_KIND: u64 = 100;
const DETECTED: usize = 600;
const LOG_LX_BINS: [f64; 3] = [42.5, 44.0, 46.0];
/// Each source's flux limit lies up to this many dex above the deepest.
const DEPTH_DEX: f64 = 0.6;
/// Sources this many dex below the deepest limit, even without absorption, are not drawn.
const MARGIN_DEX: f64 = 1.1;

struct Kind {
    name: &'static str,
    /// Sources are selected on the first.
    columns: &'static str,
    deepest: f64,
    redshift: [f64; 2],
}

const KINDS: [Kind; 2] = [
    Kind {
        name: "NuSTAR with XMM-Newton",
        columns: "nustar_flux_8_24 xmm_flux_4p5_12 xmm_flux_2_4p5 xmm_flux_1_2 xmm_flux_0p5_1",
        deepest: 3e-14,
        redshift: [0.1, 1.0],
    },
    Kind {
        name: "XMM-Newton",
        columns: "xmm_flux_4p5_12 xmm_flux_2_4p5 xmm_flux_1_2 xmm_flux_0p5_1",
        deepest: 4e-15,
        redshift: [0.5, 1.5],
    },
];

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("Simulated flux-limited surveys");
    let mut all = Vec::new();
    let finding =
        |what: String, (value, count)| Finding::new(what, value, count, Origin::Simulated);
    let holds = |[lo, _, hi]: [f64; 3], truth: f64| (lo..=hi).contains(&truth);
    for (first, kind) in (0..).step_by(EACH_KIND as usize).zip(&KINDS) {
        let surveys = (first..first + EACH_KIND)
            .into_par_iter()
            .map(|seed| kind.survey(seed));
        let surveys = surveys.collect::<Result<Vec<_>>>()?;
        for class in Class::ALL {
            let pairs: Vec<_> = surveys
                .iter()
                .map(|(truth, found)| (found.classes[class as usize], truth[class as usize]))
                .collect();
            let mean = |of: fn(&([f64; 3], f64)) -> f64| {
                regress::mean(&pairs.iter().map(of).collect::<Vec<_>>())
            };
            let (bias, reach) = (
                mean(|(found, truth)| found[1] - truth),
                mean(|(found, _)| 0.5 * (found[2] - found[0])),
            );
            let what = format!(
                "{}, {}: truths in the interval (bias {bias:+.3}, half-width {reach:.3})",
                kind.name,
                class.name()
            );
            study.record(finding(
                what,
                share(pairs.iter().map(|&(found, truth)| holds(found, truth))),
            ));
        }
        all.extend(surveys);
    }
    let classes = all
        .iter()
        .flat_map(|(truth, found)| (0..4).map(|class| holds(found.classes[class], truth[class])));
    study.record(
        finding(
            "all shares: truths in the 68 % interval".into(),
            share(classes),
        )
        .expect(0.60..=0.76),
    );
    let thick = all
        .iter()
        .map(|(truth, found)| holds(found.classes[3], truth[3]));
    study
        .record(finding("Compton-thick shares: the same".into(), share(thick)).expect(0.60..=0.76));
    Ok(())
}

/// AGN for each volume and dex up to z = 1.5, by the formula of Ueda et al. (2014).
fn space_density(log_lx: f64, redshift: f64) -> f64 {
    let ratio = 10f64.powf(log_lx - 43.97);
    let turn = 1.86 * 10f64.powf(0.29 * (log_lx - 44.61).min(0.0));
    let rise = (1.0 + redshift.min(turn)).powf(4.78 + 0.84 * (log_lx - 44.0));
    rise * ((1.0 + redshift.max(turn)) / (1.0 + turn)).powf(-1.5)
        / (ratio.powf(0.96) + ratio.powf(2.71))
}

impl Kind {
    /// One survey's true shares, and what the census finds over all its bins.
    fn survey(&self, seed: u64) -> Result<([f64; 4], Bin)> {
        let (model, cosmology, rng) = (
            Model::builtin_posterior(),
            Cosmology::default(),
            &mut ChaCha8Rng::seed_from_u64(seed),
        );
        let (thick, beyond_25) = (rng.random_range(0.1..0.5), rng.random_range(0.25..0.75));
        let others: [f64; 3] = [
            rng.random_range(1.0..3.0),
            rng.random_range(0.5..1.5),
            rng.random_range(0.7..2.0),
        ];
        let [a, b, c] = others.map(|weight| weight * (1.0 - thick) / others.iter().sum::<f64>());
        let ranges = [
            (20.0, 0.6 * a),
            (21.0, 0.4 * a),
            (22.0, b),
            (23.0, c),
            (24.0, thick * (1.0 - beyond_25)),
            (25.0, thick * beyond_25),
        ];
        let columns = WeightedIndex::new(ranges.map(|range| range.1))?;

        let observables = observables(self.columns)?;
        let (predictor, simulator) = (
            model
                .predictor(&observables, Prior::Population, cosmology)?
                .for_census(),
            Simulator::new(model, &observables, &Params::default())?,
        );
        let curve = [
            [self.deepest, 0.0],
            [self.deepest * 10f64.powf(DEPTH_DEX), 1.0],
        ];
        let area = Area::new(model, cosmology, &observables[0], &curve)?;
        let mut census = Census::new(
            &predictor,
            Bins::new(&LOG_LX_BINS, &self.redshift)?,
            Some(area),
        );
        let places = self.places(cosmology);
        let (pick, scratch) = (
            WeightedIndex::new(places.iter().map(|place| place.1))?,
            &mut Scratch::default(),
        );
        let mut detected = 0;
        while detected < DETECTED {
            let [redshift, log_lx] = places[pick.sample(rng)].0;
            let log_nh = (ranges[columns.sample(rng)].0 + rng.random::<f64>()).min(25.1);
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
            let agn = simulator.observe(rng, truth);
            if agn.measurements[0].value
                > self.deepest * 10f64.powf(DEPTH_DEX * rng.random::<f64>())
                && let Ok(fit) = predictor.fit(
                    agn.source(),
                    Given {
                        always_answers: true,
                        ..Given::default()
                    },
                    scratch,
                )
            {
                detected += usize::from(
                    census.add(
                        &predictor
                            .counted(agn.source(), &fit, &[], scratch)
                            .context("a detected source has a flux")?,
                    ),
                );
            }
        }
        Ok(([a, b, c, thick], census.finish()?.1))
    }

    /// A grid of redshifts and luminosities, each with its number of AGN.
    fn places(&self, cosmology: Cosmology) -> Vec<([f64; 2], f64)> {
        const STEPS: usize = 100;
        let [near, far] = self.redshift;
        let redshift = |step: f64| near * (far / near).powf(step / STEPS as f64);
        let volume = |step: f64| {
            (cosmology.luminosity_distance_mpc(redshift(step)) / (1.0 + redshift(step))).powi(3)
        };
        let shell = |step: usize| {
            let (z, volume) = (
                redshift(step as f64 + 0.5),
                volume(step as f64 + 1.0) - volume(step as f64),
            );
            let faintest = self.deepest.log10() - MARGIN_DEX + cosmology.log_luminosity_area_cm2(z);
            let luminosities = (0..140)
                .map(|at| 40.025 + 0.05 * f64::from(at))
                .filter(move |&log_lx| log_lx > faintest);
            luminosities.map(move |log_lx| ([z, log_lx], volume * space_density(log_lx, z)))
        };
        (0..STEPS).flat_map(shell).collect()
    }
}
