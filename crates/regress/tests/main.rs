//! Checks against NumPy and SciPy (`data/make_reference.py`) and against closed forms.

use approx::assert_relative_eq;
use regress::{
    Error, Folds, LinearParams, Scores, Split, ks_two_sample, median, pearson, spearman,
};
use serde::Deserialize;

#[derive(Deserialize)]
struct Reference {
    fits: Vec<Fit>,
    pairs: Vec<Pair>,
}

#[derive(Deserialize)]
struct Fit {
    x: Vec<Vec<f64>>,
    y: Vec<f64>,
    sigma: Option<Vec<f64>>,
    intercept: bool,
    solution: Vec<f64>,
    errors: Vec<f64>,
    rank: usize,
}

#[derive(Deserialize)]
struct Pair {
    a: Vec<f64>,
    b: Vec<f64>,
    expected: Vec<f64>,
}

fn reference() -> Reference {
    serde_json::from_str(include_str!("data/reference.json")).unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    assert_relative_eq!(found, expected, max_relative = 1e-9, epsilon = 1e-15);
}

#[test]
fn fits_equal_numpy() {
    for case in reference().fits {
        let params = LinearParams {
            intercept: case.intercept,
            ..LinearParams::default()
        };
        let (x, features) = (case.x.concat(), case.x[0].len());
        let model = match &case.sigma {
            Some(sigma) => params.fit_weighted(&x, features, &case.y, sigma),
            None => params.fit(&x, features, &case.y),
        }
        .unwrap();
        assert_eq!(model.rank, case.rank);
        assert_close(
            &[vec![model.intercept], model.coefficients].concat(),
            &case.solution,
        );
        assert_close(
            &[vec![model.intercept_error], model.coefficient_errors].concat(),
            &case.errors,
        );
    }
}

#[test]
fn statistics_equal_scipy() {
    for Pair { a, b, expected } in reference().pairs {
        let test = ks_two_sample(&a, &b);
        let size = a.len().min(b.len());
        let (a, b) = (&a[..size], &b[..size]);
        let s = Scores::of(a, b);
        let found = [
            test.statistic,
            test.p_value,
            spearman(a, b),
            pearson(a, b),
            s.bias,
            s.rmse,
            s.sigma_nmad,
            s.outlier_fraction,
            s.median_f,
            s.sigma_f,
        ];
        assert_close(&found, &expected);
    }
}

#[test]
fn large_samples_get_the_limiting_p_value() {
    // scipy.stats.kstwo.sf(shift / 20000, 10000)
    for (shift, expected) in [(120.0, 0.86208), (300.0, 0.021994)] {
        let a: Vec<f64> = (0..20_000).map(f64::from).collect();
        let b: Vec<f64> = a.iter().map(|value| value + shift).collect();
        assert_relative_eq!(ks_two_sample(&a, &b).p_value, expected, max_relative = 1e-3);
    }
}

#[test]
fn units_constants_and_copies_do_not_disturb_a_fit() {
    let rows: Vec<[f64; 4]> = (0..30)
        .map(f64::from)
        .map(|i| [1e-14 * i.sin(), 0.1, i.cos(), i.cos()])
        .collect();
    let y: Vec<f64> = rows
        .iter()
        .map(|row| 5.0 + 2e14 * row[0] + 6.0 * row[2])
        .collect();
    let model = LinearParams::default()
        .fit(rows.as_flattened(), 4, &y)
        .unwrap();
    assert_eq!(model.rank, 2);
    assert_close(&model.coefficients, &[2e14, 0.0, 3.0, 3.0]);
    assert_close(&[model.intercept], &[5.0]);
}

#[test]
fn fewer_rows_than_features_give_the_smallest_solution() {
    let params = LinearParams {
        intercept: false,
        ..LinearParams::default()
    };
    let model = params.fit(&[3.0, 4.0], 2, &[25.0]).unwrap();
    assert_close(&model.coefficients, &[3.0, 4.0]);
    assert!(model.scatter.is_nan());
    let constant = LinearParams::default()
        .fit(&[3.0, 4.0], 2, &[25.0])
        .unwrap();
    assert_eq!((constant.rank, constant.predict(&[0.0, 9.0])), (0, 25.0));
}

#[test]
fn bad_input_is_refused() {
    let params = LinearParams::default();
    assert!(matches!(params.fit(&[], 1, &[]), Err(Error::Empty { .. })));
    assert!(matches!(
        params.fit(&[1.0], 2, &[1.0]),
        Err(Error::Length { .. })
    ));
    assert!(matches!(
        params.fit(&[1.0, f64::NAN], 1, &[1.0, 2.0]),
        Err(Error::BadRow { row: 1, .. })
    ));
    assert!(matches!(
        params.fit_weighted(&[1.0], 1, &[1.0], &[0.0]),
        Err(Error::BadRow { row: 0, .. })
    ));
    assert_eq!(
        params.fit(&[f64::MAX, f64::MIN], 1, &[1.0, 2.0]),
        Err(Error::Overflow)
    );
}

#[test]
fn statistics_skip_gaps() {
    assert_eq!(median(&[f64::NAN, 4.0, 1.0]), 2.5);
    assert!(median(&[]).is_nan());
    assert!(pearson(&[0.1; 3], &[1.0, 2.0, 4.0]).is_nan());
    let scores = Scores::of(&[1.0, f64::NAN, 2.0], &[1.0, 5.0, 2.0]);
    assert_eq!((scores.count, scores.outlier_fraction), (2, 0.0));
    assert_eq!(ks_two_sample(&[1.0, 2.0], &[2.0, 1.0]).p_value, 1.0);
}

#[test]
fn splits_are_seeded_and_keep_groups_together() {
    let groups = || (0..100).map(|row| row % 50);
    let split = Split::random(groups(), 0.2, 3).unwrap();
    assert_eq!((split.train.len(), split.test.len()), (80, 20));
    assert!(
        split
            .test
            .iter()
            .all(|row| split.test.contains(&((row + 50) % 100)))
    );
    assert_eq!(split, Split::random(groups(), 0.2, 3).unwrap());
    assert_ne!(split, Split::random(groups(), 0.2, 4).unwrap());
    assert!(matches!(
        Folds::random([1, 1, 2], 3, 0),
        Err(Error::TooFewGroups {
            groups: 2,
            parts: 3
        })
    ));
}

#[test]
fn cross_validation_tests_every_row_once_without_its_group() {
    let folds = Folds::random((0..23).map(|row| row / 2), 4, 9).unwrap();
    let rows = folds.predict(|split| {
        assert!(
            split
                .test
                .iter()
                .all(|row| !split.train.contains(&(row ^ 1)))
        );
        Ok::<_, Error>(split.test.clone())
    });
    assert_eq!(rows.unwrap(), (0..23).collect::<Vec<_>>());
}

#[test]
fn principal_axes_of_a_tilted_cross() {
    let axes = regress::principal_axes(&[6.0, 8.0, -6.0, -8.0, 4.0, -3.0, -4.0, 3.0], 2).unwrap();
    assert_close(&axes[0].direction, &[0.6, 0.8]);
    assert_close(&axes[1].direction, &[0.8, -0.6]);
    assert_close(
        &[axes[0].std_dev, axes[1].std_dev],
        &[50f64.sqrt(), 12.5f64.sqrt()],
    );
}
