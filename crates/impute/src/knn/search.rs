//! The exact search for a row's nearest donors.
//!
//! A sweep in single precision goes outwards from the row's place on each group's axis. It folds the distances into a
//! few hundred running minima, any k of which bound the k-th distance from above, and stops where the axis alone rules
//! out the rest. Of the few donors within that bound, those so near the k-th that rounding could matter are then ranked
//! in double precision.

use super::donors::Donors;
use super::index::{Group, Index, LANES, Lanes, NO_DONOR};

/// Distances below this underflow when squared.
const TINY: f32 = 1e-18;
/// Widths in a float's bits at which bisections stop: about 3 %, and a few parts in a million.
const COARSE: u32 = 1 << 18;
const FINE: u32 = 1 << 6;

/// Buffers that are reused from row to row.
#[derive(Default)]
pub(super) struct Workspace {
    point: Vec<f32>,
    /// Squared distances as bits, which sort in the same order.
    minima: Vec<Lanes<u32>>,
    distances: Vec<Lanes<f32>>,
    /// The group and block of each entry of `distances`.
    visited: Vec<(u32, u32)>,
    /// Places in `distances` that are within the bound, and what they hold.
    near: Vec<usize>,
    near_squares: Vec<Lanes<u32>>,
    /// Donors that are among the nearest, and donors that may be.
    certain: Vec<u32>,
    doubtful: Vec<u32>,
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
        self.certain.clear();
        self.doubtful.clone_from(&index.loose);
        sweep(self, index, donors, row, k);
        let wanted = k - self.certain.len();
        if self.doubtful.len() > wanted {
            self.ranked.clear();
            self.ranked.extend(self.doubtful.iter().map(|&donor| {
                u128::from(donors.distance(donor, row, &index.observed).to_bits()) << 32
                    | u128::from(donor)
            }));
            self.ranked.select_nth_unstable(wanted - 1);
            self.certain
                .extend(self.ranked[..wanted].iter().map(|&key| key as u32));
        } else {
            self.certain.extend(&self.doubtful);
        }
        // A fixed order of summation makes the answer the same with and without an index.
        self.certain.sort_unstable();
        &self.certain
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
        bracket(&self.minima, k, f32::INFINITY, COARSE)[1]
    }

    /// Finds the visited donors whose squared distance is at most `limit`.
    #[inline(always)]
    fn gather(&mut self, limit: f32) {
        self.near.clear();
        for (block, squares) in self.distances.iter().enumerate() {
            let mut beyond = 0u64;
            for (lane, &square) in squares.0.iter().enumerate() {
                beyond |= u64::from(square > limit) << lane;
            }
            let mut within = !beyond;
            while within != 0 {
                self.near
                    .push(block * LANES + within.trailing_zeros() as usize);
                within &= within - 1;
            }
        }
        self.near_squares.clear();
        self.near_squares
            .resize(self.near.len().div_ceil(LANES), Lanes([u32::MAX; LANES]));
        for (slot, place) in self.near.iter().enumerate() {
            let square = self.distances[place / LANES].0[place % LANES];
            self.near_squares[slot / LANES].0[slot % LANES] = square.to_bits();
        }
    }
}

/// Two distances that are near each other. Fewer than `k` of the `squares` lie short of the first,
/// and at least `k` within the second, unless that is the root of `limit`.
#[inline(always)]
fn bracket(squares: &[Lanes<u32>], k: usize, limit: f32, precision: u32) -> [f32; 2] {
    let (mut low, mut high) = (0, limit.to_bits());
    while high - low > precision {
        let middle = low + (high - low) / 2;
        let mut within = 0u32;
        for squares in squares {
            within += squares
                .0
                .iter()
                .map(|&square| u32::from(square <= middle))
                .sum::<u32>();
        }
        let enough = within as usize >= k;
        high = std::hint::select_unpredictable(enough, middle, high);
        low = std::hint::select_unpredictable(enough, low, middle);
    }
    [f32::from_bits(low).sqrt(), f32::from_bits(high).sqrt()]
}

/// Lists every grouped donor that may be among the `k` nearest as certain or as doubtful.
#[simd::vectorised]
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
    // This share of the distance and of the row's coordinates exceeds all rounding.
    let slack = 4.0 * (index.observed.len() + 4) as f32 * f32::EPSILON;
    let margin = |bound: f32| slack * (bound + size as f32) + TINY;
    let widened = |bound: f32| bound + margin(bound);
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
    work.gather(limit);
    let [inner, outer] = bracket(&work.near_squares, k, limit, FINE);
    // Loose donors may displace any of these, and so may those whose distances overflowed.
    let inner = match index.loose.is_empty() && limit < f32::MAX {
        true => (inner - margin(inner)).max(0.0).powi(2),
        false => 0.0,
    };
    let outer = widened(outer).powi(2);
    // In a loop of its own, so that the cache misses overlap.
    work.certain.extend(work.near.iter().map(|place| {
        let (group, block) = work.visited[place / LANES];
        index.groups[group as usize].donors[block as usize].0[place % LANES]
    }));
    let mut count = 0;
    for slot in 0..work.near.len() {
        let square = f32::from_bits(work.near_squares[slot / LANES].0[slot % LANES]);
        let (donor, decided) = (work.certain[slot], (square < inner) | (square > outer));
        work.certain[count] = donor;
        count += usize::from(square < inner);
        if !decided && donor != NO_DONOR {
            work.doubtful.push(donor);
        }
    }
    work.certain.truncate(count);
}
