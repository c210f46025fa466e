//! The grid of source redshifts on which each band's corrections are tabulated.

use crate::exp10;

/// The highest redshift at which corrections are known.
pub const MAX_REDSHIFT: f64 = 15.0;

/// Step in log10(1 + z).
const STEP_DEX: f64 = 0.002;

/// Number of nodes, the last just beyond [`MAX_REDSHIFT`].
const NODES: usize = 604;

/// 1 + z at each node.
pub(crate) fn stretches() -> Vec<f64> {
    (0..NODES).map(|i| exp10(i as f64 * STEP_DEX)).collect()
}

/// A redshift's place between two nodes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Place {
    below: usize,
    fraction: f64,
}

impl Place {
    #[inline]
    pub(crate) fn of(log_stretch: f64) -> Self {
        let steps = (log_stretch / STEP_DEX).clamp(0.0, (NODES - 1) as f64);
        let below = (steps as usize).min(NODES - 2);
        Self {
            below,
            fraction: steps - below as f64,
        }
    }

    /// The value here of a quantity known at every node.
    #[inline(always)]
    pub(crate) fn read(self, table: &[f64]) -> f64 {
        let (low, high) = (table[self.below], table[self.below + 1]);
        low + self.fraction * (high - low)
    }
}
