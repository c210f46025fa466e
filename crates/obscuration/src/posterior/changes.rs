//! Sources that are seen, for a time, through a column far from their own.

use std::{f64::consts::SQRT_2, sync::LazyLock};

use super::population::large_change_dex;
use crate::grid::{self, CELLS, EDGES, Lanes};

/// The chance that a source of one cell is found in another after a large change.
fn chance(from: usize, to: usize) -> f64 {
    let sigma_dex = large_change_dex(grid::centre(from));
    let below = |edge: usize| match edge {
        0 => -1.0,
        CELLS => 1.0,
        _ => libm::erf((EDGES[edge] - grid::typical_log_nh(from)) / (SQRT_2 * sigma_dex)),
    };
    (0.5 * (below(to + 1) - below(to))).max(1e-9)
}

/// The likelihood of each true column, from that of each column seen.
#[inline(always)]
pub(super) fn by_true_cell(seen: Lanes, changing_share: f32) -> Lanes {
    static CHANCES: LazyLock<[Lanes; CELLS]> =
        LazyLock::new(|| std::array::from_fn(|to| grid::lanes(|from| chance(from, to))));
    mix(&CHANCES, seen, changing_share)
}

/// The prior of each column seen, from that of each true column.
#[inline(always)]
pub(super) fn by_seen_cell(prior: Lanes, changing_share: f32) -> Lanes {
    static CHANCES: LazyLock<[Lanes; CELLS]> =
        LazyLock::new(|| std::array::from_fn(|from| grid::lanes(|to| chance(from, to))));
    mix(&CHANCES, prior, changing_share)
}

#[inline(always)]
fn mix(chances: &[Lanes; CELLS], steady: Lanes, changing_share: f32) -> Lanes {
    // Four sums at once, so that none waits for the last addition.
    let mut sums = [Lanes::ZERO; 4];
    for (chances, values) in chances
        .as_chunks::<4>()
        .0
        .iter()
        .zip(steady.0.as_chunks::<4>().0)
    {
        for part in 0..4 {
            simd::one_step_at_a_time();
            sums[part] += chances[part] * values[part];
        }
    }
    let changed = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    steady * (1.0 - changing_share) + changed * changing_share
}
