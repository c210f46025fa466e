//! The luminosities of the map's cells and rows over one range.

use rayon::prelude::*;
use regress::Spread;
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

/// A cell's median log L_bol, and half its 16-84 % spread.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cell {
    pub(super) log_lbol: f64,
    pub(super) error_dex: f64,
}

/// Every cell's luminosity. An empty cell takes that of the nearest ring of cells that has rows.
pub(super) fn cells(members: &Members, log_lbol: &[f64]) -> Vec<Cell> {
    let spread = |cell, at_least| {
        let rows = members.around(cell, at_least);
        Spread::of(&rows.iter().map(|&row| log_lbol[row]).collect::<Vec<_>>())
    };
    let cell = |cell| {
        let own = spread(cell, 1);
        let enough = members.of(cell).len() >= ROWS_FOR_A_SPREAD;
        let wider = if enough {
            own
        } else {
            spread(cell, ROWS_FOR_A_SPREAD)
        };
        Cell {
            log_lbol: own.median,
            error_dex: wider.sigma(),
        }
    };
    (0..members.counts().count())
        .into_par_iter()
        .map(cell)
        .collect()
}
