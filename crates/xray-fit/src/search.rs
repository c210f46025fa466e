//! The search for the global minimum. In N_H there are often several: one spectrum can pass for
//! a bare power law or for the scattered light of a buried one.

use crate::{
    minimise::Tolerance,
    model::{COVERING_FACTOR, NH, Role},
    problem::{Problem, Trial},
};

/// log10 N_H at which the other parameters are fitted afresh.
const SCAN: [f64; 12] = [
    0.0, 21.3, 21.9, 22.3, 22.7, 23.0, 23.3, 23.6, 23.9, 24.2, 24.6, 25.2,
];
/// A dip in the scan this far above the lowest may still hide the best fit between its neighbours.
const WORTH_A_LOOK: f64 = 30.0;

/// The best fit, and the other fits met on the way.
pub(crate) struct Search {
    pub(crate) best: Trial,
    pub(crate) converged: bool,
    pub(crate) others: Vec<Trial>,
}

impl Problem<'_> {
    /// `lead` is a point that is known to fit well, such as the best fit of a simpler model.
    pub(crate) fn search(&mut self, lead: Option<Vec<f64>>) -> Search {
        let free = self.model.free();
        let scan = self.scan(&free);
        let lowest = scan
            .iter()
            .map(|trial| trial.statistic)
            .fold(f64::INFINITY, f64::min);
        let is_dip = |index: usize| {
            let neighbours = &scan[index.saturating_sub(1)..scan.len().min(index + 2)];
            let statistic = scan[index].statistic;
            neighbours.iter().all(|other| statistic <= other.statistic)
                && statistic <= lowest + WORTH_A_LOOK.max(0.5 * lowest)
        };
        let dips = (0..scan.len())
            .filter(|&index| is_dip(index))
            .map(|index| scan[index].at.clone());
        let mut minima: Vec<_> = dips
            .chain(lead)
            .map(|start| self.minimise(start, &free, Tolerance::FINE))
            .collect();
        minima.sort_by(|a, b| a.0.statistic.total_cmp(&b.0.statistic));
        let (best, converged) = minima.remove(0);
        Search {
            best,
            converged,
            others: minima
                .into_iter()
                .map(|(trial, _)| trial)
                .chain(scan)
                .collect(),
        }
    }

    /// The rough profile of the statistic over N_H; one point if that is fixed.
    fn scan(&mut self, free: &[usize]) -> Vec<Trial> {
        let column = self.model.parameters[NH].clone();
        let [lo, hi] = column.coordinate_bounds();
        let coordinate = |log_nh: f64| {
            if log_nh > 0.0 {
                column.scale.coordinate(10f64.powf(log_nh)).clamp(lo, hi)
            } else {
                lo
            }
        };
        let mut grid = if column.role == Role::Free {
            SCAN.map(coordinate).to_vec()
        } else {
            vec![self.model.start()[NH]]
        };
        grid.dedup();

        // The torus's shape matters too little to the profile to be worth its cost here.
        let others: Vec<usize> = free
            .iter()
            .copied()
            .filter(|index| ![NH, COVERING_FACTOR].contains(index))
            .collect();
        let mut lowest = f64::INFINITY;
        let profile = |at_column: f64| {
            let mut start = self.model.start();
            start[NH] = at_column;
            let start = self.normalised(start);
            let tolerance = Tolerance {
                gain: 0.05,
                of_no_interest_above: lowest + 3.0,
            };
            let (trial, _) = self.minimise(start, &others, tolerance);
            lowest = lowest.min(trial.statistic);
            trial
        };
        grid.into_iter().map(profile).collect()
    }
}
