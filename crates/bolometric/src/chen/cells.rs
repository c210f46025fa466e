//! The luminosities of the map's cells and rows over one range.

use rayon::prelude::*;
use regress::{median, quantiles};
use sed::Range;
use som::Members;

use super::Row;
use crate::integral::Integral;

/// A cell with fewer rows takes its spread from the cells around it as well.
const ROWS_FOR_A_SPREAD: usize = 10;

/// Carries luminosities from the widest range, for which everything is fitted, to another.
#[derive(Debug, Clone, Copy)]
pub(super) struct RangeChange {
    wanted: Integral,
    widest: Integral,
}

impl RangeChange {
    /// None for the widest range itself.
    pub(super) fn to(range: Range) -> Option<Self> {
        (range != Range::default()).then(|| Self {
            wanted: Integral::new(range),
            widest: Integral::new(Range::default()),
        })
    }

    /// log of the share of a row's L_bol that lies in the range.
    pub(super) fn log_share(&self, row: &Row) -> f64 {
        row.log_ratio(&self.wanted, &self.widest)
    }
}

/// A cell's median log L_bol, and half the range that holds 68 % of new sources.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cell {
    pub(super) log_lbol: f64,
    pub(super) error_dex: f64,
}

/// Every cell's luminosity. An empty cell takes that of the nearest ring of cells that has rows.
pub(super) fn cells(members: &Members, log_lbol: &[f64]) -> Vec<Cell> {
    let values = |cell, at_least| -> Vec<f64> {
        members
            .around(cell, at_least)
            .iter()
            .map(|&row| log_lbol[row])
            .collect()
    };
    let cell = |cell| {
        let pooled = values(cell, ROWS_FOR_A_SPREAD);
        // The 16th to 84th percentiles of n values hold only 0.68 (n - 1) / (n + 1) of new ones.
        let count = pooled.len() as f64;
        let half = (0.34 * (count + 1.0) / (count - 1.0)).min(0.5);
        let [low, high] = quantiles(&pooled, [0.5 - half, 0.5 + half]);
        Cell {
            log_lbol: median(&values(cell, 1)),
            error_dex: 0.5 * (high - low),
        }
    };
    (0..members.counts().count())
        .into_par_iter()
        .map(cell)
        .collect()
}
