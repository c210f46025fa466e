//! Per-cell statistics.

use rayon::prelude::*;
use regress::Spread;

use crate::Lattice;

/// Which rows belong to each cell.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Members {
    lattice: Lattice,
    rows: Vec<Vec<usize>>,
}

impl Members {
    /// Groups rows by their best cells, as [`Som::predict`](crate::Som::predict) gives them.
    ///
    /// # Panics
    /// If a cell is not on the lattice.
    pub fn new(lattice: Lattice, best_cells: impl IntoIterator<Item = Option<usize>>) -> Self {
        let mut rows = vec![Vec::new(); lattice.cells()];
        for (row, cell) in best_cells.into_iter().enumerate() {
            if let Some(cell) = cell {
                rows[cell].push(row);
            }
        }
        Self { lattice, rows }
    }

    /// The rows of a cell.
    pub fn of(&self, cell: usize) -> &[usize] {
        &self.rows[cell]
    }

    /// The number of rows in each cell.
    pub fn counts(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(Vec::len)
    }

    /// The rows of a cell and of as many rings of cells around it as it takes to reach `at_least` rows.
    pub fn around(&self, cell: usize, at_least: usize) -> Vec<usize> {
        let Lattice { width, height } = self.lattice;
        let (x, y) = self.lattice.position(cell);
        let mut rows = Vec::new();
        for ring in 0..width.max(height) {
            let span = |at: usize, side: usize| at.saturating_sub(ring)..side.min(at + ring + 1);
            let square = span(y, height).flat_map(|y| span(x, width).map(move |x| y * width + x));
            for other in square.filter(|&other| self.lattice.steps_between(cell, other) == ring) {
                rows.extend(&self.rows[other]);
            }
            if rows.len() >= at_least {
                break;
            }
        }
        rows
    }

    /// Each cell's median and 16th and 84th percentiles of a quantity given for every row. Gaps are skipped, and a cell
    /// without values gets NaN.
    pub fn spreads(&self, quantity: &[f64]) -> Vec<Spread> {
        self.rows
            .par_iter()
            .map(|rows| spread(rows, |row| quantity[row]))
            .collect()
    }

    /// One cell's median curve and its spread, from a curve of `points` values for every row.
    pub fn curve(&self, cell: usize, curves: &[f64], points: usize) -> Vec<Spread> {
        (0..points)
            .map(|point| spread(self.of(cell), |row| curves[row * points + point]))
            .collect()
    }
}

fn spread(rows: &[usize], value: impl Fn(usize) -> f64) -> Spread {
    Spread::of(&rows.iter().map(|&row| value(row)).collect::<Vec<_>>())
}
