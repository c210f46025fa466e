//! Levenberg-Marquardt descent within bounds.

use crate::problem::{Problem, Quadratic, Trial};

/// When a descent may stop: once it can gain less than `gain`, plus a tenth of the amount by
/// which it stands above `of_no_interest_above`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tolerance {
    pub(crate) gain: f64,
    pub(crate) of_no_interest_above: f64,
}

impl Tolerance {
    pub(crate) const FINE: Self = Self {
        gain: 2e-5,
        of_no_interest_above: f64::INFINITY,
    };
}

const MAX_ITERATIONS: usize = 300;
/// The longest step in any coordinate.
const REACH: f64 = 2.0;

impl Problem<'_> {
    /// The nearest minimum over the `varied` coordinates, and whether it was reached.
    pub(crate) fn minimise(
        &mut self,
        start: Vec<f64>,
        varied: &[usize],
        tolerance: Tolerance,
    ) -> (Trial, bool) {
        let mut best = self.trial(start);
        let mut damping = 0.0;
        for _ in 0..MAX_ITERATIONS {
            let room = |&index: &usize| {
                let bounds = self.model.parameters[index].coordinate_bounds();
                bounds.map(|bound| (bound - best.at[index]).clamp(-REACH, REACH))
            };
            let room: Vec<[f64; 2]> = varied.iter().map(room).collect();
            let local = self.quadratic(&best, varied);
            let enough =
                tolerance.gain + 0.1 * (best.statistic - tolerance.of_no_interest_above).max(0.0);
            let boldest = local.step(&room, 0.0);
            if local.gain(&boldest) < enough {
                return (best, true);
            }
            loop {
                let step = if damping == 0.0 {
                    boldest.clone()
                } else {
                    local.step(&room, damping)
                };
                let mut at = best.at.clone();
                varied
                    .iter()
                    .zip(&step)
                    .for_each(|(&index, change)| at[index] += change);
                let trial = self.trial(at);
                let (gain, promised) = (best.statistic - trial.statistic, local.gain(&step));
                damping = if gain > 0.25 * promised {
                    0.2 * damping
                } else {
                    (5.0 * damping).max(0.02)
                };
                if gain > 0.0 {
                    best = trial;
                    if gain.max(0.1 * promised) < 0.1 * enough {
                        return (best, true);
                    }
                    break;
                }
                // A kink in a table, or rounding: no step however short leads downhill.
                if damping > 1e9 || promised < 0.1 * enough {
                    let finite = best.statistic.is_finite();
                    return (best, finite);
                }
            }
        }
        (best, false)
    }
}

impl Quadratic {
    /// The fall in the statistic that a step promises.
    pub(crate) fn gain(&self, step: &[f64]) -> f64 {
        let slope = |row: usize| self.gradient[row] + 0.5 * dot(&self.curvature[row], step);
        -(0..step.len())
            .map(|row| step[row] * slope(row))
            .sum::<f64>()
    }

    /// The best damped step that stays within `room`, by an active-set method: go towards the
    /// minimum until a bound is met, pin that coordinate, and release any that pulls inwards.
    pub(crate) fn step(&self, room: &[[f64; 2]], damping: f64) -> Vec<f64> {
        let count = room.len();
        let mut matrix = self.curvature.clone();
        for (index, row) in matrix.iter_mut().enumerate() {
            // Damping is nearly alike in every coordinate, as they are all scaled to steps of one.
            let stiffness = row[index].clamp(0.1, 10.0).max(1e-4 * row[index]);
            row[index] += 1e-9 * (1.0 + row[index]) + damping * stiffness;
        }
        let mut step = vec![0.0; count];
        let mut pinned = vec![false; count];
        for _ in 0..4 * count {
            let pull =
                |step: &[f64], index: usize| -(self.gradient[index] + dot(&matrix[index], step));
            let loose: Vec<usize> = (0..count).filter(|&index| !pinned[index]).collect();
            let rows = loose
                .iter()
                .map(|&row| loose.iter().map(|&column| matrix[row][column]).collect());
            let change = solve(
                rows.collect(),
                loose.iter().map(|&index| pull(&step, index)).collect(),
            );
            let wall = |index: usize, change: f64| room[index][usize::from(change > 0.0)];
            let moves = || loose.iter().copied().zip(change.iter().copied());
            let shares = moves()
                .filter(|&(_, by)| by != 0.0)
                .map(|(index, by)| ((wall(index, by) - step[index]) / by, index, by));
            let blocked = shares
                .filter(|(share, ..)| *share < 1.0)
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let share = blocked.map_or(1.0, |(share, ..)| share.max(0.0));
            moves().for_each(|(index, by)| step[index] += share * by);
            if let Some((_, index, by)) = blocked {
                (step[index], pinned[index]) = (wall(index, by), true);
                continue;
            }
            let pulls_inwards =
                |&index: &usize| pinned[index] && wall(index, pull(&step, index)) != step[index];
            match (0..count).find(pulls_inwards) {
                Some(index) => pinned[index] = false,
                None => break,
            }
        }
        step
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Solves a small positive-definite system, which needs no pivoting.
fn solve(mut matrix: Vec<Vec<f64>>, mut right: Vec<f64>) -> Vec<f64> {
    for pivot in 0..right.len() {
        let (above, below) = matrix.split_at_mut(pivot + 1);
        for (offset, row) in below.iter_mut().enumerate() {
            let factor = row[pivot] / above[pivot][pivot];
            row.iter_mut()
                .zip(&above[pivot])
                .for_each(|(value, top)| *value -= factor * top);
            right[pivot + 1 + offset] -= factor * right[pivot];
        }
    }
    for row in (0..right.len()).rev() {
        right[row] =
            (right[row] - dot(&matrix[row][row + 1..], &right[row + 1..])) / matrix[row][row];
    }
    right
}
