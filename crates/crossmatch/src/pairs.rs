//! Pairs of rows, and the choice of the best ones.

use std::cmp::Ordering;

use rayon::prelude::*;

use crate::Side;

/// Two rows that match, each numbered from 0 in its own catalogue.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pair {
    /// Row of the left catalogue.
    pub left: u64,
    /// Row of the right catalogue.
    pub right: u64,
    /// Great-circle distance in arcsec.
    pub separation_arcsec: f64,
}

impl Pair {
    /// The pair's row on one side.
    pub fn row(&self, side: Side) -> u64 {
        match side {
            Side::Left => self.left,
            Side::Right => self.right,
        }
    }
}

/// A pair within the tolerance.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Candidate {
    pub pair: Pair,
    /// Lower is better.
    pub cost: f64,
}

impl Candidate {
    /// A total order, best first, so that ties always fall the same way.
    pub(crate) fn rank(&self, other: &Self) -> Ordering {
        let (a, b) = (&self.pair, &other.pair);
        (self.cost.total_cmp(&other.cost))
            .then(a.separation_arcsec.total_cmp(&b.separation_arcsec))
            .then((a.left, a.right).cmp(&(b.left, b.right)))
    }
}

/// Sorts by the row on `side`, and each row's candidates best first.
pub(crate) fn sort_by_row(candidates: &mut [Candidate], side: Side) {
    candidates.par_sort_unstable_by(|a, b| {
        a.pair
            .row(side)
            .cmp(&b.pair.row(side))
            .then_with(|| a.rank(b))
    });
}

/// Keeps the best candidate of each row on `side`.
pub(crate) fn keep_best(candidates: &mut Vec<Candidate>, side: Side) {
    sort_by_row(candidates, side);
    candidates.dedup_by_key(|candidate| candidate.pair.row(side));
}
