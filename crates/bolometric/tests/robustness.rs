//! Photometry that is missing, wild, noisy or repeated.

use bolometric::{Estimate, Estimator, Method, Model, Settings, SimulatedQuasar, Source, Status};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use sed::{Band, Photometry};

use crate::{bands, estimator, quasars};

const NUV: usize = 1;
const R: usize = 4;

fn edited(quasar: &SimulatedQuasar, edit: impl Fn(&mut SimulatedQuasar)) -> Estimate {
    let mut quasar = quasar.clone();
    edit(&mut quasar);
    estimator().estimate(&quasar.source(), Method::Posterior)
}

#[test]
fn a_bad_row_gets_a_status_and_no_number() {
    type Edit = fn(&mut SimulatedQuasar);
    let cases: [(Edit, Status); 8] = [
        (|q| q.redshift = f64::NAN, Status::NoRedshift),
        (|q| q.redshift = 0.0, Status::BadRedshift),
        (|q| q.redshift = -1.0, Status::BadRedshift),
        (|q| q.redshift = 19.2, Status::BadRedshift),
        (|q| q.ebv = -99.0, Status::BadValue),
        (|q| q.log_l2kev = 26.5, Status::BadValue),
        (
            |q| q.photometry[1..].fill(Photometry::new(-1.0, 1.0)),
            Status::TooFewBands,
        ),
        (
            |q| q.photometry.fill(Photometry::new(1e9, f64::NAN)),
            Status::BadValue,
        ),
    ];
    let quasar = &quasars(1, [1.0, 1.0])[0];
    for (edit, status) in cases {
        let estimate = edited(quasar, edit);
        assert_eq!(estimate.status(), status);
        assert!(estimate.log_lbol.is_nan() && estimate.log_edd_ratio.is_nan());
    }
    assert_eq!(
        edited(quasar, |q| q.ebv = f64::NAN).status(),
        Status::NoExtinction
    );
    assert!(edited(quasar, |q| q.ebv = 0.51).status() >= Status::DoubtfulExtinction);
}

#[test]
fn a_row_shows_every_doubt_by_every_method() {
    let mut quasar = quasars(1, [1.0, 1.0]).remove(0);
    let flags =
        |quasar: &SimulatedQuasar, method| estimator().estimate(&quasar.source(), method).flags;
    quasar.ebv = f64::NAN;
    quasar.photometry[R] = Photometry::new(1e3 * quasar.photometry[R].flux_jy, f64::NAN);
    let mut empty = quasar.clone();
    empty.redshift = f64::NAN;
    empty.photometry.fill(Photometry::MISSING);
    for &method in Method::ALL {
        let found = flags(&quasar, method);
        assert!(
            found.contains(Status::NoExtinction) && found.contains(Status::BandRejected),
            "{method}: {found}"
        );
        assert_eq!(
            flags(&empty, method).to_string(),
            "no_redshift+too_few_bands+no_extinction"
        );
    }
}

#[test]
fn one_wild_band_is_flagged_and_changes_little() {
    for quasar in quasars(40, [0.7, 1.5]) {
        let clean = edited(&quasar, |_| {});
        for factor in [1e-30, 0.1, 5.0, 1e3, 1e30] {
            let wild = edited(&quasar, |q| {
                q.photometry[R] = Photometry::new(q.photometry[R].flux_jy * factor, f64::NAN);
            });
            assert_eq!(wild.status(), clean.status().max(Status::BandRejected));
            assert!((wild.log_lbol - clean.log_lbol).abs() < 0.02);
        }
    }
}

#[test]
fn a_stellar_spectrum_is_unlike_a_quasar() {
    let wavelengths_aa: Vec<_> = bands().iter().map(Band::wavelength_aa).collect();
    let estimate = edited(&quasars(1, [0.5, 0.5])[0], |q| {
        for (band, aa) in q.photometry.iter_mut().zip(&wavelengths_aa) {
            // A black body of 3000 K as observed.
            let flux_jy = 0.05 * (1e4 / aa).powi(3) / (47_960.0 / aa).exp_m1();
            *band = Photometry::new(flux_jy, 1e-6 + 0.03 * flux_jy);
        }
    });
    assert_eq!(estimate.status(), Status::UnlikeQuasar);
}

#[test]
fn a_red_source_keeps_its_faint_blue_bands() {
    let mut quasar = quasars(1, [0.5, 0.5]).remove(0);
    quasar.photometry[..2].fill(Photometry::MISSING);
    let blue = edited(&quasar, |_| {});
    let red = edited(&quasar, |q| {
        for (band, factor) in q.photometry[2..4].iter_mut().zip([0.05, 0.2]) {
            *band = Photometry::new(band.flux_jy * factor, band.error_jy * factor);
        }
    });
    assert_eq!(
        (red.status(), red.bands_used),
        (Status::UnlikeQuasar, blue.bands_used)
    );
    assert!(!red.flags.contains(Status::BandRejected));
    assert!(red.log_monochromatic[1] < blue.log_monochromatic[1] - 1.0);
}

#[test]
fn a_limit_acts_only_where_it_bites() {
    let mut quasar = quasars(1, [1.0, 1.0]).remove(0);
    quasar.photometry[0] = Photometry::MISSING;
    let u_jy = quasar.photometry[2].flux_jy;
    let with_nuv = |nuv: Photometry| edited(&quasar, |q| q.photometry[NUV] = nuv);
    let unobserved = with_nuv(Photometry::MISSING);
    assert_eq!(with_nuv(Photometry::limit(100.0 * u_jy)), unobserved);
    assert_eq!(with_nuv(Photometry::new(2.0, 1.0)), unobserved);
    for faint in [
        Photometry::limit(0.3 * u_jy),
        Photometry::new(-0.1 * u_jy, 0.15 * u_jy),
    ] {
        let limited = with_nuv(faint);
        assert!(limited.log_lbol < unobserved.log_lbol - 0.01);
        assert_eq!(limited.bands_used, unobserved.bands_used);
    }
    let absurd = with_nuv(Photometry::limit(1e-9 * u_jy));
    assert_eq!(
        (absurd.status(), absurd.log_lbol),
        (Status::BandRejected, unobserved.log_lbol)
    );
}

#[test]
fn repeated_bands_change_little() {
    let quasar = &quasars(1, [1.0, 1.0])[0];
    let once = edited(quasar, |_| {});
    for copies in [2, 200] {
        let repeated: Vec<_> = (0..copies).flat_map(|_| bands()).collect();
        let photometry = quasar.photometry.repeat(copies);
        let source = Source {
            photometry: &photometry,
            ..quasar.source()
        };
        let estimator = Estimator::new(Model::builtin(), &repeated, &Settings::default());
        let estimate = estimator.estimate(&source, Method::Posterior);
        assert!((estimate.log_lbol - once.log_lbol).abs() < 0.01);
    }
}

#[test]
fn any_numbers_give_a_whole_answer_or_none() {
    let odd = [
        f64::NAN,
        f64::INFINITY,
        f64::NEG_INFINITY,
        0.0,
        -1.0,
        1e-300,
        1e300,
        1e-4,
        0.5,
        1.0,
        9.0,
    ];
    let (estimator, mut rng) = (estimator(), ChaCha8Rng::seed_from_u64(3));
    for mut quasar in quasars(4000, [0.01, 9.0]) {
        let chance = rng.random::<f64>().powi(3);
        let mut spoil = |value: &mut f64| {
            if rng.random_bool(chance) {
                *value = *odd.choose(&mut rng).unwrap();
            }
        };
        for band in &mut quasar.photometry {
            [&mut band.flux_jy, &mut band.error_jy, &mut band.limit_jy]
                .into_iter()
                .for_each(&mut spoil);
        }
        let mut source = quasar.source();
        let Source {
            redshift,
            ebv,
            mgii_ew,
            alpha_nu,
            host_fraction,
            ..
        } = &mut source;
        [redshift, ebv, mgii_ew, alpha_nu, host_fraction]
            .into_iter()
            .for_each(&mut spoil);
        for &method in Method::ALL {
            let estimate = estimator.sed(&source, method).estimate;
            let whole =
                estimate.log_lbol_lo < estimate.log_lbol && estimate.log_lbol_hi.is_finite();
            assert_eq!(
                whole,
                estimate.status().has_value(),
                "{method} {source:?} {estimate:?}"
            );
            assert_eq!(estimate.log_lbol.is_nan(), !whole);
        }
    }
}
