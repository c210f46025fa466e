//! Checks against closed forms and plain reference implementations.

use approx::assert_abs_diff_eq;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use serde_json::{from_value, json};
use som::{Error, Lattice, Members, Som, SomParams};

const NAN: f64 = f64::NAN;

/// Rows whose features share a term of standard deviation `shared`.
fn cloud(rows: usize, features: usize, shared: f64, seed: u64) -> Vec<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut normal = || rng.sample::<f64, _>(StandardNormal);
    let mut values = Vec::new();
    for _ in 0..rows {
        let level = shared * normal();
        values.extend((0..features).map(|_| level + normal()));
    }
    values
}

fn params(width: usize, height: usize) -> SomParams {
    SomParams {
        lattice: Lattice { width, height },
        ..SomParams::default()
    }
}

/// A map with these weights, which does not z-score its input.
fn map_of(lattice: Lattice, weights: &[f64]) -> Som {
    let features = weights.len() / lattice.cells();
    let scaling = json!({"mean": vec![0; features], "std_dev": vec![1; features]});
    from_value(json!({"lattice": lattice, "scaling": scaling, "weights": weights})).unwrap()
}

fn row_of(weights: &[f64], cells: usize) -> Som {
    map_of(params(cells, 1).lattice, weights)
}

#[test]
fn maps_that_are_not_square_keep_their_axes() {
    for (width, height, row, expected) in [(11, 7, [8.1, 2.0], (8, 2)), (7, 11, [2.0, 8.1], (2, 8))]
    {
        let lattice = Lattice { width, height };
        let weights: Vec<f64> = (0..height)
            .flat_map(|j| (0..width).flat_map(move |i| [i as f64, j as f64]))
            .collect();
        let map = map_of(lattice, &weights);
        assert_eq!(
            lattice.position(map.predict(&row).unwrap()[0].unwrap()),
            expected
        );
        let quality = map.quality(&row).unwrap();
        assert_abs_diff_eq!(quality.quantisation_error, 0.1, epsilon = 1e-12);
        assert_eq!(quality.topographic_error, 0.0);
    }
}

#[test]
fn gaps_are_left_out_of_the_distance() {
    let map = row_of(&[0.0, 0.0, 10.0, 100.0], 2);
    let rows = [9.0, NAN, NAN, NAN, f64::INFINITY, 0.0];
    assert_eq!(map.predict(&rows).unwrap(), [Some(1), None, None]);
}

#[test]
fn a_folded_map_has_topographic_error() {
    let mut rows = vec![0.2; 21];
    rows.extend([4.0; 7]);
    let quality = row_of(&[0.0, 5.0, 1.0], 3).quality(&rows).unwrap();
    assert_eq!(
        (
            quality.topographic_error,
            quality.sampling_rate,
            quality.empty_cells
        ),
        (0.75, 1.0 / 3.0, 1)
    );
}

#[test]
fn the_search_equals_a_full_one() {
    for (features, shared) in [(1, 1.0), (3, 0.0), (11, 5.0)] {
        // Eighths are exact in single precision, and make ties common.
        let coarse = |values: Vec<f64>| -> Vec<f64> {
            values.iter().map(|v| (8.0 * v).round() / 8.0).collect()
        };
        let map = row_of(&coarse(cloud(700, features, shared, 1)), 700);
        let mut rows = coarse(cloud(300, features, 2.0 * shared, 2));
        rows.iter_mut().step_by(37).for_each(|value| *value = NAN);
        for (row, found) in rows.chunks(features).zip(map.predict(&rows).unwrap()) {
            let nearest =
                (0..700).min_by(|&a, &b| map.distance(row, a).total_cmp(&map.distance(row, b)));
            assert_eq!(
                found,
                nearest.filter(|_| row.iter().any(|value| !value.is_nan()))
            );
        }
    }
}

#[test]
fn an_epoch_is_the_neighbourhood_weighted_mean() {
    let rows = cloud(400, 3, 2.0, 3);
    let after = |epochs| {
        SomParams {
            epochs,
            first_radius: Some(1.3),
            last_radius: 1.3,
            ..params(6, 4)
        }
        .fit(&rows, 3)
        .unwrap()
    };
    let (before, lattice) = (after(2), params(6, 4).lattice);
    let best = before.predict(&rows).unwrap();
    for (at, weight) in after(3).weights().into_iter().enumerate() {
        let (x, y) = lattice.position(at / 3);
        let (mut sum, mut total) = (0.0, 0.0);
        for (row, cell) in rows.chunks(3).zip(&best) {
            let (i, j) = lattice.position(cell.unwrap());
            let pull =
                (-((x.abs_diff(i).pow(2) + y.abs_diff(j).pow(2)) as f64) / (2.0 * 1.3 * 1.3)).exp();
            sum += pull * row[at % 3];
            total += pull;
        }
        assert_abs_diff_eq!(weight, sum / total, epsilon = 1e-5);
    }
}

#[test]
fn a_uniform_square_is_tiled_evenly_whatever_its_units() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let rows: Vec<f64> = (0..4000)
        .flat_map(|_| [1e-14 * rng.random::<f64>(), 45.0 + rng.random::<f64>(), 0.1])
        .collect();
    let map = params(10, 10).fit(&rows, 3).unwrap();
    let quality = map.quality(&rows).unwrap();
    // The mean distance to the centre of a square is 0.3826 of its side, here sqrt(12) / 10.
    assert_abs_diff_eq!(quality.quantisation_error, 0.1325, epsilon = 0.005);
    assert!(quality.topographic_error < 0.1, "{quality:?}");
    assert!(
        map.compare_distributions(&rows).unwrap()[..2]
            .iter()
            .all(|test| test.p_value > 0.1)
    );
    let shifted: Vec<f64> = rows.iter().map(|value| value + 0.3).collect();
    assert!(map.compare_distributions(&shifted).unwrap()[1].p_value < 1e-4);
}

#[test]
fn threads_do_not_change_the_bytes() {
    let rows = cloud(6000, 5, 3.0, 5);
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        serde_json::to_string(&pool.install(|| params(12, 9).fit(&rows, 5).unwrap())).unwrap()
    });
    assert_eq!((&one, &one), (&two, &eight));
}

#[test]
fn tiny_maps_and_samples_train() {
    let one_cell = params(1, 1).fit(&[1.0, 2.0, 6.0], 1).unwrap();
    assert_abs_diff_eq!(one_cell.weights()[0], 3.0, epsilon = 1e-6);
    let one_row = params(30, 2).fit(&[1.0, 2.0], 2).unwrap();
    assert_eq!(one_row.weights(), [1.0, 2.0].repeat(60));
}

#[test]
fn bad_input_is_refused() {
    assert!(matches!(
        params(0, 3).fit(&[1.0], 1),
        Err(Error::Size { .. })
    ));
    assert!(matches!(
        params(usize::MAX, 3).fit(&[1.0], 1),
        Err(Error::Size { .. })
    ));
    assert!(matches!(
        params(2, 2).fit(&[1.0], 2),
        Err(Error::Shape { .. })
    ));
    assert!(matches!(params(2, 2).fit(&[], 2), Err(Error::Training(_))));
    assert!(matches!(
        params(2, 2).fit(&[1.0, NAN], 1),
        Err(Error::Training(_))
    ));
    assert!(matches!(
        SomParams {
            epochs: 0,
            ..params(2, 2)
        }
        .fit(&[1.0], 1),
        Err(Error::Setting { .. })
    ));
}

#[test]
fn a_stored_map_is_checked() {
    let map = row_of(&[0.0, 5.0, 1.0], 3);
    let text = serde_json::to_string(&map).unwrap();
    assert_eq!(serde_json::from_str::<Som>(&text).unwrap(), map);
    for (from, to) in [
        ("\"width\":3", "\"width\":4"),
        ("\"width\":3", "\"width\":0"),
        ("[1.0]", "[0.0]"),
        ("[0.0]", "[]"),
    ] {
        assert!(
            serde_json::from_str::<Som>(&text.replace(from, to)).is_err(),
            "{to}"
        );
    }
}

#[test]
fn cells_summarise_their_rows() {
    let members = Members::new(
        params(4, 1).lattice,
        [Some(0), Some(3), None, Some(0), Some(0)],
    );
    let spreads = members.spreads(&[1.0, 7.0, 99.0, NAN, 2.0]);
    assert_abs_diff_eq!(spreads[0].sigma(), 0.34, epsilon = 1e-12);
    assert_eq!((spreads[0].median, spreads[3].median), (1.5, 7.0));
    assert!(spreads[1].median.is_nan());
    assert_eq!(
        (members.around(2, 1), members.around(2, 99)),
        (vec![1], vec![1, 0, 3, 4])
    );
    let curves: Vec<f64> = (0..10).map(f64::from).collect();
    assert_eq!(
        members
            .curve(0, &curves, 2)
            .iter()
            .map(|point| point.median)
            .collect::<Vec<_>>(),
        [6.0, 7.0]
    );
}
