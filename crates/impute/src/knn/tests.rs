use approx::assert_abs_diff_eq;

use super::*;

const NAN: f64 = f64::NAN;

/// Correlated rows with gaps, from the same generator as `make_reference.py`.
fn table(rows: usize, features: usize, gaps: f64, mut state: u64) -> Vec<f64> {
    let mut uniform = || {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state >> 11) as f64 / 2f64.powi(53)
    };
    let mut values = Vec::new();
    for _ in 0..rows {
        let level = 4.0 * uniform();
        for _ in 0..features {
            let value = level + uniform();
            values.push(if uniform() < gaps { NAN } else { value });
        }
    }
    values
}

fn fit(donors: &[f64], features: usize, neighbours: usize) -> Knn {
    KnnParams { neighbours }.fit(donors, features).unwrap()
}

#[test]
fn answers_equal_scikit_learn_with_and_without_an_index() {
    let cases: Vec<(usize, usize, f64, usize, Vec<f64>)> =
        serde_json::from_str(include_str!("reference.json")).unwrap();
    for (donors, features, gaps, k, expected) in cases {
        let knn = fit(&table(donors, features, gaps, 1), features, k);
        let rows = table(60, features, 0.3, 2);
        for copies in [1, ROWS_WORTH_AN_INDEX] {
            let filled = knn.predict(&rows.repeat(copies)).unwrap();
            let found: Vec<f64> = rows
                .iter()
                .zip(filled)
                .filter(|(row, _)| row.is_nan())
                .map(|(_, value)| value)
                .collect();
            assert_abs_diff_eq!(found[..], expected[..], epsilon = 1e-9);
        }
    }
}

#[test]
fn donors_with_nothing_in_common_are_not_used() {
    assert_eq!(
        fit(&[1.0, 1.0, NAN, 2.0], 2, 2)
            .predict(&[0.0, NAN])
            .unwrap(),
        [0.0, 1.0]
    );
    assert_eq!(
        fit(&[1.0, 1.0, NAN, 2.0], 2, 2)
            .predict(&[NAN, NAN])
            .unwrap(),
        [1.0, 1.5]
    );
}

#[test]
fn one_gap_does_not_steer_the_next() {
    let donors = [
        [1.0, 2.0, 100.0],
        [1.1, 2.1, 101.0],
        [50.0, 80.0, 5.1],
        [60.0, 90.0, 4.9],
    ];
    let filled = fit(donors.as_flattened(), 3, 2)
        .predict(&[NAN, NAN, 5.0])
        .unwrap();
    assert_eq!(filled, [55.0, 85.0, 5.0]);
}

#[test]
fn a_row_gets_the_same_bytes_alone_and_in_a_crowd_on_any_threads() {
    let changes: [fn(f64) -> f64; 6] = [
        |value| value,
        |value| (2.0 * value).round(),
        |value| 1e-24 * value,
        |value| 1e19 * value,
        |value| 1e45 * value,
        |value| if value > 3.0 { 1e6 + value } else { value },
    ];
    for (change, threads) in changes.into_iter().zip([1, 2, 8].into_iter().cycle()) {
        let changed = |values: Vec<f64>| values.into_iter().map(change).collect::<Vec<_>>();
        let knn = fit(&changed(table(4000, 4, 0.05, 3)), 4, 30);
        // A full cache keeps single rows from ever getting an index.
        knn.cache.lock().unwrap().bytes = CACHE_BYTES;
        let mut rows = changed(table(200, 4, 0.3, 4));
        rows[5] = 1e300;
        let alone: Vec<f64> = rows
            .chunks(4)
            .flat_map(|row| knn.predict(row).unwrap())
            .collect();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        assert_eq!(
            pool.install(|| knn.predict(&rows.repeat(8)).unwrap()),
            alone.repeat(8)
        );
    }
}

#[test]
fn ties_go_to_the_earlier_donor() {
    let donors: Vec<f64> = (0..500).flat_map(|i| [7.0, f64::from(i)]).collect();
    assert_eq!(
        fit(&donors, 2, 3).predict(&[6.0, NAN].repeat(9)).unwrap(),
        [6.0, 1.0].repeat(9)
    );
}

#[test]
fn bad_input_is_refused() {
    let error = |donors: &[f64], features, neighbours| {
        KnnParams { neighbours }.fit(donors, features).unwrap_err()
    };
    assert_eq!(error(&[1.0], 1, 0), Error::NoNeighbours);
    assert_eq!(error(&[1.0, NAN], 2, 1), Error::NoDonor { feature: 1 });
    assert_eq!(error(&[], 2, 1), Error::NoDonor { feature: 0 });
    assert!(matches!(error(&[1.0], 2, 1), Error::Shape { .. }));
    assert!(matches!(
        error(&[1.0; 129], 129, 1),
        Error::TooManyDonors { .. }
    ));
    let infinite = fit(&[1.0; 128], 128, usize::MAX).predict(&[f64::INFINITY; 128]);
    assert_eq!(infinite, Err(Error::InfiniteValue { row: 0, feature: 0 }));
}
