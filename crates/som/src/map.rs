//! A trained map.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Error, Lattice, error::count_rows, scaling::Scaling, search::Search};

/// Rows that a thread takes at a time.
pub(crate) const ROWS_PER_TASK: usize = 1024;

/// A trained map. Deserialising checks that it is whole.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Som {
    stored: Stored,
    search: Search,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stored {
    pub(crate) lattice: Lattice,
    pub(crate) scaling: Scaling,
    /// Z-scored, one row a cell.
    pub(crate) weights: Vec<f32>,
}

impl TryFrom<Stored> for Som {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self, Error> {
        let Stored {
            lattice,
            scaling,
            weights,
        } = &stored;
        lattice.check()?;
        let features = scaling.mean.len();
        let whole = weights.len() == lattice.cells() * features
            && scaling.std_dev.len() == features
            && scaling.mean.iter().all(|mean| mean.is_finite())
            && scaling.std_dev.iter().all(|s| s.is_finite() && *s > 0.0);
        if !whole {
            return Err(Error::Weights);
        }
        let wide: Vec<f64> = weights.iter().copied().map(f64::from).collect();
        let axes = regress::principal_axes(&wide, features).map_err(|_| Error::Weights)?;
        let search = Search::new(weights, &axes[0].direction);
        Ok(Self { stored, search })
    }
}

impl From<Som> for Stored {
    fn from(map: Som) -> Self {
        map.stored
    }
}

impl PartialEq for Som {
    fn eq(&self, other: &Self) -> bool {
        self.stored == other.stored
    }
}

impl Som {
    /// The grid of cells.
    pub fn lattice(&self) -> Lattice {
        self.stored.lattice
    }

    /// The number of features in a row.
    pub fn features(&self) -> usize {
        self.stored.scaling.mean.len()
    }

    /// The weights in the units of the data, one row a cell.
    pub fn weights(&self) -> Vec<f64> {
        let cells = self.stored.weights.chunks(self.features());
        cells
            .flat_map(|cell| self.stored.scaling.undo(cell))
            .collect()
    }

    /// The z-scored weights, one row a cell.
    pub fn scaled_weights(&self) -> &[f32] {
        &self.stored.weights
    }

    /// Each row's best cell. Gaps are left out of the distance. A row with no value, or with one too large to square
    /// in single precision, has no best cell.
    pub fn predict(&self, rows: &[f64]) -> Result<Vec<Option<usize>>, Error> {
        self.map_rows(rows, |_, scaled| self.search.nearest(scaled, None))
    }

    /// The z-scored distance from a row to a cell, over the features that the row has.
    ///
    /// # Panics
    /// If the map has no such cell.
    pub fn distance(&self, row: &[f64], cell: usize) -> f64 {
        let weights = &self.stored.weights[cell * self.features()..][..self.features()];
        let steps = self
            .stored
            .scaling
            .apply(row)
            .zip(weights)
            .map(|(value, &weight)| value - f64::from(weight));
        steps
            .filter(|step| !step.is_nan())
            .map(|step| step * step)
            .sum::<f64>()
            .sqrt()
    }

    pub(crate) fn search(&self) -> &Search {
        &self.search
    }

    /// Calls `each` with every row and its z-scores, in parallel.
    pub(crate) fn map_rows<T: Send>(
        &self,
        rows: &[f64],
        each: impl Fn(&[f64], &[f32]) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        count_rows(rows, self.features())?;
        let scale_and_call = |scaled: &mut Vec<f32>, row| {
            scaled.clear();
            scaled.extend(self.stored.scaling.apply(row).map(|value| value as f32));
            each(row, scaled)
        };
        let rows = rows.par_chunks(self.features()).with_min_len(ROWS_PER_TASK);
        Ok(rows.map_init(Vec::new, scale_and_call).collect())
    }
}
