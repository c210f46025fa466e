//! The size of the map, and what fills it.

use std::fmt;

use som::{Lattice, WELL_SAMPLED};

use crate::Error;

/// The fewest labelled objects that a model is trained on.
pub(super) const MIN_LABELLED: usize = 100;

/// The fewest that are left to fit once some are held out.
pub(super) const MIN_IN_A_SPLIT: usize = MIN_LABELLED / 2;
/// The paper's map and the rows that trained it.
const PAPER_SIDE: usize = 45;
const PAPER_ROWS: usize = 63_330;
/// A smaller map rounds luminosities more coarsely than the mixture behind simulated rows distorts them.
const SMALLEST_PICKED_SIDE: usize = 20;
/// The largest map, which takes some 300,000 rows.
pub(super) const MAX_CELLS: usize = 10_000;

/// How a map is sized and filled.
///
/// Without a size, it gets the paper's 31 rows a cell, up to 45 x 45. A sample too small for 20 x 20, or with no more
/// than 20 rows for each cell of a given size, is replaced by rows drawn from a Gaussian mixture fitted to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MapPlan {
    /// The map's size.
    pub lattice: Lattice,
    /// How many simulated rows fill it, if the sample is too small to.
    pub simulated_rows: Option<usize>,
}

impl MapPlan {
    pub(super) fn new(labelled: usize, lattice: Option<Lattice>) -> Result<Self, Error> {
        if labelled < MIN_LABELLED {
            return Err(Error::TooFewLabels {
                labelled,
                least: MIN_LABELLED,
            });
        }
        let paper = Lattice::square(PAPER_SIDE);
        let (lattice, filled) = match lattice {
            Some(lattice) => (lattice, labelled > WELL_SAMPLED * lattice.cells()),
            None => match (labelled * paper.cells() / PAPER_ROWS).isqrt() {
                side if side < SMALLEST_PICKED_SIDE => (paper, false),
                side => (Lattice::square(side.min(PAPER_SIDE)), true),
            },
        };
        let simulated_rows = (!filled).then(|| lattice.cells() * PAPER_ROWS / paper.cells());
        Ok(Self {
            lattice,
            simulated_rows,
        })
    }
}

impl fmt::Display for MapPlan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, trained on ", self.lattice)?;
        match self.simulated_rows {
            Some(rows) => write!(
                formatter,
                "{rows} simulated SEDs drawn from a mixture fitted to the sample, which is too small to fill the cells"
            ),
            None => write!(formatter, "the sample's own SEDs"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_map_fits_the_sample() {
        let plan = |labelled, side: Option<usize>| {
            let plan = MapPlan::new(labelled, side.map(Lattice::square)).ok()?;
            Some((plan.lattice.width, plan.simulated_rows))
        };
        assert_eq!(plan(99, None), None);
        assert_eq!(plan(750, None), Some((45, Some(63_330))));
        assert_eq!(plan(20_000, None), Some((25, None)));
        assert_eq!(plan(700_000, None), Some((45, None)));
        assert_eq!(plan(750, Some(6)), Some((6, None)));
        assert_eq!(plan(750, Some(7)), Some((7, Some(1532))));
    }
}
