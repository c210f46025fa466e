//! Seeded random catalogues against a comparison of every row with every other.

use crossmatch::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Catalogue;

const CENTRES: [(f64, f64); 7] = [
    (0.0, 90.0),
    (120.0, -90.0),
    (33.0, 89.999),
    (0.0, 0.0),
    (360.0, -60.0),
    (180.0, 45.0),
    (0.0, 88.0),
];
const MODES: [Find; 4] = [Find::All, Find::Best, Find::BestPerLeft, Find::BestPerRight];

/// Clumps at the poles and on RA 0, with exact duplicates, negative RAs and missing positions.
fn clumps(rng: &mut ChaCha8Rng, radius: f64) -> Catalogue {
    let mut catalogue = Catalogue::default();
    for row in 0..rng.random_range(0..200) {
        let centre = CENTRES[rng.random_range(0..CENTRES.len())];
        let [east, north] = [(); 2].map(|()| radius * rng.random_range(-4.0..4.0));
        let (ra, dec) = displaced(centre, east, north);
        let position = match rng.random_range(0..20) {
            0 => (f64::NAN, dec),
            1 => (ra - 360.0, dec),
            2 | 3 if row > 0 => (catalogue.ra[row / 2], catalogue.dec[row / 2]),
            _ => (ra, dec),
        };
        catalogue.push(position, radius * 10f64.powf(rng.random_range(-2.0..0.0)));
    }
    catalogue
}

/// The haversine formula, which the matcher does not use.
fn haversine_arcsec(left: &Catalogue, i: usize, right: &Catalogue, j: usize) -> f64 {
    let hav = |deg: f64| (0.5 * deg.to_radians()).sin().powi(2);
    let cosines = left.dec[i].to_radians().cos() * right.dec[j].to_radians().cos();
    let h = hav(left.dec[i] - right.dec[j]) + cosines * hav(left.ra[i] - right.ra[j]);
    2.0 * h.sqrt().asin().to_degrees() * 3600.0
}

fn brute_force(left: &Catalogue, right: &Catalogue, params: &Params) -> Vec<(u64, u64)> {
    let mut pairs = Vec::new();
    for (i, j) in (0..left.len()).flat_map(|i| (0..right.len()).map(move |j| (i, j))) {
        let separation = haversine_arcsec(left, i, right, j);
        let (cost, limit) = match params.sigmas {
            Some(sigmas) => (separation / left.error[i].hypot(right.error[j]), sigmas),
            None => (separation, params.radius_arcsec.unwrap()),
        };
        if cost <= limit {
            pairs.push((cost, [i as u64, j as u64]));
        }
    }
    pairs.sort_by(|a, b| a.partial_cmp(b).unwrap());
    let cells = |catalogue: &Catalogue| -> Vec<_> {
        let known = catalogue
            .ra
            .iter()
            .zip(&catalogue.dec)
            .filter(|(ra, _)| !ra.is_nan());
        known
            .map(|(ra, dec)| (((ra + 360.0) % 360.0).floor(), (dec + 90.0).floor()))
            .collect()
    };
    let overlapping = |own: &Catalogue, other: &Catalogue| {
        let other = cells(other);
        cells(own)
            .iter()
            .filter(|cell| other.contains(cell))
            .count()
    };
    let sides: &[usize] = match params.find {
        Find::All => &[],
        Find::BestPerLeft => &[0],
        Find::BestPerRight => &[1],
        Find::Best if overlapping(left, right) >= overlapping(right, left) => &[0, 1],
        Find::Best => &[1, 0],
    };
    for &side in sides {
        let mut seen = std::collections::HashSet::new();
        pairs.retain(|(_, rows)| seen.insert(rows[side]));
    }
    pairs.sort_by_key(|(_, rows)| rows[0]);
    pairs.into_iter().map(|(_, [i, j])| (i, j)).collect()
}

fn streamed(
    left: &Catalogue,
    right: &Catalogue,
    side: Side,
    params: &Params,
    batch: usize,
) -> Matches {
    let (indexed, other) = if side == Side::Left {
        (left, right)
    } else {
        (right, left)
    };
    let mut matcher = Matcher::new(indexed.positions(), side, params).unwrap();
    for start in (0..other.len()).step_by(batch) {
        matcher
            .push(other.rows(start..other.len().min(start + batch)))
            .unwrap();
    }
    matcher.finish().unwrap()
}

#[test]
fn every_mode_equals_brute_force_whichever_side_is_indexed() {
    let mut compared = 0;
    for seed in 0..96 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let radius = [0.01, 1.0, 30.0, 3600.0, 40_000.0, 200_000.0][seed as usize % 6];
        let (left, right) = (clumps(rng, radius), clumps(rng, radius));
        let tolerance = if seed < 60 {
            Params::within_arcsec(radius)
        } else {
            Params::within_sigmas(2.0)
        };
        for params in MODES.map(|find| tolerance.find(find)) {
            let matches = streamed(&left, &right, Side::Left, &params, 17);
            let rows: Vec<_> = matches.pairs.iter().map(|p| (p.left, p.right)).collect();
            assert_eq!(
                rows,
                brute_force(&left, &right, &params),
                "seed {seed}, {params:?}"
            );
            assert_eq!(
                matches,
                streamed(&left, &right, Side::Right, &params, 50),
                "seed {seed}"
            );
            for pair in &matches.pairs {
                let expected =
                    haversine_arcsec(&left, pair.left as usize, &right, pair.right as usize);
                assert!((pair.separation_arcsec - expected).abs() < 1e-6);
            }
            compared += rows.len();
        }
    }
    assert!(compared > 20_000, "only {compared} pairs were compared");
}

fn square_degree(rng: &mut ChaCha8Rng, rows: usize) -> Catalogue {
    Catalogue::of((0..rows).map(|_| (rng.random_range(-0.5..0.5), rng.random_range(-0.5..0.5))))
}

#[test]
fn a_long_crowded_match_is_the_same_on_any_threads_and_has_the_poisson_chance_rate() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let (left, right) = (square_degree(rng, 300_000), square_degree(rng, 40_000));
    let params = Params::within_arcsec(12.0);
    let on = |threads: usize, side: Side, batch: usize| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| streamed(&left, &right, side, &params, batch))
    };
    let matches = on(1, Side::Left, 40_000);
    assert_eq!(matches, on(8, Side::Right, 9_999));

    // One shifted position in sixty leaves the field.
    let mean = 40_000.0 * std::f64::consts::PI * (12.0f64 / 3600.0).powi(2);
    let expected = 300_000.0 * (1.0 - (-mean).exp()) * (59.0 / 60.0);
    assert!(
        (matches.summary.chance as f64 / expected - 1.0).abs() < 0.01,
        "{}",
        matches.summary
    );
}
