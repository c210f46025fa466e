//! Batch training.

use rayon::prelude::*;
use regress::PrincipalAxis;

use crate::error::count_rows;
use crate::map::{ROWS_PER_TASK, Stored};
use crate::{Error, Lattice, Som, scaling::Scaling, search::Search};

/// The start reaches this many standard deviations either way along each principal axis.
const START_EXTENT: f64 = 2.0;

/// Settings of batch training. Each epoch finds every row's best cell, then moves every cell to the mean of the rows,
/// weighted by exp(-d^2 / 2 r^2), where d is the lattice distance to the row's best cell. The radius r shrinks
/// geometrically.
///
/// | option | default | purpose | range |
/// |---|---|---|---|
/// | `lattice` | 45 x 45 | size and shape | 1 to [`Lattice::MAX_CELLS`] cells |
/// | `epochs` | 20 | passes over the rows | at least 1 |
/// | `first_radius` | a sixth of the longer side | r in the first epoch, in cells | positive |
/// | `last_radius` | 0.4 | r in the last epoch: smaller fits closer, larger is smoother | positive |
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SomParams {
    /// Size and shape of the map.
    pub lattice: Lattice,
    /// Passes over the rows.
    pub epochs: usize,
    /// The neighbourhood's radius in the first epoch, in cells.
    pub first_radius: Option<f64>,
    /// The neighbourhood's radius in the last epoch, in cells.
    pub last_radius: f64,
}

impl Default for SomParams {
    fn default() -> Self {
        Self {
            lattice: Lattice::square(45),
            epochs: 20,
            first_radius: None,
            last_radius: 0.4,
        }
    }
}

impl SomParams {
    /// Trains a map on complete rows of `features` values.
    pub fn fit(&self, rows: &[f64], features: usize) -> Result<Som, Error> {
        self.lattice.check()?;
        let radii = self.radii()?;
        count_rows(rows, features)?;
        let scaling = Scaling::of(rows, features);
        let mut scaled = Vec::with_capacity(rows.len());
        rows.chunks(features)
            .for_each(|row| scaled.extend(scaling.apply(row)));
        let axes = regress::principal_axes(&scaled, features)?;
        let widest = &axes[0].direction;
        let scaled = sorted_along(&scaled, widest);

        let mut weights = principal_plane(self.lattice, &axes);
        for radius in radii {
            let totals = totals_by_cell(
                &scaled,
                features,
                &Search::new(&weights, widest),
                self.lattice,
            );
            let totals = self.lattice.blur(&totals, radius);
            for (cell, total) in weights
                .chunks_mut(features)
                .zip(totals.chunks(features + 1))
            {
                // A cell with no row in reach stays where it is.
                if total[features] > 0.0 {
                    for (weight, sum) in cell.iter_mut().zip(total) {
                        *weight = (sum / total[features]) as f32;
                    }
                }
            }
        }
        Som::try_from(Stored {
            lattice: self.lattice,
            scaling,
            weights,
        })
    }

    fn radii(&self) -> Result<impl Iterator<Item = f64>, Error> {
        let (epochs, last) = (self.epochs, self.last_radius);
        let longer_side = self.lattice.width.max(self.lattice.height) as f64;
        let first = self.first_radius.unwrap_or((longer_side / 6.0).max(last));
        for (name, value) in [
            ("the number of epochs", epochs as f64),
            ("the last radius", last),
            ("the first radius", first),
        ] {
            if !(value > 0.0 && value.is_finite()) {
                return Err(Error::Setting { name, value });
            }
        }
        let steps = (epochs - 1).max(1) as f64;
        Ok((0..epochs)
            .rev()
            .map(move |left| last * (first / last).powf(left as f64 / steps)))
    }
}

/// The rows in order along an axis, so that successive searches read the same cells.
fn sorted_along(rows: &[f64], axis: &[f64]) -> Vec<f32> {
    let place = |row: &[f64]| row.iter().zip(axis).map(|(a, b)| a * b).sum::<f64>();
    let mut order: Vec<(f64, &[f64])> = rows
        .chunks(axis.len())
        .map(|row| (place(row), row))
        .collect();
    order.par_sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut sorted = Vec::with_capacity(rows.len());
    for (_, row) in order {
        sorted.extend(row.iter().map(|&value| value as f32));
    }
    sorted
}

/// Weights on the plane of the two widest axes. The widest runs along the longer side, or along y on a square.
fn principal_plane(lattice: Lattice, axes: &[PrincipalAxis]) -> Vec<f32> {
    let offset =
        |step: usize, steps: usize| START_EXTENT * ((2 * step + 1) as f64 / steps as f64 - 1.0);
    let mut weights = Vec::with_capacity(lattice.cells() * axes.len());
    for cell in 0..lattice.cells() {
        let (x, y) = lattice.position(cell);
        let mut offsets = [offset(y, lattice.height), offset(x, lattice.width)];
        if lattice.width > lattice.height {
            offsets.reverse();
        }
        weights.extend((0..axes.len()).map(|feature| {
            let parts = axes
                .iter()
                .zip(offsets)
                .map(|(axis, offset)| offset * axis.std_dev * axis.direction[feature]);
            parts.sum::<f64>() as f32
        }));
    }
    weights
}

/// For each cell, the sum of its rows followed by their number. Rows are added in order, whatever the threads do.
fn totals_by_cell(rows: &[f32], features: usize, search: &Search, lattice: Lattice) -> Vec<f64> {
    let best: Vec<Option<usize>> = rows
        .par_chunks(features)
        .with_min_len(ROWS_PER_TASK)
        .map(|row| search.nearest(row, None))
        .collect();
    let mut totals = vec![0.0; lattice.cells() * (features + 1)];
    for (row, cell) in rows.chunks(features).zip(best) {
        let Some(cell) = cell else { continue };
        let total = &mut totals[cell * (features + 1)..];
        for (sum, &value) in total.iter_mut().zip(row) {
            *sum += f64::from(value);
        }
        total[features] += 1.0;
    }
    totals
}
