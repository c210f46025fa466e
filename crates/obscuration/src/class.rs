//! The four obscuration classes of Silver et al. (2023).

use std::ops::Range;

use crate::grid::{self, CELLS};

/// How obscured a source is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// log N_H < 22.
    Unobscured,
    /// 22 <= log N_H < 23.
    Obscured,
    /// 23 <= log N_H < 24.
    ComptonThin,
    /// log N_H >= 24.
    ComptonThick,
}

impl Class {
    /// The classes by rising column; `class as usize` indexes it.
    pub const ALL: [Self; 4] = [
        Self::Unobscured,
        Self::Obscured,
        Self::ComptonThin,
        Self::ComptonThick,
    ];

    /// The log N_H at which one class gives way to the next.
    pub const EDGES: [f64; 3] = [22.0, 23.0, 24.0];

    /// The class of a column in log10 cm^-2, or `None` for NaN.
    pub fn of(log_nh: f64) -> Option<Self> {
        (!log_nh.is_nan()).then(|| Self::ALL[Self::EDGES.partition_point(|&edge| edge <= log_nh)])
    }

    /// The name used in output tables.
    pub fn name(self) -> &'static str {
        ["unobscured", "obscured", "compton_thin", "compton_thick"][self as usize]
    }

    /// The class's cells of the grid.
    #[inline(always)]
    pub fn cells(self) -> Range<usize> {
        const STARTS: [usize; 5] = [0, 9, 17, 25, CELLS];
        STARTS[self as usize]..STARTS[self as usize + 1]
    }

    /// The index of the class in which a cell of the grid lies.
    pub fn index_of_cell(cell: usize) -> usize {
        Self::EDGES.partition_point(|&edge| edge <= grid::centre(cell))
    }

    /// Sums a probability per grid cell into one per class.
    #[inline(always)]
    pub fn shares(probability: &[f64; CELLS]) -> [f64; 4] {
        let sum = |class: Self| probability[class.cells()].iter().sum();
        let [a, b, c, d] = Self::ALL;
        [sum(a), sum(b), sum(c), sum(d)]
    }
}

#[test]
fn a_class_has_the_cells_between_its_edges() {
    for (cell, class) in (0..CELLS).flat_map(|cell| Class::ALL.map(|class| (cell, class))) {
        assert_eq!(
            class.cells().contains(&cell),
            Class::of(grid::centre(cell)) == Some(class)
        );
    }
}
