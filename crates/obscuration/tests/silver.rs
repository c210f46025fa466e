use obscuration::{
    Catalog, Label, Measurement, Method, Model, Source, Status,
    mid_infrared::VEGA_MJY,
    silver::{Features, Holdout, Missing, PAPER_FEATURES, Params, Sample},
    simulate::{self, Simulator},
};
use xray_model::{Instrument, Spectrum};

use crate::{estimates, observables, one_source, value};

fn names() -> String {
    format!(
        "wise_w1 wise_w2 wise_w3 wise_w4 flux_2_10 {}",
        PAPER_FEATURES[7..17].join(" ")
    )
}

fn sample(catalog: &Catalog, labels: &[Label]) -> Sample {
    Sample::new(catalog, labels, &PAPER_FEATURES.map(String::from)).unwrap()
}

/// Eighty rows from a formula that NumPy can repeat.
fn formula_catalog() -> (Catalog, Vec<Label>) {
    let (mut catalog, mut labels) = (Catalog::new(observables(&names())), Vec::new());
    for row in (0..80).map(f64::from) {
        let wave: [f64; 16] = std::array::from_fn(|column| {
            ((row + 1.0) * (column as f64 + 1.0) * 0.37 + row * row * 0.011).sin()
        });
        let magnitudes: [f64; 4] =
            std::array::from_fn(|band| [10.0, 9.3, 6.5, 4.0][band] + 0.4 * wave[band]);
        let wise = (0..4).map(|band| VEGA_MJY[band] * 10f64.powf(-0.4 * magnitudes[band]));
        let soft = [
            3e-12 * 10f64.powf(0.5 * wave[4]),
            0.8 * wave[5],
            0.8 * wave[6],
        ];
        let measurements: Vec<_> = wise
            .chain(soft)
            .chain(wave[7..15].iter().map(|w| 1e-5 * (2.0 + w)))
            .map(value)
            .collect();
        catalog.push(Source {
            redshift: 0.03,
            nh_gal: 3e20,
            measurements: &measurements,
        });
        labels.push(Label::new(
            22.0 + 1.2 * wave[6] - wave[4]
                + 0.5 * (magnitudes[1] - magnitudes[2] - 2.8)
                + 0.3 * wave[15],
        ));
    }
    (catalog, labels)
}

#[test]
fn predictions_equal_scikit_learns_although_the_colours_have_rank_three() {
    let (catalog, labels) = formula_catalog();
    let sample = sample(&catalog, &labels);
    let model = Params::default()
        .fit_rows(&sample, &(0..76).collect::<Vec<_>>())
        .unwrap();
    assert_eq!(model.linear.rank, 14);
    let scikit_learn = [
        22.472_123_101_340,
        20.658_753_253_597,
        23.652_596_529_681,
        21.342_407_999_547,
    ];
    for (found, expected) in model
        .predict_rows(&sample, &[76, 77, 78, 79])
        .iter()
        .zip(scikit_learn)
    {
        assert!(
            (found.log_nh - expected).abs() < 1e-8,
            "{} for {expected}",
            found.log_nh
        );
    }
}

#[test]
fn gaps_are_filled_by_the_papers_rules() {
    let (catalog, labels) = formula_catalog();
    let sample = sample(&catalog, &labels);
    let model = Params::default().fit(&sample).unwrap();
    let features = Features::new(catalog.observables()).unwrap();
    let without = |gone: std::ops::Range<usize>, missing| {
        let mut measurements = catalog.source(0).measurements.to_vec();
        measurements[gone].fill(Measurement::MISSING);
        model
            .predictor(&features, missing)
            .unwrap()
            .predict(Source {
                measurements: &measurements,
                ..catalog.source(0)
            })
    };
    let with = |start: usize, values: &[f64]| {
        let mut row = sample.row(0).to_vec();
        row[start..][..values.len()].copy_from_slice(values);
        model.linear.predict(&row)
    };
    let faintest = (0..80)
        .min_by(|&a, &b| sample.row(a)[17].total_cmp(&sample.row(b)[17]))
        .unwrap();
    assert_eq!(without(7..15, None).status(), Status::FilledIn);
    assert!((without(7..15, None).log_nh - with(9, &sample.row(faintest)[9..])).abs() < 1e-9);
    assert!(
        (without(3..4, None).log_nh - with(0, &[1.064, 4.2725, 6.7995, 3.1725, 5.825, 2.6835]))
            .abs()
            < 1e-9
    );
    assert_eq!(without(5..7, None).status(), Status::NoSoftXrays);
    let column = |index: usize| {
        (0..80)
            .map(|row| sample.row(row)[index])
            .collect::<Vec<_>>()
    };
    assert!(
        (without(5..6, Some(Missing::Mean)).log_nh
            - with(7, &[7, 8].map(|i| regress::mean(&column(i)))))
        .abs()
            < 1e-9
    );
    assert!(
        (without(5..6, Some(Missing::Median)).log_nh
            - with(7, &[7, 8].map(|i| regress::median(&column(i)))))
        .abs()
            < 1e-9
    );
    assert!(
        model
            .predictor(&features, Some(Missing::LargeNegative))
            .is_err()
    );
}

#[test]
fn chandra_or_xmm_stand_in_for_xrt() {
    let (catalog, _) = formula_catalog();
    let measurements = catalog.source(0).measurements;
    let by_xrt = estimates(Method::Silver, &one_source(&names(), 0.03, measurements))[0];
    for pair in ["chandra_hr_ms chandra_hr_hm", "xmm_hr2 xmm_hr3"] {
        let catalog = one_source(
            &names().replace("xrt_hr1 xrt_hr2", pair),
            0.03,
            measurements,
        );
        assert_eq!(estimates(Method::Silver, &catalog)[0].log_nh, by_xrt.log_nh);
        let distant = one_source(&names().replace("xrt_hr1 xrt_hr2", pair), 2.0, measurements);
        assert_eq!(
            estimates(Method::Silver, &distant)[0].flags.to_string(),
            "outside_training+other_instrument"
        );
    }
    assert_eq!(
        estimates(Method::Silver, &one_source(&names(), 2.0, measurements))[0].status(),
        Status::OutsideTraining
    );
}

fn derived(names: &str, spectrum: &Spectrum) -> obscuration::silver::Derived {
    let photons = spectrum.photons();
    let measurements: Vec<_> = observables(names)
        .iter()
        .map(|o| value(o.bands().unwrap()[0].measure(&photons)))
        .collect();
    let catalog = one_source(names, 0.0, &measurements);
    Features::new(catalog.observables())
        .unwrap()
        .derive(catalog.source(0))
}

#[test]
fn the_2_10_kev_flux_comes_from_other_bands() {
    for nh in [1e20, 3e22, 2e23] {
        let spectrum = Spectrum {
            norm: 1e-3,
            nh,
            nh_gal: 3e20,
            ..Spectrum::power_law(1.8)
        };
        for names in [
            "xrt_rate_0p3_1 xrt_rate_1_2 xrt_rate_2_10",
            "xmm_flux_1_2 xmm_flux_2_4p5 xmm_flux_4p5_12",
            "chandra_flux_1p2_2 chandra_flux_2_7",
        ] {
            let ratio = derived(names, &spectrum).flux_2_10 / spectrum.energy_flux(2.0, 10.0);
            assert!((ratio - 1.0).abs() < 0.17, "{names} at {nh}: {ratio}");
        }
    }
}

#[test]
fn nasas_bat_bands_become_the_papers() {
    let spectrum = Spectrum::power_law(1.7);
    let nasa: Vec<String> = Instrument::BAT_NASA_EDGES_KEV
        .windows(2)
        .map(|band| format!("bat_rate_{}_{}", band[0], band[1]))
        .collect();
    let (converted, direct) = (
        derived(&nasa.join(" "), &spectrum),
        derived(&PAPER_FEATURES[9..].join(" "), &spectrum),
    );
    for (index, name) in PAPER_FEATURES.iter().enumerate().skip(9) {
        assert!(
            (converted.features[index] / direct.features[index] - 1.0).abs() < 0.05,
            "{name}"
        );
    }
    // This power law has a curvature of 0.31 through BAT's response.
    assert!(
        (converted.spectral_curvature - 0.31).abs() < 0.02
            && (direct.spectral_curvature - 0.31).abs() < 0.04
    );
}

#[test]
fn the_papers_tests_run_on_simulated_sources() {
    let simulator = Simulator::new(
        Model::builtin_posterior(),
        &observables(&names()),
        &simulate::Params::default(),
    )
    .unwrap();
    let (catalog, labels) = simulator.catalog(451);
    let sample = sample(&catalog, &labels);
    let holdout = Holdout::new(&sample, 0).unwrap();
    assert!((89..=91).contains(&holdout.split.test.len()));
    assert_eq!(holdout.split, Holdout::new(&sample, 0).unwrap().split);
    assert_eq!(holdout.ks_tests().len(), 18);
    let importance = holdout.importance().unwrap();
    let most = importance
        .iter()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap();
    assert_eq!((importance.len(), most.0), (6, "Soft XR"));
    assert!(
        holdout.scores.spearman > 0.75 && holdout.scores.coverage > 0.8,
        "{:?}",
        holdout.scores
    );
    assert!(
        holdout
            .missing_data()
            .unwrap()
            .iter()
            .all(|(_, scores)| scores.spearman > 0.6)
    );
}
