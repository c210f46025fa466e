//! Columns known from spectral fits, to train and test on.

use std::ops::RangeInclusive;

use crate::{
    Error, Limit,
    grid::{self, CELLS, PLAUSIBLE},
    prior::normalised,
};

/// A source's column density from a spectral fit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Label {
    /// log10 of N_H in cm^-2, or NaN if the source has no label.
    pub log_nh: f64,
    /// Whether it is only a limit.
    pub limit: Limit,
}

impl Label {
    /// A label that is not a limit.
    pub fn new(log_nh: f64) -> Self {
        Self {
            log_nh,
            limit: Limit::None,
        }
    }

    /// Refuses labels that are not logarithms of a column.
    pub(crate) fn check(labels: &[Self]) -> Result<(), Error> {
        match labels
            .iter()
            .position(|label| !label.log_nh.is_nan() && !PLAUSIBLE.contains(&label.log_nh))
        {
            Some(row) => Err(Error::BadLabel {
                row: row + 1,
                value: labels[row].log_nh,
            }),
            None => Ok(()),
        }
    }

    /// The cells of the grid that the label allows.
    pub(crate) fn cells(&self) -> RangeInclusive<usize> {
        let cell = grid::cell_of(self.log_nh);
        match self.limit {
            Limit::Upper => 0..=cell,
            Limit::None => cell..=cell,
            Limit::Lower => cell..=CELLS - 1,
        }
    }

    /// The label shared among its cells in proportion to a prior.
    pub(crate) fn shares(&self, prior: &[f64; CELLS]) -> [f64; CELLS] {
        let cells = self.cells();
        normalised(std::array::from_fn(|cell| {
            if cells.contains(&cell) {
                prior[cell]
            } else {
                0.0
            }
        }))
    }
}
