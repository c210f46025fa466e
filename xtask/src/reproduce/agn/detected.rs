//! Simulated surveys of unknown area, listed as Stripe 82X is: a source counts if any band detects
//! it, a band that does not is left empty, and no flux has an error.

use anyhow::Result;
use obscuration::{
    Measurement, Model, Prior, Source,
    census::{Bins, Census},
    posterior::Scratch,
    simulate::{Params, Simulator},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Poisson};
use rayon::prelude::*;

use super::{share, sky::Sky};
use crate::{
    bat_agn::observables,
    reproduce::{Finding, Origin, Study},
};

const SURVEYS: u64 = 12;
const DETECTED: usize = 1500;
const COLUMNS: &str = "xmm_flux_0p5_2 xmm_flux_2_10 xmm_flux_0p5_10";
const REDSHIFT: [f64; 2] = [0.1, 1.0];
/// In the soft and the hard band: counts/s for 1 erg/s/cm^2, and the background's counts/s.
const RATES: [[f64; 2]; 2] = [[6.0e11, 8e-4], [1.25e11, 1.5e-3]];
/// The least detection likelihood of a listed flux.
const THRESHOLD: f64 = 12.0;

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("Simulated surveys of unknown area");
    for (name, with_errors) in [
        ("as Stripe 82X lists them", false),
        ("with every band and its error", true),
    ] {
        let surveys = (0..SURVEYS)
            .into_par_iter()
            .map(|seed| survey(seed, with_errors));
        let surveys = surveys.collect::<Result<Vec<_>>>()?;
        let gaps: Vec<f64> = surveys
            .iter()
            .map(|(truth, found)| found[1] - truth)
            .collect();
        let finding = |what: &str, value| {
            Finding::new(
                format!("{name}: {what}"),
                value,
                surveys.len(),
                Origin::Simulated,
            )
        };
        study.record(
            finding("mean error of the obscured fraction", regress::mean(&gaps))
                .expect(-0.08..=0.08),
        );
        study.record(finding("its scatter", regress::std_dev(&gaps)));
        let held = surveys
            .iter()
            .map(|(truth, found)| (found[0]..=found[2]).contains(truth));
        study.record(finding("truths in the 68 % interval", share(held).0));
    }
    Ok(())
}

/// The true obscured fraction of one survey's detected sources, and the one found.
fn survey(seed: u64, with_errors: bool) -> Result<(f64, [f64; 3])> {
    let (model, observables, rng) = (
        Model::builtin_posterior(),
        observables(COLUMNS)?,
        &mut ChaCha8Rng::seed_from_u64(seed),
    );
    let predictor = model
        .predictor(&observables, Prior::Population, Default::default())?
        .for_census();
    // With this many counts the simulator's fluxes are free of noise.
    let simulator = Simulator::new(
        model,
        &observables,
        &Params {
            counts: [1e9; 2],
            ..Params::default()
        },
    )?;
    let (sky, scratch) = (Sky::new(rng, REDSHIFT, 1.5e-14)?, &mut Scratch::default());
    let mut census = Census::new(
        &predictor,
        Bins::new(&[41.0, 43.0, 43.5, 44.0, 47.0], &REDSHIFT)?,
        None,
    );
    let mut obscured = Vec::new();
    while obscured.len() < DETECTED {
        let (agn, exposure) = (sky.agn(&simulator, rng), rng.random_range(4e3..1e4));
        let truth = |band: usize| agn.measurements[band].value;
        // Each band's expected, background and recorded counts.
        let mut counts = [[0.0; 3]; 3];
        for (band, [rate, background]) in RATES.into_iter().enumerate() {
            let (own, background) = (truth(band) * rate * exposure, background * exposure);
            counts[band] = [own, background, Poisson::new(own + background)?.sample(rng)];
        }
        counts[2] = std::array::from_fn(|at| counts[0][at] + counts[1][at]);
        let is_seen = |[_, background, all]: [f64; 3]| {
            all > background && all * (all / background).ln() - all + background > THRESHOLD
        };
        let listed = |band: usize| {
            let ([own, background, all], is_seen) = (counts[band], is_seen(counts[band]));
            let per_count = truth(band) / own;
            match (with_errors, is_seen) {
                (true, _) => Measurement::new(
                    (all - background) * per_count,
                    (all + 1.0).sqrt() * per_count,
                ),
                (false, true) => Measurement::new((all - background) * per_count, f64::NAN),
                (false, false) => Measurement::MISSING,
            }
        };
        let source = Source {
            measurements: &[0, 1, 2].map(listed),
            ..agn.source()
        };
        if counts.into_iter().any(is_seen)
            && let Ok(counted) = predictor.counted(source, &[2, 0, 1], scratch)
            && census.add(&counted)
        {
            obscured.push(agn.log_nh >= 22.0);
        }
    }
    Ok((share(obscured).0, census.finish()?.1.obscured))
}
