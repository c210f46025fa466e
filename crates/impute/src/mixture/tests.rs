use approx::assert_abs_diff_eq;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::*;

fn normal(weight: f64, mean: &[f64], covariance: &[f64]) -> Component {
    Component {
        weight,
        mean: mean.to_vec(),
        covariance: covariance.to_vec(),
    }
}

fn draws<const N: usize>(
    mixture: &Mixture<N>,
    count: usize,
    rng: &mut ChaCha8Rng,
) -> Vec<[f64; N]> {
    (0..count).map(|_| mixture.sample(rng)).collect()
}

fn two_clouds() -> Mixture<2> {
    let near = normal(0.7, &[0.0, 0.0], &[1.0, 0.8, 0.8, 1.0]);
    let far = normal(0.3, &[8.0, -4.0], &[1.0, -0.5, -0.5, 2.0]);
    vec![near, far].try_into().unwrap()
}

#[test]
fn conditioning_matches_the_bivariate_formula() {
    let mixture =
        Mixture::<2>::try_from(vec![normal(1.0, &[1.0, 2.0], &[4.0, 1.2, 1.2, 1.0])]).unwrap();
    let noisy = Measurement {
        variance: 1.0,
        ..Measurement::exact(0, 3.0)
    };
    let conditional = mixture.condition(&[noisy]);
    assert_abs_diff_eq!(
        conditional.mean()[1],
        2.0 + 1.2 / 5.0 * 2.0,
        epsilon = 1e-12
    );
    assert_abs_diff_eq!(
        conditional.variance_of(&[0.0, 1.0]),
        1.0 - 1.44 / 5.0,
        epsilon = 1e-12
    );
    let density = (-0.4_f64).exp() / (10.0 * std::f64::consts::PI).sqrt();
    assert_abs_diff_eq!(conditional.log_likelihood(), density.ln(), epsilon = 1e-12);
    assert_eq!(mixture.condition(&[]).mean(), &[1.0, 2.0]);
}

#[test]
fn a_shared_error_does_not_average_away() {
    let mixture = Mixture::try_from(vec![normal(1.0, &[0.0], &[1.0])]).unwrap();
    let reading = |group| Measurement {
        variance: 1.0,
        shared_error: 1.0,
        group,
        ..Measurement::exact(0, 1.0)
    };
    let variance = |groups: Vec<usize>| {
        let readings: Vec<_> = groups.into_iter().map(reading).collect();
        mixture.condition(&readings).variance_of(&[1.0])
    };
    assert_abs_diff_eq!(variance(vec![0; 10]), 1.1 / 2.1, epsilon = 1e-12);
    assert_abs_diff_eq!(variance((0..10).collect()), 0.2 / 1.2, epsilon = 1e-12);
}

#[test]
fn left_out_equals_conditioning_on_the_others() {
    let mixture = Mixture::<2>::try_from(vec![two_clouds().components()[1].clone()]).unwrap();
    let reading = |i: usize| Measurement {
        blend: i as f64 / 8.0,
        variance: 0.3,
        group: i % 2,
        shared_error: if i == 3 { 0.0 } else { 0.4 },
        ..Measurement::exact(0, (i * i % 5) as f64)
    };
    let mut readings: Vec<_> = (0..9).map(reading).collect();
    let left_out = mixture.condition(&readings).left_out().nth(3).unwrap();
    let removed = readings.remove(3);
    let others = mixture.condition(&readings);
    let variance = others.variance_of(&[0.625, 0.375]) + 0.3;
    assert_abs_diff_eq!(left_out.variance, variance, epsilon = 1e-10);
    let residual = removed.value - removed.read(others.mean());
    assert_abs_diff_eq!(left_out.residual, residual, epsilon = 1e-10);
}

#[test]
fn fitting_recovers_two_clouds_through_gaps() {
    let (truth, mut rng) = (two_clouds(), ChaCha8Rng::seed_from_u64(1));
    let mut rows = draws(&truth, 3000, &mut rng);
    rows.as_flattened_mut()
        .iter_mut()
        .step_by(5)
        .for_each(|value| *value = f64::NAN);
    let params = MixtureParams {
        components: 2,
        ..MixtureParams::default()
    };
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| params.fit(&rows)).unwrap()
    };
    let fitted = on_threads(1);
    assert_eq!(fitted, on_threads(3));
    let mut components = fitted.components();
    components.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    for (ours, expected) in components.iter().zip(truth.components()) {
        assert_abs_diff_eq!(ours.weight, expected.weight, epsilon = 0.03);
        assert_abs_diff_eq!(ours.mean[..], expected.mean[..], epsilon = 0.15);
        assert_abs_diff_eq!(ours.covariance[..], expected.covariance[..], epsilon = 0.25);
    }
    let filled = fitted
        .predict(&[[1.0, f64::NAN], [9.0, f64::NAN]])
        .unwrap()
        .concat();
    assert_abs_diff_eq!(filled[..], [1.0, 0.8, 9.0, -4.5][..], epsilon = 0.2);
}

#[test]
fn fitting_removes_known_noise() {
    let blurred = Mixture::try_from(vec![normal(1.0, &[5.0], &[3.0])]).unwrap();
    let reading = |value| Measurement {
        variance: 2.0,
        ..Measurement::exact(0, value)
    };
    let values = draws(&blurred, 4000, &mut ChaCha8Rng::seed_from_u64(2));
    let samples: Vec<_> = values.into_iter().map(|[v]| vec![reading(v)]).collect();
    let params = MixtureParams {
        components: 1,
        ..MixtureParams::default()
    };
    let fitted = params.fit_measured::<1>(&normal(1.0, &[0.0], &[9.0]), &samples);
    assert_abs_diff_eq!(
        fitted.unwrap().components()[0].covariance[0],
        1.0,
        epsilon = 0.2
    );
}

#[test]
fn constant_and_repeated_features_can_be_fitted() {
    let rows: Vec<_> = (0..20).map(|i| [f64::from(i), f64::from(i), 7.0]).collect();
    let fitted = MixtureParams::default().fit(&rows).unwrap();
    let filled = fitted.predict(&[[4.5, f64::NAN, f64::NAN]]).unwrap()[0];
    assert_abs_diff_eq!(filled[..], [4.5, 4.5, 7.0][..], epsilon = 0.1);
}

#[test]
fn bad_input_is_refused() {
    let params = MixtureParams::default();
    let error = |row: [f64; 2]| params.fit(&[row]).unwrap_err();
    assert!(matches!(
        error([1.0, f64::INFINITY]),
        Error::InfiniteValue { .. }
    ));
    assert!(matches!(error([1.0, 2.0]), Error::Components { .. }));
    assert_eq!(error([1.0, f64::NAN]), Error::NoDonor { feature: 1 });
    let improper = r#"[{"weight": 1, "mean": [0, 0], "covariance": [1, 2, 2, 1]}]"#;
    assert!(serde_json::from_str::<Mixture<2>>(improper).is_err());
    let saved = serde_json::to_string(&two_clouds()).unwrap();
    assert!(serde_json::from_str::<Mixture<3>>(&saved).is_err());
    assert_eq!(
        serde_json::from_str::<Mixture<2>>(&saved).unwrap(),
        two_clouds()
    );
}

/// The expected values are from NumPy, by inverting the measurements' own covariance.
#[test]
fn shared_errors_and_blends_agree_with_the_textbook_form() {
    let reading = |(blend, value, group, shared_error)| Measurement {
        blend,
        variance: 0.3,
        group,
        shared_error,
        ..Measurement::exact(0, value)
    };
    let readings = [
        (0.0, 4.0, 0, 0.5),
        (0.25, 2.5, 2, 0.7),
        (0.5, 1.0, 0, 0.2),
        (1.0, -1.5, 2, 0.4),
    ];
    let mixture = two_clouds();
    let conditional = mixture.condition(&readings.map(reading));
    let [first, second] = *conditional.mean();
    let ours = [
        first,
        second,
        conditional.variance_of(&[1.0, -2.0]),
        conditional.log_likelihood(),
        conditional.chi_square(),
        conditional.pull(1),
        conditional.left_out().nth(1).unwrap().variance,
    ];
    assert_abs_diff_eq!(
        ours[..],
        [
            4.84342456999,
            -1.738039184474,
            1.451614074726,
            -11.679922405133,
            13.307738214012,
            -1.360554182753,
            0.877631719121
        ][..],
        epsilon = 1e-10
    );
}

#[test]
fn a_row_is_conditioned_alike_in_any_company() {
    let mixture = two_clouds();
    let row = |count: usize| -> Vec<_> {
        let reading = |i: usize| Measurement {
            blend: 0.1 * i as f64,
            variance: 0.2,
            group: i * count % 5,
            shared_error: 0.3,
            ..Measurement::exact(i % 2, 0.3 * count as f64)
        };
        (0..count).map(reading).collect()
    };
    let mut together = vec![mixture.condition(&row(3)); 11];
    let edits = (0..11).map(|count| move |known: &mut Vec<_>| *known = row(count));
    Conditional::change_all(together.iter_mut().zip(edits));
    let facts = |row: &Conditional<2>| {
        (
            *row.mean(),
            row.variance_of(&[1.0, 2.0]),
            row.log_likelihood(),
        )
    };
    for (count, conditional) in together.iter().enumerate() {
        assert_eq!(facts(conditional), facts(&mixture.condition(&row(count))));
    }
}
