//! The choice of bands and the doubts of a 2 keV luminosity.

use quantities::Cosmology;
use xray_model::two_kev::{Estimate, Estimator, FluxBand, Settings};
use xray_model::{Absorber, Band};

const NAN: f64 = f64::NAN;

fn estimator() -> Estimator {
    let band = |(detector, lo, hi): (&str, f64, f64)| FluxBand {
        name: format!("{detector}_{lo}_{hi}").into(),
        detector: Some(detector.to_owned()),
        kev: [lo, hi],
        band: Band::energy_flux(lo, hi).unwrap(),
    };
    let bands = [
        ("mine", 0.3, 1.0),
        ("mine", 1.0, 2.0),
        ("mine", 2.0, 10.0),
        ("mine", 14.0, 195.0),
        ("chandra", 0.2, 0.5),
        ("chandra", 0.5, 1.2),
        ("chandra", 2.0, 7.0),
    ];
    let settings = Settings {
        photon_index: 1.7,
        min_snr: 2.0,
        absorber: Absorber::Phabs,
        cosmology: Cosmology::default(),
    };
    Estimator::new(bands.map(band).to_vec(), settings)
}

/// A source with Chandra's soft and hard flux, and one above 14 keV.
fn estimate([soft, hard]: [f64; 2], redshift: f64, nh_gal: f64, doubtful: bool) -> Estimate {
    let fluxes = [NAN, NAN, NAN, 1e-11, NAN, soft, hard];
    estimator().estimate(|band| (fluxes[band], 1e-15), redshift, nh_gal, doubtful)
}

#[test]
fn the_papers_pair_comes_before_the_widest() {
    assert_eq!(
        estimator().describe_bands(),
        "chandra_0.5_1.2+chandra_2_7, else mine_0.3_1+mine_2_10, else the nearest to 2 keV of 6"
    );
}

#[test]
fn one_band_or_two_give_a_power_laws_luminosity() {
    // At z = 1, rest 2 keV is seen at 1 keV, and 4π D_L² is 10^57.718 cm².
    let flux = |lo: f64, hi: f64| 1e-13 * (hi.powf(0.3) - lo.powf(0.3)) / 0.3;
    for (soft, flags) in [(flux(0.5, 1.2), "ok"), (1e-15, "one_band")] {
        let found = estimate([soft, flux(2.0, 7.0)], 1.0, 0.0, false);
        assert_eq!(found.flags.to_string(), flags);
        assert!((found.log_l2kev - 44.718).abs() < 2e-3, "{found:?}");
        assert!((found.flux_density / 1e-13 - 1.0).abs() < 2e-3, "{found:?}");
    }
}

#[test]
fn a_row_shows_every_doubt() {
    for (found, flags) in [
        (
            estimate([NAN, 1e-13], 1.0, 3e20, true),
            "doubtful_galactic_column+one_band",
        ),
        (
            estimate([1e-14, 1e-2], 5.0, 3e20, true),
            "too_hard+doubtful_galactic_column",
        ),
        (
            estimate([NAN, 0.0], NAN, NAN, false),
            "no_xrays+no_redshift+no_galactic_column",
        ),
    ] {
        assert_eq!(found.flags.to_string(), flags);
        assert_eq!(found.log_l2kev.is_finite(), found.flags.has_value());
    }
}
