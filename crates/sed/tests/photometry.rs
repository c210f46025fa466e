use approx::{assert_abs_diff_eq, assert_relative_eq};
use sed::extinction::Fitzpatrick99;
use sed::{Band, Corrections, Corrector, Error, FluxUnit, Igm, Photometry, Sightline};

use crate::{numbers, rows};

fn read(band: &str, unit: FluxUnit, value: f64, error: f64) -> Photometry {
    let calibration = Band::named(band).unwrap().calibration(unit).unwrap();
    calibration.photometry(value, error)
}

#[test]
fn every_built_in_band_loads() {
    for name in Band::names() {
        let band = Band::named(&name.to_uppercase()).unwrap();
        assert!(band.extinction() > 0.0 && band.wavelength_aa() > 1500.0);
    }
    assert!(Band::named("sdss_y").is_none());
}

#[test]
fn bands_match_the_reference_table() {
    for row in rows(include_str!("reference/bands.csv")) {
        let band = Band::named(row[0]).unwrap();
        let row = numbers(&row);
        assert_relative_eq!(band.wavelength_aa(), row[2], max_relative = 2e-3);
        let offset =
            -2.5 * (read(band.name(), FluxUnit::Magnitude, 10.0, 0.1).flux_jy / 0.363078).log10();
        assert_abs_diff_eq!(offset, row[4], epsilon = 1e-5);
        let extinction = if row[6].is_nan() {
            0.884 * row[7]
        } else {
            row[6]
        };
        assert_relative_eq!(band.extinction(), extinction, max_relative = 5e-3);
    }
}

#[test]
fn pivots_and_vega_offsets_match_willmer_2018() {
    for row in rows(include_str!("reference/willmer2018.csv")) {
        let band = Band::named(row[0]).unwrap();
        let row = numbers(&row);
        assert_relative_eq!(band.wavelength_aa(), row[1], max_relative = 0.011);
        // He gives Vega a magnitude of 0.03. CFHT's u straddles the Balmer jump, where his
        // slightly bluer curve matters.
        let tolerance = if band.name() == "cfht_u" { 0.08 } else { 0.035 };
        let offset = band.vega_offset().unwrap();
        assert_abs_diff_eq!(offset, row[2] + 0.03, epsilon = tolerance);
    }
}

#[test]
fn pivots_match_the_instrument_papers() {
    // Riello et al. 2021, Breeveld et al. 2011 and Schirmer et al. 2022.
    for (band, pivot_aa) in [
        ("gaia_g", 6217.9),
        ("gaia_bp", 5109.7),
        ("gaia_rp", 7769.1),
        ("uvot_uvm2", 2246.0),
        ("uvot_u", 3465.0),
        ("euclid_y", 10809.0),
        ("euclid_h", 17714.0),
    ] {
        let ours = Band::named(band).unwrap().wavelength_aa();
        assert_relative_eq!(ours, pivot_aa, max_relative = 3e-3);
    }
}

#[test]
fn computed_extinction_matches_schlafly_and_finkbeiner() {
    for (band, published) in [
        ("wfc3_f275w", 5.487),
        ("wfc3_f336w", 4.453),
        ("acs_f435w", 3.610),
        ("acs_f606w", 2.471),
        ("acs_f814w", 1.526),
        ("wfc3_f125w", 0.726),
        ("wfc3_f160w", 0.512),
    ] {
        let ours = Band::named(band).unwrap().extinction();
        assert_relative_eq!(ours, published, max_relative = 0.025);
    }
}

#[test]
fn the_lyman_break_crosses_nircam_by_redshift_15() {
    for igm in [Igm::HaardtMadau2012, Igm::Inoue2014] {
        let transmission = |band, redshift| {
            let band = Band::named(band).unwrap();
            Corrector::new(band, Corrections::default(), igm.clone())
                .correction(&Sightline::new(redshift, 0.0))
                .transmission
        };
        // F150W spans 1.33 to 1.67 um, and Ly-alpha is at 1.50 um for z = 11.3.
        assert!(transmission("nircam_f150w", 9.5) > 0.99);
        assert_abs_diff_eq!(transmission("nircam_f150w", 11.3), 0.53, epsilon = 0.05);
        assert!(transmission("nircam_f150w", 13.5) < 1e-3);
        // F200W spans 1.75 to 2.23 um, and Ly-alpha is at 1.945 um for z = 15.
        assert_abs_diff_eq!(transmission("nircam_f200w", 15.0), 0.6, epsilon = 0.05);
    }
}

#[test]
fn fitzpatrick_matches_the_extinction_package() {
    for row in rows(include_str!("reference/fitzpatrick99_reference.csv")) {
        let row = numbers(&row);
        for (r_v, expected) in [3.1, 2.5, 4.0].into_iter().zip(&row[1..]) {
            let ours = Fitzpatrick99::new(r_v).at(row[0]);
            assert_relative_eq!(ours, expected, max_relative = 1e-6);
        }
    }
}

#[test]
fn wise_magnitudes_follow_the_published_janskys() {
    for (band, jy) in [
        ("wise_w1", 309.54),
        ("wise_w2", 171.787),
        ("wise_w3", 31.674),
        ("wise_w4", 8.363),
    ] {
        assert_relative_eq!(
            read(band, FluxUnit::Vega, 0.0, 0.1).flux_jy,
            jy,
            max_relative = 1e-14
        );
    }
}

#[test]
fn vega_is_never_taken_for_ab() {
    let mjy = |unit| 1e3 * read("wise_w1", unit, 15.0, 0.1).flux_jy;
    assert_abs_diff_eq!(mjy(FluxUnit::Magnitude), 0.30954, epsilon = 1e-6);
    assert_abs_diff_eq!(mjy(FluxUnit::Vega), 0.30954, epsilon = 1e-6);
    assert_abs_diff_eq!(mjy(FluxUnit::Ab), 3.630781, epsilon = 1e-6);
    let vega_nanomaggies = read("wise_w1", FluxUnit::VegaNanomaggy, 1000.0, 1.0);
    assert_abs_diff_eq!(1e3 * vega_nanomaggies.flux_jy, 0.30954, epsilon = 1e-6);

    let own = Band::from_wavelength("mine", 6000.0).unwrap();
    let refusal = |unit| own.calibration(unit).unwrap_err();
    assert!(matches!(
        refusal(FluxUnit::Magnitude),
        Error::UnknownSystem { .. }
    ));
    assert!(matches!(
        refusal(FluxUnit::Vega),
        Error::UnknownVegaOffset { .. }
    ));
}

#[test]
fn asinh_magnitudes_pass_through_zero_flux() {
    // SDSS gives 24.80 as the r magnitude of zero flux.
    let zero = read("sdss_r", FluxUnit::Magnitude, 24.802, 0.5);
    assert!(zero.flux_jy.abs() < 1e-3 * zero.error_jy);
    assert!(read("sdss_r", FluxUnit::Magnitude, 26.0, 0.5).flux_jy < 0.0);
}

#[test]
fn catalogue_values_round_trip() {
    let band = Band::named("sdss_z").unwrap();
    for unit in [FluxUnit::Ab, FluxUnit::Magnitude, FluxUnit::Nanomaggy] {
        let calibration = band.calibration(unit).unwrap();
        let (value, error) = calibration.catalogue_value(&calibration.photometry(22.0, 0.3));
        assert_abs_diff_eq!(value, 22.0, epsilon = 1e-9);
        assert_abs_diff_eq!(error, 0.3, epsilon = 1e-9);
    }
}

#[test]
fn negative_and_noisy_fluxes_are_limits() {
    assert_eq!(
        Photometry::new(-1.0, 1.0).upper_limit_jy(),
        Some((2.0, 1.0))
    );
    assert_eq!(Photometry::new(2.0, 1.0).upper_limit_jy(), Some((4.0, 1.0)));
    assert_eq!(Photometry::limit(3.0).upper_limit_jy(), Some((3.0, 1.0)));
    assert!(Photometry::new(3.0, 1.0).is_detection());
    assert!(Photometry::new(3.0, f64::NAN).is_detection());
    for flux in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let photometry = Photometry::new(flux, f64::NAN);
        assert!(!photometry.is_detection() && photometry.upper_limit_jy().is_none());
    }
}

#[test]
fn luminosity_carries_one_plus_z_correctly() {
    let band = Band::from_wavelength("mine", 6000.0).unwrap();
    let flux = band
        .calibration(FluxUnit::Ab)
        .unwrap()
        .photometry(20.0, 0.1);
    let corrector = Corrector::new(band, Corrections::default(), Igm::default());
    let correction = corrector.correction(&Sightline::new(1.0, 0.0)).none();
    let distance_cm: f64 = 6607.658 * 3.085_677_581e24;
    let log_sphere = (4.0 * std::f64::consts::PI * distance_cm.powi(2)).log10();
    let ours = correction.log_luminosity(flux.flux_jy, log_sphere);
    assert_abs_diff_eq!(ours, 44.97668, epsilon = 1e-5);
}

#[test]
fn a_line_adds_its_width_over_the_bands() {
    // H-alpha at z = 1 in the middle of a flat filter 2000 A wide.
    let band = Band::from_curve("box", &[12130.0, 14130.0], &[0.7, 0.7]).unwrap();
    let corrector = Corrector::new(band, Corrections::default(), Igm::default());
    let mean = Sightline::new(1.0, 0.0);
    let excess = corrector.correction(&mean).line_excess;
    assert_relative_eq!(excess, 2.0 * 194.52 / 2000.0, max_relative = 2e-3);
    // With Mg II twice as strong as the mean; at z = 3.69 that line is itself in the filter.
    let with_mgii = |z| {
        corrector
            .correction(&Sightline::new(z, 0.0).with_mgii_ew(64.56))
            .line_excess
    };
    assert_relative_eq!(
        with_mgii(1.0),
        2f64.powf(0.68) * excess,
        max_relative = 1e-9
    );
    assert_relative_eq!(with_mgii(3.69), 4.69 * 64.56 / 2000.0, max_relative = 2e-3);
}

#[test]
fn malformed_bands_are_refused() {
    assert!(Band::from_wavelength("x", f64::NAN).is_err());
    assert!(Band::from_wavelength("x", -1.0).is_err());
    assert!(Band::from_curve("x", &[1.0], &[1.0]).is_err());
    assert!(Band::from_curve("x", &[1.0, 3.0, 2.0], &[1.0; 3]).is_err());
    assert!(Band::from_curve("x", &[1.0, 2.0], &[0.0, 0.0]).is_err());
    assert!(Band::from_curve("x", &[2.0, 2.0], &[1.0, 1.0]).is_err());
    let reversed = Band::from_curve("x", &[6000.0, 5000.0], &[1.0, 1.0]).unwrap();
    assert_abs_diff_eq!(reversed.wavelength_aa(), 5492.4, epsilon = 0.1);
}
