//! Bins of observed photon energy.

use std::{ops::Range, sync::LazyLock};

use crate::Error;

/// Rising bins of photon energy, in keV. The first may start at zero, there may be gaps, and
/// a bin may have no width, as some of ROSAT's have.
#[derive(Debug, Clone, PartialEq)]
pub struct EnergyGrid {
    bins_kev: Vec<[f64; 2]>,
}

impl EnergyGrid {
    /// Lowest energy of the standard grid.
    pub const STANDARD_MIN_KEV: f64 = 0.05;
    /// Highest energy of the standard grid.
    pub(crate) const STANDARD_MAX_KEV: f64 = 500.0;

    /// A grid from the lower and upper edge of each bin.
    pub fn new(bins_kev: Vec<[f64; 2]>) -> Result<Self, Error> {
        let mut previous = [0.0, 0.0];
        for (index, &[lo_kev, hi_kev]) in bins_kev.iter().enumerate() {
            let rises =
                lo_kev >= previous[0] && hi_kev >= lo_kev && hi_kev >= previous[1] && hi_kev > 0.0;
            if !(rises && hi_kev.is_finite()) {
                return Err(Error::BadBin {
                    number: index + 1,
                    lo_kev,
                    hi_kev,
                });
            }
            previous = [lo_kev, hi_kev];
        }
        Ok(Self { bins_kev })
    }

    /// `count` bins of equal logarithmic width between two positive energies.
    pub fn logarithmic(lo_kev: f64, hi_kev: f64, count: usize) -> Self {
        let edge = |index: usize| lo_kev * (hi_kev / lo_kev).powf(index as f64 / count as f64);
        Self {
            bins_kev: (0..count)
                .map(|index| [edge(index), edge(index + 1)])
                .collect(),
        }
    }

    /// The grid of every [`Band`](crate::Band): 1024 bins, 0.9 % wide, over 0.05-500 keV.
    pub fn standard() -> &'static Self {
        static GRID: LazyLock<EnergyGrid> = LazyLock::new(|| {
            EnergyGrid::logarithmic(
                EnergyGrid::STANDARD_MIN_KEV,
                EnergyGrid::STANDARD_MAX_KEV,
                1024,
            )
        });
        &GRID
    }

    /// The lower and upper edge of each bin.
    pub fn bins_kev(&self) -> &[[f64; 2]] {
        &self.bins_kev
    }

    /// The mid-point of each bin.
    pub fn centres_kev(&self) -> impl ExactSizeIterator<Item = f64> {
        self.bins_kev.iter().map(|[lo, hi]| 0.5 * (lo + hi))
    }

    /// The bins that overlap a range of energies.
    pub fn covering(&self, lo_kev: f64, hi_kev: f64) -> Range<usize> {
        let start = self.bins_kev.partition_point(|bin| bin[1] <= lo_kev);
        start
            ..self
                .bins_kev
                .partition_point(|bin| bin[0] < hi_kev)
                .max(start)
    }

    /// Each bin that overlaps a range of energies, with the width in keV of the overlap.
    pub fn overlaps(&self, lo_kev: f64, hi_kev: f64) -> impl Iterator<Item = (usize, f64)> {
        self.covering(lo_kev, hi_kev).filter_map(move |index| {
            let [lo, hi] = self.bins_kev[index];
            let width = hi.min(hi_kev) - lo.max(lo_kev);
            (width > 0.0).then_some((index, width))
        })
    }
}
