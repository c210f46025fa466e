//! The two stages of a search: the cell filter, then the trees.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};

use crate::index::{Index, Item, Neighbour};
use crate::pairs::{Candidate, Pair};
use crate::params::Tolerance;
use crate::sky::{Positions, Source};
use crate::{Error, Side, chance, probability};

/// The most rows that can be indexed, which leaves `u32` room for their shifted copies.
const MAX_INDEXED_ROWS: usize = 4_000_000_000;
/// The most pairs that are held at once: 3.2 GB.
const MAX_PAIRS: usize = if cfg!(test) { 10_000 } else { 100_000_000 };
/// A row's candidates beyond this many count towards [`MAX_PAIRS`] even if none is kept, since
/// going through them would take hours.
const CROWD: usize = if cfg!(test) { 200 } else { 10_000 };

/// Which of the pairs within the tolerance may still be wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keep {
    All,
    /// The best of each row of this side.
    BestOf(Side),
    /// The best of each row of either side.
    BestOfBoth,
}

/// The pairs that all threads have found. Those beyond `room` are only counted.
pub(crate) struct Tally {
    pub pairs: AtomicUsize,
    pub room: usize,
}

impl Tally {
    pub(crate) fn is_full(&self) -> bool {
        self.pairs.load(Relaxed) > self.room
    }
}

/// The index and the tallies that all threads add to.
pub(crate) struct Search {
    pub indexed: Side,
    pub tolerance: Tolerance,
    index: Index,
    /// Ids from this one on are shifted copies of left rows.
    first_shifted_id: usize,
    /// The row of each shifted copy, and whether it has found a partner.
    shifted: Vec<(u64, AtomicBool)>,
    /// For probabilities: right sources within the density radius of each indexed left row.
    pub density_counts: Vec<AtomicU32>,
    /// The lowest cost so far of each indexed row, as the bits of an `f32`, which sort as it does.
    lowest_costs: OnceLock<Vec<AtomicU32>>,
}

/// A streamed row that has passed the filter.
pub(crate) struct Query {
    pub source: Source,
    row: u64,
    /// Whether it is the shifted copy of a left row.
    shifted: bool,
}

/// What a run of queries found.
#[derive(Default)]
pub(crate) struct Found {
    pub candidates: Vec<Candidate>,
    /// Streamed left rows that match after the shift.
    pub chance: u64,
    /// For probabilities: streamed left rows, and the right sources within their density radius.
    pub density_counts: Vec<(u64, u32)>,
}

impl Found {
    /// Adds to the tally, and lets go of the candidates once there is no room for them.
    fn tell(&mut self, pairs: usize, tally: &Tally) -> Result<(), Error> {
        if tally.pairs.fetch_add(pairs, Relaxed) + pairs > MAX_PAIRS {
            return Err(Error::TooManyPairs(MAX_PAIRS));
        }
        if tally.is_full() {
            self.candidates = Vec::new();
        }
        Ok(())
    }
}

impl Search {
    /// Indexes `positions`, and returns the number of usable rows too.
    pub(crate) fn new(
        positions: Positions,
        indexed: Side,
        tolerance: Tolerance,
    ) -> Result<(Self, u64), Error> {
        let rows = positions.len();
        if rows > MAX_INDEXED_ROWS {
            return Err(Error::TooManyRows {
                rows,
                limit: MAX_INDEXED_ROWS,
            });
        }
        let left_rows = if indexed == Side::Left { rows } else { 0 };
        let sampled = || chance::sampled(0..left_rows as u64);
        let mut items: Vec<Item> = Vec::with_capacity(rows + sampled().count());
        items.extend((0..rows).filter_map(|row| Some((row as u32, positions.get(row)?))));
        let usable_rows = items.len() as u64;
        let mut shifted = Vec::new();
        for row in sampled() {
            if let Some(source) = positions.get(row as usize) {
                let id = (rows + shifted.len()) as u32;
                items.push((id, chance::shifted(source, row, &tolerance)));
                shifted.push((row, AtomicBool::new(false)));
            }
        }
        let counted_rows = tolerance.density_radius_arcsec.map_or(0, |_| left_rows);
        let search = Self {
            indexed,
            tolerance,
            index: Index::new(items, tolerance)?,
            first_shifted_id: rows,
            shifted,
            density_counts: (0..counted_rows).map(|_| AtomicU32::new(0)).collect(),
            lowest_costs: OnceLock::new(),
        };
        Ok((search, usable_rows))
    }

    /// Indexed left rows that match after the shift.
    pub(crate) fn indexed_chance(&self) -> u64 {
        let matched = self
            .shifted
            .iter()
            .filter(|(_, matched)| matched.load(Relaxed));
        matched.map(|(row, _)| chance::weight(*row)).sum()
    }

    /// The queries that streamed rows give rise to.
    pub(crate) fn filter(&self, positions: Positions, first_row: u64) -> Vec<Query> {
        let passed = self.index.reachable(positions);
        let query = |(row, source)| Query {
            source,
            row: first_row + row as u64,
            shifted: false,
        };
        let mut queries: Vec<Query> = passed.map(query).collect();
        if self.indexed == Side::Left {
            return queries;
        }
        let (mut rows, mut ra, mut dec, mut errors) = (vec![], vec![], vec![], vec![]);
        for row in chance::sampled(first_row..first_row + positions.len() as u64) {
            if let Some(source) = positions.get((row - first_row) as usize) {
                let source = chance::shifted(source, row, &self.tolerance);
                rows.push(row);
                ra.push(source.ra_deg);
                dec.push(source.dec_deg);
                errors.push(source.error_arcsec);
            }
        }
        let passed = self
            .index
            .reachable(Positions::new(&ra, &dec).with_errors(&errors));
        queries.extend(passed.map(|(copy, source)| Query {
            source,
            row: rows[copy],
            shifted: true,
        }));
        queries
    }

    /// Answers queries with the candidates that `keep` may want.
    pub(crate) fn answer(
        &self,
        queries: &[Query],
        keep: Keep,
        tally: &Tally,
    ) -> Result<Found, Error> {
        let mut found = Found::default();
        let mut untold = 0;
        for &Query {
            source,
            row,
            shifted,
        } in queries
        {
            if shifted {
                let mut matched = false;
                self.index.visit(&source, |neighbour| {
                    matched |= self.matches(&source, &neighbour)
                });
                found.chance += if matched { chance::weight(row) } else { 0 };
                continue;
            }
            let before = found.candidates.len();
            let (nearby, matched) = self.search_row(row, source, keep, &mut found.candidates);
            if nearby > 0 && self.indexed == Side::Right {
                found.density_counts.push((row, nearby));
            }
            untold += (found.candidates.len() - before).max(matched.saturating_sub(CROWD));
            // The threads share the tally, so it is told in lots.
            if untold > queries.len() {
                found.tell(std::mem::take(&mut untold), tally)?;
            }
        }
        found.tell(untold, tally)?;
        Ok(found)
    }

    /// Appends a row's wanted candidates. Returns the number of its neighbours within the density
    /// radius, and of those that match.
    fn search_row(
        &self,
        row: u64,
        source: Source,
        keep: Keep,
        candidates: &mut Vec<Candidate>,
    ) -> (u32, usize) {
        let wants = |side| keep == Keep::BestOfBoth || keep == Keep::BestOf(side);
        let lowest_costs = wants(self.indexed).then(|| {
            let unseen = |_| AtomicU32::new(u32::MAX);
            (self.lowest_costs).get_or_init(|| (0..self.first_shifted_id).map(unseen).collect())
        });
        let (mut nearby, mut matched) = (0, 0);
        // The row's own best, and whether it is among the candidates already.
        let mut best: Option<(Candidate, bool)> = None;
        self.index.visit(&source, |neighbour| {
            let id = neighbour.id as usize;
            let matches = self.matches(&source, &neighbour);
            if let Some(copy) = id.checked_sub(self.first_shifted_id) {
                self.shifted[copy].1.fetch_or(matches, Relaxed);
                return;
            }
            if self.tolerance.density_radius_arcsec.is_some()
                && neighbour.separation_arcsec <= self.tolerance.search_arcsec(0.0, 0.0)
            {
                nearby += 1;
                if let Some(count) = self.density_counts.get(id) {
                    count.fetch_add(1, Relaxed);
                }
            }
            if matches {
                let candidate = self.candidate(row, &source, &neighbour);
                matched += 1;
                let is_kept = lowest_costs.map_or(keep == Keep::All, |lowest| {
                    let cost = (candidate.cost as f32).to_bits();
                    cost <= lowest[id].load(Relaxed) && cost <= lowest[id].fetch_min(cost, Relaxed)
                });
                if is_kept {
                    candidates.push(candidate);
                }
                if best.is_none_or(|(best, _)| candidate.rank(&best).is_lt()) {
                    best = Some((candidate, is_kept));
                }
            }
        });
        if let Some((best, false)) = best.filter(|_| wants(self.indexed.other())) {
            candidates.push(best);
        }
        (nearby, matched)
    }

    fn matches(&self, source: &Source, neighbour: &Neighbour) -> bool {
        let radius = self
            .tolerance
            .match_arcsec(source.error_arcsec, neighbour.error_arcsec);
        neighbour.separation_arcsec <= radius
    }

    fn candidate(&self, row: u64, source: &Source, neighbour: &Neighbour) -> Candidate {
        let (left, right) = match self.indexed {
            Side::Left => (u64::from(neighbour.id), row),
            Side::Right => (row, u64::from(neighbour.id)),
        };
        let separation_arcsec = neighbour.separation_arcsec;
        let variance = || probability::variance(source.error_arcsec, neighbour.error_arcsec);
        let cost = if self.tolerance.density_radius_arcsec.is_some() {
            -probability::offset_density(separation_arcsec, variance())
        } else if self.tolerance.varies() {
            separation_arcsec / variance().sqrt()
        } else {
            separation_arcsec
        };
        Candidate {
            pair: Pair {
                left,
                right,
                separation_arcsec,
            },
            cost,
        }
    }
}
