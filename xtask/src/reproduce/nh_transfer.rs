//! The built-in posterior away from its training sample.

use std::path::Path;

use anyhow::Result;
use obscuration::{
    Catalog, Class, Measurement, Model, Prior, Scores, Source,
    posterior::{self, Population},
    simulate::{Params, Simulator},
};
use quantities::{
    Cosmology,
    constants::{AB_ZERO_POINT_JY, TYPICAL_NH_GAL_CM2},
};

use super::{Finding, Origin, Study};
use crate::{bat_agn::observables, product::Table};

const SIMULATED: usize = 2000;
const REDSHIFTS: [f64; 5] = [0.0, 0.5, 1.0, 2.0, 3.0];
const INSTRUMENTS: [(&str, &str); 4] = [
    ("XRT", "xrt_hr1 xrt_hr2"),
    ("Chandra", "chandra_hr_ms chandra_hr_hm"),
    (
        "XMM-Newton",
        "xmm_flux_0p2_0p5 xmm_flux_0p5_1 xmm_flux_1_2 xmm_flux_2_4p5 xmm_flux_4p5_12",
    ),
    (
        "eROSITA",
        "erosita_rate_0p2_0p5 erosita_rate_0p5_1 erosita_rate_1_2 erosita_rate_2_5",
    ),
];

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("The posterior away from its training sample");
    match study.data().map(Path::to_owned) {
        Some(data) => {
            quasars(study, &data)?;
            stripe_82x(study, &data)?;
        }
        None => study.unavailable(
            "The tests on real quasars and on Stripe 82X",
            "they need --data",
        ),
    }
    simulated(study)
}

fn predictor(catalog: &Catalog) -> Result<posterior::Predictor> {
    Ok(Model::builtin_posterior().predictor(
        catalog.observables(),
        Prior::Trained,
        Cosmology::default(),
    )?)
}

/// Type 1 quasars are faint in X-rays against their mid-infrared, yet not obscured.
fn quasars(study: &mut Study, data: &Path) -> Result<()> {
    /// 2 minus a quasar's photon index.
    const SLOPE: f64 = 0.1;
    let table = Table::read(&data.join("quasars/chen2025_750.csv"))?;
    let [redshift, log_l2kev, w3, w3_error] =
        ["redshift", "log_l2kev", "wise_w3_ab", "wise_w3_err"].map(|name| table.numbers(name));
    let (redshift, log_l2kev, w3, w3_error) = (redshift?, log_l2kev?, w3?, w3_error?);
    let mut catalog = Catalog::new(observables("flux_2_10 wise_w3")?);
    for row in (0..table.rows()).filter(|&row| (log_l2kev[row] + w3[row]).is_finite()) {
        let at_2kev = 10f64
            .powf(log_l2kev[row] - Cosmology::default().log_luminosity_area_cm2(redshift[row]));
        let flux = at_2kev * (1.0 + redshift[row]).powf(SLOPE) * (5f64.powf(SLOPE) - 1.0) / SLOPE;
        let mjy = 1e3 * AB_ZERO_POINT_JY * 10f64.powf(-0.4 * w3[row]);
        let measurements = [
            Measurement::new(flux, f64::NAN),
            Measurement::new(mjy, 0.921 * w3_error[row] * mjy),
        ];
        catalog.push(Source {
            redshift: redshift[row],
            nh_gal: TYPICAL_NH_GAL_CM2,
            measurements: &measurements,
        });
    }
    // The whole posterior counts, also where a table would withhold it as unconstrained.
    let predictor = predictor(&catalog)?;
    let is_heavy = |source| {
        predictor.posterior(source).map_or(1.0, |found| {
            f64::from(Class::shares(&found.probability)[2..].iter().sum::<f64>() > 0.5)
        })
    };
    let share = regress::mean(&catalog.sources().map(is_heavy).collect::<Vec<_>>());
    study.record(
        Finding::new(
            "type 1 quasars with P(log N_H >= 23) > 0.5",
            share,
            catalog.len(),
            Origin::Real,
        )
        .expect(..=0.10),
    );
    Ok(())
}

/// Sources with a galaxy's optical spectrum should be more obscured than those with a quasar's.
fn stripe_82x(study: &mut Study, data: &Path) -> Result<()> {
    let table = Table::read(&data.join("quasars/s82x_ananna17_z_lt_1.fits"))?
        .through("nh", toml::Table::new())?;
    let (soft, hard, log_nh, class) = (
        table.numbers("SOFT_FLUX")?,
        table.numbers("HARD_FLUX")?,
        table.numbers("log_nh")?,
        table.texts("SPEC_CLASS")?,
    );
    let of = |wanted: &str| -> Vec<f64> {
        (0..table.rows())
            .filter(|&row| soft[row] > 0.0 && hard[row] > 0.0 && class[row].trim() == wanted)
            .map(|row| log_nh[row])
            .collect()
    };
    let (galaxies, quasars) = (of("GALAXY"), of("QSO"));
    // A tie, or a missing value, counts half.
    let win = |a: &f64, b: &f64| 0.5 + 0.5 * (f64::from(a > b) - f64::from(a < b));
    let wins: Vec<f64> = galaxies
        .iter()
        .flat_map(|a| quasars.iter().map(move |b| win(a, b)))
        .collect();
    let rows = galaxies.len() + quasars.len();
    study.record(
        Finding::new(
            "Stripe 82X, AUC of GALAXY against QSO",
            regress::mean(&wins),
            rows,
            Origin::Real,
        )
        .expect(0.72..),
    );
    Ok(())
}

/// Steeper spectra with more scattered and reflected light, and these shares of the classes.
pub(super) fn different(shares: [f64; 4]) -> Result<posterior::Model> {
    let usual = Model::builtin_posterior();
    let typical = usual.population;
    let population = Population {
        photon_index: typical.photon_index + 0.25,
        photon_index_obscured: typical.photon_index_obscured + 0.25,
        log_scattered: typical.log_scattered + 0.5,
        log_scattered_thick: typical.log_scattered_thick + 0.5,
        log_reflection: typical.log_reflection + 0.3,
        log_reflection_thick: typical.log_reflection_thick + 0.3,
        ..typical
    };
    Ok(posterior::Model {
        population,
        prior: Prior::Shares(shares).cells(&usual.prior)?,
        ..*usual
    })
}

fn simulated(study: &mut Study) -> Result<()> {
    let (usual, different) = (Model::builtin_posterior(), different([0.2, 0.2, 0.3, 0.3])?);
    let captions = [
        "Simulated from the model's own population: share of true columns in the 90 % interval, and four-class accuracy",
        "The same for a different population: steeper by 0.25, three times the scattered light, twice the reflection, 30 % Compton-thick",
    ];
    for (model, caption) in [usual, &different].into_iter().zip(captions) {
        let mut table = report::Table::new(
            caption,
            ["instrument".to_owned()]
                .into_iter()
                .chain(REDSHIFTS.map(|z| format!("z = {z}"))),
        );
        let mut coverages = Vec::new();
        for (instrument, names) in INSTRUMENTS {
            let mut cells = vec![report::Text::from(instrument)];
            for (seed, z) in (0..).zip(REDSHIFTS) {
                let params = Params {
                    seed,
                    redshift: [z, z],
                    ..Params::default()
                };
                let (catalog, labels) =
                    Simulator::new(model, &observables(names)?, &params)?.catalog(SIMULATED);
                let scores = Scores::of(
                    labels
                        .iter()
                        .zip(&predictor(&catalog)?.predict_all(&catalog)),
                );
                cells.push(format!("{:.3}, {:.2}", scores.coverage, scores.accuracy).into());
                coverages.push(scores.coverage);
            }
            table = table.row(cells);
        }
        let [lowest, highest] = regress::quantiles(&coverages, [0.0, 1.0]);
        let finding = |what: &str, value| Finding::new(what, value, SIMULATED, Origin::Simulated);
        if model == usual {
            study.record(
                finding("lowest coverage of any instrument and redshift", lowest).expect(0.86..),
            );
            study.record(finding("highest coverage", highest).expect(..=0.95));
        } else {
            study.record(finding(
                "lowest coverage for the different population",
                lowest,
            ));
        }
        study.table(table);
    }
    Ok(())
}
