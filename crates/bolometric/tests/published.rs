//! The map, corrections and regressions of the default model.

use bolometric::{Estimate, Estimator, Method, Model, Settings, SimulatedQuasar, Source, Status};
use quantities::Cosmology;
use quantities::constants::{C_ANGSTROM_S, HC_KEV_ANGSTROM, JANSKY_CGS};
use regress::median;
use sed::{Band, Corrections, Photometry, Range};

use crate::{bands, quasars};

const UV_TO_IR_AA: [f64; 7] = [1000.0, 1450.0, 3000.0, 5100.0, 10000.0, 20000.0, 45000.0];
const SHAPE: [f64; 7] = [0.05, 0.1, 0.0, -0.2, -0.3, -0.2, -0.1];

/// A quasar at z = 1 with log L3000 = `level`, seen at the `seen` wavelengths only.
fn estimate(
    level: f64,
    seen: std::ops::Range<usize>,
    method: Method,
    settings: Settings,
) -> Estimate {
    // The bands are stretched by a hair, so that rounding leaves no wavelength uncovered.
    let stretch = |i| {
        if i == seen.start {
            2.0 - 1e-8
        } else {
            2.0 + 1e-8
        }
    };
    let band = |i| Band::from_wavelength(&format!("b_{i}"), stretch(i) * UV_TO_IR_AA[i]).unwrap();
    let bands: Vec<Band> = seen.clone().map(band).collect();
    let photometry = seen.map(|i| {
        let log_flux = level + SHAPE[i] - Cosmology::default().log_luminosity_area_cm2(1.0);
        let flux_jy = 10f64.powf(log_flux) * 2.0 * UV_TO_IR_AA[i] / C_ANGSTROM_S / JANSKY_CGS;
        Photometry {
            flux_jy,
            error_jy: 0.02 * flux_jy,
            ..Photometry::MISSING
        }
    });
    let corrections = Corrections {
        extinction: false,
        igm: false,
        lines: false,
        ..settings.corrections
    };
    let estimator = Estimator::new(
        Model::builtin(),
        &bands,
        &Settings {
            corrections,
            ..settings
        },
    );
    estimator.estimate(&Source::new(1.0, &photometry.collect::<Vec<_>>()), method)
}

fn choosing(correction: &str) -> Settings {
    Settings {
        correction: correction.parse().unwrap(),
        ..Settings::default()
    }
}

fn over(one_end_aa: f64, other_end_aa: f64) -> Settings {
    Settings {
        range: Range::new(one_end_aa, other_end_aa).unwrap(),
        ..Settings::default()
    }
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

#[test]
fn corrections_are_those_of_table_1() {
    let bc = |seen, settings| estimate(45.5, seen, Method::Bc, settings);
    for (choice, factor, shape) in [
        ("best", 3.72, 0.0),
        ("1450", 2.93, 0.1),
        ("5100A", 6.43, -0.2),
        ("5.15", 5.15, 0.0),
        ("Wu_Shen2022", 5.15, 0.0),
    ] {
        assert_near(
            bc(0..7, choosing(choice)).log_lbol,
            45.5 + shape + f64::log10(factor),
            1e-6,
        );
    }
    assert_near(
        bc(0..7, over(1e4, HC_KEV_ANGSTROM / 10.0)).log_lbol,
        45.6 + 2.27f64.log10(),
        1e-6,
    );
    assert_near(
        bc(0..7, choosing("best")).error(),
        0.18 / std::f64::consts::LN_10,
        1e-3,
    );
    assert!("2000".parse::<bolometric::CorrectionChoice>().is_err());
}

#[test]
fn a_correction_at_an_unseen_wavelength_is_flagged_and_wider() {
    let [seen, unseen] =
        [0..7, 3..7].map(|seen| estimate(45.5, seen, Method::Bc, choosing("1450")));
    assert_eq!(
        (seen.status(), unseen.status()),
        (Status::Ok, Status::LimitedCoverage)
    );
    assert!(unseen.error() > seen.error());
}

#[test]
fn the_best_regression_that_the_bands_allow_is_used() {
    let printed = || Settings {
        printed_regressions: true,
        ..Settings::default()
    };
    let regression = |seen| estimate(45.5, seen, Method::Regression, printed()).log_lbol;
    assert_near(
        regression(0..7),
        1.288 + 0.351 * 45.6 + 0.276 * 45.5 + 0.360 * 45.2,
        1e-6,
    );
    assert_near(
        regression(0..4),
        3.159 + 0.342 * 45.6 + 0.254 * 45.5 + 0.350 * 45.3,
        1e-6,
    );
    assert_near(regression(3..7), 0.727 + 0.757 * 45.3 + 0.246 * 45.2, 1e-3);
}

#[test]
fn the_map_follows_the_integral_far_beyond_its_cells() {
    let mut previous = 0.0;
    for level in [43.0, 44.0, 45.0, 45.5, 46.0, 47.0, 48.5] {
        let [som, integral] = [Method::Som, Method::Integrate]
            .map(|method| estimate(level, 0..7, method, Settings::default()));
        assert_near(som.log_lbol, integral.log_lbol, 0.03 + 2.0 * som.error());
        let scale = som.som_cell.unwrap().scale_factor;
        match integral.log_lbol {
            45.2..46.7 => assert_eq!(scale, 1.0),
            _ => assert_near(som.log_lbol + scale.log10(), 46.0, 0.25),
        }
        assert!(som.log_lbol > previous);
        previous = som.log_lbol;
    }
}

#[test]
fn without_rescaling_a_source_beyond_the_map_is_flagged() {
    let som = estimate(
        48.0,
        0..7,
        Method::Som,
        Settings {
            no_rescale: true,
            ..Settings::default()
        },
    );
    assert_eq!(
        (som.status(), som.som_cell.unwrap().scale_factor),
        (Status::OutsideTraining, 1.0)
    );
    assert!(som.log_lbol < 47.8 && som.log_lbol_hi > 48.3, "{som:?}");
}

#[test]
fn every_run_of_bands_has_an_error_and_fewer_bands_a_larger_one() {
    let error = |seen| estimate(45.5, seen, Method::Som, Settings::default()).error();
    for first in 0..6 {
        for last in first + 1..7 {
            assert!((0.005..0.3).contains(&error(first..last + 1)));
        }
    }
    assert!(error(0..7) < error(1..7) && error(1..7) < error(3..7) && error(3..7) < error(5..7));
}

#[test]
fn every_method_follows_the_range() {
    let x_rays = [HC_KEV_ANGSTROM / 2.0, HC_KEV_ANGSTROM / 10.0];
    for [red, blue] in [[1e4, 1.3], [5000.0, 2000.0], [4e4, 1e4], x_rays] {
        let by = |level, method| estimate(level, 0..7, method, over(red, blue));
        for (level, method) in [
            (45.5, Method::Bc),
            (45.5, Method::Regression),
            (45.5, Method::Som),
            (48.0, Method::Som),
        ] {
            let found = by(level, method);
            assert_near(
                found.log_lbol,
                by(level, Method::Integrate).log_lbol,
                0.02 + 1.5 * found.error(),
            );
        }
    }
    // The optical is known far better from optical bands than the whole is.
    let error = |settings| estimate(45.5, 1..5, Method::Som, settings).error();
    assert!(error(over(8000.0, 2000.0)) < 0.8 * error(Settings::default()));
}

#[test]
fn photometry_free_of_the_host_is_not_corrected_twice() {
    let corrections = Corrections {
        host: false,
        ..Corrections::default()
    };
    let gain = |method| {
        let without_host = estimate(
            45.0,
            0..7,
            method,
            Settings {
                corrections,
                ..Settings::default()
            },
        );
        without_host.log_lbol - estimate(45.0, 0..7, method, Settings::default()).log_lbol
    };
    for method in [Method::Som, Method::Bc, Method::Regression] {
        assert!(
            (0.3..2.0).contains(&(gain(method) / gain(Method::Integrate))),
            "{method}"
        );
    }
}

#[test]
fn a_source_gets_the_same_answer_alone_and_in_a_batch() {
    let mut sample = quasars(300, [0.3, 5.0]);
    sample[3].redshift = f64::NAN;
    let sources: Vec<Source> = sample.iter().map(SimulatedQuasar::source).collect();
    for settings in [Settings::default(), over(1e4, 100.0)] {
        let estimator = Estimator::new(Model::builtin(), &bands(), &settings);
        let alone: Vec<Estimate> = sources
            .iter()
            .map(|source| estimator.estimate(source, Method::Som))
            .collect();
        assert_eq!(
            format!("{:?}", estimator.estimate_all(&sources, Method::Som)),
            format!("{alone:?}")
        );
        assert_eq!(alone[3].status(), Status::NoRedshift);
    }
}

#[test]
fn simulated_quasars_are_recovered() {
    let sample = quasars(600, [0.5, 2.0]);
    let sources: Vec<Source> = sample.iter().map(SimulatedQuasar::source).collect();
    let estimator = Estimator::new(Model::builtin(), &bands(), &Settings::default());
    for method in [Method::Som, Method::Bc, Method::Regression] {
        let estimates = estimator.estimate_all(&sources, method);
        let residuals: Vec<f64> = estimates
            .iter()
            .zip(&sample)
            .map(|(e, quasar)| e.log_lbol - quasar.true_log_lbol)
            .collect();
        assert_near(median(&residuals), 0.0, 0.03);
    }
}

#[test]
fn the_embedded_model_is_small_and_holds_no_real_rows() {
    let model = Model::builtin();
    assert!(model.to_bytes().len() < 5_000_000);
    assert!(model.map().is_simulated());
}
