//! A match of a streamed catalogue against an indexed one.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::overlap::Overlap;
use crate::pairs::{Candidate, Pair, keep_best, sort_by_row};
use crate::probability::Evidence;
use crate::search::{Query, Search};
use crate::{Counts, Error, Find, Params, Positions, Side, Summary};

/// Rows or queries that one thread takes at a time.
const RUN_ROWS: usize = 2048;
/// Queries that are gathered before the trees are searched, and rows filtered in one go.
const WAVE_ROWS: usize = 128 * RUN_ROWS;

/// The result of a match.
#[derive(Debug, Clone, PartialEq)]
pub struct Matches {
    /// In order of left row, and each row's pairs best first.
    pub pairs: Vec<Pair>,
    /// If asked for: for each pair, the probability that its right row is the left row's counterpart.
    pub probabilities: Option<Vec<f64>>,
    /// Counts of matched, skipped and chance rows.
    pub summary: Summary,
}

/// Matches two catalogues that are in memory, indexing the shorter.
pub fn crossmatch(left: Positions, right: Positions, params: &Params) -> Result<Matches, Error> {
    let (indexed, side, streamed) = match left.len() <= right.len() {
        true => (left, Side::Left, right),
        false => (right, Side::Right, left),
    };
    let mut matcher = Matcher::new(indexed, side, params)?;
    matcher.push(streamed)?;
    matcher.finish()
}

/// Holds one catalogue's index while the other's rows are pushed through it.
pub struct Matcher {
    search: Search,
    find: Find,
    indexed: Counts,
    streamed: Counts,
    streamed_chance: u64,
    /// For a one-to-one match, until the streamed side is sure to be the denser.
    overlap: Option<Overlap>,
    pending: Vec<Query>,
    candidates: Vec<Candidate>,
    /// The number of candidates at which beaten ones are next dropped.
    prune_at: usize,
    evidence: Option<Evidence>,
}

impl Matcher {
    /// Indexes the catalogue on `side`, which should be the smaller one.
    pub fn new(positions: Positions, side: Side, params: &Params) -> Result<Self, Error> {
        positions.check()?;
        let (search, usable) = Search::new(positions, side, params.tolerance()?)?;
        let mut evidence = params
            .probability
            .map(|p| Evidence::new(p.counterpart_share));
        if let Some(evidence) = &mut evidence {
            evidence.add_errors(&positions, side);
        }
        let rows = positions.len() as u64;
        Ok(Self {
            search,
            find: params.find,
            indexed: Counts {
                rows,
                usable,
                matched: 0,
            },
            streamed: Counts::default(),
            streamed_chance: 0,
            overlap: (params.find == Find::Best).then(|| Overlap::new(positions)),
            pending: Vec::new(),
            candidates: Vec::new(),
            prune_at: positions.len() + WAVE_ROWS,
            evidence,
        })
    }

    /// Matches the next rows of the other catalogue.
    pub fn push(&mut self, positions: Positions) -> Result<(), Error> {
        positions.check()?;
        if let Some(evidence) = &mut self.evidence {
            evidence.add_errors(&positions, self.search.indexed.other());
        }
        for start in (0..positions.len()).step_by(WAVE_ROWS) {
            self.filter(positions.slice(start..positions.len().min(start + WAVE_ROWS)));
            if self.pending.len() >= WAVE_ROWS {
                self.answer_pending()?;
            }
        }
        Ok(())
    }

    /// Chooses the pairs once every row has been pushed.
    pub fn finish(mut self) -> Result<Matches, Error> {
        self.answer_pending()?;
        let counterpart_share = self.evidence.take().map(|mut evidence| {
            for (row, count) in (0..).zip(&self.search.density_counts) {
                evidence.set_density_count(row, count.load(Relaxed));
            }
            sort_by_row(&mut self.candidates, Side::Left);
            evidence.weigh(&mut self.candidates, &self.search.tolerance)
        });
        self.keep_wanted();
        let (left, right) = (self.counts(Side::Left), self.counts(Side::Right));
        let chance = self.streamed_chance + self.search.indexed_chance();
        drop(self.search);

        sort_by_row(&mut self.candidates, Side::Left);
        let probabilities =
            counterpart_share.map(|_| self.candidates.iter().map(|c| -c.cost).collect());
        let pairs: Vec<Pair> = self.candidates.into_iter().map(|c| c.pair).collect();
        let matched = |side, each_once: bool| match each_once || self.find == Find::Best {
            true => pairs.len() as u64,
            false => distinct_rows(&pairs, side),
        };
        let summary = Summary {
            left: Counts {
                matched: matched(Side::Left, self.find == Find::BestPerLeft),
                ..left
            },
            right: Counts {
                matched: matched(Side::Right, self.find == Find::BestPerRight),
                ..right
            },
            pairs: pairs.len() as u64,
            chance: chance.min(left.usable),
            counterpart_share,
        };
        Ok(Matches {
            pairs,
            probabilities,
            summary,
        })
    }

    fn filter(&mut self, positions: Positions) {
        let runs = (0..positions.len())
            .into_par_iter()
            .step_by(RUN_ROWS)
            .map(|start| {
                let run = positions.slice(start..positions.len().min(start + RUN_ROWS));
                let usable = (0..run.len()).filter(|&row| run.get(row).is_some()).count();
                (
                    usable,
                    self.search.filter(run, self.streamed.rows + start as u64),
                )
            });
        for (usable, queries) in runs.collect::<Vec<_>>() {
            self.streamed.usable += usable as u64;
            self.pending.extend(queries);
        }
        self.streamed.rows += positions.len() as u64;
        self.overlap
            .iter_mut()
            .for_each(|overlap| overlap.add(positions));
        self.overlap
            .take_if(|overlap| overlap.streamed_rows > self.indexed.usable);
    }

    fn answer_pending(&mut self) -> Result<(), Error> {
        // In order of half-degree zones, neighbouring queries find their tree in the cache.
        self.pending
            .par_sort_unstable_by_key(|query| (2.0 * query.source.dec_deg) as i32);
        let best_only = self.can_prune() && self.chooser() == Some(self.search.indexed.other());
        let held = AtomicUsize::new(self.candidates.len());
        let runs = self
            .pending
            .par_chunks(RUN_ROWS)
            .map(|run| self.search.answer(run, best_only, &held));
        for found in runs.collect::<Result<Vec<_>, _>>()? {
            self.candidates.extend(found.candidates);
            self.streamed_chance += found.chance;
            if let Some(evidence) = &mut self.evidence {
                found
                    .density_counts
                    .iter()
                    .for_each(|&(row, count)| evidence.set_density_count(row, count));
            }
        }
        self.pending.clear();
        if self.candidates.len() > self.prune_at && self.can_prune() {
            self.keep_wanted();
            self.prune_at = self.prune_at.max(2 * self.candidates.len());
        }
        Ok(())
    }

    fn counts(&self, side: Side) -> Counts {
        if side == self.search.indexed {
            self.indexed
        } else {
            self.streamed
        }
    }

    /// The side whose rows each pick their best partner, going by the rows seen so far.
    fn chooser(&self) -> Option<Side> {
        let indexed = self.search.indexed;
        let denser = |overlap: &Overlap| match overlap.indexed_rows.cmp(&overlap.streamed_rows) {
            Ordering::Greater => indexed,
            Ordering::Less => indexed.other(),
            Ordering::Equal => Side::Left,
        };
        match self.find {
            Find::Best => Some(self.overlap.as_ref().map_or(indexed.other(), denser)),
            Find::BestPerLeft => Some(Side::Left),
            Find::BestPerRight => Some(Side::Right),
            Find::All => None,
        }
    }

    /// Whether a candidate that is beaten now stays beaten, whatever rows are still to come.
    fn can_prune(&self) -> bool {
        self.evidence.is_none() && self.overlap.is_none()
    }

    fn keep_wanted(&mut self) {
        let Some(chooser) = self.chooser() else {
            return;
        };
        keep_best(&mut self.candidates, chooser);
        if self.find == Find::Best {
            keep_best(&mut self.candidates, chooser.other());
        }
    }
}

fn distinct_rows(pairs: &[Pair], side: Side) -> u64 {
    let mut rows: Vec<u64> = pairs.iter().map(|pair| pair.row(side)).collect();
    rows.par_sort_unstable();
    rows.dedup();
    rows.len() as u64
}
