//! The exact search for a row's nearest donors.
//!
//! A sweep in single precision goes outwards from the row's place on each group's axis. It folds the distances into a
//! few hundred running minima, any k of which bound the k-th distance from above, and stops where the axis alone rules
//! out the rest. The few donors within that bound are then ranked in double precision.

use multiversion::multiversion;

use super::donors::Donors;
use super::index::{Group, Index, LANES, Lanes, NO_DONOR};

/// Bounds are widened by this share of the distance and of the row's coordinates, which exceeds all rounding.
const SLACK: f32 = 1e-4;
/// Distances below this underflow when squared.
const TINY: f32 = 1e-18;
/// The bisection stops at this width in a float's bits: about 3 %.
const BOUND_PRECISION: u32 = 1 << 18;

/// Buffers that are reused from row to row.
#[derive(Default)]
pub(super) struct Workspace {
    point: Vec<f32>,
    /// Squared distances as bits, which sort in the same order.
    minima: Vec<Lanes<u32>>,
    distances: Vec<Lanes<f32>>,
    /// The group and block of each entry of `distances`.
    visited: Vec<(u32, u32)>,
    candidates: Vec<u32>,
    /// The bits of the exact distance, then the donor.
    ranked: Vec<u128>,
}

impl Workspace {
    /// The `k` nearest donors, in ascending order of their numbers.
    pub(super) fn nearest(
        &mut self,
        index: &Index,
        donors: &Donors,
        row: &[f64],
        k: usize,
    ) -> &[u32] {
        self.candidates.clear();
        self.candidates.extend(&index.loose);
        sweep(self, index, donors, row, k);
        donors.prefetch(&self.candidates[index.loose.len()..]);
        if self.candidates.len() > k {
            self.ranked.clear();
            self.ranked.extend(self.candidates.iter().map(|&donor| {
                u128::from(donors.distance(donor, row, &index.observed).to_bits()) << 32
                    | u128::from(donor)
            }));
            self.ranked.select_nth_unstable(k - 1);
            self.candidates.clear();
            self.candidates
                .extend(self.ranked[..k].iter().map(|&key| key as u32));
        }
        // A fixed order of summation makes the answer the same with and without an index.
        self.candidates.sort_unstable();
        &self.candidates
    }

    #[inline(always)]
    fn visit(&mut self, group: &Group, number: usize, block: usize) {
        let mut squares = [0f32; LANES];
        for (donors, value) in group.coordinates[block * self.point.len()..]
            .iter()
            .zip(&self.point)
        {
            for (square, donor) in squares.iter_mut().zip(&donors.0) {
                *square += (donor - value) * (donor - value);
            }
        }
        let slot = self.visited.len() & (self.minima.len() - 1);
        for (least, square) in self.minima[slot].0.iter_mut().zip(&squares) {
            *least = square.to_bits().min(*least);
        }
        self.distances.push(Lanes(squares));
        self.visited.push((number as u32, block as u32));
    }

    /// A distance within which at least `k` of the visited donors lie, or infinity.
    #[inline(always)]
    fn bound(&self, k: usize) -> f32 {
        let (mut low, mut high) = (0, f32::INFINITY.to_bits());
        while high - low > BOUND_PRECISION {
            let middle = low + (high - low) / 2;
            let mut within = 0u32;
            for minima in &self.minima {
                within += minima
                    .0
                    .iter()
                    .map(|&least| u32::from(least <= middle))
                    .sum::<u32>();
            }
            let enough = within as usize >= k;
            high = std::hint::select_unpredictable(enough, middle, high);
            low = std::hint::select_unpredictable(enough, low, middle);
        }
        f32::from_bits(high).sqrt()
    }
}

/// Adds to the candidates every grouped donor that may be among the `k` nearest.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl+bmi1", "x86_64+avx2+bmi1"))]
fn sweep(work: &mut Workspace, index: &Index, donors: &Donors, row: &[f64], k: usize) {
    let slots = (2 * k).div_ceil(LANES).next_power_of_two();
    work.minima.clear();
    work.minima.resize(slots, Lanes([u32::MAX; LANES]));
    work.distances.clear();
    work.visited.clear();
    let size: f64 = index
        .observed
        .iter()
        .map(|&feature| (row[feature] - donors.means[feature]).abs())
        .sum();
    let widened = |bound: f32| bound + SLACK * (bound + size as f32) + TINY;
    let (mut reach, mut next_bound) = (f32::INFINITY, 4 * slots);

    for (number, group) in index.groups.iter().enumerate() {
        work.point.clear();
        work.point.extend(group.point(donors, row));
        let place = group.place(&work.point);
        // Blocks from `low` up to but not including `high` have been visited.
        let mut low = group.spans.partition_point(|span| span[1] < place);
        let mut high = low;
        loop {
            let top_done = high == group.spans.len() || group.spans[high][0] - place > reach;
            let bottom_done = low == 0 || place - group.spans[low - 1][1] > reach;
            if top_done && bottom_done {
                break;
            }
            if !top_done {
                work.visit(group, number, high);
                high += 1;
            }
            if !bottom_done {
                low -= 1;
                work.visit(group, number, low);
            }
            if work.visited.len() >= next_bound {
                reach = widened(work.bound(k));
                next_bound *= 4;
            }
        }
    }

    let limit = widened(work.bound(k)).powi(2);
    for (squares, &(group, block)) in work.distances.iter().zip(&work.visited) {
        let mut beyond = 0u64;
        for (lane, &square) in squares.0.iter().enumerate() {
            beyond |= u64::from(square > limit) << lane;
        }
        let members = &index.groups[group as usize].donors[block as usize].0;
        let mut within = !beyond;
        while within != 0 {
            let donor = members[within.trailing_zeros() as usize];
            if donor != NO_DONOR {
                work.candidates.push(donor);
            }
            within &= within - 1;
        }
    }
}
