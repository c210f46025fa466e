//! One source's decomposition step by step, so that other measurements can take part in it.

use status::Flags;

use crate::decompose::{self, Decomposer, Solver};
use crate::{
    Decomposed, Estimate, Estimator, Nuclei, Observation, Solved, Source, SourceSed, Status,
};

/// Memory that serves one source after another.
#[derive(Debug)]
pub struct Workspace(Observation, [Solver; 2]);

impl Default for Workspace {
    fn default() -> Self {
        Self(Observation::BLANK, Default::default())
    }
}

/// A source whose photometry is ready to be fitted.
#[derive(Debug)]
pub struct Decomposition<'a> {
    estimator: &'a Estimator,
    decomposer: &'a Decomposer,
    observation: &'a mut Observation,
    solver: &'a mut Solver,
    aside: &'a mut Solver,
}

impl Estimator {
    /// Checks and corrects a source's photometry, or says why it cannot be fitted.
    pub fn decomposition<'a>(
        &'a self,
        source: &Source,
        Workspace(observation, [solver, aside]): &'a mut Workspace,
    ) -> Result<Decomposition<'a>, Flags<Status>> {
        self.observer.observe_into(source, observation)?;
        Ok(Decomposition {
            estimator: self,
            decomposer: self.decomposer(),
            observation,
            solver,
            aside,
        })
    }
}

impl Decomposition<'_> {
    /// Fits the source. `expected` replaces the usual prior of the nucleus. The other methods
    /// speak of the latest fit.
    pub fn solve(&mut self, expected: Option<&Nuclei>) -> Solved {
        self.decomposer
            .solve(self.observation, expected, self.solver);
        decompose::solved(
            self.solver,
            self.decomposer.population(),
            self.observation.detections.len(),
        )
    }

    /// Sets the latest fit aside, and takes up the one that was set aside before.
    pub fn swap_fits(&mut self) {
        std::mem::swap(&mut self.solver, &mut self.aside);
    }

    /// Moves the fit from the posterior that [`solve`](Self::solve) found to one near it, and puts a
    /// measured log nu L_nu at 2 keV into the integral.
    pub fn revise(&mut self, from: &Nuclei, to: &Nuclei, log_l2kev: f64) {
        decompose::revise(self.solver, self.decomposer.population(), from, to);
        self.observation.log_l2kev = log_l2kev;
    }

    /// The fit's numbers, which [`Estimator::finish`] completes.
    pub fn answer(&self) -> Decomposed {
        self.decomposer.answer(self.observation, self.solver)
    }

    /// The fit as curves to plot.
    pub fn sed(&self, source: &Source, estimate: Estimate) -> SourceSed {
        let fitted = match estimate.log_lbol_hi.is_nan() {
            true => Default::default(),
            false => {
                self.decomposer
                    .curves(self.observation, self.solver, estimate.flags.has_value())
            }
        };
        self.estimator
            .drawn(source, Some(self.observation), true, estimate, fitted)
    }
}
