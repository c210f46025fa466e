//! Simulated sources with both sides: whether the intervals hold, and whether a false pair is caught.

use anyhow::{Context, Result};
use bolometric::{Interval, Model};
use joint::{Agn, Answer, Estimator, Memory, Simulator, Source, Status};
use obscuration::{Measurement, Prior, simulate::Params};
use rayon::prelude::*;
use sed::Band;

use super::share;
use crate::{
    bat_agn::observables,
    reproduce::{Finding, Origin, Study},
};

const SOURCES: u64 = 6000;
const BANDS: &str =
    "galex_nuv sdss_u sdss_g sdss_r sdss_i sdss_z vista_j vista_ks wise_w1 wise_w2 wise_w3 wise_w4";
const XRAYS: &str = "xmm_flux_0p2_0p5 xmm_flux_0p5_1 xmm_flux_1_2 xmm_flux_2_4p5 xmm_flux_4p5_12";

/// A column's name, its interval and its true value.
type Column = (&'static str, fn(&Answer) -> Interval, fn(&Agn) -> f64);

const COLUMNS: [Column; 11] = [
    ("log_lbol", Answer::log_lbol, |it| {
        it.photometry.true_log_lbol
    }),
    ("log_lx", Answer::log_lx, |it| it.xrays.log_lx),
    (
        "log_nh",
        |it| Interval {
            value: it.xrays.log_nh,
            lo: it.xrays.log_nh_lo,
            hi: it.xrays.log_nh_hi,
        },
        |it| it.xrays.log_nh,
    ),
    (
        "log_kx",
        |it| it.log_kx,
        |it| it.photometry.true_log_lbol - it.xrays.log_lx,
    ),
    (
        "alpha_ox",
        |it| it.alpha_ox,
        |it| (it.xrays.log_l2kev() - it.photometry.true_log_nucleus[2]) / 2.605 - 1.0,
    ),
    // A nucleus without dust lies in any interval that starts at 0.
    (
        "agn_ebv, where there is dust",
        |it| it.photometry.parts.ebv,
        |it| {
            Some(it.photometry.true_ebv)
                .filter(|&ebv| ebv > 0.0)
                .unwrap_or(f64::NAN)
        },
    ),
    (
        "agn_fraction",
        |it| it.photometry.parts.fraction,
        |it| it.photometry.true_fraction,
    ),
    (
        "log_l5100_agn",
        |it| it.photometry.parts.log_l5100,
        |it| it.photometry.true_log_nucleus[0],
    ),
    (
        "log_l6um_agn",
        |it| it.photometry.parts.log_l6um,
        |it| it.photometry.true_log_nucleus[4],
    ),
    (
        "log_mstar",
        |it| it.photometry.parts.log_mstar,
        |it| it.photometry.true_log_mstar,
    ),
    (
        "log_edd_ratio, given the mass",
        |it| {
            Interval::around(
                it.photometry.estimate.log_edd_ratio,
                it.photometry.estimate.log_edd_ratio_error,
            )
        },
        |it| it.photometry.true_log_lbol - it.photometry.log_mbh - 1.3e38f64.log10(),
    ),
];

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("Simulated sources with photometry and X-rays");
    let bands = BANDS
        .split(' ')
        .map(Band::named)
        .collect::<Option<Vec<_>>>()
        .context("a band is unknown")?;
    let xrays = observables(XRAYS)?;
    let simulator = Simulator::new(
        &bands,
        &xrays,
        &Params {
            seed: 19,
            redshift: [0.05, 1.5],
            ..Params::default()
        },
    )?;
    let sources: Vec<Agn> = (0..SOURCES)
        .into_par_iter()
        .map(|number| simulator.agn(number))
        .collect();
    let alone = || bolometric::Estimator::new(Model::builtin(), &bands, &Default::default());
    let predictor = obscuration::Model::builtin_posterior().predictor(
        &xrays,
        Prior::Population,
        Default::default(),
    )?;
    let estimator = Estimator::new(alone(), predictor);
    // Each source with its X-ray fluxes times a factor.
    let answers = |factor: f64| -> Vec<Answer> {
        let answer = |memory: &mut Memory, agn: &Agn| {
            let scaled = |it: &Measurement| Measurement::new(it.value * factor, it.error * factor);
            let measurements = &agn
                .xrays
                .measurements
                .iter()
                .map(scaled)
                .collect::<Vec<_>>();
            let xrays = Ok(obscuration::Source {
                measurements,
                ..agn.xrays.source()
            });
            estimator.estimate(
                &Source {
                    photometry: Ok(agn.photometry.source()),
                    xrays,
                },
                memory,
            )
        };
        sources
            .par_iter()
            .map_init(Memory::default, answer)
            .collect()
    };
    let finding = |what: &str, (value, count)| Finding::new(what, value, count, Origin::Simulated);
    let found = answers(1.0);
    let ok: Vec<usize> = (0..found.len())
        .filter(|&row| found[row].flags.status() == Status::Ok)
        .collect();
    for (name, interval, truth) in COLUMNS {
        let pairs = ok
            .iter()
            .map(|&row| (interval(&found[row]), truth(&sources[row])));
        let held = pairs
            .filter(|(it, truth)| (it.value + truth).is_finite())
            .map(|(it, truth)| (it.lo..=it.hi).contains(&truth));
        let stated = if name == "log_nh" { 0.90 } else { 0.68 };
        // Masses of stars miss the aim: see docs/validation.md.
        let most = stated + if name == "log_mstar" { 0.09 } else { 0.06 };
        study.record(
            finding(&format!("truths in the interval of {name}"), share(held))
                .expect(stated - 0.06..=most),
        );
    }

    let hidden: Vec<usize> = ok
        .iter()
        .copied()
        .filter(|&row| sources[row].photometry.true_ebv > 1.5)
        .collect();
    let photometry: Vec<_> = hidden
        .iter()
        .map(|&row| sources[row].photometry.source())
        .collect();
    let widths = alone()
        .decompose_all(&photometry)
        .into_iter()
        .zip(&hidden)
        .map(|(own, &row)| [own.estimate.error(), found[row].photometry.estimate.error()]);
    let (before, after): (Vec<f64>, Vec<f64>) = widths
        .filter(|pair| pair[0].is_finite())
        .map(Into::into)
        .unzip();
    let before = regress::mean(&before);
    study.record(finding(
        "obscured AGN: half-width of lbol's interval",
        (before, after.len()),
    ));
    study.record(
        finding("the same of agn's", (regress::mean(&after), after.len())).expect(..before),
    );

    let disagrees = |answer: &Answer| answer.flags.contains(Status::SidesDisagree);
    study.record(
        finding(
            "true pairs called sides_disagree",
            share(found.iter().map(disagrees)),
        )
        .expect(..=0.05),
    );
    for (factor, least) in [(0.1, 0.0), (0.01, 0.9), (100.0, 0.9)] {
        let false_pairs = answers(factor);
        let blue = ok.iter().filter(|&&row| {
            sources[row].photometry.true_ebv == 0.0
                && sources[row].xrays.log_nh < 22.0
                && sources[row].photometry.true_fraction > 0.5
        });
        let what = format!("blue quasars that are not ok with {factor} times their X-rays");
        let caught = finding(
            &what,
            share(blue.map(|&row| false_pairs[row].flags.status() != Status::Ok)),
        );
        study.record(if least > 0.0 {
            caught.expect(least..)
        } else {
            caught
        });
    }
    Ok(())
}
