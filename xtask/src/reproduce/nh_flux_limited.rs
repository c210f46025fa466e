//! Simulated flux-limited surveys, with Poisson counts down to the detection limit.

use anyhow::{Context, Result};
use obscuration::{
    Catalog, Label, Measurement, Model, Prior, Scores, Source, posterior,
    simulate::{Params, Simulator},
};
use quantities::Cosmology;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Poisson};
use xray_model::Spectrum;

use super::{Finding, Origin, Study, nh_transfer::different};
use crate::bat_agn::observables;

const DETECTED: usize = 1000;
const REDSHIFT_BINS: [[f64; 2]; 4] = [[0.05, 0.5], [0.5, 1.0], [1.0, 2.0], [2.0, 3.5]];
/// The least detection likelihood of a listed source.
const THRESHOLD: f64 = 6.0;

struct Survey {
    name: &'static str,
    columns: &'static str,
    /// Each source's exposure is drawn from this range, evenly in the logarithm.
    exposure_s: [f64; 2],
    /// Background counts/s under a source in each band.
    background: &'static [f64],
    /// The faintest source drawn, as a share of the simulator's luminosity.
    faintest: f64,
}

const SURVEYS: [Survey; 3] = [
    Survey {
        name: "eROSITA",
        columns: "erosita_flux_0p2_0p5 erosita_flux_0p5_1 erosita_flux_1_2 erosita_flux_2_5 erosita_flux_5_8",
        exposure_s: [70.0, 400.0],
        background: &[2e-3, 3e-3, 3e-3, 5e-3, 5e-3],
        faintest: 0.3,
    },
    Survey {
        name: "XMM-Newton",
        columns: "xmm_flux_0p2_0p5 xmm_flux_0p5_1 xmm_flux_1_2 xmm_flux_2_4p5 xmm_flux_4p5_12",
        exposure_s: [5e3, 5e4],
        background: &[6e-4, 6e-4, 7e-4, 9e-4, 2e-3],
        faintest: 0.05,
    },
    Survey {
        name: "ACIS-I",
        columns: "acisi_flux_0p5_2 acisi_flux_2_7",
        exposure_s: [2e4, 1.6e5],
        background: &[1.5e-5, 4e-5],
        faintest: 0.02,
    },
];

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.section("Simulated flux-limited surveys");
    let other_spectra = different([0.35, 0.25, 0.2, 0.2])?;
    let other_columns = posterior::Model {
        population: Model::builtin_posterior().population,
        ..other_spectra.clone()
    };
    for (name, lowest) in coverages(study, &other_columns, "other columns")? {
        study.record(Finding::new(name, lowest, DETECTED, Origin::Simulated).expect(0.85..));
    }
    // No interval can allow for any spectra whatever, so this is shown and not checked.
    for (name, lowest) in coverages(study, &other_spectra, "other columns and spectra")? {
        study.record(Finding::new(name, lowest, DETECTED, Origin::Simulated));
    }
    Ok(())
}

/// Tabulates every survey of one population, and returns each one's lowest coverage.
fn coverages(
    study: &mut Study,
    model: &posterior::Model,
    population: &str,
) -> Result<Vec<(String, f64)>> {
    let mut found = Vec::new();
    let bins = REDSHIFT_BINS.map(|[near, far]| format!("z = {near}-{far}"));
    let mut table = report::Table::new(
        format!(
            "With {population}: share of true columns in the 90 % interval, and share of sources that get one"
        ),
        ["survey".to_owned()].into_iter().chain(bins),
    );
    for survey in &SURVEYS {
        let samples = (0..)
            .zip(REDSHIFT_BINS)
            .map(|(seed, bin)| survey.observe(model, seed, bin));
        let samples = samples.collect::<Result<Vec<_>>>()?;
        for (version, errors) in ["with errors", "without errors"].into_iter().enumerate() {
            let name = format!("{}, {errors}", survey.name);
            let (mut cells, mut lowest) = (vec![name.clone()], 1.0f64);
            for (catalogs, labels) in &samples {
                let catalog = &catalogs[version];
                let predictor = Model::builtin_posterior().predictor(
                    catalog.observables(),
                    Prior::Population,
                    Cosmology::default(),
                )?;
                let scores = Scores::of(labels.iter().zip(&predictor.predict_all(catalog)));
                let answered = scores.answered as f64 / DETECTED as f64;
                cells.push(format!("{:.3}, {answered:.2}", scores.coverage));
                // A bin without any answer must fail.
                lowest = lowest.min(scores.coverage.max(0.0));
            }
            table = table.row(cells);
            found.push((format!("{name}, {population}: lowest coverage"), lowest));
        }
    }
    study.table(table);
    Ok(found)
}

impl Survey {
    /// The detected sources of one redshift bin, with and without errors, and their true columns.
    fn observe(
        &self,
        model: &posterior::Model,
        seed: u64,
        redshift: [f64; 2],
    ) -> Result<([Catalog; 2], Vec<Label>)> {
        let observables = observables(self.columns)?;
        let photons = Spectrum::power_law(1.8).photons();
        let mut rates_per_flux = Vec::new();
        for observable in &observables {
            let (instrument, [lo, hi]) = (observable.instrument().zip(observable.kev()))
                .context("a survey lists an instrument's fluxes")?;
            let rate = instrument.band(lo, hi)?.measure(&photons);
            rates_per_flux.push(rate / observable.bands()?[0].measure(&photons));
        }
        // With this many counts the simulator's fluxes are free of noise.
        let params = Params {
            seed,
            redshift,
            counts: [1e9; 2],
            ..Params::default()
        };
        let simulator = Simulator::new(model, &observables, &params)?;
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut catalogs = [(); 2].map(|()| Catalog::new(observables.clone()));
        let mut labels = Vec::new();
        for agn in (0..).map(|index| simulator.agn(index)) {
            // The number of sources above a luminosity falls as its inverse.
            let scale = self.faintest / rng.random_range(0.01..1.0);
            let [short, long] = self.exposure_s;
            let exposure = short * (long / short).powf(rng.random());
            let (mut cells, mut counted, mut expected) = (Vec::new(), 0.0, 0.0);
            for ((truth, rate), background) in agn
                .measurements
                .iter()
                .zip(&rates_per_flux)
                .zip(self.background)
            {
                let (per_flux, background) = (rate * exposure, background * exposure);
                let counts: f64 =
                    Poisson::new(scale * truth.value * per_flux + background)?.sample(rng);
                let (net, error) = ((counts - background).max(0.0), (counts + 0.75).sqrt());
                cells.push(Measurement::new(net / per_flux, error / per_flux));
                counted += counts;
                expected += background;
            }
            if counted <= expected
                || counted * (counted / expected).ln() - counted + expected < THRESHOLD
            {
                continue;
            }
            for catalog in &mut catalogs {
                catalog.push(Source {
                    measurements: &cells,
                    ..agn.source()
                });
                cells.iter_mut().for_each(|cell| cell.error = f64::NAN);
            }
            labels.push(Label::new(agn.log_nh));
            if labels.len() == DETECTED {
                break;
            }
        }
        Ok((catalogs, labels))
    }
}
