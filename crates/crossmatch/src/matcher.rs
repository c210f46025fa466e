//! A match of a streamed catalogue against an indexed one.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::overlap::Overlap;
use crate::pairs::{Candidate, Pair, keep_best, sort_by_row};
use crate::probability::Evidence;
use crate::search::{Keep, Query, Search, Tally};
use crate::{Counts, Error, Find, Params, Positions, Side, Summary};

/// Rows or queries that one thread takes at a time.
const RUN_ROWS: usize = 2048;
/// Queries that are gathered before the trees are searched, and rows filtered in one go.
const WAVE_ROWS: usize = 128 * RUN_ROWS;
/// Pairs, beyond two for each indexed row, that are held before their total is known: 190 MB.
const TRIAL_PAIRS: usize = if cfg!(test) { 100 } else { 6_000_000 };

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
    Matcher::new(indexed, side, params)?.run(|matcher| matcher.push(streamed), |error| error)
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
    /// The denser side, once `overlap` has gone.
    denser: Side,
    /// The most candidates that may be held, and whether some were dropped for want of room.
    room: usize,
    overflowed: bool,
    /// The candidates that were dropped, where all are wanted.
    dropped: usize,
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
            denser: side.other(),
            room: usize::MAX,
            overflowed: false,
            dropped: 0,
            pending: Vec::new(),
            candidates: Vec::new(),
            prune_at: positions.len() + WAVE_ROWS,
            evidence,
        })
    }

    /// Makes the whole match, where `feed` can push the other catalogue more than once. If the
    /// pairs turn out many, they are counted before they are held, so that a match with too many
    /// fails in little memory. `blame` converts the errors.
    pub fn run<E>(
        mut self,
        mut feed: impl FnMut(&mut Self) -> Result<(), E>,
        blame: impl Fn(Error) -> E,
    ) -> Result<Matches, E> {
        let evidence = self.evidence.clone();
        if self.keep() != Keep::BestOf(self.search.indexed.other()) {
            self.room = TRIAL_PAIRS + 2 * self.indexed.usable as usize;
        }
        feed(&mut self)?;
        self.answer_pending().map_err(&blame)?;
        if self.overflowed {
            self.denser = self.chooser().unwrap_or(self.denser);
            (self.overlap, self.evidence) = (None, evidence);
            (self.room, self.overflowed, self.dropped) = (usize::MAX, false, 0);
            (self.streamed, self.streamed_chance) = Default::default();
            self.search.density_counts.fill_with(Default::default);
            feed(&mut self)?;
        }
        self.finish().map_err(blame)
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
        let keep = self.keep();
        let tally = Tally {
            pairs: AtomicUsize::new(self.candidates.len() + self.dropped),
            room: if self.overflowed { 0 } else { self.room },
        };
        let runs = self
            .pending
            .par_chunks(RUN_ROWS)
            .map(|run| self.search.answer(run, keep, &tally));
        let runs = runs.collect::<Result<Vec<_>, _>>()?;
        if tally.is_full() {
            (self.overflowed, self.candidates) = (true, Vec::new());
            self.dropped = if keep == Keep::All {
                tally.pairs.into_inner()
            } else {
                0
            };
        }
        for found in runs {
            if !self.overflowed {
                self.candidates.extend(found.candidates);
            }
            self.streamed_chance += found.chance;
            if let Some(evidence) = &mut self.evidence {
                found
                    .density_counts
                    .iter()
                    .for_each(|&(row, count)| evidence.set_density_count(row, count));
            }
        }
        self.pending.clear();
        if let Keep::BestOf(side) = keep
            && self.candidates.len() > self.prune_at
        {
            // An indexed row may yet find a better partner, and give up the one that it has.
            match side == self.search.indexed {
                true => keep_best(&mut self.candidates, side),
                false => self.keep_wanted(),
            }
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
            Find::Best => Some(self.overlap.as_ref().map_or(self.denser, denser)),
            Find::BestPerLeft => Some(Side::Left),
            Find::BestPerRight => Some(Side::Right),
            Find::All => None,
        }
    }

    /// The candidates that may be wanted, whatever rows are still to come.
    fn keep(&self) -> Keep {
        match self.chooser().filter(|_| self.evidence.is_none()) {
            None => Keep::All,
            Some(_) if self.overlap.is_some() => Keep::BestOfBoth,
            Some(side) => Keep::BestOf(side),
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Probability;

    #[test]
    fn only_the_pairs_that_are_wanted_count_towards_the_limit() {
        let dec: Vec<f64> = (0..150).map(|i| 1e-6 * f64::from(i * 37 % 151)).collect();
        let spread = Positions::new(&[10.0; 150], &dec);
        let heap = Positions::new(&[10.0; 400], &[0.0; 400]);
        for find in [Find::Best, Find::BestPerLeft, Find::BestPerRight, Find::All] {
            let params = Params::within_arcsec(1.0).find(find);
            let pairs = |rows| crossmatch(rows, rows, &params).map(|found| found.pairs.len());
            let refusal = Err(Error::TooManyPairs(10_000));
            assert_eq!(pairs(heap), refusal);
            assert_eq!(
                pairs(spread),
                if find == Find::All { refusal } else { Ok(150) }
            );
        }
    }

    #[test]
    fn a_match_that_counts_first_finds_the_same_pairs() {
        // Each streamed row is nearer to the indexed ones than the last, so none can be dropped.
        let line = |rows: u32, from: f64| (0..rows).map(move |i| from + 1e-6 * f64::from(i));
        let (short, long): (Vec<_>, Vec<_>) = (line(40, 0.001).collect(), line(60, 0.0).collect());
        let (ra, errors) = ([10.0; 60], [2.0; 60]);
        let positions = |dec| {
            let dec: &[f64] = dec;
            Positions::new(&ra[..dec.len()], dec).with_errors(&errors[..dec.len()])
        };
        let plain = Params::within_arcsec(10.0);
        let modes = [Find::Best, Find::BestPerLeft, Find::All].map(|find| plain.find(find));
        for params in modes
            .into_iter()
            .chain([plain.probability(Probability::default())])
        {
            let matcher = || Matcher::new(positions(&short), Side::Left, &params).unwrap();
            let mut once = matcher();
            once.push(positions(&long)).unwrap();
            let mut passes = 0;
            let feed = |matcher: &mut Matcher| {
                passes += 1;
                matcher.push(positions(&long))
            };
            assert_eq!(matcher().run(feed, |error| error), once.finish());
            assert_eq!(passes, if params == plain { 1 } else { 2 });
        }
    }
}
