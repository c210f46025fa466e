//! How well a map represents rows.

use regress::KsTest;

use crate::{Error, Members, Som, error::count_rows, scaling::column};

/// A cell with more rows than this is well sampled (Chen et al. 2025, section 4.1).
pub const WELL_SAMPLED: usize = 20;

/// Measures of a map against a set of rows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quality {
    /// Mean z-scored distance from a row to its best cell.
    pub quantisation_error: f64,
    /// Share of rows whose second-best cell is not among the eight neighbours of the best.
    pub topographic_error: f64,
    /// Share of cells with more than [`WELL_SAMPLED`] rows.
    pub sampling_rate: f64,
    /// Cells that are no row's best.
    pub empty_cells: usize,
}

impl Som {
    /// Measures the map against rows. Those without a best cell are left out.
    pub fn quality(&self, rows: &[f64]) -> Result<Quality, Error> {
        let lattice = self.lattice();
        let matches = self.map_rows(rows, |row, scaled| {
            let best = self.search().nearest(scaled, None)?;
            let second = self.search().nearest(scaled, Some(best));
            let torn = second.is_some_and(|second| lattice.steps_between(best, second) > 1);
            Some((best, (self.distance(row, best), f64::from(torn))))
        })?;
        let (cells, (distances, torn)): (Vec<_>, (Vec<_>, Vec<_>)) =
            matches.into_iter().flatten().unzip();
        let members = Members::new(lattice, cells.into_iter().map(Some));
        let cells_with =
            |test: fn(usize) -> bool| members.counts().filter(|&count| test(count)).count();
        Ok(Quality {
            quantisation_error: regress::mean(&distances),
            topographic_error: regress::mean(&torn),
            sampling_rate: cells_with(|count| count > WELL_SAMPLED) as f64 / lattice.cells() as f64,
            empty_cells: cells_with(|count| count == 0),
        })
    }

    /// For each feature, a Kolmogorov-Smirnov test of the cells' weights against the rows' values.
    pub fn compare_distributions(&self, rows: &[f64]) -> Result<Vec<KsTest>, Error> {
        let (features, weights) = (self.features(), self.weights());
        count_rows(rows, features)?;
        let test = |feature| {
            regress::ks_two_sample(
                &column(&weights, features, feature),
                &column(rows, features, feature),
            )
        };
        Ok((0..features).map(test).collect())
    }
}
