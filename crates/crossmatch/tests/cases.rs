//! Small inputs with known answers.

use crossmatch::*;

use crate::Catalogue;

fn run(left: &Catalogue, right: &Catalogue, find: Find) -> Matches {
    crossmatch(
        left.positions(),
        right.positions(),
        &Params::within_arcsec(1.0).find(find),
    )
    .unwrap()
}

fn rows(matches: &Matches) -> Vec<(u64, u64)> {
    matches
        .pairs
        .iter()
        .map(|pair| (pair.left, pair.right))
        .collect()
}

#[test]
fn rows_without_a_position_are_skipped_and_counted() {
    let left = Catalogue::of([(10.0, 0.0), (f64::NAN, f64::NAN), (-999.0, -999.0)]);
    let right = Catalogue::of([
        (f64::NAN, 5.0),
        (10.0, 0.0001),
        (-999.0, -999.0),
        (10.0, 91.0),
    ]);
    let matches = run(&left, &right, Find::All);
    assert_eq!(rows(&matches), [(0, 1)]);
    assert!((matches.pairs[0].separation_arcsec - 0.36).abs() < 1e-9);
    assert!(
        matches
            .summary
            .to_string()
            .contains("skipped 2 left and 3 right rows")
    );
}

#[test]
fn separations_are_right_near_the_pole_and_across_ra_zero() {
    let left = Catalogue::of([(10.0, 89.0), (359.9999, 0.0), (-10.0, 5.0)]);
    let right = Catalogue::of([(10.01, 89.0), (0.0001, 0.0), (350.0, 5.0)]);
    let matches = run(&left, &right, Find::Best);
    assert_eq!(matches.pairs.len(), 3);
    for (pair, expected) in matches.pairs.iter().zip([0.628287, 0.72, 0.0]) {
        assert!((pair.separation_arcsec - expected).abs() < 1e-6, "{pair:?}");
    }
}

#[test]
fn a_pair_at_exactly_the_radius_matches() {
    let left = Catalogue::of((0..80).map(|i| (4.0 * f64::from(i), f64::from(i))));
    let right = Catalogue::of((0..80).map(|i| (4.0 * f64::from(i), f64::from(i) + 1.0 / 3600.0)));
    assert_eq!(run(&left, &right, Find::All).pairs.len(), 80);
}

#[test]
fn the_mode_decides_which_side_is_matched() {
    let left = Catalogue::of([(10.0, 0.0), (10.0, 0.0003), (20.0, 0.0)]);
    let right = Catalogue::of([(10.0, 0.0001)]);
    let per_left = run(&left, &right, Find::BestPerLeft);
    assert_eq!(rows(&per_left), [(0, 0), (1, 0)]);
    assert_eq!(pair_groups(&per_left.pairs), [Group { id: 1, size: 2 }; 2]);
    assert_eq!(rows(&run(&left, &right, Find::Best)), [(0, 0)]);
    assert_eq!(rows(&run(&left, &right, Find::BestPerRight)), [(0, 0)]);
}

#[test]
fn repeated_points_are_all_found_and_ties_go_to_the_first() {
    let line = (0..1000).map(|i| (0.01 * f64::from(i), 0.0));
    let many = Catalogue::of(line.chain([(150.0, 2.0); 100]));
    let one = Catalogue::of([(150.0, 2.0)]);
    for (find, expected) in [(Find::All, 100), (Find::Best, 1)] {
        let params = Params::within_arcsec(1.0).find(find);
        let mut matcher = Matcher::new(many.positions(), Side::Right, &params).unwrap();
        matcher.push(one.positions()).unwrap();
        let matches = matcher.finish().unwrap();
        assert_eq!(
            (matches.pairs.len(), matches.pairs[0].right),
            (expected, 1000)
        );
    }
}

#[test]
fn the_summary_states_per_cents_and_their_denominator() {
    let left = Catalogue::of((0..100).map(|i| (f64::from(i), 0.0)));
    let counterparts = (0..47).map(|i| (f64::from(i), 0.0));
    let at_the_shift = (60..63).flat_map(|i| [1.0, -1.0].map(|sign| (f64::from(i), sign / 60.0)));
    let summary = run(
        &left,
        &Catalogue::of(counterparts.chain(at_the_shift)),
        Find::Best,
    )
    .summary;
    assert_eq!(
        summary.to_string(),
        "47 of 100 (47 %) left rows matched, 3 of 100 (3 %) by chance after shifting; \
         47 pairs with 47 of 53 right rows"
    );
}

#[test]
fn an_empty_side_matches_nothing() {
    let (empty, one) = (Catalogue::default(), Catalogue::of([(0.0, 0.0)]));
    assert_eq!(rows(&run(&empty, &one, Find::Best)), []);
    assert_eq!(rows(&run(&one, &empty, Find::All)), []);
    let params = Params::within_sigmas(3.0).probability(Probability::default());
    let matches = crossmatch(empty.positions(), empty.positions(), &params).unwrap();
    assert_eq!(matches.probabilities, Some(vec![]));
}

#[test]
fn a_self_match_links_friends_of_friends() {
    let arcsec = [0.0, 500.0, 1.6, 0.8, f64::NAN, 500.5, 900.0];
    let catalogue = Catalogue::of(arcsec.map(|north| (10.0, north / 3600.0)));
    let found = self_match(catalogue.positions(), &Params::within_arcsec(1.0)).unwrap();
    let groups: Vec<_> = found
        .groups
        .iter()
        .map(|group| (group.id, group.size))
        .collect();
    assert_eq!(
        groups,
        [(1, 3), (2, 2), (1, 3), (1, 3), (3, 1), (2, 2), (4, 1)]
    );
    assert!((found.nearest_arcsec[5] - 0.5).abs() < 1e-9 && found.nearest_arcsec[6].is_nan());
    assert!(
        found
            .to_string()
            .contains("they form 2 groups; skipped 1 rows")
    );
}

#[test]
fn impossible_settings_are_refused() {
    assert_eq!(Params::default().validate(), Err(Error::NoTolerance));
    assert_eq!(
        Params::within_arcsec(-1.0).validate(),
        Err(Error::Radius(-1.0))
    );
    assert_eq!(
        Params::within_sigmas(0.0).validate(),
        Err(Error::Sigmas(0.0))
    );
    assert!(Params::within_arcsec(f64::NAN).validate().is_err());
    let ragged = Positions::new(&[1.0], &[]);
    assert_eq!(
        crossmatch(ragged, ragged, &Params::within_arcsec(1.0)),
        Err(Error::Lengths)
    );
}

#[test]
fn offsets_point_east_and_north_across_the_wrap() {
    let [east, north] = offset_arcsec((359.9999, 60.0), (0.0001, 60.0001));
    assert!(
        (east - 0.36).abs() < 1e-5 && (north - 0.36).abs() < 1e-5,
        "{east} {north}"
    );
}
