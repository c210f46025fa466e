//! Counterpart probabilities on a simulated field whose true pairs are known.

use crossmatch::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::Catalogue;

#[test]
fn probabilities_are_calibrated_where_the_density_changes_tenfold() {
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    let (mut xray, mut optical, mut truth) = (Catalogue::default(), Catalogue::default(), vec![]);
    for (ra, field_sources) in [(10.0, 8_000), (20.0, 80_000)] {
        let mut anywhere = |margin: f64| {
            (
                ra + rng.random_range(margin..1.0 - margin),
                rng.random_range(margin..1.0 - margin),
            )
        };
        (0..field_sources).for_each(|_| optical.push(anywhere(0.0), 0.3));
        let sources: Vec<_> = (0..1500).map(|_| anywhere(0.04)).collect();
        for source in sources {
            let error = rng.random_range(1.0..5.0);
            let has_counterpart = rng.random_bool(0.7);
            let mut measured = |error: f64| {
                let [east, north] = [(); 2].map(|()| error * rng.sample::<f64, _>(StandardNormal));
                displaced(source, east, north)
            };
            xray.push(measured(error), error);
            truth.push(has_counterpart.then_some(optical.len() as u64));
            if has_counterpart {
                optical.push(measured(0.3), 0.3);
            }
        }
    }

    let params = Params::within_arcsec(20.0)
        .find(Find::All)
        .probability(Probability::default());
    let matches = crossmatch(xray.positions(), optical.positions(), &params).unwrap();
    assert!(
        (matches.summary.counterpart_share.unwrap() - 0.7).abs() < 0.04,
        "{}",
        matches.summary
    );

    // In each field and fifth of probability: true pairs found, expected, and their variance.
    let mut bins = [[(0.0, 0.0, 0.0); 5]; 2];
    for (pair, &p) in matches
        .pairs
        .iter()
        .zip(matches.probabilities.as_ref().unwrap())
    {
        let bin = &mut bins[pair.left as usize / 1500][((5.0 * p) as usize).min(4)];
        let is_true = truth[pair.left as usize] == Some(pair.right);
        *bin = (bin.0 + f64::from(is_true), bin.1 + p, bin.2 + p * (1.0 - p));
    }
    for (found, expected, variance) in bins.into_iter().flatten() {
        assert!(
            expected > 10.0 && (found - expected).abs() < 3.0 * variance.sqrt(),
            "{bins:?}"
        );
    }

    let mut matcher = Matcher::new(optical.positions(), Side::Right, &params).unwrap();
    matcher.push(xray.positions()).unwrap();
    assert_eq!(matcher.finish().unwrap(), matches);
}
