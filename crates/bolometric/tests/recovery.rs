//! Simulated quasars, whose luminosities are known.

use bolometric::{Estimator, Method, Model, Observer, Prior, Settings, SimulatedQuasar, Status};
use regress::median;
use sed::{Igm, Photometry};

use crate::{bands, estimator, quasars};

/// The median residual, the share inside the interval and the share that is flagged.
fn judge(estimator: &Estimator, quasars: &[SimulatedQuasar]) -> (f64, f64, f64) {
    let (mut residuals, mut inside, mut flagged) = (Vec::new(), 0.0, 0.0);
    for quasar in quasars {
        let estimate = estimator.estimate(&quasar.source(), Method::Posterior);
        residuals.push(estimate.log_lbol - quasar.true_log_lbol);
        inside +=
            f64::from((estimate.log_lbol_lo..estimate.log_lbol_hi).contains(&quasar.true_log_lbol));
        flagged += f64::from(estimate.status() != Status::Ok);
    }
    let count = quasars.len() as f64;
    (median(&residuals), inside / count, flagged / count)
}

#[test]
fn luminosities_are_unbiased_and_intervals_hold() {
    // Beyond z = 2 the simulator scales SEDs rigidly, which the estimator does not assume.
    for (redshift, most_bias) in [([0.5, 1.0], 0.02), ([1.0, 2.0], 0.02), ([2.0, 4.0], 0.03)] {
        let mut sample = quasars(1500, redshift);
        for only_sdss in [false, true] {
            for quasar in sample.iter_mut().filter(|_| only_sdss) {
                quasar.photometry[..2].fill(Photometry::MISSING);
                quasar.photometry[7..].fill(Photometry::MISSING);
            }
            let verdict = judge(&estimator(), &sample);
            let (bias, inside, flagged) = verdict;
            assert!(
                bias.abs() < most_bias
                    && (0.6..if only_sdss { 0.8 } else { 0.92 }).contains(&inside),
                "{redshift:?}: {verdict:?}"
            );
            assert!(flagged < 0.1, "{redshift:?}: {verdict:?}");
        }
    }
}

#[test]
fn quasars_at_z_6_to_7_are_recovered_under_either_igm() {
    let sample = quasars(1000, [6.0, 7.0]);
    assert!(
        sample
            .iter()
            .filter(|quasar| quasar.photometry[4].is_detection())
            .count()
            < 20
    );
    for igm in [Igm::HaardtMadau2012, Igm::Inoue2014] {
        let settings = Settings {
            igm,
            ..Settings::default()
        };
        let verdict = judge(
            &Estimator::new(Model::builtin(), &bands(), &settings),
            &sample,
        );
        assert!(verdict.0.abs() < 0.02 && verdict.1 > 0.6, "{verdict:?}");
    }
}

#[test]
fn far_fainter_and_brighter_sources_stay_in_order_with_wider_intervals() {
    let estimator = estimator();
    for quasar in quasars(100, [0.5, 2.0]) {
        let scaled = |step: i32| {
            let factor = 10f64.powf(f64::from(step) / 10.0);
            let mut quasar = quasar.clone();
            quasar.log_l2kev = f64::NAN;
            for band in &mut quasar.photometry {
                *band = Photometry::new(band.flux_jy * factor, band.error_jy * factor);
            }
            estimator.estimate(&quasar.source(), Method::Posterior)
        };
        let ladder: Vec<_> = (-30..=30).map(scaled).collect();
        assert!(ladder.is_sorted_by(|a, b| a.log_lbol < b.log_lbol));
        for far in [&ladder[10], &ladder[50]] {
            assert!(far.error() > ladder[30].error());
        }
        assert!(ladder[0].status() >= Status::HostDominated);
        assert_eq!(ladder[60].status(), Status::OutsideTraining);
    }
}

#[test]
fn a_prior_learns_its_own_sample() {
    // Quasars whose WISE bands are twice as bright as the built-in model expects.
    let mut sample = quasars(300, [0.8, 1.5]);
    for band in sample
        .iter_mut()
        .flat_map(|quasar| &mut quasar.photometry[11..])
    {
        band.flux_jy *= 2.0;
    }
    let observer = Observer::new(&bands(), &Settings::default());
    let observe = |quasar: &SimulatedQuasar| observer.observe(&quasar.source()).unwrap();
    let observations: Vec<_> = sample.iter().map(observe).collect();
    let prior = Prior::fit(&observations[..200], 0).unwrap();
    let miss = |quasar: &mut SimulatedQuasar| {
        let seen = observe(quasar).sed().at(4.25);
        quasar.photometry[7..].fill(Photometry::MISSING);
        prior.complete(&observe(quasar)).at(4.25) - seen
    };
    let misses: Vec<_> = sample[200..].iter_mut().map(miss).collect();
    assert!(median(&misses).abs() < 0.05, "{}", median(&misses));
    assert!(Prior::fit(&observations[..10], 0).is_err());
}
