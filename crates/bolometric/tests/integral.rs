//! A source with flat nu L_nu, whose integral has a closed form.

use approx::assert_abs_diff_eq;
use bolometric::{BandUse, Estimate, Estimator, Method, Model, Settings, Source, Status};
use sed::{Band, Corrections, Photometry, Range};

const LOG_L: f64 = 45.0;

/// Rest wavelengths at z = 1.
const REST_AA: [f64; 8] = [
    1000.0, 1700.0, 2900.0, 5000.0, 8500.0, 14_500.0, 25_000.0, 42_000.0,
];

fn flat_source(settings: Settings) -> (Estimator, Vec<Photometry>) {
    let settings = Settings {
        corrections: Corrections {
            extinction: false,
            igm: false,
            lines: false,
            ..settings.corrections
        },
        ..settings
    };
    let band = |rest_aa: f64| Band::from_wavelength(&format!("b{rest_aa}"), 2.0 * rest_aa).unwrap();
    let sphere_cm2 = 4.0 * std::f64::consts::PI * (6607.658_f64 * 3.085_677_581e24).powi(2);
    let flux_jy = |rest_aa: f64| 10f64.powf(LOG_L) / sphere_cm2 * 2.0 * rest_aa / 2.997_924_58e-5;
    let photometry = REST_AA.map(|aa| Photometry::new(flux_jy(aa), 0.1 * flux_jy(aa)));
    let estimator = Estimator::new(Model::builtin(), &REST_AA.map(band), &settings);
    (estimator, photometry.to_vec())
}

fn integrate(settings: Settings, edit: impl Fn(&mut Source)) -> Estimate {
    let (estimator, photometry) = flat_source(settings);
    let mut source = Source::new(1.0, &photometry);
    edit(&mut source);
    estimator.estimate(&source, Method::Integrate)
}

/// 4 um to 10 keV over nu L_nu, with X-rays `drop_dex` below the rest.
fn closed_form(drop_dex: f64) -> f64 {
    let xrays = 10f64.powf(-drop_dex);
    let slope = (1000.0_f64 / 61.9921).ln() * (1.0 - xrays) / (drop_dex * 10f64.ln());
    40f64.ln() + slope + xrays * 50f64.ln()
}

#[test]
fn the_integral_has_its_closed_form() {
    // Steffen's relation is in luminosities per hertz.
    let log_l2kev = 0.721 * (LOG_L - 15.078_881) + 4.531 + 17.684_484;
    let expected = closed_form(LOG_L - log_l2kev) - 2.96 * 0.2694;
    let estimate = integrate(Settings::default(), |_| {});
    assert_abs_diff_eq!(estimate.log_lbol, LOG_L + expected.log10(), epsilon = 3e-4);
    assert_abs_diff_eq!(
        estimate.log_monochromatic[..],
        [LOG_L; 5][..],
        epsilon = 1e-5
    );
    assert_eq!((estimate.status(), estimate.bands_used), (Status::Ok, 8));
}

#[test]
fn measured_xrays_and_host_replace_the_relations() {
    let estimate = integrate(Settings::default(), |source| {
        (source.log_l2kev, source.host_fraction) = (44.5, 0.0);
    });
    let total = closed_form(0.5);
    assert_abs_diff_eq!(estimate.log_lbol, LOG_L + total.log10(), epsilon = 1e-5);
    let observed = 40f64.ln() + 10f64.powf(-0.5) * 50f64.ln();
    assert_abs_diff_eq!(estimate.observed_fraction, observed / total, epsilon = 1e-5);
}

#[test]
fn range_anisotropy_and_eddington_ratio() {
    let settings = Settings {
        range: Range::new(1700.0, 2900.0).unwrap(),
        anisotropy: true,
        ..Settings::default()
    };
    let estimate = integrate(settings, |source| {
        (source.host_fraction, source.log_mbh, source.log_mbh_error) = (0.0, 8.0, 0.3);
    });
    let luminosity = 0.75e45 * (2900.0_f64 / 1700.0).ln();
    assert_abs_diff_eq!(estimate.log_lbol, luminosity.log10(), epsilon = 1e-5);
    assert_abs_diff_eq!(
        estimate.log_edd_ratio,
        (luminosity / 1.3e46).log10(),
        epsilon = 1e-5
    );
    // The mean of two bands with 10 % errors.
    let error = 0.1 / 10f64.ln() / 2f64.sqrt();
    assert_abs_diff_eq!(estimate.error(), error, epsilon = 1e-4);
    assert_abs_diff_eq!(
        estimate.log_edd_ratio_error,
        error.hypot(0.3),
        epsilon = 1e-4
    );
}

#[test]
fn an_xray_range_carries_the_scatter_of_the_steffen_relation() {
    let settings = Settings {
        range: Range::new(1.24, 6.2).unwrap(),
        ..Settings::default()
    };
    let estimate = integrate(settings, |_| {});
    assert_abs_diff_eq!(estimate.error(), 0.35, epsilon = 1e-6);
    assert_eq!(estimate.observed_fraction, 0.0);
}

#[test]
fn the_plotted_curve_is_what_was_integrated() {
    let (estimator, mut photometry) = flat_source(Settings::default());
    photometry[6] = Photometry::MISSING;
    photometry[7] = Photometry::limit(1.0);
    let source = Source {
        host_fraction: 0.0,
        ..Source::new(1.0, &photometry)
    };
    let sed = estimator.sed(&source, Method::Posterior);
    let sum: f64 = sed
        .curve
        .iter()
        .map(|point| 10f64.powf(point.log_luminosity))
        .sum();
    assert_abs_diff_eq!(
        (sum * 0.02 * 10f64.ln()).log10(),
        sed.estimate.log_lbol,
        epsilon = 5e-3
    );
    let usage: Vec<_> = sed.bands.iter().map(|band| band.usage).collect();
    assert_eq!(usage[..6], [BandUse::Detection; 6]);
    assert_eq!(usage[6..], [BandUse::UpperLimit]);
    for point in &sed.curve {
        assert_eq!(
            point.observed,
            (1000.0..14_500.0).contains(&point.wavelength_aa)
        );
        assert!(point.error_dex > 0.0);
    }
}
