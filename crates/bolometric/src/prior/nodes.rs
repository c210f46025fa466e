//! The rest wavelengths at which the prior knows an SED.

use sed::{exp10, log10};

pub(crate) const NODES: usize = 15;

#[rustfmt::skip]
const NODES_AA: [f64; NODES] = [
    550.0, 800.0, 1100.0, 1500.0, 2050.0, 2800.0, 3700.0, 4800.0, 6500.0, 9000.0,
    13_000.0, 20_000.0, 32_000.0, 60_000.0, 120_000.0,
];

/// Variability at 3000 A between epochs that are years apart, which grows as wavelength^-0.5.
const VARIABILITY_DEX: f64 = 0.055;

/// Cells of log wavelength from 1 A, so narrow that none holds two nodes.
const CELLS: usize = 256;
const CELLS_PER_DEX: f64 = 16.0;

/// What depends on the nodes alone.
pub(crate) struct Nodes {
    pub(crate) log_aa: [f64; NODES],
    pub(super) variability_dex: [f64; NODES],
    /// The inverse of the distance to the next node.
    per_dex: [f64; NODES],
    /// For each cell, the number of nodes before it, and where the next one lies.
    cells: [(usize, f64); CELLS],
}

pub(crate) static GRID: Nodes = {
    let mut grid = Nodes {
        log_aa: [0.0; NODES],
        variability_dex: [0.0; NODES],
        per_dex: [0.0; NODES],
        cells: [(NODES, f64::INFINITY); CELLS],
    };
    let (mut node, mut cell) = (0, 0);
    while node < NODES {
        let (aa, log_aa) = (NODES_AA[node], log10(NODES_AA[node]));
        grid.log_aa[node] = log_aa;
        grid.variability_dex[node] = VARIABILITY_DEX * exp10(0.5 * log10(3000.0 / aa.max(1100.0)));
        if node > 0 {
            grid.per_dex[node - 1] = 1.0 / (log_aa - grid.log_aa[node - 1]);
        }
        assert!(
            cell as f64 <= log_aa * CELLS_PER_DEX,
            "a cell holds two nodes"
        );
        while cell as f64 <= log_aa * CELLS_PER_DEX {
            grid.cells[cell] = (node, log_aa);
            cell += 1;
        }
        node += 1;
    }
    grid
};

impl Nodes {
    /// How many nodes lie at a wavelength or blueward of it.
    #[inline(always)]
    pub(crate) fn count_to(&self, log_wavelength_aa: f64) -> usize {
        let cell = (log_wavelength_aa * CELLS_PER_DEX) as u8;
        let (before, next) = self.cells[usize::from(cell)];
        before + usize::from(next <= log_wavelength_aa)
    }

    /// The bluer of the two nodes around a wavelength, and how far towards the other it lies.
    /// Beyond the nodes, the nearest end stands in.
    #[inline(always)]
    pub(super) fn place(&self, log_wavelength_aa: f64) -> (usize, f64) {
        let node = self
            .count_to(log_wavelength_aa)
            .saturating_sub(1)
            .min(NODES - 2);
        let along = (log_wavelength_aa - self.log_aa[node]) * self.per_dex[node];
        (node, along.clamp(0.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cells_count_as_a_search_does() {
        let steps = (-100..1000).map(|step| 0.01 * f64::from(step));
        for x in steps
            .chain(GRID.log_aa)
            .chain(GRID.log_aa.map(f64::next_down))
        {
            assert_eq!(
                GRID.count_to(x),
                GRID.log_aa.partition_point(|&node| node <= x),
                "{x}"
            );
        }
    }
}
