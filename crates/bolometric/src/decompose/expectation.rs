//! What other measurements lead a fit to expect of the nucleus, and what the fit then says of it.

use simd::{LANES, Lanes};

use super::dust::{DUST_CELLS, JET, NO_NUCLEUS};
use super::population::Population;
use super::response::{NUCLEUS, UNKNOWNS};
use super::solve::Solver;

/// A distribution over a nucleus's dust and luminosity. Each range of dust has a lane, and a normal
/// distribution over log L_bol from 4 um to 10 keV. The lanes from [`DUST_CELLS`] on are not used.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Nuclei {
    /// The probabilities, which sum to 1.
    pub shares: Lanes,
    /// The means.
    pub means: Lanes,
    /// The variances.
    pub variances: Lanes,
}

/// What one fit finds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Solved {
    /// The posterior, given that there is a nucleus.
    pub nuclei: Nuclei,
    /// ln of the probability of the photometry, up to a term that is the same for any expectation.
    pub ln_evidence: f32,
    /// The probability of a jet.
    pub jet: f32,
    /// The best fit's chi-square.
    pub misfit: f32,
    /// The number of bands detected.
    pub bands: usize,
}

/// An expectation as the prior of a nucleus's level, which is standard normal without one.
#[derive(Debug, Clone, Copy)]
pub(super) struct Level {
    pub(super) mean: Lanes,
    pub(super) precision: Lanes,
}

impl Level {
    pub(super) const USUAL: Self = Self {
        mean: Lanes::ZERO,
        precision: Lanes::all(1.0),
    };

    #[inline(always)]
    pub(super) fn new(population: &Population, expected: &Nuclei) -> Self {
        let [level, width] = population.nucleus.level;
        Self {
            mean: of_nuclei((expected.means - level) / width, 0.0),
            precision: of_nuclei(Lanes::all(width * width) / expected.variances, 1.0),
        }
    }

    /// ln of the prior of one class of host's hypotheses. A galaxy alone is ruled out.
    #[inline(always)]
    pub(super) fn ln_prior(
        &self,
        population: &Population,
        expected: &Nuclei,
        host: usize,
    ) -> Lanes {
        let all = (population.shares.iter()).fold(Lanes::ZERO, |sum, host| sum + Lanes::new(*host));
        let mut shares = expected.shares.max(1e-9) * (1.0 - all.0[JET]);
        (shares.0[JET], shares.0[NO_NUCLEUS]) = (all.0[JET], 1e-25);
        (shares * Lanes::new(population.shares[host]) / all * self.precision.sqrt()).ln()
    }
}

/// `lanes` in the lanes of a nucleus behind dust, and `otherwise` in the rest.
#[inline(always)]
fn of_nuclei(lanes: Lanes, otherwise: f32) -> Lanes {
    Lanes::from_fn(|lane| lane as f32).if_below(DUST_CELLS as f32, lanes, otherwise)
}

/// What the solver's fit says of the nucleus.
#[simd::vectorised]
pub(crate) fn solved(solver: &mut Solver, population: &Population, bands: usize) -> Solved {
    let ((_, weights), (leader, all)) = (solver.weights(DUST_CELLS), solver.weights(LANES));
    let [mut total, mut first, mut second] = [Lanes::ZERO; 3];
    for (solution, weight) in solver.solutions.iter_mut().zip(weights) {
        let mut along = [Lanes::ZERO; UNKNOWNS];
        along[NUCLEUS] = Lanes::all(1.0);
        let variance = solution.factor.quadratic_form(&mut along);
        solution.factor.finish_solving(&mut along);
        solution.with_level = along;
        let (weight, mean) = (weight + 1e-30, solution.unknowns[NUCLEUS]);
        (total, first, second) = (
            total + weight,
            first + weight * mean,
            second + weight * (variance + mean * mean),
        );
    }
    let (mean, [level, width]) = (first / total, population.nucleus.level);
    let (all, best) = (
        all.iter().fold(Lanes::ZERO, |sum, host| sum + *host),
        &solver.solutions[leader.0],
    );
    Solved {
        nuclei: Nuclei {
            shares: total / total.sum(),
            means: mean * width + level,
            variances: (second / total - mean * mean).max(1e-5) * (width * width),
        },
        ln_evidence: best.ln_weight.0[leader.1] + simd::rough_ln(all.sum()),
        jet: all.0[JET] / all.sum(),
        misfit: best.misfit.0[leader.1],
        bands,
    }
}

/// Moves the fit from the posterior that [`solved`] found to another. What goes with the level follows it.
#[simd::vectorised]
pub(crate) fn revise(solver: &mut Solver, population: &Population, from: &Nuclei, to: &Nuclei) {
    let shift = of_nuclei((to.means - from.means) / population.nucleus.level[1], 0.0);
    let growth = of_nuclei((to.variances / from.variances).max(0.2).min(5.0) - 1.0, 0.0);
    let ln_gain = of_nuclei((to.shares.max(1e-20) / from.shares.max(1e-20)).ln(), 0.0);
    for solution in &mut solver.solutions {
        let precision = solution.with_level[NUCLEUS].recip();
        for (unknown, &covariance) in solution.unknowns.iter_mut().zip(&solution.with_level) {
            *unknown += covariance * precision * shift;
        }
        solution.growth = Some(growth * precision);
        solution.ln_weight += ln_gain;
    }
}
