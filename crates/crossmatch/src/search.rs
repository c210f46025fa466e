//! The search of the index for one run of streamed rows.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};

use crate::index::{Index, Item, Neighbour};
use crate::pairs::{Candidate, Pair};
use crate::params::Tolerance;
use crate::sky::{Positions, Source};
use crate::{Error, Side, chance, probability};

/// The most rows that can be indexed, which leaves `u32` room for their shifted copies.
const MAX_INDEXED_ROWS: usize = 4_000_000_000;
/// The most pairs that are held at once: 3.2 GB.
pub(crate) const MAX_PAIRS: usize = 100_000_000;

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
}

/// What one run of streamed rows found.
#[derive(Default)]
pub(crate) struct Found {
    pub candidates: Vec<Candidate>,
    pub usable_rows: u64,
    /// Streamed left rows that match after the shift.
    pub chance: u64,
    /// For probabilities: right sources within the density radius of each streamed left row.
    pub density_counts: Vec<u32>,
}

/// A batch of streamed rows.
pub(crate) struct Batch<'a> {
    pub positions: Positions<'a>,
    pub first_row: u64,
    /// Whether each row needs only its best candidate.
    pub best_only: bool,
    /// Candidates held so far, this batch's included.
    pub held: AtomicUsize,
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

    pub(crate) fn run(&self, batch: &Batch, rows: Range<usize>) -> Result<Found, Error> {
        let mut found = Found::default();
        let streams_left = self.indexed == Side::Right;
        if streams_left {
            found.chance = self.streamed_chance(batch, rows.clone());
            if self.tolerance.density_radius_arcsec.is_some() {
                found.density_counts = vec![0; rows.len()];
            }
        }

        // The filter's loop has no branch on its answer, so its cache misses overlap.
        let mut passed = vec![0; rows.len()];
        let mut passes = 0;
        for row in rows.clone() {
            if let Some(source) = batch.positions.get(row) {
                found.usable_rows += 1;
                passed[passes] = row;
                passes += usize::from(self.index.may_reach(&source));
            }
        }

        let mut unreported = 0;
        for &row in &passed[..passes] {
            let before = found.candidates.len();
            let nearby = self.search_row(batch, row, &mut found.candidates);
            if let Some(count) = found.density_counts.get_mut(row - rows.start) {
                *count = nearby;
            }
            unreported += found.candidates.len() - before;
            if unreported >= rows.len()
                && batch
                    .held
                    .fetch_add(std::mem::take(&mut unreported), Relaxed)
                    > MAX_PAIRS
            {
                return Err(Error::TooManyPairs(MAX_PAIRS));
            }
        }
        Ok(found)
    }

    /// Appends a row's candidates, and returns its neighbours within the density radius.
    fn search_row(&self, batch: &Batch, row: usize, candidates: &mut Vec<Candidate>) -> u32 {
        let Some(source) = batch.positions.get(row) else {
            return 0;
        };
        let before = candidates.len();
        let mut nearby = 0;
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
                let candidate = self.candidate(batch.first_row + row as u64, &source, &neighbour);
                match candidates.get_mut(before).filter(|_| batch.best_only) {
                    Some(best) => *best = std::cmp::min_by(*best, candidate, Candidate::rank),
                    None => candidates.push(candidate),
                }
            }
        });
        nearby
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

    fn streamed_chance(&self, batch: &Batch, rows: Range<usize>) -> u64 {
        let matches_after_shift = |&row: &u64| {
            let Some(source) = batch.positions.get((row - batch.first_row) as usize) else {
                return false;
            };
            let source = chance::shifted(source, row, &self.tolerance);
            let mut matched = false;
            if self.index.may_reach(&source) {
                self.index.visit(&source, |neighbour| {
                    matched |= self.matches(&source, &neighbour)
                });
            }
            matched
        };
        chance::sampled(batch.first_row + rows.start as u64..batch.first_row + rows.end as u64)
            .filter(matches_after_shift)
            .map(chance::weight)
            .sum()
    }
}
