//! One kind of source, as a normal distribution over its SED.

use serde::{Deserialize, Serialize};

use crate::Error;

/// The rest wavelengths at which a family is known: 400 A to 40 um in steps of [`STEP_DEX`].
pub(super) const CELLS: usize = 151;
pub(super) const STEP_DEX: f64 = 0.02;
pub(super) const FIRST_LOG_AA: f64 = 2.6;

/// The axes of shape. A nucleus uses one fewer, since its dust is an unknown too.
pub(super) const AXES: usize = 7;

pub(super) fn log_aa(cell: usize) -> f64 {
    FIRST_LOG_AA + STEP_DEX * cell as f64
}

/// The rest wavelengths at which a [`Draw`] is given.
pub fn grid_aa() -> Vec<f64> {
    (0..CELLS).map(|cell| sed::exp10(log_aa(cell))).collect()
}

/// One example of a family, at a level of zero.
#[derive(Debug, Clone)]
pub struct Draw {
    /// log nu L_nu at each of [`grid_aa`].
    pub log_luminosities: Vec<f64>,
    /// log of the stars' mass in solar masses, if it has stars.
    pub log_mass: f64,
}

/// A normal distribution of one number of a source, in dex.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Cell {
    pub(super) mean: f32,
    /// Its change for one standard deviation along each axis.
    pub(super) axes: [f32; AXES],
    /// What the axes leave, for each band alone.
    pub(super) scatter: f32,
    /// What the bands of one survey have in common: variability, or an aperture.
    pub(super) shared: f32,
}

impl Cell {
    /// The weighted mean of some cells.
    pub(super) fn average(cells: impl Iterator<Item = (Self, f32)>) -> Self {
        cells.fold(Self::default(), |sum, (cell, weight)| Self {
            mean: sum.mean + weight * cell.mean,
            axes: std::array::from_fn(|axis| sum.axes[axis] + weight * cell.axes[axis]),
            scatter: sum.scatter + weight * cell.scatter,
            shared: sum.shared + weight * cell.shared,
        })
    }
}

/// The SEDs of one kind of source: quasars' nuclei, jets, or a class of galaxies.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Family {
    /// The mean and the standard deviation of the level, which is added to every cell and to the mass.
    pub(super) level: [f32; 2],
    pub(super) cells: Vec<Cell>,
    pub(super) mass: Cell,
}

impl Family {
    /// Fits `axes` axes to some examples.
    ///
    /// `tolerance` gives, for a rest wavelength, the scatter that a band has of its own and the error
    /// that it shares with its survey. The axes are spent where the first is small.
    pub fn fit(
        draws: &[Draw],
        axes: usize,
        level: [f32; 2],
        tolerance: impl Fn(f64) -> [f64; 2],
    ) -> Result<Self, Error> {
        let tolerances: Vec<_> = grid_aa().into_iter().map(tolerance).collect();
        // Neighbouring cells say much the same.
        let features = |draw: &Draw| -> Vec<f64> {
            let cells = draw.log_luminosities.iter().zip(&tolerances).step_by(3);
            cells.map(|(value, [own, _])| value / own).collect()
        };
        let rows: Vec<f64> = draws.iter().flat_map(features).collect();
        let width = CELLS.div_ceil(3);
        let score = |axis: &regress::PrincipalAxis| -> Vec<f64> {
            let along = |row: &[f64]| {
                row.iter()
                    .zip(&axis.direction)
                    .map(|(x, u)| x * u)
                    .sum::<f64>()
            };
            let scores: Vec<f64> = rows.chunks(width).map(along).collect();
            let centre = regress::mean(&scores);
            scores
                .iter()
                .map(|score| (score - centre) / axis.std_dev.max(1e-3))
                .collect()
        };
        let principal = regress::principal_axes(&rows, width)?;
        let scores: Vec<_> = principal.iter().take(axes.min(AXES)).map(score).collect();

        let cell = |values: Vec<f64>, [own, shared]: [f64; 2]| {
            let mean = regress::mean(&values);
            let mut cell = Cell {
                mean: mean as f32,
                shared: shared as f32,
                ..Cell::default()
            };
            let mut left = regress::std_dev(&values).powi(2);
            for (axis, scores) in cell.axes.iter_mut().zip(&scores) {
                let products = values
                    .iter()
                    .zip(scores)
                    .map(|(value, score)| (value - mean) * score);
                let slope = products.sum::<f64>() / values.len() as f64;
                (*axis, left) = (slope as f32, left - slope * slope);
            }
            Cell {
                scatter: (left.max(0.0) + own * own).sqrt() as f32,
                ..cell
            }
        };
        let at = |index: usize| {
            draws
                .iter()
                .map(|draw| draw.log_luminosities[index])
                .collect()
        };
        Ok(Self {
            level,
            cells: (0..CELLS)
                .map(|index| cell(at(index), tolerances[index]))
                .collect(),
            mass: cell(draws.iter().map(|draw| draw.log_mass).collect(), [0.0; 2]),
        })
    }

    /// The cell at any rest wavelength of the grid's range.
    pub(super) fn at(&self, log_wavelength_aa: f64) -> Cell {
        let cells = between(log_wavelength_aa).into_iter();
        Cell::average(cells.map(|(cell, share)| (self.cells[cell as usize], share)))
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_sound = |cell: &Cell| {
            cell.mean.abs() < 100.0
                && cell.axes.iter().all(|axis| axis.abs() < 10.0)
                && [cell.scatter, cell.shared]
                    .iter()
                    .all(|dex| (0.0..10.0).contains(dex))
        };
        self.cells.len() == CELLS
            && self.cells.iter().chain([&self.mass]).all(is_sound)
            && self.cells.iter().all(|cell| cell.scatter >= 1e-3)
            && (30.0..60.0).contains(&self.level[0])
            && (0.01..10.0).contains(&self.level[1])
    }
}

/// The two cells around a wavelength, which may lie beyond the grid, and the share of each.
pub(super) fn between(log_wavelength_aa: f64) -> [(isize, f32); 2] {
    let steps = (log_wavelength_aa - FIRST_LOG_AA) / STEP_DEX;
    let (below, along) = (steps.floor() as isize, (steps - steps.floor()) as f32);
    [(below, 1.0 - along), (below + 1, along)]
}
