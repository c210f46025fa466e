use obscuration::{
    Class, Estimate, Limit, Measurement, Method, Model, Prior, Scores, Status, posterior,
    simulate::{Params, Simulator},
};
use xray_model::{Instrument, Spectrum};

use crate::{estimates, observables, one_source, value};

fn estimate(names: &str, redshift: f64, measurements: &[Measurement]) -> Estimate {
    estimates(
        Method::Posterior,
        &one_source(names, redshift, measurements),
    )[0]
}

/// A spectrum from the general X-ray model, which shares no table with the posterior.
fn absorbed(log_nh: f64, redshift: f64) -> Spectrum {
    Spectrum {
        norm: 1e-4,
        redshift,
        nh: 10f64.powf(log_nh),
        nh_gal: 3e20,
        scattered_fraction: 0.01,
        compton_losses: true,
        reflection: 0.3,
        ..Spectrum::power_law(1.8)
    }
}

fn measured(names: &str, spectrum: &Spectrum) -> Vec<Measurement> {
    let photons = spectrum.photons();
    let measure = |observable: &obscuration::Observable| match &observable.bands().unwrap()[..] {
        [band] => Measurement::new(band.measure(&photons), 0.03 * band.measure(&photons)),
        [soft, hard] => Measurement::new(
            xray_model::hardness_ratio(soft.measure(&photons), hard.measure(&photons)),
            0.01,
        ),
        _ => unreachable!(),
    };
    observables(names).iter().map(measure).collect()
}

#[test]
fn every_instrument_recovers_a_known_column_at_any_redshift() {
    for names in [
        "xrt_hr1 xrt_hr2",
        "chandra_hr_ms chandra_hr_hm",
        "xmm_flux_0p5_1 xmm_flux_1_2 xmm_flux_2_4p5 xmm_flux_4p5_12",
        "erosita_rate_0p2_0p5 erosita_rate_0p5_1 erosita_rate_1_2 erosita_rate_2_5",
    ] {
        for (log_nh, redshift) in [(22.3, 0.02), (22.7, 1.0), (23.2, 2.5)] {
            let found = estimate(
                names,
                redshift,
                &measured(names, &absorbed(log_nh, redshift)),
            );
            assert!(
                (found.log_nh - log_nh).abs() < 0.2,
                "{names} at z = {redshift}: {found:?}"
            );
            assert!(
                found.log_nh_lo < log_nh && log_nh < found.log_nh_hi && found.limit == Limit::None
            );
        }
    }
}

#[test]
fn a_survey_flux_says_what_its_count_rate_says() {
    let spectrum = absorbed(23.0, 0.1);
    let [fluxes, rates] = [
        "xmm_flux_0p5_2 xmm_flux_2_10",
        "xmm_rate_0p5_2 xmm_rate_2_10",
    ];
    let listed = measured(fluxes, &spectrum);
    assert!(
        listed[1].value < 0.85 * spectrum.energy_flux(2.0, 10.0),
        "the fixed factor is wrong for this source"
    );
    let from_rates = estimate(rates, 0.1, &measured(rates, &spectrum));
    assert!((estimate(fluxes, 0.1, &listed).log_nh - from_rates.log_nh).abs() < 1e-3);
}

#[test]
fn photons_listed_twice_count_once() {
    let spectrum = absorbed(22.5, 0.1);
    let bands = "xrt_rate_0p3_1 xrt_rate_1_2 xrt_rate_2_10";
    let all = format!("{bands} xrt_rate_0p3_10 xrt_hr1 xrt_hr2");
    assert_eq!(
        estimate(&all, 0.1, &measured(&all, &spectrum)),
        estimate(bands, 0.1, &measured(bands, &spectrum))
    );
}

#[test]
fn a_redundant_band_does_not_displace_the_only_hard_one() {
    let spectrum = absorbed(22.5, 0.03);
    let found = |names: &str| estimate(names, 0.03, &measured(names, &spectrum));
    for (bands, redundant) in [
        (
            "chandra_rate_0p5_1p2 chandra_rate_1p2_2 chandra_rate_0p5_7",
            "chandra_rate_0p5_2",
        ),
        ("xrt_rate_0p3_2 xrt_rate_0p3_10", "xrt_flux_0p3_2"),
        // The band that is left out would span 80 % of the widest, and the one in use spans 63 %.
        ("xmm_rate_0p5_2 xmm_rate_0p5_4p5", "xmm_rate_0p5_2p9"),
    ] {
        let without = found(bands);
        let holds_truth = (21.5..22.5).contains(&without.log_nh_lo) && without.log_nh_hi > 22.5;
        assert!(holds_truth, "{bands}: {without:?}");
        assert_eq!(found(&format!("{bands} {redundant}")), without, "{bands}");
    }
}

#[test]
fn the_unit_of_bat_rates_does_not_matter() {
    let edges = Instrument::BAT_NASA_EDGES_KEV;
    let rates: Vec<String> = edges
        .windows(2)
        .map(|band| format!("bat_rate_{}_{}", band[0], band[1]))
        .collect();
    let names = format!("flux_2_10 flux_14_195 {}", rates.join(" "));
    let mut measurements = measured(&names, &absorbed(23.7, 0.02));
    let per_detector = estimate(&names, 0.02, &measurements);
    for rate in &mut measurements[2..] {
        *rate = Measurement::new(3e4 * rate.value, 3e4 * rate.error);
    }
    assert!((estimate(&names, 0.02, &measurements).log_nh - per_detector.log_nh).abs() < 1e-3);
    assert!(
        (per_detector.log_nh - 23.7).abs() < 0.25,
        "{per_detector:?}"
    );
}

#[test]
fn a_hardness_that_turns_over_gives_two_solutions() {
    let found = estimate("xrt_hr2", 0.03, &[Measurement::new(0.45, 0.02)]);
    assert_eq!(found.status(), Status::TwoSolutions, "{found:?}");
    assert!(found.log_nh_lo < 22.5 && found.log_nh_hi > 23.8);
}

#[test]
fn an_empty_band_without_errors_does_not_rule_out_what_the_fluxes_show() {
    // A hundred times fainter at 2-10 keV than in BAT, with no count in Chandra's medium band.
    let found = estimate(
        "flux_2_10 flux_14_195 chandra_hr_ms chandra_hr_hm",
        0.01,
        &[value(2e-13), value(2e-11), value(-0.9994), value(0.9994)],
    );
    assert!(found.log_nh_hi > 24.0, "{found:?}");
    assert!(found.compton_thick_bayes_factor > 1.0, "{found:?}");
}

#[test]
fn a_limit_counts_as_far_as_it_is_deep() {
    let with_limit = |limit| {
        estimate(
            "flux_2_10 flux_14_195 flux_0p5_2",
            0.03,
            &[
                value(5e-12),
                value(1.5e-11),
                Measurement::upper_limit(limit),
            ],
        )
    };
    let without = estimate(
        "flux_2_10 flux_14_195",
        0.03,
        &[value(5e-12), value(1.5e-11)],
    );
    assert!(
        (with_limit(1e-8).class_probabilities[0] - without.class_probabilities[0]).abs() < 1e-3
    );
    assert!(with_limit(4e-13).class_probabilities[0] < 0.6 * without.class_probabilities[0]);
    assert_eq!(
        (without.limit, without.class()),
        (Limit::Upper, Some(Class::Unobscured))
    );
}

#[test]
fn a_bright_source_that_piles_up_chandra_is_not_taken_for_compton_thick() {
    let thick = |prefix: &str| {
        let names = format!("{prefix}flux_0p5_1p2 {prefix}flux_1p2_2 {prefix}flux_2_7 flux_14_195");
        estimate(&names, 0.02, &[2.5e-13, 2.3e-13, 1.3e-12, 4e-11].map(value)).class_probabilities
            [3]
    };
    assert!(
        thick("chandra_") < 0.3 && thick("") > 0.5,
        "{} {}",
        thick("chandra_"),
        thick("")
    );
}

#[test]
fn a_larger_error_gives_a_wider_interval() {
    let width = |error| {
        let found = estimate(
            "xrt_hr1 xrt_hr2",
            0.03,
            &[Measurement::new(0.6, error), Measurement::new(0.3, error)],
        );
        found.log_nh_hi - found.log_nh_lo
    };
    assert!(width(0.19) > 1.3 * width(0.02));
}

#[test]
fn a_luminous_quasar_is_not_taken_for_obscured_and_a_host_not_for_an_agn() {
    // At z = 1.5, 10 mJy in W3 is log nu L_nu = 46.56, for which Stern (2015) gives log L_X = 45.22.
    let quasar = one_source("flux_2_10 wise_w3", 1.5, &[value(1.3e-13), value(10.0)]);
    let predictor = Model::builtin_posterior()
        .predictor(quasar.observables(), Prior::Trained, Default::default())
        .unwrap();
    let shares = Class::shares(&predictor.posterior(quasar.source(0)).unwrap().probability);
    assert!(shares[3] < 0.04 && shares[0] > 0.45, "{shares:?}");

    let thick = |w2_mjy| {
        let measurements = [value(1e-13), value(30.0), value(w2_mjy), value(300.0)];
        let catalog = one_source("flux_2_10 wise_w1 wise_w2 wise_w3", 0.02, &measurements);
        let predictor = Model::builtin_posterior()
            .predictor(catalog.observables(), Prior::Trained, Default::default())
            .unwrap();
        Class::shares(&predictor.posterior(catalog.source(0)).unwrap().probability)[3]
    };
    // W1 - W2 is 1.1, then 0.2.
    assert!(
        thick(46.0) > 0.8 && thick(20.0) < 0.25,
        "{} {}",
        thick(46.0),
        thick(20.0)
    );
}

#[test]
fn a_row_shows_every_doubt() {
    let turning = estimate("xrt_hr2", 0.0, &[Measurement::new(0.45, 0.02)]);
    assert_eq!(turning.flags.to_string(), "two_solutions+zero_redshift");
    let impossible = estimate("xrt_hr2", f64::NAN, &[value(3.0)]);
    assert_eq!(impossible.flags.to_string(), "no_redshift+bad_value");
}

#[test]
fn what_cannot_be_answered_has_no_number() {
    let fluxes = "flux_2_10 flux_14_195";
    for (names, redshift, measurements, status) in [
        (
            fluxes,
            f64::NAN,
            [value(1e-12), value(1e-11)],
            Status::NoRedshift,
        ),
        (
            fluxes,
            -1.0,
            [value(1e-12), value(1e-11)],
            Status::BadRedshift,
        ),
        (fluxes, 0.1, [value(7.3), value(1e-11)], Status::BadValue),
        (
            fluxes,
            0.1,
            [value(1e-12), Measurement::MISSING],
            Status::TooFewMeasurements,
        ),
        (
            fluxes,
            0.1,
            [Measurement::upper_limit(1e-12); 2],
            Status::TooFewMeasurements,
        ),
        (
            fluxes,
            0.1,
            [value(1e-12), Measurement::upper_limit(1e-7)],
            Status::Unconstrained,
        ),
        (
            fluxes,
            0.1,
            [value(1e-8), value(1e-15)],
            Status::Inconsistent,
        ),
        (
            "xrt_hr1 xrt_hr2",
            0.1,
            [value(3.0), value(0.1)],
            Status::BadValue,
        ),
    ] {
        let found = estimate(names, redshift, &measurements);
        assert_eq!(found.status(), status);
        assert!(found.log_nh.is_nan() && found.class_probabilities.iter().all(|p| p.is_nan()));
    }
    let weak = estimate("bat_photon_index", 0.03, &[Measurement::new(2.2, 0.05)]);
    assert!(
        matches!(
            weak.status(),
            Status::PriorDominated | Status::Unconstrained
        ),
        "{weak:?}"
    );
}

#[test]
fn no_number_gives_a_panic_or_a_value_without_its_status() {
    let odd = [
        f64::NAN,
        f64::INFINITY,
        f64::NEG_INFINITY,
        0.0,
        -1.0,
        1.0,
        1e-300,
        1e300,
        0.3,
        2e-12,
        1e-30,
    ];
    let names = "flux_2_10 xrt_hr1 xrt_hr2 xrt_rate_1_2 bat_photon_index flux_14_195 wise_w3";
    let mut state = 1u64;
    let mut draw = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        odd.get((state >> 33) as usize % 20)
            .copied()
            .unwrap_or(f64::NAN)
    };
    let mut catalog = obscuration::Catalog::new(observables(names));
    for _ in 0..30_000 {
        let measurements = [(); 7].map(|()| Measurement {
            value: draw(),
            error: draw(),
            limit: draw(),
        });
        catalog.push(obscuration::Source {
            redshift: draw(),
            nh_gal: draw(),
            measurements: &measurements,
        });
    }
    for method in Method::ALL {
        for found in estimates(method, &catalog) {
            assert_eq!(
                found.log_nh.is_finite(),
                found.status().has_value(),
                "{method:?}: {found:?}"
            );
        }
    }
}

#[test]
fn the_prior_moves_the_probability_and_not_the_bayes_factor() {
    let catalog = one_source("flux_2_10 flux_14_195", 0.02, &[value(7e-13), value(2e-11)]);
    let trained = Class::shares(&Model::builtin_posterior().prior);
    let under = |prior| {
        Model::builtin_posterior()
            .predictor(catalog.observables(), prior, Default::default())
            .unwrap()
            .predict(catalog.source(0))
    };
    let (usual, rich) = (
        under(Prior::Trained),
        under(Prior::Shares([
            trained[0],
            trained[1],
            trained[2],
            4.0 * trained[3],
        ])),
    );
    let odds =
        |found: Estimate| found.class_probabilities[3] / (1.0 - found.class_probabilities[3]);
    assert!((odds(rich) / odds(usual) - 4.0).abs() < 1e-9);
    assert!(
        (rich.compton_thick_bayes_factor / usual.compton_thick_bayes_factor - 1.0).abs() < 1e-9
    );
    for text in ["0.5,0.5", "1,1,1,0", "1,1,1,nan", "steep"] {
        assert!(text.parse::<Prior>().is_err(), "{text}");
    }
}

#[test]
fn a_contribution_is_what_the_likelihood_loses_without_it() {
    let names = "flux_2_10 flux_14_195 xrt_hr2";
    let whole = one_source(names, 0.03, &[value(2e-12), value(2e-11), value(0.85)]);
    let posterior = |catalog: &obscuration::Catalog| {
        let predictor = Model::builtin_posterior().predictor(
            catalog.observables(),
            Prior::Trained,
            Default::default(),
        );
        predictor.unwrap().posterior(catalog.source(0)).unwrap()
    };
    let (with, without) = (
        posterior(&whole),
        posterior(&whole.keeping(|observable| observable.name != "xrt_hr2")),
    );
    assert_eq!(with.contributions[2].name, "xrt_hr2");
    let scale = |cell: usize| {
        with.likelihood[cell] / (without.likelihood[cell] * with.contributions[2].likelihood[cell])
    };
    assert!((10..28).all(|cell| (scale(cell) / scale(20) - 1.0).abs() < 1e-3));
    assert!((with.probability.iter().sum::<f64>() - 1.0).abs() < 1e-12);
}

#[test]
fn intervals_hold_nine_in_ten_simulated_columns_on_any_number_of_threads() {
    let names = observables("xrt_hr1 xrt_hr2 xrt_rate_2_10 flux_14_195 wise_w3");
    let params = Params {
        redshift: [0.0, 3.0],
        ..Params::default()
    };
    let run = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| {
                let (catalog, labels) = Simulator::new(Model::builtin_posterior(), &names, &params)
                    .unwrap()
                    .catalog(3000);
                (estimates(Method::Posterior, &catalog), labels)
            })
    };
    let (found, labels) = run(1);
    assert_eq!(format!("{found:?}"), format!("{:?}", run(3).0));
    let scores = Scores::of(labels.iter().zip(&found));
    assert!(
        (0.87..0.94).contains(&scores.coverage) && scores.interval_width < 2.0,
        "{scores:?}"
    );
    assert!(
        scores
            .reliability
            .iter()
            .all(|bin| (bin.stated - bin.observed).abs() < 0.06),
        "{scores:?}"
    );
}

#[test]
fn a_fit_finds_the_population_that_made_the_sources() {
    let mut truth = Model::builtin_posterior().clone();
    (
        truth.population.mid_infrared_offset,
        truth.population.bat_offset,
    ) = (-0.3, -0.15);
    let names = observables("xrt_hr1 xrt_hr2 flux_2_10 flux_14_195 bat_photon_index wise_w3");
    let (catalog, labels) = Simulator::new(&truth, &names, &Params::default())
        .unwrap()
        .catalog(600);
    let fitted = posterior::Params::default().fit(&catalog, &labels).unwrap();
    assert!(
        (fitted.population.mid_infrared_offset + 0.3).abs() < 0.06,
        "{:?}",
        fitted.population
    );
    assert!(
        (fitted.population.bat_offset + 0.15).abs() < 0.1,
        "{:?}",
        fitted.population
    );
    let thick = labels.iter().filter(|label| label.log_nh >= 24.0).count() as f64 / 600.0;
    assert!((Class::shares(&fitted.prior)[3] - thick).abs() < 0.005);
}
