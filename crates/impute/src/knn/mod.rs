//! Imputation from the k nearest neighbours (Troyanskaya et al. 2001).

mod donors;
mod index;
mod search;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use crate::{Error, require_rows};
use donors::{Donors, Mask, features_of, mask_of};
use index::Index;
use search::Workspace;

/// Until this many rows have had a pattern of gaps, each is compared with every donor, which is quicker than indexing.
const ROWS_WORTH_AN_INDEX: usize = 8;
/// Indexes are kept between calls until they take this much memory.
const CACHE_BYTES: usize = 128 << 20;
/// Rows that a thread takes at a time.
const ROWS_PER_TASK: usize = 128;

/// Settings of nearest-neighbour imputation.
///
/// | option | default | purpose | range |
/// |---|---|---|---|
/// | `neighbours` | 5 | donors to average | at least 1 |
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KnnParams {
    /// Donors to average for each gap.
    pub neighbours: usize,
}

impl Default for KnnParams {
    fn default() -> Self {
        Self { neighbours: 5 }
    }
}

impl KnnParams {
    /// Keeps the donors: rows of at most 128 `features`, which may have gaps of their own.
    pub fn fit(&self, donors: &[f64], features: usize) -> Result<Knn, Error> {
        if self.neighbours == 0 {
            return Err(Error::NoNeighbours);
        }
        let donors = Donors::new(donors, features)?;
        Ok(Knn {
            neighbours: self.neighbours.min(donors.masks.len()),
            donors,
            cache: Mutex::default(),
        })
    }
}

/// Fills each gap with the mean of the nearest donors that have that feature, as scikit-learn's `KNNImputer` does.
///
/// The distance is the mean squared difference over the features that both rows have. Donors with none in common are
/// never used; if that is all of them, the gap gets the feature's mean. Of equally near donors the earlier is taken.
/// The search is exact, and a row's answer depends on neither the other rows nor the number of threads.
#[derive(Debug)]
pub struct Knn {
    neighbours: usize,
    donors: Donors,

    cache: Mutex<Cache>,
}

#[derive(Debug, Default)]
struct Cache {
    /// By the features that a row has and the features to fill.
    slots: HashMap<(Mask, Mask), Slot>,
    bytes: usize,
}

#[derive(Debug, Default)]
struct Slot {
    /// Rows that have asked for this index, over all calls.
    rows: usize,
    index: Option<Arc<Index>>,
}

impl Knn {
    /// The rows with their gaps filled.
    pub fn predict(&self, rows: &[f64]) -> Result<Vec<f64>, Error> {
        let features = self.donors.features;
        require_rows(rows, features)?;
        let mut filled = rows.to_vec();
        let mut by_pattern: BTreeMap<Mask, Vec<&mut [f64]>> = BTreeMap::new();
        for row in filled.chunks_mut(features) {
            if row.iter().any(|value| value.is_nan()) {
                by_pattern.entry(mask_of(row)).or_default().push(row);
            }
        }
        by_pattern
            .into_par_iter()
            .for_each(|(observed, rows)| self.fill(observed, rows));
        Ok(filled)
    }

    /// Fills rows that all have the `observed` features.
    fn fill(&self, observed: Mask, mut rows: Vec<&mut [f64]>) {
        // Similar rows in succession read the same donors, which then stay in the processor's cache.
        rows.sort_by_cached_key(|row| {
            let sum = features_of(observed)
                .map(|feature| row[feature])
                .sum::<f64>();
            (sum > 0.0, sum.to_bits())
        });
        for wanted in self
            .donors
            .shared_gaps
            .iter()
            .map(|gaps| gaps & !observed)
            .filter(|&wanted| wanted != 0)
        {
            let index = self.index(observed, wanted, rows.len());
            rows.par_chunks_mut(ROWS_PER_TASK).for_each(|rows| {
                let mut workspace = Workspace::default();
                for row in rows {
                    let nearest = workspace.nearest(&index, &self.donors, row, self.neighbours);
                    self.donors.average(nearest, wanted, row);
                }
            });
        }
    }

    fn index(&self, observed: Mask, wanted: Mask, rows: usize) -> Arc<Index> {
        let lock = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let worth_it = {
            let mut cache = lock();
            let full = cache.bytes >= CACHE_BYTES;
            let slot = cache.slots.entry((observed, wanted)).or_default();
            if let Some(index) = &slot.index {
                return Arc::clone(index);
            }
            slot.rows += rows;
            (if full { rows } else { slot.rows }) >= ROWS_WORTH_AN_INDEX
        };
        if !worth_it {
            return Arc::new(Index::unsorted(&self.donors, observed, wanted));
        }
        let index = Arc::new(Index::new(&self.donors, observed, wanted));
        let mut cache = lock();
        if cache.bytes < CACHE_BYTES {
            let slot = cache.slots.entry((observed, wanted)).or_default();
            if slot.index.replace(Arc::clone(&index)).is_none() {
                cache.bytes += index.bytes();
            }
        }
        index
    }
}
