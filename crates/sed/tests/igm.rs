use std::sync::Arc;

use approx::assert_abs_diff_eq;
use sed::igm::{AbsorberClass, Absorbers};
use sed::{Band, Corrections, Corrector, Igm, Sightline};

use crate::{numbers, rows};

const INTEGRALS: &str = include_str!("reference/cddf_integral_reference_transmission.csv");

#[test]
fn inoue_matches_eazy() {
    for row in rows(include_str!(
        "reference/inoue2014_reference_transmission.csv"
    )) {
        let row = numbers(&row);
        let depth = Igm::Inoue2014.optical_depth(row[1], row[0]);
        assert_abs_diff_eq!(depth.lines, row[2] + row[3], epsilon = 1e-5);
        assert_abs_diff_eq!(depth.transmission(), row[6], epsilon = 1e-6);
    }
}

fn assert_integrals(igm: &Igm, first_column: usize, tolerance: f64) {
    for row in rows(INTEGRALS) {
        let row = numbers(&row);
        let depth = igm.optical_depth(row[1], row[0]);
        for (ours, theirs) in [depth.lines, depth.continuum]
            .iter()
            .zip(&row[first_column..])
        {
            assert!(
                (ours - theirs).abs() <= tolerance * theirs,
                "{ours} in {row:?}"
            );
        }
    }
}

#[test]
fn haardt_madau_matches_a_separate_integration() {
    assert_integrals(&Igm::HaardtMadau2012, 2, 0.01);
}

/// Inoue's own distribution, cut into power laws. The reference has b = 28 km/s, not 30.
#[test]
fn any_absorber_table_can_be_integrated() {
    let forest = |n: f64, z: [f64; 2], pivot: f64, gamma| (1.75828e8 * n, 1.7, z, pivot, gamma);
    let damped = |z: [f64; 2], gamma| (9.62288e-4 * 1.1, 0.9, z, 3.0, gamma);
    let populations = [
        forest(500.0, [0.0, 1.2], 2.2, 0.2),
        forest(500.0, [1.2, 4.7], 2.2, 2.7),
        forest(500.0 * (5.7_f64 / 2.2).powf(2.7), [4.7, 99.0], 5.7, 4.5),
        damped([0.0, 2.0], 1.0),
        damped([2.0, 99.0], 2.0),
    ];
    let mut classes = Vec::new();
    for (amplitude, beta, redshift, pivot, gamma) in populations {
        for step in 0..100 {
            let low = 12.0 + 0.1 * f64::from(step);
            let cutoff = (-10f64.powf(low + 0.05 - 21.0)).exp();
            classes.push(AbsorberClass {
                log_column: [low, low + 0.1],
                redshift,
                log_amplitude: (amplitude * cutoff / f64::powf(pivot, gamma)).log10(),
                beta,
                gamma,
            });
        }
    }
    let igm = Igm::Custom(Arc::new(Absorbers::new(classes).unwrap()));
    assert_integrals(&igm, 5, 0.06);
}

#[test]
fn a_bad_absorber_table_names_its_row() {
    let good = AbsorberClass {
        log_column: [12.0, 17.0],
        redshift: [0.0, f64::INFINITY],
        log_amplitude: 8.0,
        beta: 1.5,
        gamma: 2.0,
    };
    let bad = AbsorberClass {
        beta: f64::NAN,
        ..good
    };
    let message = Absorbers::new(vec![good, bad]).unwrap_err().to_string();
    assert!(message.starts_with("row 2 "), "{message}");
    assert!(Absorbers::new(Vec::new()).is_err());
}

#[test]
fn filter_weighted_transmission_matches_speclite() {
    for row in rows(include_str!("reference/filter_weighted_transmission.csv")) {
        let band = Band::named(&row[0].replace("2010", "").replace('-', "_")).unwrap();
        let row = numbers(&row);
        let sightline = Sightline::new(row[1], 0.0).with_slope(row[2]);
        for (igm, expected) in [(Igm::Inoue2014, row[3]), (Igm::HaardtMadau2012, row[4])] {
            let corrector = Corrector::new(band.clone(), Corrections::default(), igm);
            let ours = corrector.correction(&sightline).transmission;
            assert!((ours - expected).abs() < 0.002, "{ours} in {row:?}");
        }
    }
}

#[test]
fn transmission_falls_steadily_with_redshift() {
    for name in ["galex_fuv", "sdss_g", "sdss_z", "ukidss_y"] {
        let band = Band::named(name).unwrap();
        let corrector = Corrector::new(band, Corrections::default(), Igm::default());
        let at = |step| corrector.correction(&Sightline::new(f64::from(step) / 100.0, 0.0));
        let curve: Vec<_> = (0..=900).map(|step| at(step).transmission).collect();
        assert_eq!(curve[0], 1.0);
        assert!(curve.is_sorted_by(|a, b| a + 1e-12 >= *b) && curve[900] < 0.01);
    }
}
