//! Simulated flux-limited surveys, each with shares of its own, through `population`'s census.

use anyhow::Result;
use obscuration::{
    Class, Measurement, Model, Prior,
    census::{Area, Bin, Bins, Census},
    posterior::Scratch,
    simulate::{Params, Simulator},
};
use quantities::Cosmology;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Poisson};
use rayon::prelude::*;

use super::{share, sky::Sky};
use crate::{
    bat_agn::observables,
    reproduce::{Finding, Origin, Study},
};

const EACH_KIND: u64 = 67;
/// The census's systematic error was chosen on lower seeds.
const FIRST_SEED: u64 = 1000;
const DETECTED: usize = 600;
const LOG_LX_BINS: [f64; 3] = [42.5, 44.0, 46.0];
/// Each source's flux limit lies up to this many dex above the deepest.
const DEPTH_DEX: f64 = 0.6;
/// The counts that a source at the deepest limit gives, in any band of that flux.
const DEEPEST_COUNTS: f64 = 25.0;

struct Kind {
    name: &'static str,
    /// Sources are selected on the first.
    columns: &'static str,
    deepest: f64,
    redshift: [f64; 2],
}

const KINDS: [Kind; 3] = [
    Kind {
        name: "XMM-Newton, soft",
        columns: "xmm_flux_0p5_2 xmm_flux_2_4p5 xmm_flux_4p5_12",
        deepest: 1e-15,
        redshift: [0.5, 1.5],
    },
    Kind {
        name: "NuSTAR with XMM-Newton",
        columns: "nustar_flux_8_24 xmm_flux_4p5_12 xmm_flux_2_4p5 xmm_flux_1_2 xmm_flux_0p5_1",
        deepest: 3e-14,
        redshift: [0.1, 1.0],
    },
    Kind {
        name: "XMM-Newton, hard",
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
    for (first, kind) in (FIRST_SEED..).step_by(EACH_KIND as usize).zip(&KINDS) {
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

impl Kind {
    /// One survey's true shares, and what the census finds over all its bins.
    fn survey(&self, seed: u64) -> Result<([f64; 4], Bin)> {
        let (model, cosmology, rng) = (
            Model::builtin_posterior(),
            Cosmology::default(),
            &mut ChaCha8Rng::seed_from_u64(seed),
        );
        let sky = Sky::new(rng, self.redshift, self.deepest)?;
        let observables = observables(self.columns)?;
        let (predictor, simulator) = (
            model
                .predictor(&observables, Prior::Population, cosmology)?
                .for_census(),
            Simulator::new(
                model,
                &observables,
                &Params {
                    counts: [1e9; 2],
                    ..Params::default()
                },
            )?,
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
        let scratch = &mut Scratch::default();
        let mut detected = 0;
        while detected < DETECTED {
            let mut agn = sky.agn(&simulator, rng);
            let per_count = self.deepest / DEEPEST_COUNTS;
            for cell in &mut agn.measurements {
                let counts: f64 = Poisson::new(cell.value / per_count + 1e-6)?.sample(rng);
                *cell = Measurement::new(counts * per_count, (counts + 1.0).sqrt() * per_count);
            }
            if agn.measurements[0].value
                > self.deepest * 10f64.powf(DEPTH_DEX * rng.random::<f64>())
                && let Ok(counted) = predictor.counted(agn.source(), &[], scratch)
            {
                detected += usize::from(census.add(&counted));
            }
        }
        Ok((sky.shares, census.finish()?.1))
    }
}
