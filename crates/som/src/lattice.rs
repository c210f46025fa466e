//! The grid of cells.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::Error;

/// A neighbourhood is cut off this many standard deviations out, where its weight is 1e-8.
const KERNEL_REACH: f64 = 6.0;

/// A rectangular grid. The cell at (x, y) has the number `y * width + x`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lattice {
    /// Cells along x.
    pub width: usize,
    /// Cells along y.
    pub height: usize,
}

impl Lattice {
    /// The largest map, 512 x 512.
    pub const MAX_CELLS: usize = 1 << 18;

    /// A grid with `side` cells each way.
    pub const fn square(side: usize) -> Self {
        Self {
            width: side,
            height: side,
        }
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.width.saturating_mul(self.height)
    }

    /// The (x, y) of a cell.
    pub fn position(&self, cell: usize) -> (usize, usize) {
        (cell % self.width, cell / self.width)
    }

    /// The larger of the steps in x and y between two cells: 1 for the eight neighbours.
    pub(crate) fn steps_between(&self, a: usize, b: usize) -> usize {
        let (a, b) = (self.position(a), self.position(b));
        a.0.abs_diff(b.0).max(a.1.abs_diff(b.1))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if (1..=Self::MAX_CELLS).contains(&self.cells()) {
            return Ok(());
        }
        Err(Error::Size {
            width: self.width,
            height: self.height,
        })
    }

    /// Convolves a vector of values for each cell with an unnormalised Gaussian, one direction at a time.
    pub(crate) fn blur(&self, values: &[f64], sigma: f64) -> Vec<f64> {
        let reach = ((KERNEL_REACH * sigma).ceil() as usize).min(self.width.max(self.height));
        let kernel: Vec<f64> = (0..=reach)
            .map(|step| (-0.5 * (step as f64 / sigma).powi(2)).exp())
            .collect();
        let depth = values.len() / self.cells();
        let line = self.width * depth;
        let mut along_x = vec![0.0; values.len()];
        for (from, to) in values.chunks(line).zip(along_x.chunks_mut(line)) {
            convolve(from, to, depth, &kernel);
        }
        let mut along_both = vec![0.0; values.len()];
        convolve(&along_x, &mut along_both, line, &kernel);
        along_both
    }
}

impl fmt::Display for Lattice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Lattice {
    type Err = Error;

    /// Reads `40x30`, or `45` for a square.
    fn from_str(text: &str) -> Result<Self, Error> {
        let (width, height) = text
            .split_once(['x', 'X', '\u{d7}', ','])
            .unwrap_or((text, text));
        let side = |side: &str| {
            side.trim()
                .parse()
                .map_err(|_| Error::SizeText(text.to_owned()))
        };
        Ok(Self {
            width: side(width)?,
            height: side(height)?,
        })
    }
}

/// Adds copies of `from` to `to`, shifted both ways by each multiple of `stride` and weighted by the kernel.
fn convolve(from: &[f64], to: &mut [f64], stride: usize, kernel: &[f64]) {
    let add = |to: &mut [f64], from: &[f64], weight: f64| {
        to.iter_mut()
            .zip(from)
            .for_each(|(to, from)| *to += weight * from);
    };
    for (shift, &weight) in (0..from.len()).step_by(stride).zip(kernel) {
        add(to, &from[shift..], weight);
        if shift > 0 {
            add(&mut to[shift..], from, weight);
        }
    }
}
