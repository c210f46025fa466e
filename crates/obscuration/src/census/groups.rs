//! The ranges of the column that have a factor of their own.
//!
//! The two lowest classes are each cut in two. What lies just either side of 1e22 cm^-2 looks
//! alike, so the obscured fraction would otherwise rest on the prior's shape within those classes.
//! So is the highest, since few sources are seen above 1e25 cm^-2, however many there are.

use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::grid::{CELLS, Lanes};

pub(super) const GROUPS: usize = 7;
/// The first cell of each group: they start at log N_H = 20, 21, 22, 22.5, 23, 24 and 25.
const STARTS: [usize; GROUPS + 1] = [0, 4, 9, 13, 17, 25, 31, CELLS];
/// The class of each group.
pub(super) const CLASS: [usize; GROUPS] = [0, 0, 1, 1, 2, 3, 3];
/// Each group's share before the data. Each class is as common as any other.
const SHARES: [f64; GROUPS] = [0.15, 0.1, 0.125, 0.125, 0.25, 0.125, 0.125];

/// The systematic error in ln of each class's number, among the detected sources and among all AGN.
/// A steep luminosity function magnifies any error in the spectra's scatter. These sizes were
/// chosen so that the intervals of simulated surveys hold.
const DETECTED_ERROR: [f64; 4] = [0.12; 4];
const CORRECTED_ERROR: [f64; 4] = [0.25, 0.25, 0.25, 0.45];

/// The sum of each group's cells.
#[inline(always)]
pub(super) fn by_group(cells: Lanes) -> [f32; GROUPS] {
    let mut sums = [0.0; GROUPS];
    for (group, sum) in sums.iter_mut().enumerate() {
        *sum = cells.0[STARTS[group]..STARTS[group + 1]].iter().sum();
    }
    sums
}

/// The sum over the groups of some classes, in one or several bins.
pub(super) fn sum_of(numbers: &[f64], classes: Range<usize>) -> f64 {
    let pairs = numbers.iter().zip(CLASS.iter().cycle());
    pairs
        .filter(|(_, class)| classes.contains(class))
        .map(|pair| pair.0)
        .sum()
}

/// ln of the factors that would give one bin's numbers the [`SHARES`], and keep their sum.
pub(super) fn evened(numbers: &[f64]) -> impl Iterator<Item = f64> {
    let total: f64 = numbers.iter().sum();
    numbers
        .iter()
        .zip(SHARES)
        .map(move |(number, share)| ((total * share + 1e-30) / (number + 1e-30)).ln())
}

/// Scatters draws of the numbers by the noise in their count of `sources`, and by their systematic
/// error. That is the same whatever the `seed`, so it does not average out over bins.
pub(super) fn add_errors(draws: &mut [Vec<f64>], is_corrected: bool, sources: usize, seed: u64) {
    let sigmas = if is_corrected {
        CORRECTED_ERROR
    } else {
        DETECTED_ERROR
    };
    let factor =
        |rng: &mut ChaCha8Rng, sigma: f64| (sigma * rng.sample::<f64, _>(StandardNormal)).exp();
    let [shared, own] = &mut [u64::MAX, seed ^ (1 << 63)].map(ChaCha8Rng::seed_from_u64);
    for draw in draws {
        let count = factor(own, (sources as f64).sqrt().recip());
        let errors = sigmas.map(|sigma| count * factor(shared, sigma));
        for (number, &class) in draw.iter_mut().zip(CLASS.iter().cycle()) {
            *number *= errors[class];
        }
    }
}

#[test]
fn a_group_lies_within_its_class() {
    for (cells, class) in STARTS.array_windows().zip(CLASS) {
        let [first, end] = *cells;
        assert!((first..end).all(|cell| crate::Class::ALL[class].cells().contains(&cell)));
    }
}
