use xray_fit::{Dataset, Fit, FitParams, Selection, SpectralModel, Status, simulate::Simulator};
use xray_model::{Band, HotGas, Line, Spectrum, Torus};

use crate::{RESPONSES, assert_close, ccd, expected, noiseless, selection, seyfert};

fn fit(datasets: &[Dataset]) -> Fit {
    FitParams::default().fit(datasets, 0.05, 3e20).unwrap()
}

fn fit_as(model: SpectralModel, datasets: &[Dataset]) -> Fit {
    let params = FitParams {
        model,
        ..FitParams::default()
    };
    params.fit(datasets, 0.05, 3e20).unwrap()
}

/// The source through Swift-BAT, with errors of 5 % and no noise.
fn noiseless_bat(source: &Spectrum) -> Dataset {
    let bat = &RESPONSES[1];
    let mut hard = expected(&source.photons_on(bat.matrix().energies()), bat, 1.0);
    hard.errors = Some(hard.counts.iter().map(|counts| 0.05 * counts).collect());
    Selection::default().dataset(&hard, bat, None).unwrap()
}

fn in_torus(nh: f64) -> Spectrum {
    Spectrum {
        torus: Some(Torus {
            nh,
            covering_factor: 0.6,
            cos_inclination: 0.55,
        }),
        compton_losses: true,
        scattered_fraction: 0.005,
        ..seyfert(nh)
    }
}

fn value(fit: &Fit, name: &str) -> f64 {
    fit.parameter(name).unwrap().value
}

fn buried(nh: f64) -> Spectrum {
    Spectrum {
        scattered_fraction: 0.02,
        line: Some(Line::iron(5e-6)),
        ..seyfert(nh)
    }
}

#[test]
fn an_absorbed_power_law_keeps_the_simple_model() {
    let source = seyfert(3e22);
    let fit = fit(&[noiseless(&source, 5e4)]);
    assert_eq!(
        (fit.model, fit.status()),
        (SpectralModel::Simple, Status::Ok)
    );
    assert_close(fit.nh().value, 3e22, 1e-3);
    assert_close(value(&fit, "photon_index"), 1.8, 1e-3);
    assert_close(fit.fluxes.soft.value, source.energy_flux(0.5, 2.0), 2e-3);
    assert_close(fit.fluxes.hard.value, source.energy_flux(2.0, 10.0), 1e-3);
    // K (1+z)^-Γ ∫ E^(1-Γ) dE from 2/(1+z) to 10/(1+z).
    let intrinsic =
        2e-3 * 1.602_176_6e-9 * (10f64.powf(0.2) - 2f64.powf(0.2)) / 0.2 / 1.05f64.powi(2);
    assert_close(fit.fluxes.rest_frame_intrinsic.value, intrinsic, 1e-3);
    assert!(fit.is_reliable() && fit.fluxes.very_hard.value.is_nan());
}

#[test]
fn the_global_minimum_is_found_at_every_column() {
    for nh in [4e22, 1.5e23, 4e23, 9e23] {
        let fit = fit_as(SpectralModel::Complex, &[noiseless(&buried(nh), 5e5)]);
        assert_eq!(
            (fit.model, fit.status()),
            (SpectralModel::Complex, Status::Ok)
        );
        assert_close(fit.nh().value, nh, 2e-3);
        assert_close(value(&fit, "scattered_fraction"), 0.02, 0.01);
        assert_close(value(&fit, "line_norm"), 5e-6, 0.01);
        let curve = &fit.curves[0];
        let parts: f64 = curve.components.iter().map(|(_, rates)| rates[3]).sum();
        assert_close(parts, curve.points[3].rate, 1e-3);
    }
}

#[test]
fn a_joint_fit_finds_the_constant() {
    let source = buried(2e24);
    let brighter = Spectrum {
        norm: 1.5 * source.norm,
        ..source
    };
    let fit = fit_as(
        SpectralModel::Complex,
        &[noiseless(&source, 1e6), noiseless_bat(&brighter)],
    );
    assert_eq!(fit.status(), Status::NeedsTorusModel);
    assert_close(value(&fit, "constant_2"), 1.5, 0.01);
    assert_close(
        fit.fluxes.very_hard.value,
        brighter.energy_flux(14.0, 195.0),
        0.01,
    );
}

#[test]
fn holding_a_parameter_at_an_end_raises_the_statistic_by_2_706() {
    let mut simulator = Simulator::new(3);
    let [source, background] = simulator.exposure(&buried(2e23), ccd());
    let data = [selection()
        .dataset(&source, ccd(), Some(&background))
        .unwrap()];
    let complex = FitParams {
        model: SpectralModel::Complex,
        ..FitParams::default()
    };
    let best = complex.fit(&data, 0.05, 3e20).unwrap();
    let mut checked = 0;
    for parameter in best
        .parameters
        .iter()
        .filter(|parameter| parameter.interval[0].is_finite())
    {
        for side in (0..2).filter(|&side| !parameter.at_bound[side]) {
            let fixed = vec![(parameter.name.clone(), parameter.interval[side])];
            let held = FitParams {
                fixed,
                ..complex.clone()
            }
            .fit(&data, 0.05, 3e20)
            .unwrap();
            assert_close(held.statistic - best.statistic, 2.706, 0.015);
            checked += 1;
        }
    }
    assert!(checked >= 9);
}

#[test]
fn no_absorption_gives_an_upper_limit() {
    let fit = fit(&[noiseless(&seyfert(0.0), 1e4)]);
    assert_eq!(
        (fit.status(), fit.nh().at_bound),
        (Status::Ok, [true, false])
    );
    assert!(fit.nh().interval[1] < 5e20 && !fit.is_reliable());
}

#[test]
fn doubtful_fits_say_why() {
    let reflected = Spectrum {
        nh: 1e25,
        compton_losses: true,
        reflection: 1.0,
        line: Some(Line::iron(1e-5)),
        ..seyfert(0.0)
    };
    for (source, exposure_s, status) in [
        (seyfert(1e21), 0.5, Status::NotDetected),
        (seyfert(1e21), 100.0, Status::TooFewCounts),
        (
            Spectrum {
                photon_index: 0.7,
                ..seyfert(1e21)
            },
            1e3,
            Status::ReflectionDominated,
        ),
        (
            Spectrum {
                photon_index: 4.5,
                ..seyfert(1e21)
            },
            1e5,
            Status::ExtremePhotonIndex,
        ),
        (reflected, 1e5, Status::ReflectionDominated),
        (
            Spectrum {
                line: Some(Line {
                    energy_kev: 3.0,
                    ..Line::iron(2e-4)
                }),
                ..seyfert(1e21)
            },
            2e4,
            Status::PoorFit,
        ),
    ] {
        let model = if source == reflected {
            SpectralModel::Complex
        } else {
            SpectralModel::Auto
        };
        let fit = fit_as(model, &[noiseless(&source, exposure_s)]);
        assert_eq!(fit.status(), status, "{source:?}");
        assert!(!fit.is_reliable());
    }
}

#[test]
fn a_fit_shows_every_doubt() {
    let source = Spectrum {
        photon_index: 4.5,
        line: Some(Line {
            energy_kev: 3.0,
            ..Line::iron(1e-5)
        }),
        ..seyfert(1e21)
    };
    let flags = fit(&[noiseless(&source, 1e6)]).flags;
    assert!(
        flags.contains(Status::PoorFit) && flags.contains(Status::ExtremePhotonIndex),
        "{flags}"
    );
}

#[test]
fn doubts_about_the_input_rank_around_the_fits_own() {
    let mut sound = fit(&[noiseless(&seyfert(1e22), 1e5)]);
    sound.flags.raise(Status::NoGalacticColumn);
    assert!(sound.is_reliable());
    sound.flags.raise(Status::NoRedshift);
    assert!(!sound.is_reliable() && !sound.flags.has_value());
    let unseen = fit(&[noiseless(&seyfert(1e21), 0.5)]).flags;
    assert_eq!(
        unseen.with(Status::NoRedshift).to_string(),
        "not_detected+no_redshift"
    );
}

#[test]
fn an_empty_spectrum_is_not_detected() {
    let empty = ogip::Spectrum::new(vec![0.0; 1024], 1e3);
    for background in [None, Some(&empty)] {
        assert_eq!(
            fit(&[selection().dataset(&empty, ccd(), background).unwrap()]).status(),
            Status::NotDetected
        );
    }
}

#[test]
fn parameters_can_be_freed_and_misnamed_ones_are_refused() {
    let line = Line {
        energy_kev: 6.5,
        sigma_kev: 0.12,
        norm: 4e-5,
    };
    let data = [noiseless(
        &Spectrum {
            line: Some(line),
            ..buried(1e23)
        },
        5e5,
    )];
    let free = vec!["line_energy_kev".to_owned(), "line_sigma_kev".to_owned()];
    let fit = FitParams {
        free,
        ..FitParams::default()
    }
    .fit(&data, 0.05, 3e20)
    .unwrap();
    assert_close(value(&fit, "line_energy_kev"), 6.5, 1e-4);
    assert_close(value(&fit, "line_sigma_kev"), 0.12, 0.01);

    for (name, value, message) in [
        ("gamma", 1.8, "photon_index"),
        ("nh", 3.0, "cm^-2"),
        ("photon_index", 20.0, "cannot be"),
    ] {
        let params = FitParams {
            fixed: vec![(name.into(), value)],
            ..FitParams::default()
        };
        assert!(
            params
                .parameters(1)
                .unwrap_err()
                .to_string()
                .contains(message)
        );
    }
}

#[test]
fn a_soft_excess_hides_no_graver_doubt() {
    let source = Spectrum {
        soft_excess: 3.0,
        ..seyfert(0.0)
    };
    for exposure_s in [4e3, 1e6] {
        let fit = fit(&[noiseless(&source, exposure_s)]);
        assert_eq!(
            (fit.model, fit.status()),
            (SpectralModel::Simple, Status::PoorFit)
        );
        assert!(fit.flags.contains(Status::SoftExcess));
    }
}

#[test]
fn thick_gas_gets_the_built_in_torus() {
    for nh in [3e23, 1.5e24, 6e24] {
        let source = in_torus(nh);
        let fit = fit(&[noiseless(&source, 5e6), noiseless_bat(&source)]);
        assert_eq!(
            (fit.model, fit.status()),
            (SpectralModel::Torus, Status::Ok)
        );
        assert_close(fit.nh().value, nh, 0.1);
        let [lo, hi] = fit.parameter("norm").unwrap().interval;
        assert!(lo < 2e-3 && 2e-3 < hi);
        assert_eq!(value(&fit, "torus_nh"), fit.nh().value);
        let parts = &fit.curves[0].components;
        assert!(
            parts
                .iter()
                .map(|part| part.0)
                .eq(["transmitted", "scattered", "torus"])
        );
    }
}

#[test]
fn the_line_and_hump_of_a_seyfert_1_do_not_bury_it() {
    let source = Spectrum {
        reflection: 1.0,
        line: Some(Line::iron(8e-6)),
        ..seyfert(0.0)
    };
    for exposure_s in [1e5, 2e6] {
        let fit = fit(&[noiseless(&source, exposure_s), noiseless_bat(&source)]);
        assert!(fit.nh().value < 1e21, "{:?} {}", fit.nh(), fit.flags);
    }
}

#[test]
fn a_hard_spectrum_far_too_bright_is_doubted() {
    let brighter = Spectrum {
        norm: 1.2e-2,
        ..seyfert(0.0)
    };
    let fit = fit_as(
        SpectralModel::Simple,
        &[noiseless(&seyfert(0.0), 1e5), noiseless_bat(&brighter)],
    );
    assert_eq!(fit.status(), Status::ReflectionDominated);
}

#[test]
fn hot_gas_is_fitted_where_it_shows() {
    let source = Spectrum {
        hot_gas: Some(HotGas::typical(1e-4)),
        ..buried(8e22)
    };
    let with_gas = fit(&[noiseless(&source, 1e6)]);
    assert_eq!(
        (with_gas.model, with_gas.status()),
        (SpectralModel::Complex, Status::Ok)
    );
    assert_close(with_gas.nh().value, 8e22, 0.01);
    assert_close(value(&with_gas, "hot_gas_norm"), 1e-4, 0.01);
    assert_eq!(
        value(&fit(&[noiseless(&buried(8e22), 1e6)]), "hot_gas_norm"),
        0.0
    );
}

#[test]
fn with_the_shape_held_a_flux_has_the_interval_of_its_counts() {
    let source = seyfert(1e22);
    let params = FitParams {
        model: SpectralModel::Simple,
        fixed: vec![("nh".into(), 1e22), ("photon_index".into(), 1.8)],
        predict: vec![Band::energy_flux(20.0, 40.0).unwrap()],
        ..FitParams::default()
    };
    let fit = params.fit(&[noiseless(&source, 5e4)], 0.05, 3e20).unwrap();
    assert_close(
        fit.fluxes.predicted[0].value,
        source.energy_flux(20.0, 40.0),
        1e-3,
    );
    for flux in [
        fit.fluxes.soft,
        fit.fluxes.intrinsic,
        fit.fluxes.predicted[0],
    ] {
        let half_width = 0.5 * (flux.interval[1] - flux.interval[0]) / flux.value;
        assert_close(half_width, 1.645 / fit.net_counts.sqrt(), 0.02);
    }
}
