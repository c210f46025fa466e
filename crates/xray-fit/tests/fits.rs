use xray_fit::{Dataset, Fit, FitParams, Selection, SpectralModel, Status, simulate::Simulator};
use xray_model::{Line, SoftExcess, Spectrum};

use crate::{RESPONSES, assert_close, ccd, expected, noiseless, selection, seyfert};

fn fit(datasets: &[Dataset]) -> Fit {
    FitParams::default().fit(datasets, 0.05, 3e20).unwrap()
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
    assert_close(fit.fluxes.soft, source.energy_flux(0.5, 2.0), 2e-3);
    assert_close(fit.fluxes.hard, source.energy_flux(2.0, 10.0), 1e-3);
    // K (1+z)^-Γ ∫ E^(1-Γ) dE from 2/(1+z) to 10/(1+z).
    let intrinsic =
        2e-3 * 1.602_176_6e-9 * (10f64.powf(0.2) - 2f64.powf(0.2)) / 0.2 / 1.05f64.powi(2);
    assert_close(fit.fluxes.rest_frame_intrinsic, intrinsic, 1e-3);
    assert!(fit.is_reliable() && fit.fluxes.very_hard.is_nan());
}

#[test]
fn the_global_minimum_is_found_at_every_column() {
    for nh in [4e22, 1.5e23, 4e23, 9e23] {
        let fit = fit(&[noiseless(&buried(nh), 5e5)]);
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
    let (source, bat) = (buried(2e24), &RESPONSES[1]);
    let brighter = Spectrum {
        norm: 1.5 * source.norm,
        ..source
    };
    let mut hard = expected(&brighter.photons_on(bat.matrix().energies()), bat, 1.0);
    hard.errors = Some(hard.counts.iter().map(|counts| 0.05 * counts).collect());
    let hard = Selection::default().dataset(&hard, bat, None).unwrap();
    let fit = fit(&[noiseless(&source, 1e6), hard]);
    assert_eq!(fit.status(), Status::NeedsTorusModel);
    assert_close(value(&fit, "constant_2"), 1.5, 0.01);
    assert_close(
        fit.fluxes.very_hard,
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
    let excess = Some(SoftExcess {
        temperature_kev: 0.12,
        strength: 1.5,
    });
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
        (
            Spectrum {
                soft_excess: excess,
                ..seyfert(0.0)
            },
            1e4,
            Status::SoftExcess,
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
        let fit = fit(&[noiseless(&source, exposure_s)]);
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
