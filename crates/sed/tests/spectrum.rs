use approx::{assert_abs_diff_eq, assert_relative_eq};
use quantities::constants::HC_KEV_ANGSTROM;
use sed::{Point, Range, Sed, host};

/// nu L_nu proportional to wavelength^-0.5 from 1000 A to 4 um.
fn power_law() -> Sed {
    let point = |wavelength_aa: f64| Point {
        log_wavelength_aa: wavelength_aa.log10(),
        log_luminosity: 45.0 - 0.5 * (wavelength_aa / 1000.0).log10(),
    };
    Sed::new([4e4, 1000.0, 3000.0, 3000.0].map(point).to_vec())
}

#[test]
fn a_power_law_integrates_to_its_closed_form() {
    let range = Range::new(1e4, 2000.0).unwrap();
    let expected = 2e45 * (0.5_f64.sqrt() - 0.1_f64.sqrt());
    assert_relative_eq!(
        power_law().integrate(&range),
        expected,
        max_relative = 1e-12
    );
}

#[test]
fn xrays_are_flat_from_0p2_to_10_kev() {
    let range = Range::new(HC_KEV_ANGSTROM / 2.0, HC_KEV_ANGSTROM / 10.0).unwrap();
    let ours = power_law().with_xrays(44.0).integrate(&range);
    assert_relative_eq!(ours, 1e44 * 5f64.ln(), max_relative = 1e-12);
}

#[test]
fn the_grid_covers_the_sed_and_no_more() {
    let grid = power_law().on_grid();
    assert_eq!(grid.len(), 80);
    assert_abs_diff_eq!(grid[0].0, 13.88, epsilon = 1e-9);
    assert_abs_diff_eq!(grid[1].1 - grid[0].1, 0.01, epsilon = 1e-9);
    assert!(power_law().at(2.9).is_nan() && power_law().at(4.7).is_nan());
}

#[test]
fn ranges_stay_within_30_um_and_100_kev() {
    assert_eq!(Range::new(1.2398, 40_010.0), Ok(Range::default()));
    for (a, b) in [
        (4e5, 10.0),
        (0.1, 10.0),
        (10.0, 10.0),
        (f64::NAN, 10.0),
        (-1.0, 10.0),
    ] {
        assert!(Range::new(a, b).is_err());
    }
}

#[test]
fn the_host_integrates_to_the_templates_value_and_its_share_is_capped() {
    assert_abs_diff_eq!(
        host::spiral().integrate(&Range::default()),
        2.96,
        epsilon = 0.01
    );
    assert_eq!(host::fraction(42.0), 0.4201);
    assert_eq!(host::fraction(46.23), 0.0);
}

#[test]
fn a_segments_derivative_matches_a_finite_difference() {
    let range = Range::new(1500.0, 2500.0).unwrap();
    let mut points = power_law().points().to_vec();
    let mut segments = Vec::new();
    power_law().segments(&range, &mut segments);
    let segment = segments[0];
    points[1].log_luminosity += 1e-6;
    let change = Sed::new(points).integrate(&range) - segment.luminosity;
    assert_relative_eq!(
        change / 1e-6 / 10f64.ln(),
        segment.red_part,
        max_relative = 1e-4
    );
}
