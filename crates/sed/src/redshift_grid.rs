//! The grid of source redshifts on which each band's corrections are tabulated.

use std::sync::OnceLock;

use crate::exp10;

/// The highest redshift at which corrections are known.
pub const MAX_REDSHIFT: f64 = 15.0;

/// Step in log10(1 + z).
const STEP_DEX: f64 = 0.002;

/// Number of nodes, the last just beyond [`MAX_REDSHIFT`].
const NODES: usize = 604;

/// The nodes up to z = 9, which serve nearly every source.
const NEAR_NODES: usize = 501;

/// A table over the grid, made on first use, and without the farthest nodes until they are needed.
#[derive(Debug)]
pub(crate) struct Tabulated<T>([OnceLock<T>; 2]);

impl<T> Tabulated<T> {
    pub(crate) fn new() -> Self {
        Self([OnceLock::new(), OnceLock::new()])
    }

    /// A table that reaches `place`. `make` is given 1 + z at each node.
    #[inline(always)]
    pub(crate) fn reaching(&self, place: Place, make: impl FnOnce(Vec<f64>) -> T) -> &T {
        let is_far = place.below + 1 >= NEAR_NODES;
        self.0[usize::from(is_far)].get_or_init(|| {
            let nodes = if is_far { NODES } else { NEAR_NODES };
            make((0..nodes).map(|i| exp10(i as f64 * STEP_DEX)).collect())
        })
    }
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
